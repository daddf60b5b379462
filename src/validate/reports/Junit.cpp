#include "validate/reports/Formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pw::validate {

std::string markupOf(StringRef text) {
  std::string markup;
  llvm::raw_string_ostream out(markup);
  llvm::printHTMLEscaped(printableLines(text), out);
  return markup;
}

std::string longTextOf(const Result &result) {
  std::string text;
  for (const std::string &warning : result.warnings)
    text += "warning: " + printable(warning) + '\n';
  return text + printableLines(result.details);
}

static std::string bodyOf(const Result &result) {
  const std::string summary = markupOf(result.summary());
  const std::string details = markupOf(longTextOf(result));
  if (result.status == Status::Fail)
    return llvm::formatv(R"(<failure type="{0}" message="{1}">{1}{2}{3}</failure>)", nameOf(result.stage), summary,
                         '\n', details);
  if (result.status == Status::Skip)
    return llvm::formatv(R"(<skipped message="{0}"/>)", summary);
  return llvm::formatv("<system-out>{0}\n{1}</system-out>", summary, details);
}

std::string junitOf(const Outcome &outcome) {
  std::string cases;
  double seconds = 0;
  const auto add = [&](StringRef name, double own, const std::string &body) {
    cases += llvm::formatv(R"(    <testcase classname="validate" name="{0}" time="{1:F3}">{2}</testcase>{3})",
                           markupOf(name), own, body, '\n');
    seconds += own;
  };
  for (const Result &result : outcome.results)
    add(result.name, result.seconds, bodyOf(result));
  // So that a run that stopped does not show as green.
  const size_t errorCount = outcome.stop.empty() ? 0 : 1;
  if (errorCount > 0)
    add("(the run)", 0, llvm::formatv(R"(<error message="{0}"/>)", markupOf(outcome.describeStop())));
  const std::string counts =
      llvm::formatv(R"(name="pipewright validate" tests="{0}" failures="{1}" errors="{2}" skipped="{3}" time="{4:F3}")",
                    outcome.results.size() + errorCount, outcome.count(Status::Fail), errorCount,
                    outcome.count(Status::Skip), seconds);
  return llvm::formatv("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}  "
                       "</testsuite>\n</testsuites>\n",
                       counts, cases);
}

} // namespace pw::validate
