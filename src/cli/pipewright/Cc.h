#pragma once

#include "cc/Driver.h"
#include "cli/Commands.h"

namespace pw {

// Reads the flags of `pipewright cc`, and calls `build` unless they are wrong or ask for `usage`. `.pto` sources get
// `usualPtoasFlags` if they are given none.
int withCompilerFlags(const char *name, Arguments arguments, llvm::StringRef usage,
                      llvm::ArrayRef<const char *> usualPtoasFlags,
                      llvm::function_ref<int(const cc::CommandLine &, cc::PtoCompiler)> build);

} // namespace pw
