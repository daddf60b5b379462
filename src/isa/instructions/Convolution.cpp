// The layouts of convolutions. An image or a set of filters comes as a tile of one row.
//
// Channels lie in blocks of C0 elements. An image is [blocks, pixels, C0], and filters are [blocks, pixels, filters,
// C0].

#include "isa/Faults.h"
#include "isa/Slide.h"
#include "isa/instructions/LibraryOnly.h"

namespace pw::isa {
namespace {

// A row for each place of the filter, from `firstRow` on, and a column for each [block, tap, tap, C0].
void imageToColumns(Core &core, const Tile &dst, const Tile &src, Position first, int64_t channels, Scalar margin,
                    Slide down, Slide across) {
  if (!hasElements(core, "dst", dst))
    return;
  const int64_t c0 = elementsPerBlock(dst);
  const int64_t taps = down.taps * across.taps;
  const int64_t pixels = down.length * across.length;
  if (down.places() == 0 || across.places() == 0 || channels == 0)
    failAsIt(core, FindingKind::InvalidOperand,
             text("has a filter of ", Extent{down.taps, across.taps}, " with no place in an image of ",
                  Extent{down.length, across.length}, " and ", channels,
                  " channels; set the ConvTile's sizes, then call SETFMATRIX"));
  if (first.col % c0 != 0)
    core.fail(FindingKind::Misaligned, text("posK is ", first.col, ", which is no multiple of ", c0));
  Grid columns(dst.element, {dst.valid.rows, roundUp(dst.valid.cols, c0)});
  const int64_t steps = std::min(columns.cols() / c0, (roundUp(channels, c0) / c0 * taps) - (first.col / c0));
  const int64_t rows = std::min(columns.rows(), (down.places() * across.places()) - first.row);
  if (steps <= 0 || rows <= 0)
    failAsIt(core, FindingKind::OutOfBounds, text("starts at [", first.row, ", ", first.col, "], past the last place"));
  const int64_t firstBlock = first.col / c0 / taps;
  const int64_t blocks = (((first.col / c0) + steps - 1) / taps) + 1 - firstBlock;
  if ((firstBlock + blocks) * pixels * c0 > src.valid.cols)
    failAsIt(core, FindingKind::OutOfBounds,
             text("needs ", (firstBlock + blocks) * pixels * c0, " elements of src, which has ", src.valid.cols));

  Execution run(core, Pipe::Mte1);
  const Grid image = run.read("src", from(src, {0, firstBlock * pixels * c0}), {1, blocks * pixels * c0});
  columns.paste({}, Grid::undefined(dst.element, columns.size()));
  const Grid ofMargin = Grid::filled(margin, {1, c0});
  for (int64_t r = 0; r < rows; ++r)
    for (int64_t step = 0; step < steps; ++step) {
      const auto [block, tap] = std::div((first.col / c0) + step, taps);
      if (const std::optional<int64_t> pixel = pixelUnder(down, across, first.row + r, tap))
        columns.paste({r, step * c0}, image, {0, (((block - firstBlock) * pixels) + *pixel) * c0}, {1, c0});
      else
        columns.paste({r, step * c0}, ofMargin);
    }
  run.write("dst", dst, columns);
}

void timg2col(Core &core, const Tile &dst, const Tile &src, int64_t row, int64_t col, int64_t channels, Scalar margin,
              int64_t height, int64_t top, int64_t bottom, int64_t tapsDown, int64_t strideDown, int64_t dilationDown,
              int64_t width, int64_t left, int64_t right, int64_t tapsAcross, int64_t strideAcross,
              int64_t dilationAcross) {
  imageToColumns(core, dst, src, {row, col}, channels, margin,
                 {height, top, bottom, tapsDown, strideDown, dilationDown},
                 {width, left, right, tapsAcross, strideAcross, dilationAcross});
}

void requireSides(Core &core, bool holds) {
  if (!holds)
    failAsIt(core, FindingKind::InvalidOperand, "has a dst whose shape does not follow from that of src");
}

// Each of the matrices that fill dst is the transpose of one of src, which has these sides.
void transposeEach(Core &core, const Tile &dst, const Tile &src, const Tile &tmp, int64_t rows, int64_t cols) {
  requireSides(core, rows > 0 && cols > 0 && dst.valid.cols % (rows * cols) == 0 && src.valid.cols == dst.valid.cols);
  Execution run(core, Pipe::V);
  const Grid values = run.read("src", src, src.valid);
  Grid result(dst.element, dst.valid);
  for (int64_t at = 0; at < result.cols(); ++at) {
    const auto [matrix, inside] = std::div(at, rows * cols);
    result.paste({0, at}, values, {0, (matrix * rows * cols) + (inside % rows * cols) + (inside / rows)}, {1, 1});
  }
  run.useScratch(&tmp);
  run.write("dst", dst, result);
}

// From [groups, room, runs, C0] to [groups, runs, room, C0], for the first `filters` of the room. The rest stays as it
// is, except that the scalar unit, which moves groups with a C0 of no whole blocks, clears it.
void toFilters(Core &core, const Tile &dst, const Tile &src, bool isGrouped, int64_t filters, int64_t room,
               int64_t runs, int64_t c0) {
  const int64_t group = room * runs * c0;
  requireSides(core, filters > 0 && room >= filters && group > 0 && dst.valid.cols % group == 0);
  const bool usesScalarUnit = c0 % elementsPerBlock(dst) != 0;
  Execution run(core, Pipe::V);
  if (usesScalarUnit)
    run.detourThroughScalarUnit();
  const Grid values = run.read("src", src, {1, dst.valid.cols - ((room - filters) * runs * c0)});
  run.update("dst", dst, dst.valid, [&](const Grid &before) {
    Grid result(dst.element, dst.valid);
    result.paste({}, isGrouped && usesScalarUnit ? Grid::filled({dst.element, 0}, dst.valid) : before);
    for (int64_t start = 0; start < result.cols(); start += group)
      for (int64_t at = 0; at < filters * runs; ++at)
        result.paste({0, start + (((at % runs * room) + (at / runs)) * c0)}, values, {0, start + (at * c0)}, {1, c0});
    return result;
  });
}

// From [filters, channels, depth, pixels] to [depth, blocks, pixels, room, C0], with zeros past the last channel.
void toFilters3d(Core &core, const Tile &dst, const Tile &src, const Tile &tmp, int64_t filters, int64_t room,
                 int64_t channels, int64_t depth, int64_t pixels, int64_t c0) {
  requireSides(core, c0 > 0 && room >= filters && depth * roundUp(channels, c0) * pixels * room == dst.valid.cols);
  const int64_t blocks = roundUp(channels, c0) / c0;
  Execution run(core, Pipe::V);
  const Grid values = run.read("src", src, src.valid);
  const Grid zero = Grid::filled({dst.element, 0}, {1, 1});
  run.update("dst", dst, dst.valid, [&](const Grid &before) {
    Grid result(dst.element, dst.valid);
    result.paste({}, before);
    for (int64_t at = 0; at < result.cols(); ++at) {
      const auto [runIndex, filter] = std::div(at / c0, room);
      const auto [plane, block] = std::div(runIndex / pixels, blocks);
      const int64_t channel = (block * c0) + (at % c0);
      const int64_t source = (((((filter * channels) + channel) * depth) + plane) * pixels) + (runIndex % pixels);
      if (filter < filters)
        channel < channels ? result.paste({0, at}, values, {0, source}, {1, 1}) : result.paste({0, at}, zero);
    }
    return result;
  });
  run.useScratch(&tmp);
}

} // namespace

void addConvolution(Table &table) {
  table.add("timg2col", timg2col);
  table.add("ttrans.each", transposeEach);
  table.add("ttrans.filters", toFilters);
  table.add("ttrans.filters3d", toFilters3d);
}

} // namespace pw::isa
