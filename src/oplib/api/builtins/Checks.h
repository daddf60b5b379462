// What the built-in `aclnn` functions ask of their arguments. Types are promoted as in PyTorch.
#pragma once

#include "oplib/api/Executor.h"

namespace pw::oplib {

inline constexpr ge::DataType kFloatTypes[] = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
inline constexpr ge::DataType kArithmeticTypes[] = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,
                                                    ge::DT_INT64, ge::DT_INT32,   ge::DT_INT16,
                                                    ge::DT_INT8,  ge::DT_UINT8,   ge::DT_BOOL};

// The tensor as ND, if it has one of the types, a plain format and at most 8 dimensions.
Tensor checked(Bound bound, StringRef name, ArrayRef<ge::DataType> types);
void requireShape(const Tensor &tensor, StringRef name, ArrayRef<int64_t> shape);
// Nothing becomes bool, and no float an integer.
void requireCast(ge::DataType from, const Tensor &out);

ge::DataType promote(ge::DataType a, ge::DataType b);
Dims broadcast(ArrayRef<int64_t> a, ArrayRef<int64_t> b);
// `dim` may count from the end. A tensor of rank 0 has one dimension.
size_t axisOf(int64_t dim, const Tensor &tensor);

} // namespace pw::oplib
