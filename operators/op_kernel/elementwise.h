// out = the first input, combined in turn with each of the others, all broadcast to the shape of out.
//
// An operation has `onTiles(result, next, tiling)` for float and int32_t, and `onScalars` for 64-bit integers.
#pragma once

#include "conveyor.h"
#include "walk.h"

namespace builtin {

template <typename Operation>
class Elementwise {
public:
  AICORE Elementwise(const __gm__ Bytes *inputs, Bytes out, Bytes tilingBytes)
      : inputs(inputs), out(out), tilingBytes(tilingBytes) {
    GET_TILING_DATA_WITH_STRUCT(ElementwiseTiling, head, tilingBytes);
    tiling = head;
  }

  template <int Key>
  AICORE void run() {
    constexpr TileShape kTile = kElementwiseTiles[Key];
    if (isFloating(tiling.inType) || isFloating(tiling.outType))
      onVectorUnit<Vec<float, kTile.rows, kTile.cols>>();
    else if (tiling.inType == ACL_INT64 && tiling.outType == ACL_INT64)
      onScalarUnit<Vec<int64_t, kTile.rows, kTile.cols>>();
    else
      onVectorUnit<Vec<int32_t, kTile.rows, kTile.cols>>();
  }

private:
  AICORE Steps stepsOf(int64_t input) const {
    GET_TILING_DATA_WITH_STRUCT(Steps, steps, tilingBytes + sizeof tiling + (input * sizeof(Steps)));
    return steps;
  }
  AICORE Window outAt(const Spot &spot) const { return {out, tiling.outType, spot.offset(tiling.out), tiling.out.row}; }

  template <typename Values>
  AICORE void onVectorUnit() {
    constexpr int kResult = Conveyor::kEnd;
    constexpr int kNext = kResult + Conveyor::kTileBytes;
    constexpr int kScratch = kNext + Conveyor::kTileBytes;
    Conveyor conveyor;
    forOwnTiles(tiling.walk, {Values::Rows, Values::Cols}, [&](const Spot &spot) {
      auto result = tileAt<Values>(kResult, spot.rows, spot.cols);
      auto next = tileAt<Values>(kNext, spot.rows, spot.cols);
      for (int64_t input = 0; input < tiling.inputCount; ++input) {
        const Steps steps = stepsOf(input);
        loadBroadcast(conveyor, input == 0 ? result : next,
                      {inputs[input], tiling.inType, spot.offset(steps), steps.row}, steps.col == 0, kScratch);
        if (input > 0) {
          Operation::onTiles(result, next, tiling);
          vectorBarrier();
        }
      }
      if (tiling.outType == ACL_BOOL) {
        TMINS(result, result, typename Values::DType{1});
        vectorBarrier();
      }
      conveyor.store(outAt(spot), result);
    });
    conveyor.drain();
  }

  // The vector unit of A3 has no arithmetic on 64-bit integers.
  template <typename Values>
  AICORE void onScalarUnit() {
    forOwnTiles(tiling.walk, {Values::Rows, Values::Cols}, [&](const Spot &spot) {
      auto result = tileAt<Values>(0, spot.rows, spot.cols);
      for (int64_t input = 0; input < tiling.inputCount; ++input) {
        const Steps steps = stepsOf(input);
        const int rows = steps.row == 0 ? 1 : spot.rows;
        const int cols = steps.col == 0 ? 1 : spot.cols;
        auto next = tileAt<Values>(Values::Numel * sizeof(int64_t), rows, cols);
        auto view = Window{inputs[input], ACL_INT64, spot.offset(steps), steps.row}.view<int64_t>(rows, cols);
        TLOAD(next, view);
        pipe_barrier(PIPE_ALL);
        for (int row = 0; row < spot.rows; ++row)
          for (int col = 0; col < spot.cols; ++col) {
            const int place = (row * Values::Cols) + col;
            const uint64_t value = next.GetValue((row % rows * Values::Cols) + (col % cols));
            result.SetValue(place, input == 0 ? value : Operation::onScalars(result.GetValue(place), value, tiling));
          }
        pipe_barrier(PIPE_ALL);
      }
      auto view = outAt(spot).template view<int64_t>(spot.rows, spot.cols);
      TSTORE(view, result);
    });
  }

  const __gm__ Bytes *inputs;
  Bytes out;
  Bytes tilingBytes;
  ElementwiseTiling tiling;
};

template <typename Operation>
AICORE void runElementwise(const __gm__ Bytes *inputs, Bytes out, Bytes tiling) {
  Elementwise<Operation> kernel(inputs, out, tiling);
  if (TILING_KEY_IS(0))
    kernel.template run<0>();
  else if (TILING_KEY_IS(1))
    kernel.template run<1>();
  pipe_barrier(PIPE_ALL);
}

struct ScaledSum {
  template <typename Values>
  AICORE static void onTiles(Values &result, Values &next, const ElementwiseTiling &tiling) {
    using Value = typename Values::DType;
    const Value alpha = std::is_same_v<Value, float> ? Value(tiling.alpha) : Value(tiling.integerAlpha);
    if (alpha != 1) {
      TMULS(next, next, alpha);
      vectorBarrier();
    }
    TADD(result, result, next);
  }
  AICORE static uint64_t onScalars(uint64_t result, uint64_t next, const ElementwiseTiling &tiling) {
    return result + (next * tiling.integerAlpha);
  }
};

} // namespace builtin
