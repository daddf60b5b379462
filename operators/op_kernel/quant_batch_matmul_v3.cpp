// The cube core leaves each tile of int32 sums in one of the block's two slots of the workspace. Meanwhile the vector
// cores scale the tile before it, taking its bands of rows in turn.

#include "conveyor.h"
#include "product.h"

using namespace builtin;

constexpr int kSlotElements = kProductTile.rows * kProductTile.cols;
constexpr int kSlotFilled = 0;
constexpr int kSlotEmptied = 1;

AICORE inline int64_t slotOf(int64_t turn) { return ((2 * get_block_idx()) + (turn % 2)) * kSlotElements; }

#if defined(__DAV_CUBE__)
AICORE void multiplyAll(Bytes x1, Bytes x2, Bytes workspace, const ProductTiling &tiling) {
  Multiplier<int8_t, int32_t> multiplier(x1, x2, tiling);
  int64_t turn = 0;
  forOwnTiles(tiling.walk, kProductTile, [&](const Spot &spot) {
    if (turn >= 2)
      wait_flag_dev(kSlotEmptied);
    multiplier.multiply(spot, reinterpret_cast<__gm__ int32_t *>(workspace) + slotOf(turn++), kProductTile.cols);
    ffts_cross_core_sync(PIPE_FIX, getFFTSMsg(CV_CORES_SYNC, kSlotFilled));
  });
  for (int64_t left = least<int64_t>(turn, 2); left > 0; --left)
    wait_flag_dev(kSlotEmptied);
  multiplier.drain();
}
#endif

#if defined(__DAV_VEC__)
class Scaler {
public:
  AICORE Scaler(Bytes scale, Bytes offset, Bytes bias, Bytes y, Bytes workspace, const QuantProductTiling &tiling)
      : scale(scale), offset(offset), bias(bias), y(y), workspace(workspace), tiling(tiling) {}

  AICORE void run() {
    int64_t turn = 0;
    forOwnTiles(tiling.product.walk, kProductTile, [&](const Spot &spot) {
      wait_flag_dev(kSlotFilled);
      for (int row = get_subblockid() * kRows; row < spot.rows; row += get_subblockdim() * kRows) {
        band = spot;
        band.row += row;
        band.rows = least(kRows, spot.rows - row);
        scaleBand(slotOf(turn) + (row * kCols));
      }
      ++turn;
      ffts_cross_core_sync(PIPE_MTE2, getFFTSMsg(CV_CORES_SYNC, kSlotEmptied));
    });
    conveyor.drain();
  }

private:
  static constexpr int kCols = kProductTile.cols;
  static constexpr int kRows = Conveyor::kMostElements / kCols;
  static constexpr int kSums = Conveyor::kEnd;
  static constexpr int kValues = kSums + Conveyor::kTileBytes;
  static constexpr int kOperand = kValues + Conveyor::kTileBytes;
  static constexpr int kScratch = kOperand + Conveyor::kTileBytes;

  template <typename T>
  using Band = Vec<T, kRows, kCols>;

  template <typename T>
  AICORE Band<T> bandAt(int address) const {
    return tileAt<Band<T>>(address, band.rows, band.cols);
  }

  template <typename T>
  AICORE Band<T> perColumn(Bytes tensor, aclDataType type, const Steps &steps) {
    Band<T> operand = bandAt<T>(kOperand);
    loadBroadcast(conveyor, operand, {tensor, type, band.offset(steps), 0}, steps.col == 0, kScratch);
    return operand;
  }

  template <typename T>
  AICORE static void addTo(Band<T> &total, Band<T> term) {
    TADD(total, total, term);
    vectorBarrier();
  }

  // A packed scale is a parameter of the fixpipe: a float with 10 bits of fraction, and an offset in bits 45 to 37.
  // Gives one of its words, shifted left and then right.
  template <MaskPattern Word>
  AICORE Band<int32_t> packedField(int left, int right) {
    const int count = tiling.scale.col == 0 ? 1 : band.cols;
    auto words = tileAt<Vec<int32_t, 1, 2 * kCols>>(kScratch, 1, 2 * count);
    auto field = tileAt<Vec<int32_t, 1, kCols>>(kScratch + kKiB, 1, count);
    auto spread = tileAt<Vec<int32_t, 1, kCols>>(kScratch + (2 * kKiB), 1, band.cols);
    conveyor.load(words, {scale, ACL_INT32, 2 * band.offset(tiling.scale), 0});
    TGATHER<decltype(field), decltype(words), Word>(field, words);
    vectorBarrier();
    TSHLS(field, field, left);
    vectorBarrier();
    TSHRS(field, field, right);
    vectorBarrier();
    if (count < band.cols) {
      TROWEXPAND(spread, field);
      vectorBarrier();
    }
    Band<int32_t> operand = bandAt<int32_t>(kOperand);
    TCOLEXPAND(operand, count < band.cols ? spread : field);
    vectorBarrier();
    return operand;
  }

  AICORE Band<float> loadScale(bool isPacked) {
    if (!isPacked)
      return perColumn<float>(scale, tiling.scaleType, tiling.scale);
    constexpr int kUnusedBits = 13;
    Band<int32_t> bits = packedField<MaskPattern::P0101>(0, kUnusedBits);
    TSHLS(bits, bits, kUnusedBits);
    vectorBarrier();
    return bandAt<float>(kOperand);
  }

  AICORE void scaleBand(int64_t start) {
    const Window out{y, tiling.outType, band.offset(tiling.product.out), tiling.product.out.row};
    Band<int32_t> sums = bandAt<int32_t>(kSums);
    conveyor.load(sums, {workspace, ACL_INT32, start, kCols});
    if (bias && tiling.biasType == ACL_INT32)
      addTo(sums, perColumn<int32_t>(bias, ACL_INT32, tiling.bias));
    if (tiling.outType == ACL_INT32)
      return conveyor.store(out, sums);

    const bool isPacked = !isFloating(tiling.scaleType);
    Band<float> values = bandAt<float>(kValues);
    Conveyor::convert(values, sums);
    Band<float> factors = loadScale(isPacked);
    TMUL(values, values, factors);
    vectorBarrier();
    if (isPacked && tiling.outType == ACL_INT8) {
      Band<int32_t> packedOffset = packedField<MaskPattern::P1010>(18, 23);
      Band<float> term = bandAt<float>(kSums);
      Conveyor::convert(term, packedOffset);
      addTo(values, term);
    }
    if (offset)
      addTo(values, perColumn<float>(offset, ACL_FLOAT, tiling.offset));
    if (bias && tiling.biasType != ACL_INT32)
      addTo(values, perColumn<float>(bias, tiling.biasType, tiling.bias));
    conveyor.store(out, values);
  }

  Bytes scale, offset, bias, y, workspace;
  const QuantProductTiling &tiling;
  Conveyor conveyor;
  Spot band{};
};
#endif

extern "C" __global__ __mix__(1, 2) AICORE
    void quant_batch_matmul_v3(Bytes x1, Bytes x2, Bytes scale, Bytes offset, Bytes bias, Bytes y, Bytes workspace,
                               Bytes tilingBytes) {
  GET_TILING_DATA_WITH_STRUCT(QuantProductTiling, tiling, tilingBytes);
#if defined(__DAV_CUBE__)
  multiplyAll(x1, x2, workspace, tiling.product);
#endif
#if defined(__DAV_VEC__)
  Scaler(scale, offset, bias, y, workspace, tiling).run();
#endif
  pipe_barrier(PIPE_ALL);
}
