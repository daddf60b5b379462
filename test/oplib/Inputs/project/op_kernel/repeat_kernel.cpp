#include "repeat_keys.h"

template <typename T, int Times>
__global__ void repeat(uint8_t *x, uint8_t *result, uint8_t *workspace, uint8_t *tiling) {
  GET_TILING_DATA_WITH_STRUCT(int64_t, length, tiling);
  for (int64_t i = 0; i < length; ++i)
    reinterpret_cast<T *>(result)[i] = reinterpret_cast<T *>(x)[i] * Times;
}
