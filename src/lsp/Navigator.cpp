#include "lsp/Navigator.h"

#include "dialect/Reader.h"
#include "lsp/Columns.h"

#include <mlir/IR/BuiltinDialect.h>
#include <mlir/Support/ToolUtilities.h>

namespace pw::lsp {

// MLIR's server verifies what it has parsed, and drops its index if that fails. But our verifiers expect IR that the
// reader has modernized, for a chip that flags may name, and a file with a wrong type should still have definitions.
// The server has no setting for it, so the linker sends calls of mlir::verify here.
LogicalResult verifyInFull(Operation *op, bool isRecursive) asm("__real__ZN4mlir6verifyEPNS_9OperationEb");
LogicalResult verifyUnlessIndexing(Operation *op, bool isRecursive) asm("__wrap__ZN4mlir6verifyEPNS_9OperationEb");

LogicalResult verifyUnlessIndexing(Operation *op, bool isRecursive) {
  // Only the server's contexts allow them.
  return op->getContext()->allowsUnregisteredDialects() ? success() : verifyInFull(op, isRecursive);
}

// MLIR's server takes what lies between two comments such as `// -----` as a file of its own.
static void defuseSplitMarkers(std::string &text) {
  const std::string_view marker = kDefaultSplitMarker;
  for (size_t at = text.find(marker); at != std::string::npos; at = text.find(marker, at))
    text[at + marker.size() - 1] = ' ';
}

static bool isSafe(StringRef text) {
  llvm::SourceMgr source;
  source.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(text), SMLoc());
  MLIRContext context(MLIRContext::Threading::DISABLED);
  const ScopedDiagnosticHandler mute(&context, [](Diagnostic &) {});
  return isSafeToParse(source, context);
}

Navigator::Navigator() : registryOf([this](const auto &) -> DialectRegistry & { return registry; }) {
  registerInputDialects(registry);
  // Completion parses unfinished text, and would print its errors to stderr, which editors log.
  registry.addExtension(
      +[](MLIRContext *context, BuiltinDialect *) { context->getDiagEngine().registerHandler([](Diagnostic &) {}); });
}

void Navigator::update(const llvm::lsp::URIForFile &uri, StringRef text) {
  std::string plain = withOneBytePerColumn(text);
  defuseSplitMarkers(plain);
  std::vector<llvm::lsp::Diagnostic> unused;
  if (isSafe(plain))
    mlirServer.addOrUpdateDocument(uri, plain, /*version=*/0, unused);
  else
    mlirServer.removeDocument(uri);
}

} // namespace pw::lsp
