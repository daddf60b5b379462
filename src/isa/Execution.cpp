// A tile that lies by columns is handled as its transpose, which leaves three layouts. Each is a set of panels, plain
// rows at one pitch: ND is one panel, NZ has one for each column of fractals, and ZZ one for each fractal.

#include "isa/Execution.h"

#include "device/Backlog.h"
#include "isa/Faults.h"
#include "isa/MatrixProduct.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace pw::isa {
namespace {

using device::AccessKind;

struct Panel {
  Position first;
  Extent size;
  std::byte *start;
  int64_t pitch;
};

// Calls `visit` for each group of rows that lie at one pitch, with its first row, its rows and where they lie.
template <typename Visit>
void forEachBand(const TileLayout &layout, std::byte *start, int64_t rows, Visit visit) {
  const auto [boxRows, width] = layout.box();
  const int64_t pitch = width * layout.elementBytes;
  if (!layout.isRowMajor())
    return visit(0, rows, TargetRows{start, pitch, layout.pitch()});
  const int64_t down = layout.pitch();
  for (int64_t row = 0; row < rows; row += boxRows, start += down)
    visit(row, std::min(boxRows, rows - row), TargetRows{start, pitch, boxRows * pitch});
}

template <typename Visit>
void forEachPanel(const TileLayout &layout, std::byte *start, Extent size, Visit visit) {
  if (!layout.isBoxed())
    return visit(Panel{{}, size, start, layout.pitch()});
  const int64_t width = layout.box().cols;
  forEachBand(layout, start, size.rows, [&](int64_t row, int64_t rows, TargetRows band) {
    for (int64_t col = 0; col < size.cols; col += width, band.start += band.across)
      visit(Panel{{row, col}, {rows, std::min(width, size.cols - col)}, band.start, band.pitch});
  });
}

void copyFromTile(const TileLayout &layout, std::byte *start, Grid &values) {
  if (!layout.isBoxed())
    return copyRows(values.targetRowsAt(), {start, layout.pitch()}, values.rows(), values.rowBytes());
  forEachBand(layout, start, values.rows(), [&](int64_t row, int64_t rows, TargetRows band) {
    copyStrips({values.at(row), values.rowsAt().pitch, band.pitch}, {band.start, band.pitch, band.across}, rows,
               values.rowBytes(), band.pitch);
  });
}

void copyToTile(const TileLayout &layout, std::byte *start, const Grid &values) {
  if (!layout.isBoxed())
    return values.copyOut({}, values.size(), start, layout.pitch());
  forEachBand(layout, start, values.rows(), [&](int64_t row, int64_t rows, TargetRows band) {
    copyStrips(band, {values.at(row), values.rowsAt().pitch, band.pitch}, rows, values.rowBytes(), band.pitch);
  });
}

// `end` if there is none.
int64_t findMark(const std::byte *marks, int64_t from, int64_t end, std::byte mark) {
  const void *found = std::memchr(marks + from, static_cast<int>(mark), end - from);
  return found ? static_cast<const std::byte *>(found) - marks : end;
}

// The least that can be touched: an element in ND, a row of a fractal in NZ, a fractal in ZZ.
Extent grainOf(const TileLayout &layout) { return layout.isRowMajor() ? layout.box() : Extent{1, layout.box().cols}; }

StridedBytes footprintOf(const TileLayout &layout, Extent size) {
  if (layout.isRowMajor())
    return layout.window(0, 0, size);
  const int64_t width = layout.box().cols;
  return {0, size.rows * width * layout.elementBytes, layout.pitch(), roundUp(size.cols, width) / width};
}

Tile lyingByRows(const Tile &tile) { return asStored(liesByColumns(tile) ? transposed(tile) : tile); }
Extent lyingByRows(const Tile &tile, Extent size) { return liesByColumns(tile) ? transposed(size) : size; }
Grid lyingByRows(const Tile &tile, const Grid &values) { return liesByColumns(tile) ? values.transposed() : values; }

Extent roomIn(const Tile &tile) { return roundUp(shapeOf(tile), tile.layout.box()); }

bool contains(Extent outer, Extent inner) {
  return inner.rows >= 0 && inner.cols >= 0 && inner.rows <= outer.rows && inner.cols <= outer.cols;
}

// Says whether there is anything to touch.
bool checkReach(Core &core, std::string_view name, const Tile &tile, Extent size) {
  hasElements(core, name, tile);
  if (!contains(roomIn(tile), size))
    failAsIt(core, FindingKind::OutOfBounds,
             text("needs ", size, " elements of ", name, ", a tile of ", shapeOf(tile)));
  return !isEmpty(size);
}

} // namespace

