// The kernel of NewOperator. The blocks take its tiles in turn. It is built once for each type that DTYPE_Y may be.

#include "kernel_operator.h"
#include "new_operator_tiling.h"

extern "C" __global__ __vector__ void new_operator(GM_ADDR x1, GM_ADDR x2, GM_ADDR y, GM_ADDR workspace,
                                                   GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(NewOperatorTiling);
  GET_TILING_DATA(work, tiling);
  using T = DTYPE_Y;

  AscendC::GlobalTensor<T> left, right, result;
  left.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x1), work.length);
  right.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(x2), work.length);
  result.SetGlobalBuffer(reinterpret_cast<__gm__ T *>(y), work.length);

  // Two buffers in each queue let loads, sums and stores overlap.
  AscendC::TPipe pipe;
  AscendC::TQue<AscendC::TPosition::VECIN, 2> leftQueue, rightQueue;
  AscendC::TQue<AscendC::TPosition::VECOUT, 2> resultQueue;
  pipe.InitBuffer(leftQueue, 2, kTileLength * sizeof(T));
  pipe.InitBuffer(rightQueue, 2, kTileLength * sizeof(T));
  pipe.InitBuffer(resultQueue, 2, kTileLength * sizeof(T));

  const int64_t stride = AscendC::GetBlockNum() * kTileLength;
  for (int64_t first = AscendC::GetBlockIdx() * kTileLength; first < work.length; first += stride) {
    const auto count = static_cast<int32_t>(work.length - first < kTileLength ? work.length - first : kTileLength);
    const AscendC::DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};

    AscendC::LocalTensor<T> a = leftQueue.AllocTensor<T>();
    AscendC::LocalTensor<T> b = rightQueue.AllocTensor<T>();
    AscendC::DataCopyPad(a, left[first], bytes, AscendC::DataCopyPadExtParams<T>{});
    AscendC::DataCopyPad(b, right[first], bytes, AscendC::DataCopyPadExtParams<T>{});
    leftQueue.EnQue(a);
    rightQueue.EnQue(b);

    a = leftQueue.DeQue<T>();
    b = rightQueue.DeQue<T>();
    AscendC::LocalTensor<T> sum = resultQueue.AllocTensor<T>();
    AscendC::Add(sum, a, b, count);
    resultQueue.EnQue(sum);
    leftQueue.FreeTensor(a);
    rightQueue.FreeTensor(b);

    sum = resultQueue.DeQue<T>();
    AscendC::DataCopyPad(result[first], sum, bytes);
    resultQueue.FreeTensor(sum);
  }
}
