// The buffer beside L0B that says where each weight of a sparse product stood among its four.
//
// It has two bits for each byte of L0B. Of a pair of weights, the first index is a place from 0 to 2, and the second
// one from 1 to 3, less one. It is written and read together with L0B, so it has no races of its own.
#pragma once

#include "isa/Grid.h"

namespace pw::ascendc {

class SparseIndices {
public:
  static constexpr int64_t kPerByte = 4;

  // One row of bytes, for the weights from that address of L0B on.
  void store(int64_t address, const isa::Grid &indices);
  // Twice as many rows, with zeros between the `weights` that were read from `tile`.
  isa::Grid spread(const isa::Grid &weights, const isa::Tile &tile) const;

private:
  isa::Grid bytes = isa::Grid::undefined(Element::U8, {1, capacityOf(Memory::Right, Arch::A3) / kPerByte});
};

} // namespace pw::ascendc
