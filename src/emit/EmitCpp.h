// Prints a module as C++ for pto-isa. docs/emitted-cpp.md describes the text.
//
// The printer decides nothing: it needs legalized IR with every address and flag in place, and reports an error at
// anything else. Nothing is written to `out` then.
#pragma once

#include "target/Arch.h"

#include <mlir/IR/BuiltinOps.h>

namespace pw {

// With `tracesAddPtr`, each `addptr` gets a comment. With `keepsLines`, each statement has the line of its op.
mlir::LogicalResult emitCpp(mlir::ModuleOp module, Arch arch, llvm::raw_ostream &out, bool tracesAddPtr = false,
                            bool keepsLines = false);

// The `#line` for the place of an op in its `.pto` file; empty if it has none.
std::string lineDirectiveOf(mlir::Location location);

} // namespace pw
