// MLIR's parser, kept from the texts that would crash it.
#pragma once

#include "dialect/Dialect.h"

#include <mlir/IR/OwningOpRef.h>

namespace pw {

inline constexpr size_t kMaxSourceBytes = size_t{256} << 20;
// Of brackets of any kind, and of views of a tile. The parser and the passes recurse, so this bounds the stack.
inline constexpr unsigned kMaxNesting = 200;

// Whether the text is within the limits, and free of what crashes the parser. Reports errors to the context.
bool isSafeToParse(const llvm::SourceMgr &source, MLIRContext &context);

// The main buffer of `source` as one module that is not verified yet. Each op has its place in the text, even if it has
// a `loc(...)`. Reports errors to the context and returns null.
OwningOpRef<ModuleOp> parseText(const llvm::SourceMgr &source, MLIRContext &context);

std::string describeUnknownOp(StringRef name, MLIRContext &context);

} // namespace pw