bool hasElements(Core &core, std::string_view name, const Tile &tile) {
  if (!contains(shapeOf(tile), tile.valid))
    core.fail(FindingKind::OutOfBounds,
              text("the valid shape ", tile.valid, " of ", name, " does not lie within its shape ", shapeOf(tile)));
  return !isEmpty(tile.valid);
}

void reportMismatch(Core &core, const std::string &message) {
  reportThatIt(core, FindingKind::InvalidOperand, message);
}

void expectValidShape(Core &core, std::string_view name, const Tile &tile, Extent wanted) {
  hasElements(core, name, tile);
  if (tile.valid != wanted)
    reportMismatch(core, text("expects ", name, " to have the valid shape ", wanted, ", not ", tile.valid));
}

void requireElement(Core &core, bool isTaken, std::string_view name, Element element) {
  if (!isTaken)
    failAsIt(core, FindingKind::InvalidOperand, text("does not take elements of ", nameOf(element), " in ", name));
}

Execution::~Execution() {
  scope.addWork(pipe == Pipe::V ? roundUp(mostBytes, kRepeatBytes) / kRepeatBytes : mostBytes);
}

device::LocalRegion Execution::regionOf(const Tile &byRows, Extent size, TileUse use) {
  StridedBytes bytes = footprintOf(byRows.layout, size);
  bytes.offset = byRows.address;
  mostBytes = std::max(mostBytes, bytes.length * bytes.count);
  return {byRows.memory, bytes, use.alignment, use.owner};
}

std::byte *Execution::declare(AccessKind kind, std::string_view name, const Tile &byRows, Extent size, TileUse use) {
  return scope.access(kind, name, regionOf(byRows, size, use));
}

Grid Execution::gather(std::string_view name, const Tile &byRows, std::byte *start, Extent size, TileUse use) {
  const bool mayBeUndefined = scope.readsUndefined();
  if (!byRows.layout.isBoxed() && !mayBeUndefined)
    return {byRows.element, size, start, byRows.layout.pitch()};
  Grid values(byRows.element, size);
  copyFromTile(byRows.layout, start, values);
  if (!mayBeUndefined)
    return values;
  forEachPanel(byRows.layout, start, size, [&](const Panel &panel) {
    const int64_t bytes = values.elementBytes();
    const int64_t length = panel.size.cols * bytes;
    int64_t rowsRequired = 0;
    scope.forEachUndefined(panel.start, ((panel.size.rows - 1) * panel.pitch) + length, [&](int64_t from, int64_t to) {
      for (int64_t r = from / panel.pitch, at = r * panel.pitch; at < to; ++r, at += panel.pitch) {
        if (from - at >= length)
          continue;
        if (use.mustBeDefined && r >= std::exchange(rowsRequired, r + 1))
          scope.requireDefined(name, panel.start + at, length);
        const int64_t first = from <= at ? 0 : (from - at) / bytes;
        const int64_t end = to - at >= length ? panel.size.cols : roundUp(to - at, bytes) / bytes;
        values.markUndefined({panel.first.row + r, panel.first.col + first}, {1, end - first});
      }
    });
  });
  return values;
}

void Execution::scatter(const Tile &byRows, std::byte *start, const Grid &values) {
  copyToTile(byRows.layout, start, values);
  if (!values.mayBeUndefined())
    return;
  forEachPanel(byRows.layout, start, values.size(), [&](const Panel &panel) {
    const int64_t length = panel.size.cols * values.elementBytes();
    // Neighbouring runs are joined, since each costs the device a search.
    std::span<const std::byte> joined;
    for (int64_t r = 0; r < panel.size.rows; ++r) {
      const std::byte *marks = values.marksAt(panel.first.row + r, panel.first.col);
      for (int64_t at = 0; (at = findMark(marks, at, length, Grid::kUndefined)) < length;) {
        const std::byte *first = panel.start + (r * panel.pitch) + at;
        const int64_t count = findMark(marks, at, length, std::byte{0}) - at;
        if (first != joined.data() + joined.size()) {
          scope.markUndefined(joined.data(), std::ssize(joined));
          joined = {first, first};
        }
        joined = {joined.data(), joined.size() + count};
        at += count;
      }
    }
    scope.markUndefined(joined.data(), std::ssize(joined));
  });
}

