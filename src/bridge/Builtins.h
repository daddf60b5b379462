// What C++ kernels call that the instruction set has no entry for: flags, barriers, the scalar cache and FIFO ends.
#pragma once

#include "isa/Registry.h"

namespace pw::bridge {

// Null for any other mnemonic.
const isa::Instruction *findBuiltin(std::string_view mnemonic);

} // namespace pw::bridge
