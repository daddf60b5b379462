// The part that we call of the engine in libMLIRLspServerLib.a.
//
// MLIR installs only the header of the server's `main`, which would publish the stock parser's diagnostics in place of
// the compiler's. These declarations are those of MLIR 22, the one release that we build with.
#pragma once

#include <llvm/Support/LSP/Protocol.h>
#include <mlir/Tools/mlir-lsp-server/MlirLspRegistryFunction.h>

namespace mlir::lsp {

class MLIRServer {
  using Uri = llvm::lsp::URIForFile;
  using Position = llvm::lsp::Position;

public:
  explicit MLIRServer(DialectRegistryFn registryOf);
  ~MLIRServer();

  void addOrUpdateDocument(const Uri &, llvm::StringRef text, int64_t version, std::vector<llvm::lsp::Diagnostic> &);
  std::optional<int64_t> removeDocument(const Uri &);

  void getLocationsOf(const Uri &, const Position &, std::vector<llvm::lsp::Location> &);
  void findReferencesOf(const Uri &, const Position &, std::vector<llvm::lsp::Location> &);
  std::optional<llvm::lsp::Hover> findHover(const Uri &, const Position &);
  void findDocumentSymbols(const Uri &, std::vector<llvm::lsp::DocumentSymbol> &);
  llvm::lsp::CompletionList getCodeCompletion(const Uri &, const Position &);

private:
  struct Impl;
  std::unique_ptr<Impl> impl;
};

} // namespace mlir::lsp