Grid Execution::read(std::string_view name, const Tile &tile, Extent size, TileUse use) {
  if (!checkReach(core, name, tile, size))
    return {tile.element, size};
  const Tile byRows = lyingByRows(tile);
  const Extent lines = lyingByRows(tile, size);
  // Fractals that a compact tile does not hold are not there to be read.
  const Extent held = common(lines, roomIn(byRows));
  if (isEmpty(held))
    return Grid::undefined(tile.element, size);
  const Grid values = gather(name, byRows, declare(AccessKind::Read, name, byRows, held, use), held, use);
  return lyingByRows(tile, padded(values, PadValue::Null, lines));
}

void Execution::write(std::string_view name, const Tile &tile, const Grid &values, TileUse use) {
  if (!checkReach(core, name, tile, values.size()))
    return;
  const Tile byRows = lyingByRows(tile);
  const Grid lines = lyingByRows(tile, values);
  const Extent held = common(lines.size(), roomIn(byRows));
  if (isEmpty(held))
    return;
  const Grid whole = padded(lines.window({}, held), PadValue::Null, roundUp(held, grainOf(byRows.layout)));
  scatter(byRows, declare(AccessKind::Write, name, byRows, whole.size(), use), whole);
}

void Execution::update(std::string_view name, const Tile &tile, Extent size,
                       const std::function<Grid(const Grid &)> &change) {
  if (!checkReach(core, name, tile, size))
    return;
  const Tile byRows = lyingByRows(tile);
  const Extent lines = lyingByRows(tile, size);
  if (!contains(roomIn(byRows), lines))
    failAsIt(core, FindingKind::OutOfBounds,
             text("needs ", size, " elements of ", name, ", a compact tile with the valid shape ", tile.valid));
  std::byte *start = declare(AccessKind::Update, name, byRows, lines, {});
  scatter(byRows, start, lyingByRows(tile, change(lyingByRows(tile, gather(name, byRows, start, lines, {})))));
}

bool Execution::writeProduct(std::string_view name, const Tile &tile, const Grid &lhs, const Grid &rhs,
                             bool accumulates, Extent used) {
  const Extent size{lhs.rows(), rhs.cols()};
  bool isDefined = false;
  const auto addTo = [&](const Grid &start) {
    Grid sums = addProduct(start, lhs, rhs);
    isDefined = !sums.isUndefined({}, used);
    return sums;
  };
  const Tile stored = asStored(tile);
  const bool isInStrips = tile.memory == Memory::Acc && !liesByColumns(tile) && !tile.layout.isRowMajor() &&
                          tile.layout.box() == Extent{kProductSide, kProductSide} && contains(roomIn(stored), size);
  if (!isInStrips || scope.readsUndefined() || lhs.mayBeUndefined() || rhs.mayBeUndefined()) {
    if (accumulates)
      update(name, tile, size, addTo);
    else
      write(name, tile, addTo(Grid::filled({tile.element, 0}, size)));
    return isDefined;
  }
  if (!checkReach(core, name, tile, size))
    return false;
  std::byte *start =
      scope.accessLater(accumulates ? AccessKind::Update : AccessKind::Write, name, regionOf(stored, size, {}));
  if (scope.readsUndefined()) {
    scope.backlog().finish();
    scatter(stored, start, addTo(gather(name, stored, start, size, {})));
    return isDefined;
  }
  forEachBand(stored.layout, start, size.rows, [&](int64_t, int64_t, TargetRows sums) {
    addProductLater(scope.backlog(), sums, lhs, rhs, accumulates);
  });
  return true;
}

void Execution::useScratch(const Tile *tmp) {
  // The library never looks at its valid shape, so C++ kernels give any.
  if (const Extent used = tmp ? common(tmp->valid, shapeOf(*tmp)) : Extent{}; used.rows > 0 && used.cols > 0)
    declare(AccessKind::Scratch, "tmp", lyingByRows(*tmp), lyingByRows(*tmp, used), {});
}

void Execution::useScratchOnA3(const Tile *tmp) {
  if (isA3())
    useScratch(tmp);
}

void Execution::useLibraryScratch() {
  scope.scratch("the library's scratch", {Memory::Vec, {kLibraryScratchStart, kLibraryScratchBytes}});
}

void Execution::detourThroughScalarUnit() {
  scope.usesHiddenFlag(Pipe::V, Pipe::S);
  scope.usesHiddenFlag(Pipe::S, Pipe::V);
}

} // namespace pw::isa
