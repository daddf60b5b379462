// What the compiler and the checker say about a file that is open in an editor, where nobody has given flags for it.
#pragma once

#include "cli/Pipeline.h"

#include <llvm/Support/LSP/Protocol.h>

namespace pw::lsp {

// An error is what stops the compiler; the checker's findings are warnings. If neither `options` nor the file names a
// chip, it is enough that the file compiles for one.
llvm::json::Array diagnose(const llvm::lsp::URIForFile &uri, StringRef text, const PipelineOptions &options);

} // namespace pw::lsp
