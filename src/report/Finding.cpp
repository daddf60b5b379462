#include "report/Finding.h"

#include <algorithm>
#include <array>

namespace pw {

std::string_view nameOf(FindingKind kind) {
  constexpr std::array<std::string_view, static_cast<size_t>(FindingKind::MemoryLeak) + 1> kNames{
      "race",          "deadlock",      "flag-leak",         "flag-overflow",  "misaligned",
      "out-of-bounds", "uninitialized", "stale-cache",       "illegal-sync",   "invalid-operand",
      "step-limit",    "compile",       "undeclared-effect", "fifo-imbalance", "idle-sync",
      "undecided",     "unsupported",   "api-check",         "api-misuse",     "assertion",
      "memory-leak"};
  return kNames[static_cast<size_t>(kind)];
}

std::string_view nameOf(Severity severity) { return severity == Severity::Error ? "error" : "warning"; }

bool hasErrors(std::span<const Finding> findings) {
  return std::ranges::any_of(findings, [](const Finding &finding) { return finding.severity == Severity::Error; });
}

} // namespace pw
