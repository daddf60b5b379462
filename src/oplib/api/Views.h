// Kernels take contiguous tensors of their own type. These plan the copies and casts around them.
#pragma once

#include "oplib/executor/Plan.h"

namespace pw::oplib {

// Other views of the same elements. Only a contiguous tensor can be reshaped at will.
Tensor reshaped(Tensor tensor, ArrayRef<int64_t> shape);
Tensor transposed(Tensor tensor, size_t a, size_t b);
Tensor withNewDimension(Tensor tensor, size_t place);

// The tensor itself, if it is so already.
Tensor contiguous(Planner &planner, const Tensor &tensor);
Tensor converted(Planner &planner, const Tensor &tensor, ge::DataType type);

// Where a kernel writes what `out` is to hold: there, if it can, and otherwise in the workspace.
class Result {
public:
  Result(Planner &planner, Tensor out, ge::DataType type);

  // Plans what takes it to `out`.
  void deliver() const;

  Tensor tensor;

private:
  Planner &planner;
  Tensor out;
};

void copy(Planner &planner, const Tensor &from, const Tensor &to);

} // namespace pw::oplib
