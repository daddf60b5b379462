#include "isa/Tiles.h"

#include "isa/numbers/Convert.h"

#include <algorithm>
#include <limits>

namespace pw::isa {

bool liesByColumns(const Tile &tile) {
  return tile.layout.isBoxed() ? tile.layout.boxOrder == BoxOrder::ColMajor : !tile.layout.isRowMajor();
}

Tile transposed(Tile tile) {
  TileLayout &layout = tile.layout;
  std::swap(layout.rows, layout.cols);
  layout.blockOrder = layout.isRowMajor() ? BlockOrder::ColMajor : BlockOrder::RowMajor;
  if (layout.isBoxed())
    layout.boxOrder = layout.boxOrder == BoxOrder::RowMajor ? BoxOrder::ColMajor : BoxOrder::RowMajor;
  tile.valid = transposed(tile.valid);
  return tile;
}

Tile asStored(Tile tile) {
  TileLayout &layout = tile.layout;
  // The library addresses `mat` by the shape alone.
  if (layout.isBoxed() && layout.compact != CompactMode::Null && tile.memory != Memory::Mat) {
    const Extent kept = roundUp(tile.valid, layout.box());
    layout.rows = std::min(layout.rows, kept.rows);
    layout.cols = std::min(layout.cols, kept.cols);
  }
  return tile;
}

Tile from(const Tile &tile, Position first) {
  Tile rest = tile;
  rest.address += asStored(tile).layout.byteOffsetOf(first.row, first.col);
  return rest;
}

Tile flattened(Tile tile) {
  const int64_t bytes = tile.layout.elementBytes;
  tile.layout = {.rows = 1, .cols = tile.layout.byteSize() / bytes, .elementBytes = bytes};
  tile.valid = shapeOf(tile);
  return tile;
}

Extent inWholeBlocks(const Tile &tile, Extent size) {
  if (liesByColumns(tile))
    return transposed(inWholeBlocks(transposed(tile), transposed(size)));
  return {size.rows, std::max(size.cols, std::min(roundUp(size.cols, elementsPerBlock(tile)), tile.layout.cols))};
}

Grid padding(PadValue pad, Element element, Extent size) {
  if (pad == PadValue::Null)
    return Grid::undefined(element, size);
  // The library pads the 8-bit and 4-bit floats with zeros, whatever is asked.
  if (pad == PadValue::Zero || (!isInteger(element) && bytesOf(element) == 1))
    return Grid::filled({element, 0}, size);
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  const Scalar extreme = Scalar::ofReal(pad == PadValue::Max ? kInfinity : -kInfinity, Element::F64);
  const Saturation saturation = isInteger(element) ? Saturation::On : Saturation::Off;
  return Grid::filled({element, convert(extreme.bits, Element::F64, element, Rounding::NearestEven, saturation)}, size);
}

Grid padded(const Grid &inner, PadValue pad, Extent size) {
  if (inner.size() == size)
    return inner;
  Grid whole(inner.element(), size);
  whole.paste({}, padding(pad, inner.element(), size));
  whole.paste({}, inner);
  return whole;
}

Grid padded(const Grid &inner, const Tile &like, Extent size) {
  if (!like.customPad)
    return padded(inner, like.pad, size);
  Grid whole(inner.element(), size);
  whole.paste({}, Grid::filled({inner.element(), *like.customPad}, size));
  whole.paste({}, inner);
  return whole;
}

} // namespace pw::isa
