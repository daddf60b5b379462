// y = factor * x + bias, for the elements of x between two ends. With the key 3 it is negated.

#define NEGATED 3UL

extern "C" __global__ void keep_between(DTYPE_X *x, DTYPE_BIAS *bias, void *ends, float *y, int64_t *counts,
                                        uint64_t *shapes, void *workspace, void *tilingBytes) {
  GET_TILING_DATA(tiling, tilingBytes);
  const float sign = TILING_KEY_IS(0) ? 1 : TILING_KEY_IS(NEGATED) ? -1 : 0;
  uint64_t kept = 0;
  for (uint32_t i = 0; i < tiling.length; ++i)
    if (x[i] >= tiling.bounds.ends[0] && (x[i] < tiling.bounds.ends[1] + tiling.bounds.isClosed))
      y[kept++] = sign * ((tiling.factor * x[i]) + (bias ? bias[0] : 0));
  counts[0] += kept;
#if ORIG_DTYPE_X == DT_INT32
  counts[1] += 1;
#endif
  shapes[0] = 1 | (1U << 31);
  shapes[1] = kept;
}
