// Tiles of a matrix product on the cube unit. Each buffer has two slots, so that loads, moves to L0, products and
// stores all overlap.
#pragma once

#include "tiles.h"
#include "walk.h"

namespace builtin {

template <typename Factor, typename Sum>
class Multiplier {
public:
  AICORE Multiplier(Bytes left, Bytes right, const ProductTiling &tiling)
      : left(reinterpret_cast<__gm__ Factor *>(left)), right(reinterpret_cast<__gm__ Factor *>(right)), tiling(tiling) {
  }

  template <typename Result>
  AICORE void multiply(const Spot &spot, __gm__ Result *out, int64_t pitch) {
    auto sums = tileAt<TileAccCompact<Sum, kRows, kCols, DYNAMIC, DYNAMIC>>(results.acquire(), spot.rows, spot.cols);
    for (int64_t first = 0; first < tiling.depth; first += kDepth) {
      const int depth = least<int64_t>(kDepth, tiling.depth - first);
      __gm__ Factor *a =
          left + spot.outerOffset(tiling.left) + (spot.row * tiling.left.row) + (first * tiling.left.col);
      __gm__ Factor *b =
          right + spot.outerOffset(tiling.right) + (first * tiling.right.row) + (spot.col * tiling.right.col);
      const int stage = staged.acquire();
      load<kRows, kDepth>(stage, a, spot.rows, depth, tiling.left, tiling.leftIsTransposed);
      load<kDepth, kCols>(stage + kFactorBytes, b, depth, spot.cols, tiling.right, tiling.rightIsTransposed);
      staged.handOver();

      const int slot = factors.acquire();
      auto lhs = tileAt<TileLeftCompact<Factor, kRows, kDepth, DYNAMIC, DYNAMIC>>(slot, spot.rows, depth);
      auto rhs = tileAt<TileRightCompact<Factor, kDepth, kCols, DYNAMIC, DYNAMIC>>(slot, depth, spot.cols);
      extract(lhs, stage, tiling.leftIsTransposed);
      extract(rhs, stage + kFactorBytes, tiling.rightIsTransposed);
      staged.release();
      factors.handOver();

      if (first == 0)
        TMATMUL(sums, lhs, rhs);
      else
        TMATMUL_ACC(sums, sums, lhs, rhs);
      pipe_barrier(PIPE_M);
      factors.release();
    }
    results.handOver();
    auto view = matrixAt(out, spot.rows, spot.cols, pitch);
    TSTORE(view, sums);
    results.release();
  }

  AICORE void drain() {
    staged.drain();
    factors.drain();
    results.drain();
  }

private:
  static constexpr int kRows = kProductTile.rows;
  static constexpr int kCols = kProductTile.cols;
  // Half of L0A and of L0B.
  static constexpr int kFactorBytes = 32 * kKiB;
  static constexpr int kDepth = kFactorBytes / kRows / sizeof(Factor);

  template <int Rows, int Cols>
  using Nz = Tile<TileType::Mat, Factor, Rows, Cols, BLayout::ColMajor, DYNAMIC, DYNAMIC, SLayout::RowMajor>;
  template <int Rows, int Cols>
  using Zn = Tile<TileType::Mat, Factor, Rows, Cols, BLayout::RowMajor, DYNAMIC, DYNAMIC, SLayout::ColMajor>;

  template <int Rows, int Cols>
  AICORE static void load(int address, __gm__ Factor *start, int rows, int cols, const Steps &steps,
                          bool isTransposed) {
    if (isTransposed) {
      auto tile = tileAt<Zn<Rows, Cols>>(address, rows, cols);
      auto view = matrixAt<Layout::DN>(start, rows, cols, steps.col);
      TLOAD(tile, view);
    } else {
      auto tile = tileAt<Nz<Rows, Cols>>(address, rows, cols);
      auto view = matrixAt(start, rows, cols, steps.row);
      TLOAD(tile, view);
    }
  }

  template <typename To>
  AICORE static void extract(To &to, int address, bool isTransposed) {
    if (isTransposed) {
      auto from = tileAt<Zn<To::Rows, To::Cols>>(address, to.GetValidRow(), to.GetValidCol());
      TEXTRACT(to, from, 0, 0);
    } else {
      auto from = tileAt<Nz<To::Rows, To::Cols>>(address, to.GetValidRow(), to.GetValidCol());
      TEXTRACT(to, from, 0, 0);
    }
  }

  __gm__ Factor *left;
  __gm__ Factor *right;
  const ProductTiling &tiling;
  DoubleBuffer<PIPE_MTE2, PIPE_MTE1> staged{0, 2 * kFactorBytes};
  DoubleBuffer<PIPE_MTE1, PIPE_M> factors{0, kFactorBytes};
  DoubleBuffer<PIPE_M, PIPE_FIX> results{0, kRows * kCols * sizeof(Sum)};
};

} // namespace builtin
