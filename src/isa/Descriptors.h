// What an instruction is told about its operands. Descriptors name bytes in the device's memories and own none.
#pragma once

#include "target/Element.h"
#include "target/Memory.h"
#include "target/TileLayout.h"

#include <array>
#include <optional>

namespace pw::device {
class Buffer;
class Core;
} // namespace pw::device

namespace pw::isa {

using device::Core;

// A window of a larger tile has the layout of that tile, the address of its own first element and its own valid shape.
struct Tile {
  Memory memory = Memory::Vec;
  int64_t address = 0;
  Element element = Element::F32;
  TileLayout layout;
  Extent valid;
  PadValue pad = PadValue::Null;
  // The bits of an element, in place of `pad`.
  std::optional<uint32_t> customPad;
};

// A place in global memory.
struct Pointer {
  // The host's address, as a number: a kernel may compute any.
  int64_t address = 0;
  Element element = Element::F32;
  // The buffer that it was derived from, if known.
  device::Buffer *buffer = nullptr;
};

// Numbered as in the IR.
enum class TensorLayout : uint8_t { Nd, Dn, Nz, MxAZz, MxBNn };

// As pto-isa's type of that name: a tensor of fewer dimensions has leading sizes of 1. Strides count elements.
struct GlobalTensor {
  static constexpr size_t kRank = 5;

  Pointer data;
  std::array<int64_t, kRank> sizes{1, 1, 1, 1, 1};
  std::array<int64_t, kRank> strides{};
  TensorLayout layout = TensorLayout::Nd;
  // A transfer that disagrees with its tensor is an error. With this it then moves what the chip would, so that a host
  // program gets the results that it gets on a board.
  bool movesAsOnChip = false;
};

// A number as it would lie in memory, in the low bytes of `bits`; the other bytes are ignored. An instruction converts
// it to the type that it needs, as a C++ call would.
struct Scalar {
  Element element = Element::I64;
  uint64_t bits = 0;

  static Scalar ofInteger(int64_t value) { return {Element::I64, static_cast<uint64_t>(value)}; }
  // Rounds to nearest for a floating-point element, and towards zero for an integer.
  static Scalar ofReal(double value, Element element);

  int64_t asInteger() const;
  double asReal() const;
  Scalar convertedTo(Element wanted) const;
};

} // namespace pw::isa
