// Three passes over a band of lines: their maxima, the sums of exp(x - max), and the quotients. A band that fits one
// tile is loaded once. The lines are the rows of the tile if the axis is the innermost, and otherwise its columns.

#include "conveyor.h"
#include "walk.h"

using namespace builtin;

template <int Key, bool LinesAreRows>
class Softmax {
public:
  AICORE Softmax(Bytes x, Bytes y, const AxisTiling &tiling) : x(x), y(y), tiling(tiling) {}

  AICORE void run() {
    const Walk bands = LinesAreRows ? Walk{0, {}, 1, tiling.outer} : Walk{0, {}, tiling.outer, tiling.inner};
    forOwnTiles(bands, {1, kLines}, [&](const Spot &band) {
      lines = band.cols;
      start = LinesAreRows ? band.col * tiling.length : (band.row * tiling.length * tiling.inner) + band.col;
      normalize();
    });
    conveyor.drain();
  }

private:
  static constexpr TileShape kTile = kSoftmaxTiles[Key];
  static constexpr int kLines = LinesAreRows ? kTile.rows : kTile.cols;
  static constexpr int kPiece = LinesAreRows ? kTile.cols : kTile.rows;
  static constexpr int kValues = Conveyor::kEnd;
  static constexpr int kScratch = kValues + Conveyor::kTileBytes;
  static constexpr int kMaxima = kScratch + Conveyor::kTileBytes;
  static constexpr int kSums = kMaxima + kKiB;
  static constexpr int kPartial = kSums + kKiB;

  using Values = Vec<float, kTile.rows, kTile.cols>;
  // One number for each line. A column has the same bytes as a row, which is what elementwise instructions take.
  using Row = Vec<float, 1, kLines>;
  using Column = Tile<TileType::Vec, float, kLines, 1, BLayout::ColMajor, DYNAMIC, DYNAMIC>;

  AICORE auto perLine(int address) const {
    if constexpr (LinesAreRows)
      return tileAt<Column>(address, lines, 1);
    else
      return tileAt<Row>(address, 1, lines);
  }
  AICORE Values pieceAt(int address, int64_t first) const {
    const int length = least<int64_t>(kPiece, tiling.length - first);
    return LinesAreRows ? tileAt<Values>(address, lines, length) : tileAt<Values>(address, length, lines);
  }
  AICORE Window windowOf(Bytes tensor, int64_t first) const {
    return {tensor, tiling.type, start + (first * tiling.inner), LinesAreRows ? tiling.length : tiling.inner};
  }

  template <bool TakesMaximum>
  AICORE void accumulate(int total, int64_t first) {
    Values values = pieceAt(kValues, first);
    Values scratch = pieceAt(kScratch, first);
    auto reduced = perLine(first == 0 ? total : kPartial);
    if constexpr (LinesAreRows)
      TakesMaximum ? TROWMAX(reduced, values, scratch) : TROWSUM(reduced, values, scratch);
    else
      TakesMaximum ? TCOLMAX(reduced, values) : TCOLSUM(reduced, values);
    vectorBarrier();
    if (first == 0)
      return;
    auto sofar = tileAt<Row>(total, 1, lines);
    auto partial = tileAt<Row>(kPartial, 1, lines);
    TakesMaximum ? TMAX(sofar, sofar, partial) : TADD(sofar, sofar, partial);
    vectorBarrier();
  }

  AICORE void load(int64_t first) {
    Values values = pieceAt(kValues, first);
    conveyor.load(values, windowOf(x, first));
  }

  AICORE void exponentiate(int64_t first) {
    Values values = pieceAt(kValues, first);
    auto maxima = perLine(kMaxima);
    if constexpr (LinesAreRows)
      TROWEXPANDSUB(values, values, maxima);
    else
      TCOLEXPANDSUB(values, values, maxima);
    vectorBarrier();
    TEXP(values, values);
    vectorBarrier();
  }

  AICORE void divideAndStore(int64_t first) {
    Values values = pieceAt(kValues, first);
    auto sums = perLine(kSums);
    if constexpr (LinesAreRows)
      TROWEXPANDDIV(values, values, sums);
    else
      TCOLEXPANDDIV(values, values, sums);
    vectorBarrier();
    conveyor.store(windowOf(y, first), values);
  }

  AICORE void normalize() {
    const bool reloads = tiling.length > kPiece;
    for (int64_t first = 0; first < tiling.length; first += kPiece) {
      load(first);
      accumulate<true>(kMaxima, first);
    }
    for (int64_t first = 0; first < tiling.length; first += kPiece) {
      if (reloads)
        load(first);
      exponentiate(first);
      accumulate<false>(kSums, first);
    }
    for (int64_t first = 0; first < tiling.length; first += kPiece) {
      if (reloads) {
        load(first);
        exponentiate(first);
      }
      divideAndStore(first);
    }
  }

  Bytes x, y;
  const AxisTiling &tiling;
  Conveyor conveyor;
  int lines = 0;
  int64_t start = 0;
};

extern "C" __global__ __vector__ AICORE void softmax_v2(Bytes x, Bytes y, Bytes workspace, Bytes tilingBytes) {
  GET_TILING_DATA_WITH_STRUCT(AxisTiling, tiling, tilingBytes);
  if (TILING_KEY_IS(0))
    Softmax<0, true>(x, y, tiling).run();
  else if (TILING_KEY_IS(1))
    Softmax<1, true>(x, y, tiling).run();
  else if (TILING_KEY_IS(2))
    Softmax<2, false>(x, y, tiling).run();
  pipe_barrier(PIPE_ALL);
}
