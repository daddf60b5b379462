#include "oplib/api/builtins/Checks.h"

#include <llvm/ADT/StringExtras.h>

namespace pw::oplib {
namespace {

constexpr size_t kMostDimensions = 8;

// bool, then integers, then floats.
int categoryOf(ge::DataType type) { return type == ge::DT_BOOL ? 0 : llvm::is_contained(kFloatTypes, type) ? 2 : 1; }

} // namespace

Tensor checked(Bound bound, StringRef name, ArrayRef<ge::DataType> types) {
  Tensor tensor = *bound;
  if (!llvm::is_contained(types, tensor.type))
    refuse(name + " is of " + nameOf(tensor.type) + "; it can be of " +
           llvm::join(llvm::map_range(types, [](ge::DataType type) { return nameOf(type); }), ", "));
  if (!isPlain(tensor.format))
    refuse(name + " has the format " + nameOf(tensor.format) + "; it must have a plain one, such as ND");
  if (tensor.shape.size() > kMostDimensions)
    refuse(llvm::formatv("{0} has {1} dimensions; the most is {2}", name, tensor.shape.size(), kMostDimensions));
  tensor.format = ge::FORMAT_ND;
  return tensor;
}

void requireShape(const Tensor &tensor, StringRef name, ArrayRef<int64_t> shape) {
  if (ArrayRef(tensor.shape) != shape)
    refuse(name + " has the shape " + textOf(tensor.shape) + "; it must have " + textOf(shape));
}

void requireCast(ge::DataType from, const Tensor &out) {
  if (categoryOf(from) > categoryOf(out.type))
    refuse("the result is of " + nameOf(from) + ", which an output of " + nameOf(out.type) + " cannot hold");
}

ge::DataType promote(ge::DataType a, ge::DataType b) {
  const auto rankOf = [](ge::DataType type) { return std::pair(categoryOf(type), factsOf(type)->bits); };
  if (a == b || rankOf(a) != rankOf(b))
    return rankOf(a) > rankOf(b) ? a : b;
  // int8 and uint8, or float16 and bfloat16.
  return llvm::is_contained(kFloatTypes, a) ? ge::DT_FLOAT : ge::DT_INT16;
}

Dims broadcast(ArrayRef<int64_t> a, ArrayRef<int64_t> b) {
  Dims shape(a.size() >= b.size() ? a : b);
  for (const auto [full, side] : llvm::zip(llvm::reverse(shape), llvm::reverse(a.size() >= b.size() ? b : a))) {
    if (full != side && full != 1 && side != 1)
      refuse("the shapes " + textOf(a) + " and " + textOf(b) + " do not broadcast");
    full = full == 1 ? side : full;
  }
  return shape;
}

size_t axisOf(int64_t dim, const Tensor &tensor) {
  const int64_t rank = std::max<int64_t>(static_cast<int64_t>(tensor.shape.size()), 1);
  if (dim < -rank || dim >= rank)
    refuse(llvm::formatv("dim is {0}; for the shape {1} it must be from {2} to {3}", dim, textOf(tensor.shape), -rank,
                         rank - 1));
  return dim < 0 ? dim + rank : dim;
}

} // namespace pw::oplib
