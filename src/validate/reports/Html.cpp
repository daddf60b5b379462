#include "cli/Version.h"
#include "validate/reports/Formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/FormatVariadic.h>

namespace pw::validate {
namespace {

constexpr llvm::StringLiteral kPage =
#include "validate/Summary.inc"
    ;

std::string rowOf(const Result &result, const std::string &change) {
  const bool isUncompared = result.status == Status::Ok && result.reference != Reference::ExpectedOutput;
  std::string summary = markupOf(result.summary());
  if (result.warningCount() > 0)
    summary += " <mark>" + countOf(result.warningCount(), "warning") + "</mark>";
  if (const std::string details = longTextOf(result); !details.empty())
    summary = llvm::formatv("<details><summary>{0}</summary><pre>{1}</pre></details>", summary, markupOf(details));
  return llvm::formatv(R"(<tr class="{0}{1}{2}"><td>{0}<td>{3}{4}<td>{5}<td>{6}<td>{7}<td>{8:F2}{9})",
                       nameOf(result.status), isUncompared ? " uncompared" : "", change.empty() ? "" : " changed",
                       markupOf(result.name), change.empty() ? "" : " <mark>" + markupOf(change) + "</mark>", summary,
                       result.verdict, result.cycles > 0 ? llvm::formatv("{0:N}", result.cycles).str() : "",
                       result.seconds, '\n');
}

std::string noticesOf(const Outcome &outcome, const Baseline *baseline) {
  std::string notices;
  const auto add = [&](StringRef kind, const std::string &text) {
    notices += llvm::formatv(R"(<p class="{0}">{1}</p>{2})", kind, markupOf(text), '\n');
  };
  if (!outcome.stop.empty())
    add("notice stop", "Stopped: " + outcome.describeStop());
  for (const std::string &warning : outcome.warnings)
    add("notice", warning);
  if (baseline && !baseline->gone().empty())
    add("notice", "In the baseline, but gone: " + llvm::join(baseline->gone(), ", "));
  return notices;
}

std::string filterOf(StringRef id, StringRef label) {
  return llvm::formatv(R"(<label><input type="radio" name="shown" id="{0}"{1}> {2}</label>)", id,
                       id == "all" ? " checked" : "", label);
}

} // namespace

std::string htmlOf(const Outcome &outcome, const Baseline *baseline) {
  llvm::StringMap<std::string> parts{
      {"totals", outcome.totals()},
      {"coverage", outcome.coverage()},
      {"notices", noticesOf(outcome, baseline)},
      {"filters", filterOf("all", "All") + filterOf("FAIL", "Failed") + filterOf("SKIP", "Skipped") +
                      filterOf("uncompared", "No expected output") + (baseline ? filterOf("changed", "Changed") : "")},
      {"version", markupOf(versionLine())}};
  for (const Status status : {Status::Fail, Status::Skip, Status::Ok})
    for (const Result &result : outcome.results)
      if (result.status == status)
        parts["rows"] += rowOf(result, baseline ? baseline->changeOf(result) : "");
  return fillIn(kPage, parts);
}

} // namespace pw::validate
