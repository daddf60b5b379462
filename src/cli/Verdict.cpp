#include "cli/Verdict.h"

#include "cli/Diagnostics.h"
#include "cli/Files.h"
#include "report/Text.h"

namespace pw {

std::string textOf(const Finding &finding, Kernel &kernel) {
  return textOf(finding, [&](const FindingLocation &place) {
    return place.file == kernel.name() ? sourceLineOf(kernel.source, place.line) : std::nullopt;
  });
}

void printFindings(std::span<const Finding> findings, Kernel &kernel) {
  for (const Finding &finding : findings)
    llvm::errs() << textOf(finding, kernel);
}

bool writeJson(StringRef path, const llvm::json::Value &report) {
  return path.empty() || !reportFileError(path, writeWhole(path, llvm::formatv("{0:2}\n", report).str()));
}

} // namespace pw
