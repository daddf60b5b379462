// Makes one block of the pattern, spreads it over a tile, and stores that as often as it takes.

#include "tiles.h"
#include "walk.h"

using namespace builtin;

extern "C" __global__ __vector__ AICORE void fill(Bytes y, Bytes workspace, Bytes tilingBytes) {
  GET_TILING_DATA_WITH_STRUCT(FillTiling, tiling, tilingBytes);
  constexpr int kWords = 8;
  constexpr int kBlocks = kFillBytes / (kWords * 4);
  auto block = tileAt<Vec<uint32_t, 1, kWords>>(kFillBytes, 1, kWords);
  auto blocks = tileAt<Vec<uint32_t, kBlocks, kWords>>(0, kBlocks, kWords);
  for (int word = 0; word < kWords; ++word)
    block.SetValue(word, static_cast<uint32_t>(tiling.pattern >> (word % 2 * 32)));
  PtoSetWaitFlag<PIPE_S, PIPE_V>();
  TCOLEXPAND(blocks, block);
  PtoSetWaitFlag<PIPE_V, PIPE_MTE3>();
  forOwnTiles({0, {}, 1, tiling.bytes}, {1, kFillBytes}, [&](const Spot &spot) {
    auto bytes = tileAt<Vec<uint8_t, 1, kFillBytes>>(0, 1, spot.cols);
    auto view = matrixAt(y + spot.col, 1, spot.cols, spot.cols);
    TSTORE(view, bytes);
  });
  pipe_barrier(PIPE_ALL);
}
