// `tget_scale_addr` changes the address of a tile of MX scales to one that follows from the address of a factor.
#pragma once

#include "dialect/InstrOp.h"

namespace pw {

inline constexpr StringRef kBindScales = "tget_scale_addr";

bool isBoundToFactor(Value scales);

// The factor that `scales` is bound to whenever `user` runs. Null if it may be none, or one of several.
Value factorBoundAt(Operation *user, Value scales);

} // namespace pw
