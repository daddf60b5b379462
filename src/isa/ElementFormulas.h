// The formulas that tile instructions and Ascend C's vector instructions share, beyond those of Formula.h.
#pragma once

#include "isa/Formula.h"

namespace pw::isa::formulas {

extern const Formula kAbs, kNot, kRelu, kLog, kSqrt, kInverseSqrt;
extern const Formula kShiftLeft, kShiftRight, kAnd, kOr, kExclusiveOr, kLeakyRelu;
// The first operand plus the product of the other two.
extern const Formula kAddProduct;

} // namespace pw::isa::formulas
