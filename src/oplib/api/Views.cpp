#include "oplib/api/Views.h"

#include "oplib/api/Serve.h"

namespace pw::oplib {
namespace {

// A copy needs only the size of the elements.
Tensor asPlainBits(Tensor tensor) {
  constexpr std::pair<int, ge::DataType> kBySize[] = {
      {8, ge::DT_UINT8}, {16, ge::DT_UINT16}, {32, ge::DT_UINT32}, {64, ge::DT_UINT64}, {128, ge::DT_COMPLEX128}};
  const auto *found = std::ranges::find(kBySize, factsOf(tensor.type)->bits, &std::pair<int, ge::DataType>::first);
  if (found == std::end(kBySize) || !isPlain(tensor.format))
    refuse("a tensor of " + nameOf(tensor.type) + " in the format " + nameOf(tensor.format) + " must be contiguous");
  tensor.type = found->second;
  tensor.format = ge::FORMAT_ND;
  return tensor;
}

std::vector<int64_t> stridesOf(const Tensor &tensor) { return {tensor.strides.begin(), tensor.strides.end()}; }

} // namespace

Tensor reshaped(Tensor tensor, ArrayRef<int64_t> shape) {
  tensor.strides = denseStridesOf(shape);
  tensor.shape = Dims(shape);
  return tensor;
}

Tensor transposed(Tensor tensor, size_t a, size_t b) {
  std::swap(tensor.shape[a], tensor.shape[b]);
  std::swap(tensor.strides[a], tensor.strides[b]);
  return tensor;
}

Tensor withNewDimension(Tensor tensor, size_t place) {
  tensor.shape.insert(tensor.shape.begin() + place, 1);
  tensor.strides.insert(tensor.strides.begin() + place, 1);
  return tensor;
}

void copy(Planner &planner, const Tensor &from, const Tensor &to) {
  for (const auto [side, stride] : llvm::zip(to.shape, to.strides))
    if (side > 1 && stride == 0)
      refuse("an output has the strides " + textOf(to.strides) + ", so its elements share memory");
  planner.add({"StridedCopy", {asPlainBits(from)}, {asPlainBits(to)}, {stridesOf(from), stridesOf(to)}});
}

Tensor contiguous(Planner &planner, const Tensor &tensor) {
  if (tensor.isContiguous())
    return tensor;
  Tensor dense = planner.temporary(tensor.type, tensor.shape);
  dense.format = tensor.format;
  copy(planner, tensor, dense);
  return dense;
}

Tensor converted(Planner &planner, const Tensor &tensor, ge::DataType type) {
  Tensor dense = contiguous(planner, tensor);
  if (tensor.type == type)
    return dense;
  Tensor result = planner.temporary(type, tensor.shape);
  planner.add({"Cast", {dense}, {result}});
  return result;
}

Result::Result(Planner &planner, Tensor out, ge::DataType type)
    : tensor(out.type == type && out.isContiguous() && !planner.stagesOutputs ? out
                                                                              : planner.temporary(type, out.shape)),
      planner(planner), out(std::move(out)) {
  tensor.format = this->out.format;
}

void Result::deliver() const {
  if (!out.isContiguous())
    copy(planner, converted(planner, tensor, out.type), out);
  else if (out.type != tensor.type)
    planner.add({"Cast", {tensor}, {out}});
  else if (planner.stagesOutputs)
    copy(planner, tensor, out);
}

} // namespace pw::oplib
