// The host's side of the high-level API, which is not here. Sources that include this for the platform's facts build.
#pragma once

#include "tiling/platform/platform_ascendc.h"

#define PW_MISSING(Name)                                                                                               \
  class __attribute__((unavailable("Pipewright does not have " #Name ", which serves the high-level Matmul"))) Name;

namespace matmul_tiling {
PW_MISSING(MatmulApiTiling)
PW_MISSING(MultiCoreMatmulTiling)
PW_MISSING(BatchMatmulTiling)
} // namespace matmul_tiling

#undef PW_MISSING
