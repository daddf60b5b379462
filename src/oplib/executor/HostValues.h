// Numbers of any element type in the host's memory.
#pragma once

#include "isa/Descriptors.h"
#include "oplib/package/Names.h"

namespace pw::oplib {

// The one that `bytes` starts with; nothing for a type such as complex64.
std::optional<isa::Scalar> numberIn(ge::DataType type, llvm::StringRef bytes);
bool isReal(isa::Scalar number);

// With commas between them.
std::string textOfValues(ge::DataType type, llvm::StringRef bytes);

} // namespace pw::oplib
