#pragma once

#include "timing/Timeline.h"

#include <llvm/Support/JSON.h>

#include <set>
#include <string>

namespace pw::profile {

// In the Trace Event Format of Chrome and Perfetto: a process for each core, a thread for each pipe, a flow for each
// flag. Viewers round to nanoseconds, which are longer than cycles, so one microsecond of the trace is one cycle.
std::string traceOf(const timing::Timeline &timeline);

struct LaunchSpan {
  std::string_view kernel;
  int32_t stream = 0;
  int64_t blocks = 0;
  double start = 0;
  double cycles = 0;
};

// Likewise for the launches of a program: a thread for each stream, and the cores of each stream below.
class StreamTrace {
public:
  // For the pipes of another launch.
  bool hasRoom() const { return spanCount < timing::Timeline::kCapacity; }
  void add(const LaunchSpan &launch, const timing::Timeline &timeline);
  void print(llvm::raw_ostream &out, llvm::json::Object otherData) const;

  // What the events so far have used.
  struct Names {
    std::set<int64_t> processes, threads;
    int64_t arrowCount = 0;
  };

private:
  std::vector<std::string> events;
  Names names;
  size_t spanCount = 0;
};

} // namespace pw::profile
