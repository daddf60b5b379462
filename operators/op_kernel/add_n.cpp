#include "elementwise.h"

using namespace builtin;

// A folded list starts with the byte offset of its addresses.
extern "C" __global__ __vector__ AICORE void add_n(Bytes x, Bytes y, Bytes workspace, Bytes tiling) {
  const uint64_t addresses = *reinterpret_cast<__gm__ uint64_t *>(x);
  runElementwise<ScaledSum>(reinterpret_cast<__gm__ Bytes *>(x + addresses), y, tiling);
}
