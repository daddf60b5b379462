// The JSON files of an operator in a package.
#pragma once

#include "oplib/authoring/KernelBinary.h"
#include "oplib/package/Packages.h"

namespace pw::oplib {

// Puts the binaries, one for each combination, into the package, with their kernel JSON and their binary config.
void writeOperator(const Package &package, StringRef soc, const Definition &definition,
                   ArrayRef<KernelBinary> binaries);

} // namespace pw::oplib
