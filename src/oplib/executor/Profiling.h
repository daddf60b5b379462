// The profiling records of an operator's launch.
#pragma once

#include "oplib/executor/Plan.h"

namespace pw::oplib {

// The time, if profiling is on.
std::optional<uint64_t> startProfiledLaunch();
void reportLaunch(const Step &step, Task task, uint32_t blocks, uint64_t start);

// What level 2 adds: the attributes, the values of host inputs, and whether the kernel is a static one.
std::string attributeTextOf(const Call &call, const Choice &choice);

} // namespace pw::oplib
