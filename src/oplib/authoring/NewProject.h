// `pipewright op new`.
#pragma once

#include "oplib/package/Files.h"

namespace pw::oplib {

// Writes a project whose operator adds two tensors, with a program that calls it. The folder must be new or empty.
void writeNewProject(const Path &folder, StringRef operatorName, bool hasPtoKernel);

} // namespace pw::oplib
