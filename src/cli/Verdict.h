// The last step of the commands that judge a kernel: findings on stderr and in JSON, and the exit status.
#pragma once

#include "cli/Kernel.h"
#include "report/Json.h"

namespace pw {

inline constexpr int kExitWithoutErrors = 0;
// Also when the kernel does not compile.
inline constexpr int kExitKernelHasErrors = 1;
inline constexpr int kExitCannotStart = 2;

inline int exitStatusOf(std::span<const Finding> findings) {
  return hasErrors(findings) ? kExitKernelHasErrors : kExitWithoutErrors;
}

// With the lines of the kernel that it names.
std::string textOf(const Finding &finding, Kernel &kernel);
void printFindings(std::span<const Finding> findings, Kernel &kernel);

// Does nothing for an empty path. False, after a message, when the file cannot be written.
bool writeJson(StringRef path, const llvm::json::Value &report);

} // namespace pw
