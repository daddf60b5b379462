#pragma once

#include "ascendc/vector/Walk.h"
#include "isa/numbers/Convert.h"

namespace pw::ascendc {

// As the core's saturation flags say, for a result of that type.
isa::Saturation saturationOf(const Api &api, Element result);

// Each int32_t times the scale of `SetDeqScale`, as a half.
Grid dequantized(const Api &api, const Grid &integers);

} // namespace pw::ascendc
