// Which tiles a block works on.
#pragma once

#include "tiling.h"

#include <pto/pto-inst.hpp>

namespace builtin {

template <typename T>
AICORE T least(T a, T b) {
  return a < b ? a : b;
}

// One tile of a walk.
struct Spot {
  int64_t outer[kMostOuterDims];
  int64_t row, col;
  int rows, cols;

  AICORE int64_t outerOffset(const Steps &steps) const {
    int64_t offset = 0;
    for (int dimension = 0; dimension < kMostOuterDims; ++dimension)
      offset += outer[dimension] * steps.outer[dimension];
    return offset;
  }
  AICORE int64_t offset(const Steps &steps) const { return outerOffset(steps) + (row * steps.row) + (col * steps.col); }
};

template <typename Work>
AICORE void forOwnTiles(const Walk &walk, TileShape tile, Work work) {
  const int64_t across = ceilDiv(walk.cols, tile.cols);
  const int64_t down = ceilDiv(walk.rows, tile.rows);
  for (int64_t number = get_block_idx(); number < walk.tileCount(tile); number += get_block_num()) {
    Spot spot{{}, number / across % down * tile.rows, number % across * tile.cols, 0, 0};
    spot.rows = least<int64_t>(tile.rows, walk.rows - spot.row);
    spot.cols = least<int64_t>(tile.cols, walk.cols - spot.col);
    int64_t rest = number / across / down;
    for (int64_t dimension = walk.outerRank - 1; dimension >= 0; --dimension) {
      spot.outer[dimension] = rest % walk.outer[dimension];
      rest /= walk.outer[dimension];
    }
    work(spot);
  }
}

} // namespace builtin
