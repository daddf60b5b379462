// The profiler's side of profiling/prof_api.h, which on a board is a tool of the vendor's.
#pragma once

#include "profiling/prof_api.h"

#include <string>
#include <vector>

#pragma GCC visibility push(default)
namespace pipewright {

// It starts on if PIPEWRIGHT_TRACE is set. Level 2 adds the attributes of operators.
void setProfiling(bool isOn, unsigned level = 1);

// The first 100,000 of each kind.
struct ProfilingRecords {
  std::vector<MsprofApi> api;
  std::vector<MsprofCompactInfo> compact;
  std::vector<MsprofAdditionalInfo> additional;
};

// Those since the last call.
ProfilingRecords takeProfilingRecords();
// Likewise what level 2 adds: a text for each launch of an operator.
std::vector<std::string> takeProfiledAttributes();

} // namespace pipewright
#pragma GCC visibility pop
