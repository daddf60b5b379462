#pragma once

#include "dialect/Dialect.h"

namespace pw {

// Prints the final IR as C++ with the lines of the `.pto` file, and with a `__global__` function for each kernel that
// `run` could start. That function has the kernel's name and parameters, less those that follow the core.
LogicalResult printLaunchable(ModuleOp module, llvm::raw_ostream &out);

} // namespace pw
