// The profiler's side of profiling/prof_api.h, which on a board is a tool of the vendor's.
#pragma once

#include "profiling/prof_api.h"

#include <vector>

#pragma GCC visibility push(default)
namespace pipewright {

// It starts on if PIPEWRIGHT_TRACE is set.
void setProfiling(bool isOn);

// The first 100,000 of each kind.
struct ProfilingRecords {
  std::vector<MsprofApi> api;
  std::vector<MsprofCompactInfo> compact;
  std::vector<MsprofAdditionalInfo> additional;
};

// Those since the last call.
ProfilingRecords takeProfilingRecords();

} // namespace pipewright
#pragma GCC visibility pop
