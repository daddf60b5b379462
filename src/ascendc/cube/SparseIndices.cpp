#include "ascendc/cube/SparseIndices.h"

namespace pw::ascendc {

using isa::Grid;

void SparseIndices::store(int64_t address, const Grid &indices) { bytes.paste({0, address / kPerByte}, indices); }

Grid SparseIndices::spread(const Grid &weights, const isa::Tile &tile) const {
  constexpr int64_t kGroup = 4;
  // Both weights of a pair may name one place, and their sum needs more than a byte.
  Grid result(Element::I16, {2 * weights.rows(), weights.cols()});
  result.paste({}, Grid::filled({Element::I16, 0}, result.size()));
  for (int64_t row = 0; row < weights.rows(); ++row)
    for (int64_t col = 0; col < weights.cols(); ++col) {
      const auto [byte, inByte] = std::div(tile.address + tile.layout.byteOffsetOf(row, col), kPerByte);
      const int64_t index = (bytes.get(0, byte).asInteger() >> (2 * inByte)) % kGroup;
      const int64_t group = row / 2 * kGroup;
      if (index == kGroup - 1 || bytes.isUndefined({0, byte}) || weights.isUndefined({row, col})) {
        result.markUndefined({group, col});
        continue;
      }
      const int64_t place = group + (row % 2) + index;
      result.set(place, col, result.get(place, col).asInteger() + weights.get(row, col).asInteger());
    }
  return result;
}

} // namespace pw::ascendc
