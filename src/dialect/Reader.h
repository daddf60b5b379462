// Turns the text of a `.pto` file into verified IR.
#pragma once

#include "dialect/Dialect.h"

#include <mlir/IR/OwningOpRef.h>

namespace pw {

inline constexpr size_t kMaxSourceBytes = size_t{256} << 20;
// Of brackets of any kind, and of views of a tile. The parser and the passes recurse, so this bounds the stack.
inline constexpr unsigned kMaxNesting = 200;

// Reads the main buffer of `source`, which must outlive the result. `arch` overrides the file's own.
// Each function of the result is in the outer module, and is one block,
// with scf.for, scf.if and scf.while as its control flow.
// Reports errors to the context and returns null.
OwningOpRef<ModuleOp> readModule(const llvm::SourceMgr &source, MLIRContext &context, std::optional<Arch> arch);

// The first steps of `readModule`, for others that give text to MLIR's parser: what it must know, and whether the text
// is within the limits and free of what crashes it.
void registerInputDialects(DialectRegistry &registry);
bool isSafeToParse(const llvm::SourceMgr &source, MLIRContext &context);

} // namespace pw
