#include "isa/instructions/LocalTransfers.h"

#include "isa/Faults.h"
#include "isa/PackedTiles.h"
#include "isa/Transfer.h"
#include "isa/instructions/Families.h"
#include "target/Arrangement.h"

namespace pw::isa {
namespace {

constexpr MemorySet kFilledWhole{Memory::Left,    Memory::Right,     Memory::Bias,
                                 Memory::Scaling, Memory::LeftScale, Memory::RightScale};

// The vector unit masks its copies, so the rest of the last fractals stays as it is.
void writeMasked(Execution &run, const Tile &dst, const Grid &values, TileUse use) {
  const int64_t width = dst.layout.box().cols;
  const int64_t whole = values.cols() / width * width;
  if (arrangementOf(dst.layout) != Arrangement::Nz || whole == values.cols())
    return run.write("dst", dst, values, use);
  run.write("dst", dst, values.window({}, {values.rows(), whole}), use);
  Tile strip = from(dst, {0, whole});
  strip.layout = {.rows = values.rows(), .cols = width, .elementBytes = dst.layout.elementBytes};
  strip.valid = {values.rows(), values.cols() - whole};
  run.write("dst", strip, values.window({0, whole}, strip.valid), use);
}

// The two ends of a copy, as the hardware treats them.
class Copy {
public:
  Copy(Core &core, const Tile &givenDst, const Tile &givenSrc, Fixpipe fixpipe, AccToVec mode);

  bool isSplit() const { return mode == AccToVec::SplitRows || mode == AccToVec::SplitColumns; }
  // What one vector core gets of `size` elements.
  Extent shareOf(Extent size) const;
  // Checks a window of one end, given by an instruction's indices, and moves that end there.
  void narrow(Tile &end, Position first, Extent size);
  void move(Extent size);

  Execution run;
  Tile dst, src;

private:
  void moveFromAcc(Extent size);

