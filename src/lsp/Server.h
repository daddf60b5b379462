// The editor server. Diagnostics are the compiler's and the checker's; MLIR's server answers the rest.
#pragma once

#include "cli/Pipeline.h"

namespace pw::lsp {

// Speaks on stdin and stdout until the editor says `exit` or hangs up. Fails unless it said `shutdown` first.
LogicalResult serve(const PipelineOptions &options);

} // namespace pw::lsp
