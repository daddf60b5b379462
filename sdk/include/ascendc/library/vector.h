// The library's side of the vector instructions. On a cube core they do nothing.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

void setMaskMode(const Call &call, AscendC::MaskMode mode);
void setMaskBits(const Call &call, uint64_t high, uint64_t low);
void setMaskLength(const Call &call, Type type, AscendC::MaskMode mode, int32_t lanes);

} // namespace pw::ascendc
#pragma GCC visibility pop
