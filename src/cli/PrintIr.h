#pragma once

#include "dialect/Dialect.h"

namespace pw {

// The final IR as text that compiles again at level 3.
void printIr(ModuleOp module, llvm::raw_ostream &out);

} // namespace pw
