// A transfer moves lines of neighbouring elements. The last dimension of an ND tensor runs along the lines and the
// others count them. DN is ND with the last two dimensions swapped, paired with the transpose of the tile. NZ is
// [strips, strips, rows, rows, columns of a strip], and MX scales are [strips, strips, fractals, rows, columns], turned
// for the right factor.

#include "isa/instructions/GlobalTransfers.h"

#include "isa/Faults.h"
#include "isa/PackedTiles.h"
#include "isa/Transfer.h"
#include "isa/instructions/Families.h"

#include <algorithm>

namespace pw::isa {
namespace {

using device::AccessKind;

// Rows at one pitch in global memory, and where they lie in the tile.
struct Piece {
  Position first;
  Extent size;
  std::byte *start;
  int64_t pitch;
};

// What the instruction's record calls the two ends.
struct Names {
  std::string_view tile;
  std::string_view tensor;
};

class Transfer {
public:
  Transfer(Core &core, const Tile &tile, const GlobalTensor &tensor, Names names, bool isLoad);

  // Turned so that its rows are the lines.
  const Tile &tile() const { return turned; }
  // Empty if nothing moves.
  Extent size() const { return moved; }
  std::vector<Piece> access(Execution &run, AccessKind kind) const;

private:
  bool isMx() const { return tensor.layout == TensorLayout::MxAZz || tensor.layout == TensorLayout::MxBNn; }
  void object(FindingKind kind, bool goesOn, const std::string &predicate) const {
    goesOn ? reportThatIt(core, kind, predicate) : failAsIt(core, kind, predicate);
  }
  void checkScales();
  Extent viewSize() const;
  void settleSize(Extent view, bool isLoad);
  Extent asGiven(Extent size) const { return isTurned ? transposed(size) : size; }

