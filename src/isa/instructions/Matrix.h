// Matrix multiplication on the cube unit. m and k are the valid shape of lhs, and n is the valid columns of rhs.
#pragma once

#include "isa/Descriptors.h"

#include <optional>

namespace pw::isa {

class Execution;
class Grid;

// Numbered as in the IR.
enum class AccPhase : uint8_t { Unspecified, Partial, Final };

// Numbered as the rounding modes that choose them.
enum class Ties : uint8_t { ToEven = 1, Away };

// Any form of tmatmul and tgemv. The operands that a form lacks are null.
struct Product {
  const Tile &dst;
  const Tile &lhs;
  const Tile &rhs;
  AccPhase phase = AccPhase::Unspecified;
  // One row, which lies in `left` with no gaps.
  bool isGemv = false;
  // With this the product is added to what dst holds. The hardware never reads it.
  const Tile *accIn = nullptr;
  const Tile *bias = nullptr;
  const Tile *lhsScale = nullptr;
  const Tile *rhsScale = nullptr;
  // With this, f32 factors are first rounded to nearest at 11 bits of fraction.
  std::optional<Ties> tf32;
  // The fractals of an f32 lhs are spaced for a multiple of 16 columns.
  bool alignsK = false;
};

void multiply(Core &core, const Product &product);
// Its second half, for factors that have been read: whole fractals of rows and of columns, of which `used` count.
void multiplyValues(Execution &run, const Product &product, const Grid &left, const Grid &right, Extent used);

void tgetScaleAddr(Core &core, const Tile &src, Tile &dst);

} // namespace pw::isa
