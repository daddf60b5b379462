// Builds an operator's kernel for one chip.
//
// The source is built as it is, with an entry point added for each tiling key. An entry point takes the slots of the
// argument block, notes its key and calls the kernel; for a `.pto` kernel it also reads the scalar parameters out of
// the tiling data. Combinations of types share a binary unless the source uses a macro in which they differ.
#pragma once

#include "oplib/authoring/Definition.h"
#include "oplib/authoring/Workshop.h"

namespace pw::oplib {

struct KernelBinary {
  // The entry point of a key is this, an underscore and the key.
  std::string name;
  // In the workshop.
  Path file;
  cc::Cores cores;
  std::vector<uint64_t> keys;
};

// One for each combination.
std::vector<KernelBinary> buildKernel(Workshop &workshop, const Definition &definition, const Path &source, Arch arch);

} // namespace pw::oplib
