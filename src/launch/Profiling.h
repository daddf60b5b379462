#pragma once

#include "profiling/prof_api.h"

namespace pw::launch {

struct Task {
  MsprofGeTaskType type;
  // The vector cores beside a cube core.
  uint32_t ratio = 0;
  // 1 for HF32.
  uint32_t flags = 0;
};

// The records of one launch, which began at `start`.
void reportTask(const char *name, uint32_t numBlocks, Task task, uint64_t start);

} // namespace pw::launch
