// Turns the text of a `.pto` file into verified IR.
#pragma once

#include "dialect/ParseText.h"

namespace pw {

// Reads the main buffer of `source`, which must outlive the result. `arch` overrides the file's own.
// Each function of the result is in the outer module, and is one block,
// with scf.for, scf.if and scf.while as its control flow.
// Reports errors to the context and returns null.
OwningOpRef<ModuleOp> readModule(const llvm::SourceMgr &source, MLIRContext &context, std::optional<Arch> arch);

// What MLIR's parser must know, for others that give it text.
void registerInputDialects(DialectRegistry &registry);

} // namespace pw
