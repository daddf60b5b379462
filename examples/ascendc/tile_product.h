// One tile of a product of half matrices, on a cube core. Queues of two buffers let the loads of one step along k
// overlap the product of the step before, and issue every flag that this needs.
#pragma once

#include "kernel_operator.h"

class TileProduct {
public:
  // The most rows and columns of a tile, and the depth of a step.
  static constexpr uint32_t kSide = 128;

  // The rows of a have `k` elements, and those of b have `n`.
  __aicore__ TileProduct(AscendC::TPipe &pipe, uint32_t k, uint32_t n) : k(k), n(n) {
    pipe.InitBuffer(aInL1, 2, kSide * kSide * sizeof(half));
    pipe.InitBuffer(bInL1, 2, kSide * kSide * sizeof(half));
    pipe.InitBuffer(aInL0, 2, kSide * kSide * sizeof(half));
    pipe.InitBuffer(bInL0, 2, kSide * kSide * sizeof(half));
    pipe.InitBuffer(sums, 2, kSide * kSide * sizeof(float));
  }

  // Each tensor starts at the tile's corner. The rows of c are `pitch` elements apart. One row would make a gemv,
  // which takes another layout, so the product has at least two.
  __aicore__ void run(const AscendC::GlobalTensor<float> &c, uint32_t pitch, const AscendC::GlobalTensor<half> &a,
                      const AscendC::GlobalTensor<half> &b, uint16_t rows, uint16_t cols) {
    AscendC::LocalTensor<float> tile = sums.AllocTensor<float>();
    for (uint32_t done = 0; done < k; done += kSide) {
      const uint16_t depth = AscendC::Std::min(kSide, k - done);
      AscendC::LocalTensor<half> left = load(aInL1, aInL0, a[done], rows, depth, k);
      AscendC::LocalTensor<half> right = load(bInL1, bInL0, b[uint64_t{done} * n], depth, cols, n);
      AscendC::Mmad(tile, left, right, {AscendC::Std::max(rows, 2), cols, depth, 0, false, done == 0});
      // The cube unit keeps only large products in order.
      if ((rows / 16) * (cols / 16) < 10)
        AscendC::PipeBarrier<PIPE_M>();
      aInL0.FreeTensor(left);
      bInL0.FreeTensor(right);
    }
    sums.EnQue(tile);
    tile = sums.DeQue<float>();
    AscendC::Fixpipe(c, tile, {cols, rows, inFractals(rows), pitch, false});
    sums.FreeTensor(tile);
  }

private:
  __aicore__ static uint16_t inFractals(uint16_t count) { return AscendC::AlignUp(count, AscendC::BLOCK_CUBE); }

  // Rows become NZ in L1. As an image with a filter of 1 x 1, that becomes ZZ in L0A or ZN in L0B.
  template <typename L1Queue, typename L0Queue>
  __aicore__ static AscendC::LocalTensor<half> load(L1Queue &inL1, L0Queue &inL0,
                                                    const AscendC::GlobalTensor<half> &from, uint16_t rows,
                                                    uint16_t cols, uint16_t pitch) {
    AscendC::LocalTensor<half> strips = inL1.template AllocTensor<half>();
    AscendC::DataCopy(strips, from, AscendC::Nd2NzParams(1, rows, cols, 0, pitch, inFractals(rows), 1, 0));
    inL1.EnQue(strips);
    strips = inL1.template DeQue<half>();

    AscendC::LoadData3DParamsV2<half> image;
    image.l1H = 1;
    image.l1W = image.mExtension = inFractals(rows);
    image.channelSize = image.kExtension = inFractals(cols);
    AscendC::LocalTensor<half> fractals = inL0.template AllocTensor<half>();
    AscendC::LoadData(fractals, strips, image);
    inL1.FreeTensor(strips);
    inL0.EnQue(fractals);
    return inL0.template DeQue<half>();
  }

  uint32_t k, n;
  AscendC::TQue<AscendC::TPosition::A1, 1> aInL1;
  AscendC::TQue<AscendC::TPosition::B1, 1> bInL1;
  AscendC::TQue<AscendC::TPosition::A2, 1> aInL0;
  AscendC::TQue<AscendC::TPosition::B2, 1> bInL0;
  AscendC::TQue<AscendC::TPosition::CO1, 1> sums;
};
