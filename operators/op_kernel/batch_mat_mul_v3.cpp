#include "product.h"

using namespace builtin;

template <typename T>
AICORE void multiplyAll(Bytes x1, Bytes x2, Bytes y, const ProductTiling &tiling) {
  Multiplier<T, float> multiplier(x1, x2, tiling);
  forOwnTiles(tiling.walk, kProductTile, [&](const Spot &spot) {
    multiplier.multiply(spot, reinterpret_cast<__gm__ T *>(y) + spot.offset(tiling.out), tiling.out.row);
  });
  multiplier.drain();
}

// The tiling key is the number of the element type.
extern "C" __global__ __cube__ AICORE void batch_mat_mul_v3(Bytes x1, Bytes x2, Bytes y, Bytes workspace,
                                                            Bytes tilingBytes) {
  GET_TILING_DATA_WITH_STRUCT(ProductTiling, tiling, tilingBytes);
  if (TILING_KEY_IS(0))
    multiplyAll<float>(x1, x2, y, tiling);
  else if (TILING_KEY_IS(1))
    multiplyAll<half>(x1, x2, y, tiling);
  else if (TILING_KEY_IS(27))
    multiplyAll<bfloat16_t>(x1, x2, y, tiling);
  pipe_barrier(PIPE_ALL);
}