  Core &core;
  std::string_view tileName;
  std::string_view tensorName;
  Tile turned;
  GlobalTensor tensor;
  bool isTurned;
  Extent moved;
};

Transfer::Transfer(Core &core, const Tile &tile, const GlobalTensor &given, Names names, bool isLoad)
    : core(core), tileName(names.tile), tensorName(names.tensor), turned(inPairs(core, tile)), tensor(given),
      isTurned(tile.layout.isBoxed() ? given.layout == TensorLayout::Dn || given.layout == TensorLayout::MxBNn
                                     : liesByColumns(tile)) {
  // A single row of scales is an ordinary one.
  if (isMx() && tile.layout.rows == 1)
    tensor.layout = TensorLayout::Nd;
  if (const int64_t least = std::ranges::min(tensor.sizes); least < 0)
    core.fail(FindingKind::InvalidOperand, text(tensorName, " has a size of ", least));
  if (!hasElements(core, tileName, tile) || std::ranges::min(tensor.sizes) == 0)
    return;
  if (isTurned)
    turned = transposed(turned);
  if (isMx()) {
    checkScales();
  } else if (isTurned) {
    std::swap(tensor.sizes[3], tensor.sizes[4]);
    std::swap(tensor.strides[3], tensor.strides[4]);
  }
  // Fractals that were made in a single row of vec are stored as the bytes that they are.
  if (const Extent view = viewSize(); tile.memory == Memory::Vec && tile.layout.isBoxed() && tile.layout.rows == 1 &&
                                      tile.valid.cols % view.cols == 0 && tile.valid.cols / view.cols == view.rows) {
    turned.layout = {.rows = view.rows, .cols = view.cols, .elementBytes = tile.layout.elementBytes};
    turned.valid = view;
  }
  settleSize(viewSize(), isLoad);
  if (moved.cols > 1 && tensor.strides[4] != 1)
    object(FindingKind::InvalidOperand, tensor.movesAsOnChip,
           text("needs the elements of each ", isTurned ? "column" : "row", " of ", tensorName,
                " to be neighbours, but their stride is ", tensor.strides[4]));
}

// The library takes the fractals of a strip to be dense, whatever the strides say.
void Transfer::checkScales() {
  const TileLayout &layout = turned.layout;
  if (!layout.isRowMajor() || liesByColumns(turned) || layout.box() != Extent{tensor.sizes[3], tensor.sizes[4]})
    failAsIt(core, FindingKind::InvalidOperand,
             text("needs the last two sizes of ", tensorName, ", which has an MX layout, to be those of a fractal of ",
                  tileName));
  tensor.strides = {tensor.strides[0], tensor.strides[1], tensor.sizes[3] * tensor.sizes[4], tensor.sizes[4], 1};
}

Extent Transfer::viewSize() const {
  Extent view{1, 1};
  for (size_t dimension = 0; dimension < GlobalTensor::kRank; ++dimension) {
    const bool countsColumns =
        dimension == 4 || (tensor.layout == TensorLayout::Nz && dimension < 2) || (isMx() && dimension == 2);
    int64_t &side = countsColumns ? view.cols : view.rows;
    if (__builtin_mul_overflow(side, tensor.sizes[dimension], &side))
      core.fail(FindingKind::OutOfBounds, text(tensorName, " has more elements than any memory"));
  }
  return view;
}

// The library takes the number of lines from the tensor and their length from the tile, except for the fixpipe and for
// A3's loads into fractals. Only A3 asserts that the two agree.
void Transfer::settleSize(Extent view, bool isLoad) {
  const bool isA3 = core.arch() == Arch::A3;
  const bool isNz = tensor.layout == TensorLayout::Nz;
  const bool followsView = isA3 && isLoad && turned.layout.isBoxed() && !isNz;
  const Extent wanted = followsView || isNz || isMx()  ? view
                        : turned.memory == Memory::Acc ? turned.valid
                                                       : Extent{view.rows, turned.valid.cols};
  moved = common(wanted, view);
  const bool movesLines = tensor.movesAsOnChip && isA3 && !turned.layout.isBoxed() && !isNz && !isMx();
  if (moved.rows > (isMx() ? roundUp(turned.layout.rows, tensor.sizes[3]) : turned.layout.rows) ||
      moved.cols > turned.layout.cols) {
    object(FindingKind::OutOfBounds, movesLines && moved.rows <= capacityOf(turned.memory, core.arch()),
           text("moves ", asGiven(moved), " elements, but ", tileName, " is a tile of ", asGiven(shapeOf(turned))));
    turned.layout.rows = moved.rows;
  } else if (moved != wanted)
    reportThatIt(core, FindingKind::OutOfBounds,
                 text("moves ", asGiven(wanted), " elements, but ", tensorName, " is a view of ", asGiven(view)));
  else if (isA3 && !followsView && view != turned.valid)
    reportMismatch(core, text("expects the valid shape ", asGiven(turned.valid), " of ", tileName, " to be the shape ",
                              asGiven(view), " of ", tensorName));
  // A3 is told the gap between two lines and not their pitch.
  if (movesLines) {
    tensor.strides[3] += wanted.cols - view.cols;
    moved = wanted;
  }
}

std::vector<Piece> Transfer::access(Execution &run, AccessKind kind) const {
  const bool isNz = tensor.layout == TensorLayout::Nz;
  const int64_t width = isNz || isMx() ? tensor.sizes[4] : moved.cols;
  device::GlobalRegion region = regionAt(tensor.data, width * bytesOf(tensor.data.element));
  auto &steps = region.strides;
  region.isOverwritten = kind == AccessKind::Write;
  // Only the fixpipe moves fewer lines than the tensor has, and it takes them from one matrix.
  const bool takesAll = moved.rows == viewSize().rows;
  for (size_t dimension = takesAll ? 0 : 3; dimension < 4; ++dimension)
    if (const int64_t count = takesAll ? tensor.sizes[dimension] : moved.rows; count > 1)
      steps[dimension] = {count, bytesOfElements(core, tensor.strides[dimension], tensor.data.element)};
  std::byte *start = run.scope.access(kind, tensorName, region);

  std::vector<Piece> pieces;
  const int64_t height = steps[3].count;
  for (int64_t i = 0; i < steps[0].count; ++i)
    for (int64_t j = 0; j < steps[1].count; ++j)
      for (int64_t k = 0; k < steps[2].count; ++k) {
        const int64_t outer = (i * steps[1].count) + j;
        const Position first = isMx() ? Position{outer * height, k * width}
                               : isNz ? Position{k * height, outer * width}
                                      : Position{((outer * steps[2].count) + k) * height, 0};
        const int64_t offset = (i * steps[0].pitch) + (j * steps[1].pitch) + (k * steps[2].pitch);
        pieces.push_back({first, {height, width}, start + offset, steps[3].pitch});
      }
  return pieces;
}

Grid joined(const std::vector<Piece> &pieces, Element element, Extent size) {
  const auto view = [&](const Piece &piece) { return Grid(element, piece.size, piece.start, piece.pitch); };
  if (pieces.size() == 1)
    return view(pieces.front());
  Grid whole(element, size);
  for (const Piece &piece : pieces)
    whole.paste(piece.first, view(piece));
  return whole;
}

void store(Core &core, const GlobalTensor &dst, const Tile &src, Names names, Atomic atomic, TileUse use,
           const Fixpipe &fixpipe = {}, AccPhase phase = AccPhase::Unspecified) {
  const Element element = dst.data.element;
  Execution run(core, transferPipe(core, src.memory, Memory::Gm));
  const Transfer transfer(core, src, dst, names, /*isLoad=*/false);
  if (isEmpty(transfer.size()))
    return;
  if (phase != AccPhase::Unspecified && src.memory == Memory::Acc)
    run.scope.useUnitFlag();
  const Grid values = readThrough(fixpipe, run, names.tile, transfer.tile(), transfer.size(), Memory::Gm, element, use);
  for (const Piece &piece : transfer.access(run, atomic == Atomic::Add ? AccessKind::AtomicAdd : AccessKind::Write)) {
    if (atomic == Atomic::None) {
      values.copyOut(piece.first, piece.size, piece.start, piece.pitch);
      continue;
    }
    // Row by row, since rows may share bytes.
    const Grid target(element, piece.size, piece.start, piece.pitch);
    const Grid part = values.window(piece.first, piece.size);
    for (int64_t r = 0; r < part.rows(); ++r)
      apply(formulas::kAdd, target.row(r), part.row(r)).copyOut({}, {1, part.cols()}, target.at(r), 0);
  }
}

void load(Core &core, const Tile &dst, const GlobalTensor &src, Names names) {
  requireElement(core, bytesOf(src.data.element) == bytesOf(dst.element), names.tensor, src.data.element);
  Execution run(core, transferPipe(core, Memory::Gm, dst.memory));
  const Transfer transfer(core, dst, src, names, /*isLoad=*/true);
  if (isEmpty(transfer.size()))
    return;
  writeLoaded(run, names.tile, transfer.tile(),
              joined(transfer.access(run, AccessKind::Read), dst.element, transfer.size()));
}

void storeWithOperands(Core &core, const GlobalTensor &dst, const Tile &src, const Tile *fp,
                       const Scalar *preQuantScalar, AccPhase phase, Atomic atomic, Relu relu) {
  tstore(core, dst, src, atomic, {fp, preQuantScalar, relu}, phase);
}

} // namespace

void writeLoaded(Execution &run, std::string_view name, const Tile &dst, const Grid &values) {
  const Extent size = inWholeBlocks(dst, values.size());
  // A3 loads a single line as it loads fractals.
  const bool isOneLine = run.isA3() && (liesByColumns(dst) ? dst.layout.cols : dst.layout.rows) == 1;
  const bool padsWithZeros = dst.memory == Memory::Mat && (dst.layout.isBoxed() || isOneLine);
  run.write(name, dst, padsWithZeros ? padded(values, PadValue::Zero, size) : padded(values, dst, size));
}

void tload(Core &core, const Tile &dst, const GlobalTensor &src) { load(core, dst, src, {"dst", "src"}); }

// The library packs the rows of a matrix as closely as it can, and takes a larger one through dst piece by piece.
void tprefetch(Core &core, const Tile &dst, const GlobalTensor &src) {
  if (std::ranges::min(src.sizes) <= 0)
    return;
  Execution run(core, Pipe::Mte2);
  const Element element = src.data.element;
  device::GlobalRegion region = regionAt(src.data, bytesOfElements(core, src.sizes[4], element));
  for (size_t dimension = 0; dimension < 4; ++dimension)
    region.strides[dimension] = {src.sizes[dimension], bytesOfElements(core, src.strides[dimension], element)};
  std::byte *start = run.scope.access(AccessKind::Read, "src", region);
  Tile rows = flattened(dst);
  const Extent size{src.sizes[3], src.sizes[4]};
  const int64_t pitch = run.isA3() ? roundUp(size.cols, elementsPerBlock(dst)) : size.cols;
  if (src.sizes[0] > 1 || src.sizes[1] > 1 || src.sizes[2] > 1 || size.rows > rows.layout.cols / pitch)
    return run.write("dst", rows, Grid::undefined(dst.element, rows.valid));
  rows.layout.rows = size.rows;
  rows.layout.cols = pitch;
  rows.valid = size;
  run.write("dst", rows, padded({dst.element, size, start, region.strides[3].pitch}, PadValue::Null, shapeOf(rows)));
}

void tstore(Core &core, const GlobalTensor &dst, const Tile &src, Atomic atomic, const Fixpipe &fixpipe,
            AccPhase phase) {
  store(core, dst, src, {"src", "dst"}, atomic, {.mustBeDefined = true}, fixpipe, phase);
}

void loadAs(Core &core, std::string_view dstName, const Tile &dst, std::string_view srcName, const GlobalTensor &src) {
  load(core, dst, src, {dstName, srcName});
}

void storeAs(Core &core, std::string_view dstName, const GlobalTensor &dst, std::string_view srcName, const Tile &src,
             Atomic atomic) {
  store(core, dst, src, {srcName, dstName}, atomic, {});
}

void addGlobalTransfers(Table &table) {
  table.add("tload", tload);
  table.add("tprefetch", tprefetch);
  table.add("tstore", storeWithOperands, {"stPhase", "atomicType", "reluPreMode"});
}

} // namespace pw::isa
