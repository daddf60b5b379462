// What the tiling function tells the kernel. A `.pto` kernel gets these members, in order, as its scalar parameters.
#pragma once

#include <cstdint>

struct NewOperatorTiling {
  int64_t length;
};

constexpr int64_t kTileLength = 2048;
