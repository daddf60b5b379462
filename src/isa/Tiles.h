// Other views of a tile's bytes.
#pragma once

#include "isa/Grid.h"

#include <algorithm>

namespace pw::isa {

constexpr bool isEmpty(Extent size) { return size.rows == 0 || size.cols == 0; }
constexpr int64_t roundUp(int64_t count, int64_t unit) { return (count + unit - 1) / unit * unit; }
constexpr Extent roundUp(Extent size, Extent unit) {
  return {roundUp(size.rows, unit.rows), roundUp(size.cols, unit.cols)};
}
// The part that two regions with one top left corner share.
constexpr Extent common(Extent a, Extent b) { return {std::min(a.rows, b.rows), std::min(a.cols, b.cols)}; }
constexpr Extent transposed(Extent size) { return {size.cols, size.rows}; }

inline Extent shapeOf(const Tile &tile) { return {tile.layout.rows, tile.layout.cols}; }
inline int64_t elementsPerBlock(const Tile &tile) { return kBlockBytes / tile.layout.elementBytes; }

// Whether the elements of a column, rather than those of a row, are neighbours.
bool liesByColumns(const Tile &tile);

// Element (r, c) of the result is element (c, r) of `tile`. DN becomes ND, ZN becomes NZ, and NN becomes ZZ.
Tile transposed(Tile tile);

// With the shape that spaces its fractals. A compact tile holds only the fractals of its valid region.
Tile asStored(Tile tile);

// The tile whose first element is the one at `first`, with the same pitch. `first` must lie inside.
Tile from(const Tile &tile, Position first);

// All bytes of the tile as one row.
Tile flattened(Tile tile);

// `size`, with each row (or column, as they lie) as long as whole blocks make it within the tile.
Extent inWholeBlocks(const Tile &tile, Extent size);

// Undefined for `PadValue::Null`.
Grid padding(PadValue pad, Element element, Extent size);

// `inner` at the top left, and padding around it.
Grid padded(const Grid &inner, PadValue pad, Extent size);
// With the pad value of this tile.
Grid padded(const Grid &inner, const Tile &like, Extent size);

} // namespace pw::isa
