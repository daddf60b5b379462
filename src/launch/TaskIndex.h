#pragma once

#include <cstdint>

namespace pw::launch {

// The kinds of task that `ReportAscendProf` knows. Only callers give the first five and the last, except `Cube`.
enum TaskIndex : uint32_t {
  kMix,
  kVector,
  kCube,
  kNormal,
  kMixVectorCore,
  kAivOnly,
  kAicOnly,
  kMixAivOnly,
  kMixAicOnly,
  kMixOneToOne,
  kMixOneToTwo,
  kAiCpu,
};

} // namespace pw::launch
