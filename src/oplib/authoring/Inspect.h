// `pipewright op list` and `pipewright op explain`.
#pragma once

#include "oplib/package/Catalog.h"

namespace pw::oplib {

// `TYPE[:SHAPE[:FORMAT]]` or `null`. Members joined by `+` are a list, and so is one with a `+` after it.
Operand parseOperand(StringRef text);
// A JSON value, or else a string.
Attribute parseAttribute(StringRef text);

// These return false if a file that they pass over is broken or missing.
bool listOperators(Catalog &catalog, llvm::raw_ostream &out);
// For a call without tensors, it shows all that the operator takes. Fails as the call itself would.
bool explainCall(Catalog &catalog, const Call &call, llvm::raw_ostream &out);

} // namespace pw::oplib