  Pipe pipe;
  Fixpipe fixpipe;
  AccToVec mode;
  TileUse srcUse, dstUse;
  bool isWindow = false;
};

Copy::Copy(Core &core, const Tile &givenDst, const Tile &givenSrc, Fixpipe fixpipe, AccToVec mode)
    : run(core, transferPipe(core, givenSrc.memory, givenDst.memory)), dst(inPairs(core, givenDst)),
      src(inPairs(core, givenSrc)), pipe(transferPipe(core, src.memory, dst.memory)), fixpipe(fixpipe), mode(mode) {
  hasElements(core, "src", src);
  hasElements(core, "dst", dst);
  // A single row lies in `left` with no gaps.
  const bool isRow = dst.memory == Memory::Left && src.layout.rows == 1 && src.layout.isRowMajor();
  if (isRow)
    src.layout.boxOrder = BoxOrder::None;
  if (isRow || (src.memory == Memory::Vec &&
                !vectorCoreCanArrange(arrangementOf(src.layout), arrangementOf(dst.layout), dst.memory, core.arch()))) {
    dst.layout.blockOrder = src.layout.blockOrder;
    dst.layout.boxOrder = src.layout.boxOrder;
  }
}

Extent Copy::shareOf(Extent size) const {
  return {size.rows / (mode == AccToVec::SplitRows ? 2 : 1), size.cols / (mode == AccToVec::SplitColumns ? 2 : 1)};
}

void Copy::narrow(Tile &end, Position first, Extent size) {
  isWindow = true;
  const bool isSource = &end == &src;
  const std::string_view name = isSource ? "src" : "dst";
  if (end.layout.isBoxed())
    first = {first.row / pairOf(end).rows, first.col / pairOf(end).cols};
  if (first.row < 0 || first.col < 0 || first.row > end.layout.rows - size.rows ||
      first.col > end.layout.cols - size.cols)
    failAsIt(run.core, FindingKind::OutOfBounds,
             text(isSource ? "takes " : "puts ", size, " elements at [", first.row, ", ", first.col,
                  isSource ? "] from " : "] of ", name, ", a tile of ", shapeOf(end)));
  // The fixpipe and the vector core can start at any row of a column of fractals.
  Extent step = end.layout.box();
  if (!kFilledWhole.contains(dst.memory) && arrangementOf(end.layout) == Arrangement::Nz)
    step.rows = 1;
  if (size != Extent{1, 1} && (first.row % step.rows != 0 || first.col % step.cols != 0))
    run.core.fail(FindingKind::Misaligned, text("[", first.row, ", ", first.col, "] is not the start of a ",
                                                end.layout.box(), " fractal of ", name));
  // A single element goes through the scalar unit, and A5's vector unit reaches any address.
  const bool isSingle = pipe == Pipe::V && size == Extent{1, 1};
  if (isSingle)
    run.detourThroughScalarUnit();
  if (isSingle || (pipe == Pipe::V && !run.isA3()))
    (isSource ? srcUse : dstUse) = kAtAnyElement;
  end = from(end, first);
  // The elements around a single one stay as they are.
  if (isSingle) {
    end.layout = {.rows = 1, .cols = 1, .elementBytes = end.layout.elementBytes};
    end.valid = size;
  }
}

void Copy::moveFromAcc(Extent size) {
  const Grid values = readThrough(fixpipe, run, "src", src, size, dst.memory, dst.element);
  if (!isSplit())
    return run.write("dst", dst, values, inMemoryOfBlock(run.core, dst.memory, mode == AccToVec::SecondCore ? 1 : 0));
  const Extent half = shareOf(size);
  if (2 * half.rows * half.cols != size.rows * size.cols)
    reportMismatch(run.core, text("cannot halve ", size, " elements of src"));
  run.write("dst", dst, values.window({}, half), inMemoryOfBlock(run.core, dst.memory, 0));
  const Position second = mode == AccToVec::SplitRows ? Position{half.rows, 0} : Position{0, half.cols};
  run.write("dst", dst, values.window(second, half), inMemoryOfBlock(run.core, dst.memory, 1));
}

void Copy::move(Extent size) {
  if (src.memory == Memory::Acc)
    return moveFromAcc(size);
  if (packsTwoValues(dst.element) && liesByColumns(dst) != liesByColumns(src)) {
    const Extent values{size.rows * pairOf(dst).rows, size.cols * pairOf(dst).cols};
    return writeValues(run, "dst", dst, readValues(run, "src", src, values));
  }
  dstUse.owner = inMemoryOfBlock(run.core, dst.memory).owner;
  const auto copy = [&](const Tile &to, const Tile &source, Extent part) {
    const Grid values = readForTransfer(run, "src", source, part, to.memory, to.element, srcUse);
    isWindow &&pipe == Pipe::V ? writeMasked(run, to, values, dstUse) : run.write("dst", to, values, dstUse);
  };
  // This spares turning the elements twice.
  if (liesByColumns(dst) && liesByColumns(src))
    copy(transposed(dst), transposed(src), transposed(size));
  else
    copy(dst, src, size);
}

// `size` elements of dst, as so many of src: the pairs of a 4-bit type may lie along different sides.
Extent inSource(const Copy &copy, Extent size) {
  const Extent ofDst = pairOf(copy.dst);
  const Extent ofSrc = pairOf(copy.src);
  return {size.rows * ofDst.rows / ofSrc.rows, size.cols * ofDst.cols / ofSrc.cols};
}

Extent sizeOfMove(const Copy &copy, const Tile *fp) {
  const auto &[dst, src] = std::tie(copy.dst, copy.src);
  if (kFilledWhole.contains(dst.memory))
    return packsTwoValues(dst.element) ? shapeOf(asStored(dst)) : common(shapeOf(asStored(dst)), shapeOf(src));
  // A3's fixpipe fills the last blocks of dst. What it makes of them is known only where `fp` has their parameters.
  if (const Extent filled = common(inWholeBlocks(dst, src.valid), shapeOf(src));
      src.memory == Memory::Acc && copy.run.isA3() &&
      (!fp || fp->layout.byteSize() >= filled.cols * bytesOf(Element::U64)))
    return filled;
  if (src.memory != dst.memory)
    return src.valid;
  const Extent size = pairOf(dst) == pairOf(src) ? common(dst.valid, src.valid) : dst.valid;
  return copy.run.isA3() ? common(inWholeBlocks(dst, size), shapeOf(src)) : size;
}

// The library takes src for a dense matrix and makes fractals of 16 x 2, whatever the two types say.
void arrangeScales(Core &core, const Tile &dst, const Tile &src, const Tile &scratch, GroupAxis axis) {
  const bool isTurned = axis == GroupAxis::Rows;
  if (!hasElements(core, "src", src) || !hasElements(core, "dst", dst))
    return;
  TileLayout fractals{.elementBytes = 1, .boxOrder = BoxOrder::RowMajor, .fractalBytes = kBlockBytes};
  const auto [height, width] = fractals.box();
  const Extent given = isTurned ? src.valid : dst.valid;
  const Extent size = isTurned ? transposed(given) : given;
  if (size.cols % width != 0 || (isTurned && size.rows % height != 0))
    failAsIt(core, FindingKind::InvalidOperand, text("cannot cut ", size, " scales into fractals of ", fractals.box()));
  fractals.rows = roundUp(size.rows, height);
  fractals.cols = size.cols;
  for (const auto &[name, tile] : {std::pair{"src", &src}, std::pair{"dst", &dst}})
    if (fractals.byteSize() > tile->layout.byteSize())
      failAsIt(core, FindingKind::OutOfBounds,
               text("needs ", fractals.byteSize(), " bytes of ", name, ", which has ", tile->layout.byteSize()));

  Execution run(core, Pipe::V);
  Tile dense = src;
  dense.layout = {.rows = isTurned ? given.rows : fractals.rows, .cols = given.cols, .elementBytes = 1};
  dense.valid = given;
  const Grid scales = run.read("src", dense, given);
  Tile target = dst;
  target.layout = fractals;
  target.valid = size;
  run.write("dst", target, padded(isTurned ? scales.transposed() : scales, PadValue::Zero, shapeOf(target)));
  if (isTurned)
    return;
  if (const int64_t spare = fractals.rows - size.rows; spare > 0)
    run.write("src", from(dense, {size.rows, 0}), padding(PadValue::Zero, src.element, {spare, size.cols}),
              kAtAnyElement);
  run.scope.scratch("fp", {Memory::Vec, {scratch.address, scratch.layout.byteSize()}});
}

// A window of an ND tile becomes fractals, on A3 too.
void extractAsFractals(Core &core, const Tile &dst, const Tile &src, int64_t row, int64_t col) {
  if (!hasElements(core, "dst", dst))
    return;
  if (row + dst.valid.rows > src.layout.rows || col + dst.valid.cols > src.layout.cols)
    failAsIt(core, FindingKind::OutOfBounds,
             text("takes ", dst.valid, " elements at [", row, ", ", col, "] from src, a tile of ", shapeOf(src)));
  Execution run(core, Pipe::V);
  if (run.isA3() && (dst.valid == Extent{1, 1} || col % elementsPerBlock(src) != 0))
    run.detourThroughScalarUnit();
  else if (run.isA3() && dst.valid.cols * dst.layout.elementBytes % 2 != 0)
    run.useLibraryScratch();
  writeMasked(run, dst, run.read("src", from(src, {row, col}), dst.valid, kAtAnyElement), {});
}

} // namespace

void tmov(Core &core, const Tile &dst, const Tile &src, const Tile *fp, const Scalar *preQuantScalar, AccToVec mode,
          Relu relu, GroupAxis axis) {
  if (fp && fp->memory == Memory::Vec)
    return arrangeScales(core, dst, src, *fp, axis);
  Copy copy(core, dst, src, {fp, preQuantScalar, relu}, mode);
  if (isEmpty(dst.valid) || (isEmpty(src.valid) && !kFilledWhole.contains(dst.memory)))
    return;
  // The vector unit spaces the fractals that it makes by the valid shape, whatever the type of dst says.
  if (src.memory == Memory::Vec && !src.layout.isBoxed() && dst.layout.compact == CompactMode::Null)
    copy.dst.layout.compact = CompactMode::Normal;
  copy.move(sizeOfMove(copy, fp));
}

void textract(Core &core, const Tile &dst, const Tile &src, const Tile *fp, const Scalar *preQuantScalar,
              int64_t indexRow, int64_t indexCol, AccToVec mode, Relu relu) {
  if (dst.memory == Memory::Bias || dst.memory == Memory::Scaling)
    failAsIt(core, FindingKind::InvalidOperand, text("has no path to ", hardwareNameOf(dst.memory), "; tmov has"));
  Copy copy(core, dst, src, {fp, preQuantScalar, relu, indexCol}, mode);
  if (isEmpty(dst.valid))
    return;
  const Extent size = kFilledWhole.contains(dst.memory) ? shapeOf(asStored(copy.dst))
                      : copy.isSplit()                  ? src.valid
                                                        : copy.dst.valid;
  copy.narrow(copy.src, {indexRow, indexCol}, inSource(copy, size));
  copy.move(size);
}

void tinsert(Core &core, const Tile &dst, const Tile &src, const Tile *fp, const Scalar *preQuantScalar,
             int64_t indexRow, int64_t indexCol, AccToVec mode, Relu relu) {
  Copy copy(core, dst, src, {fp, preQuantScalar, relu}, mode);
  if (isEmpty(src.valid))
    return;
  // The library addresses dst by its shape alone.
  if (dst.layout.compact == CompactMode::Normal)
    copy.dst.layout.compact = CompactMode::Null;
  Extent size = copy.src.valid;
  if (src.memory == Memory::Acc && dst.layout.isBoxed())
    size.rows = src.layout.rows;
  copy.narrow(copy.dst, {indexRow, indexCol}, copy.shareOf(size));
  copy.move(size);
}

void addLocalTransfers(Table &table) {
  table.add("tmov", tmov, {"accToVecMode", "reluPreMode", "grpAxis"});
  table.add("textract", textract, {"accToVecMode", "reluPreMode"});
  table.add("textract.nz", extractAsFractals);
  table.add("tinsert", tinsert, {"accToVecMode", "reluPreMode"});
}

} // namespace pw::isa
