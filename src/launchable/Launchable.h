// The final IR as C++ that a host program can launch: each kernel is called by a `__global__` function.
#pragma once

#include "interp/Entry.h"

namespace pw {

// Whether its functions take only pointers and scalars, and return nothing.
bool hostCanLaunch(const interp::Entry &entry);

// Those of the `__global__` function: the kernel's, less those that follow the core.
SmallVector<BlockArgument> hostParametersOf(const interp::Entry &entry);

// For `pipewright cc`: with the lines of the `.pto` file, and every kernel that a host can launch, under its own name.
LogicalResult printLaunchable(ModuleOp module, llvm::raw_ostream &out);

// For any compiler, whose flags then say where it runs: one kernel, under `name`.
LogicalResult printLaunchable(ModuleOp module, const interp::Entry &entry, StringRef name, llvm::raw_ostream &out);
std::string launchedSignatureOf(const interp::Entry &entry, StringRef name);

} // namespace pw
