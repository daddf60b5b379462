// Copies between any two views. A row is a run of bytes that is contiguous in both, which may be one element.

#include "tiles.h"
#include "walk.h"

using namespace builtin;

template <int Key>
AICORE void copy(Bytes x, Bytes y, const CopyTiling &tiling) {
  constexpr TileShape kTile = kCopyTiles[Key];
  DoubleBuffer<PIPE_MTE2, PIPE_MTE3> buffer(0, kTile.rows * kTile.cols);
  forOwnTiles(tiling.walk, kTile, [&](const Spot &spot) {
    auto rows = tileAt<Vec<uint8_t, kTile.rows, kTile.cols>>(buffer.acquire(), spot.rows, spot.cols);
    auto from = matrixAt(x + spot.offset(tiling.from), spot.rows, spot.cols, tiling.from.row);
    auto to = matrixAt(y + spot.offset(tiling.to), spot.rows, spot.cols, tiling.to.row);
    TLOAD(rows, from);
    buffer.handOver();
    TSTORE(to, rows);
    buffer.release();
  });
  buffer.drain();
}

extern "C" __global__ __vector__ AICORE void strided_copy(Bytes x, Bytes y, Bytes workspace, Bytes tilingBytes) {
  GET_TILING_DATA_WITH_STRUCT(CopyTiling, tiling, tilingBytes);
  if (TILING_KEY_IS(0))
    copy<0>(x, y, tiling);
  else if (TILING_KEY_IS(1))
    copy<1>(x, y, tiling);
  else if (TILING_KEY_IS(2))
    copy<2>(x, y, tiling);
  pipe_barrier(PIPE_ALL);
}
