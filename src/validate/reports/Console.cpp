#include "validate/reports/Console.h"

#include <llvm/Support/Format.h>
#include <llvm/Support/Unicode.h>

namespace pw::validate {

static size_t widthOf(StringRef name) {
  const int columns = llvm::sys::unicode::columnWidthUTF8(name);
  return columns < 0 ? name.size() : columns;
}

Console::Console(llvm::raw_ostream &out, ArrayRef<Case> cases, const Baseline *baseline)
    : out(out), baseline(baseline) {
  constexpr size_t kWidestColumn = 56;
  for (const Case &each : cases)
    nameWidth = std::min(std::max(nameWidth, widthOf(each.name)), kWidestColumn);
}

void Console::show(const Result &result) {
  if (!isShown(result))
    return;
  constexpr std::array kColours{llvm::raw_ostream::GREEN, llvm::raw_ostream::RED, llvm::raw_ostream::YELLOW};
  out.enable_colors(out.has_colors());
  out.changeColor(kColours[llvm::to_underlying(result.status)]) << llvm::left_justify(nameOf(result.status), 6);
  out.resetColor() << result.name;
  out.indent(nameWidth - std::min(widthOf(result.name), nameWidth) + 2) << result.summary();
  if (result.status == Status::Ok && result.warningCount() > result.warnings.size())
    out << "; " << countOf(result.warningCount(), "warning");
  if (baseline)
    out << " (" << baseline->changeOf(result) << ')';
  out << '\n';
  for (const std::string &warning : result.warnings)
    out << "      warning: " << printable(warning) << '\n';
  out.flush();
}

void Console::conclude(const Outcome &outcome) {
  size_t unchanged = 0;
  size_t knownFailures = 0;
  for (const Result &result : outcome.results) {
    if (!isShown(result)) {
      ++unchanged;
      knownFailures += result.status == Status::Fail ? 1 : 0;
    } else if (result.status == Status::Fail && !result.details.empty()) {
      out << "\n--- " << result.name << '\n' << StringRef(printableLines(result.details)).rtrim('\n') << '\n';
    }
  }
  out << '\n';
  if (baseline) {
    for (const std::string &name : baseline->gone())
      out << "GONE  " << name << '\n';
    out << "Against the baseline: " << outcome.results.size() - unchanged << " changed, " << baseline->gone().size()
        << " gone, " << unchanged << " the same, with " << countOf(knownFailures, "known failure") << '\n';
  }
  if (!outcome.stop.empty())
    out << "Stopped: " << printable(outcome.describeStop()) << '\n';
  out << outcome.coverage() << '\n' << outcome.totals() << '\n';
  out.flush();
}

} // namespace pw::validate
