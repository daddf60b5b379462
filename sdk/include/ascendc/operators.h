// `dst = a + b` and the like, over all of dst; a comparison, over all of its left side.
#pragma once

#include "ascendc/compare.h"
#include "ascendc/elementwise.h"

namespace pw::ascendc {

// An operator has no room for `PW_HERE`, so its right side brings the caller's line.
template <typename T>
struct TensorAt {
  TensorAt(const AscendC::LocalTensor<T> &tensor, PW_HERE) : tensor(tensor), place(place) {}

  AscendC::LocalTensor<T> tensor;
  bridge::Place place;
};

template <typename Assign>
struct TensorExpression {
  using IsTensorExpression = void;

  Assign assignTo;
};
template <typename Assign>
TensorExpression(Assign) -> TensorExpression<Assign>;

} // namespace pw::ascendc

namespace AscendC {

#define PW_OPERATOR(symbol, ...)                                                                                       \
  template <typename T>                                                                                                \
  auto operator symbol(const LocalTensor<T> &a, std::common_type_t<pw::ascendc::TensorAt<T>> b) {                      \
    return pw::ascendc::TensorExpression{[a, b](const auto &dst) { __VA_ARGS__; }};                                    \
  }
#define PW_ARITHMETIC(symbol, Name) PW_OPERATOR(symbol, Name(dst, a, b.tensor, dst.GetSize(), b.place))
#define PW_COMPARISON(symbol, Mode) PW_OPERATOR(symbol, Compare(dst, a, b.tensor, CMPMODE::Mode, a.GetSize(), b.place))
PW_ARITHMETIC(+, Add)
PW_ARITHMETIC(-, Sub)
PW_ARITHMETIC(*, Mul)
PW_ARITHMETIC(/, Div)
PW_ARITHMETIC(&, And)
PW_ARITHMETIC(|, Or)
PW_COMPARISON(<, LT)
PW_COMPARISON(>, GT)
PW_COMPARISON(==, EQ)
PW_COMPARISON(<=, LE)
PW_COMPARISON(>=, GE)
PW_COMPARISON(!=, NE)
#undef PW_OPERATOR
#undef PW_ARITHMETIC
#undef PW_COMPARISON

} // namespace AscendC
