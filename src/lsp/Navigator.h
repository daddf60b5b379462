// Keeps MLIR's server, which knows definitions, uses, types and completions, supplied with text that it can take.
#pragma once

#include "lsp/MlirServer.h"

#include <mlir/IR/DialectRegistry.h>

namespace pw::lsp {

class Navigator {
public:
  Navigator();

  // A text that is not safe to parse is forgotten, and the server then answers nothing about it.
  void update(const llvm::lsp::URIForFile &uri, llvm::StringRef text);
  mlir::lsp::MLIRServer &server() { return mlirServer; }

private:
  mlir::DialectRegistry registry;
  // The server only refers to it.
  std::function<mlir::DialectRegistry &(const llvm::lsp::URIForFile &)> registryOf;
  mlir::lsp::MLIRServer mlirServer{registryOf};
};

} // namespace pw::lsp
