// Instructions that pto-isa offers to C++ kernels and that no op of the IR has.
#pragma once

#include "isa/instructions/Families.h"

namespace pw::isa {

void addFusedArithmetic(Table &table);
void addConvolution(Table &table);

} // namespace pw::isa
