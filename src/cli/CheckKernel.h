// Runs the checker as `pipewright check` does.
#pragma once

#include "cli/Kernel.h"
#include "report/Finding.h"

namespace pw {

// `findings` are those of compiling the kernel with `options`. Unless one is an error, adds those of the checker.
void addCheckerFindings(const Kernel &kernel, const PipelineOptions &options, std::vector<Finding> &findings);

} // namespace pw
