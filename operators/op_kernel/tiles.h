// Tiles and views of any valid shape, and the flags that let two pipes work on them side by side.
#pragma once

#include <pto/pto-inst.hpp>

namespace builtin {

using namespace pto;
using Bytes = __gm__ uint8_t *;

constexpr int kKiB = 1024;

template <typename T, int Rows, int Cols>
using Vec = Tile<TileType::Vec, T, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC>;

template <typename AnyTile>
AICORE AnyTile tileAt(int address, int rows, int cols) {
  AnyTile tile(rows, cols);
  TASSIGN(tile, address);
  return tile;
}

// With DN, `pitch` is between columns.
template <Layout Order = Layout::ND, typename T>
AICORE auto matrixAt(__gm__ T *start, int rows, int cols, int64_t pitch) {
  const bool isNd = Order == Layout::ND;
  const int64_t all = (isNd ? rows : cols) * pitch;
  return GlobalTensor<T, Shape<1, 1, 1, DYNAMIC, DYNAMIC>, Stride<>, Order>(
      start, {rows, cols}, {all, all, all, isNd ? pitch : 1, isNd ? 1 : pitch});
}

// Loads or stores a tile of one row, with no other work under way.
template <bool Loads, typename Row, typename T>
AICORE void moveRowAlone(Row row, __gm__ T *global) {
  auto view = matrixAt(global, 1, row.GetValidCol(), row.GetValidCol());
  pipe_barrier(PIPE_ALL);
  if constexpr (Loads)
    TLOAD(row, view);
  else
    TSTORE(view, row);
  pipe_barrier(PIPE_ALL);
}

// A5 keeps vector instructions in order by itself.
AICORE inline void vectorBarrier() {
#ifndef PTO_NPU_ARCH_A5
  pipe_barrier(PIPE_V);
#endif
}

// Two slots, of which one pipe fills the next while another empties the last.
template <pipe_t Producer, pipe_t Consumer>
class DoubleBuffer {
public:
  AICORE DoubleBuffer(int start, int slotBytes) : start(start), slotBytes(slotBytes) {
    set_flag(Consumer, Producer, EVENT_ID0);
    set_flag(Consumer, Producer, EVENT_ID1);
  }

  // Gives the address of the slot.
  AICORE int acquire() {
    wait_flag(Consumer, Producer, event());
    return start + (slot * slotBytes);
  }
  AICORE void handOver() {
    set_flag(Producer, Consumer, event());
    wait_flag(Producer, Consumer, event());
  }
  AICORE void release() {
    set_flag(Consumer, Producer, event());
    slot = 1 - slot;
  }
  AICORE void drain() {
    wait_flag(Consumer, Producer, EVENT_ID0);
    wait_flag(Consumer, Producer, EVENT_ID1);
  }

private:
  AICORE event_t event() const { return slot == 0 ? EVENT_ID0 : EVENT_ID1; }

  int start, slotBytes;
  int slot = 0;
};

} // namespace builtin
