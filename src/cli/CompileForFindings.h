// The first step of the commands that judge a kernel.
#pragma once

#include "cli/Kernel.h"
#include "report/Finding.h"

namespace pw {

// Reads and compiles the kernel. What the compiler says about it comes back as findings, unprinted; unless one of them
// is an error, `kernel.module` is the final IR. Empty, after a message, when the file cannot be read.
std::optional<std::vector<Finding>> compileForFindings(Kernel &kernel, StringRef path, const PipelineOptions &options);
std::vector<Finding> compileForFindings(Kernel &kernel, std::unique_ptr<llvm::MemoryBuffer> text,
                                        const PipelineOptions &options);

// The diagnostics that `work` emits about the kernel, unprinted, among the findings that it adds itself.
std::vector<Finding> collectFindings(Kernel &kernel, function_ref<void(std::vector<Finding> &)> work);

} // namespace pw
