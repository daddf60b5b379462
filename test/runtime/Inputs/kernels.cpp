// The binary that the runtime's tests load.
#include "pto/pto-inst.hpp"

using namespace pto;

constexpr int kWidth = 64;
using Row = Tile<TileType::Vec, float, 1, kWidth>;
using RowInMemory = GlobalTensor<float, Shape<1, 1, 1, 1, kWidth>, Stride<kWidth, kWidth, kWidth, kWidth, 1>>;

// Each block adds to its own row.
template <bool IsSynced>
AICORE void addToRow(__gm__ float *from, __gm__ float *to, float amount) {
  RowInMemory source(from + get_block_idx() * kWidth), target(to + get_block_idx() * kWidth);
  Row row;
  TASSIGN(row, 0);
  TLOAD(row, source);
  if (IsSynced) {
    set_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
  }
  TADDS(row, row, amount);
  set_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  wait_flag(PIPE_V, PIPE_MTE3, EVENT_ID0);
  TSTORE(target, row);
}

extern "C" {

__global__ __vector__ void add_7(__gm__ float *from, __gm__ float *to, float amount) {
  addToRow<true>(from, to, amount);
}

__global__ __vector__ void racy_1(__gm__ float *from, __gm__ float *to, float amount) {
  addToRow<false>(from, to, amount);
}

__global__ __vector__ void alsoRacy_9(__gm__ float *from, __gm__ float *to, float amount) {
  addToRow<false>(from, to, amount);
}

__global__ __vector__ void vectorHangs_2() { wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0); }
__global__ __cube__ void cubeHangs_3() { wait_flag(PIPE_MTE1, PIPE_M, EVENT_ID0); }
__global__ __cube__ void cubeTraps_4() { trap(); }

__global__ __mix__(1, 2) void mixedTraps_5(bool onCube) {
#ifdef __DAV_CUBE__
  if (onCube)
    trap();
#else
  if (!onCube)
    trap();
#endif
}

// Holds its stream until the host opens the gate.
__global__ __vector__ void gate_6(const int *isOpen) {
  while (__atomic_load_n(isOpen, __ATOMIC_ACQUIRE) == 0) {
  }
}

__global__ __vector__ void loops_8() {
  while (true)
    pipe_barrier(PIPE_ALL);
}
}
