// Views of global memory: five sizes and five strides, each fixed by the type or DYNAMIC.
#pragma once

#include "pto/common/constants.hpp"

namespace pw::sdk {

struct Five {
  int64_t at[bridge::Tensor::kRank];
};

template <typename... Values>
using IfIntegers = std::enable_if_t<(std::is_convertible_v<Values, int64_t> && ...), int>;

// `given` has a value for each side, for each dynamic side, or for none, which makes those 1.
template <int Count>
constexpr void fillSides(int64_t *sides, const int64_t *fixed, const int64_t *given) {
  for (int side = 0, next = 0; side < bridge::Tensor::kRank; ++side)
    sides[side] = fixed[side] != pto::DYNAMIC ? fixed[side]
                  : Count == 0                ? 1
                                              : given[Count == bridge::Tensor::kRank ? side : next++];
}

} // namespace pw::sdk

// Shape and Stride differ in their names alone.
#define PW_SIDES(Name, fixed, sides)                                                                                   \
  template <int64_t A = DYNAMIC, int64_t B = DYNAMIC, int64_t C = DYNAMIC, int64_t D = DYNAMIC, int64_t E = DYNAMIC>   \
  struct Name {                                                                                                        \
    static constexpr int64_t fixed[] = {A, B, C, D, E};                                                                \
    int64_t sides[5] = {};                                                                                             \
                                                                                                                       \
    template <typename... Values, pw::sdk::IfIntegers<Values...> = 0>                                                  \
    constexpr Name(Values... values) {                                                                                 \
      constexpr int count = sizeof...(Values);                                                                         \
      static_assert(count == 0 || count == 5 || count == (A < 0) + (B < 0) + (C < 0) + (D < 0) + (E < 0),              \
                    "a " #Name " takes five values, or one for each that is DYNAMIC");                                 \
      const int64_t given[] = {static_cast<int64_t>(values)..., 0};                                                    \
      pw::sdk::fillSides<count>(sides, fixed, given);                                                                  \
    }                                                                                                                  \
  };

namespace pto {

PW_SIDES(Shape, staticShape, shape)
PW_SIDES(Stride, staticStride, stride)
#undef PW_SIDES

template <typename Element, typename ShapeType, typename StrideType, Layout Order = Layout::ND>
struct GlobalTensor : pw::bridge::Tensor {
  using Shape = ShapeType;
  using Stride = StrideType;
  using RawDType = std::remove_cv_t<Element>;
  using DType = RawDType;
  static constexpr Layout layout = Order;
  static constexpr const auto &staticShape = Shape::staticShape;
  static constexpr const auto &staticStride = Stride::staticStride;

  GlobalTensor(DType *address = nullptr, const Shape &shape = {}, const Stride &stride = {})
      : pw::bridge::Tensor{address, pw::sdk::elementOf<DType>(), kLayout, {}, {}} {
    __builtin_memcpy(sizes, shape.shape, sizeof sizes);
    __builtin_memcpy(strides, stride.stride, sizeof strides);
  }

  DType *data() const { return static_cast<DType *>(const_cast<void *>(start)); }
  int64_t GetShape(int dim) const { return dim >= 0 && dim < kRank ? sizes[dim] : -1; }
  int64_t GetStride(int dim) const { return dim >= 0 && dim < kRank ? strides[dim] : -1; }

  template <int Dim>
  static constexpr int64_t GetShape() {
    static_assert(staticShape[Dim] != DYNAMIC, "a DYNAMIC size is known at run time only");
    return staticShape[Dim];
  }
  template <int Dim>
  static constexpr int64_t GetStride() {
    static_assert(staticStride[Dim] != DYNAMIC, "a DYNAMIC stride is known at run time only");
    return staticStride[Dim];
  }
  template <int... Dims, typename... Values>
  void SetShape(Values... values) {
    static_assert(((staticShape[Dims] == DYNAMIC) && ...), "only a DYNAMIC size can be set");
    ((sizes[Dims] = values), ...);
  }
  template <int... Dims, typename... Values>
  void SetStride(Values... values) {
    static_assert(((staticStride[Dims] == DYNAMIC) && ...), "only a DYNAMIC stride can be set");
    ((strides[Dims] = values), ...);
  }

private:
  using Known = pw::bridge::TensorLayout;
  static constexpr Known kLayout = Order <= Layout::NZ         ? static_cast<Known>(Order)
                                   : Order == Layout::MX_A_ZZ  ? Known::MxAZz
                                   : Order == Layout::MX_B_NN  ? Known::MxBNn
                                   : Order == Layout::NC1HWC0  ? Known::Nc1hwc0
                                   : Order == Layout::NDC1HWC0 ? Known::Ndc1hwc0
                                                               : Known::Unsupported;
};

template <typename T>
inline constexpr bool is_global_data_v = std::is_base_of_v<pw::bridge::Tensor, T>;

} // namespace pto

namespace pw::sdk {

constexpr int64_t times(int64_t a, int64_t b) { return a == pto::DYNAMIC || b == pto::DYNAMIC ? pto::DYNAMIC : a * b; }
constexpr int64_t over(int64_t a, int64_t b) { return a == pto::DYNAMIC ? pto::DYNAMIC : a / b; }

constexpr Five matrixSizes(pto::Layout layout, int64_t perBlock, int64_t rows, int64_t cols) {
  switch (layout) {
  case pto::Layout::NZ:
    return {{1, over(cols, perBlock), over(rows, 16), 16, perBlock}};
  case pto::Layout::MX_A_ZZ:
    return {{1, over(rows, 16), over(cols, 2), 16, 2}};
  case pto::Layout::MX_B_NN:
    return {{1, over(cols, 16), over(rows, 2), 16, 2}};
  default:
    return {{1, 1, 1, rows, cols}};
  }
}

constexpr Five matrixStrides(pto::Layout layout, int64_t perBlock, int64_t rows, int64_t cols) {
  const int64_t all = times(rows, cols);
  switch (layout) {
  case pto::Layout::NZ:
    return {{all, times(rows, perBlock), 16 * perBlock, perBlock, 1}};
  case pto::Layout::MX_A_ZZ:
    return {{all, times(cols, 16), 32, 2, 1}};
  case pto::Layout::MX_B_NN:
    return {{all, times(rows, 16), 32, 2, 1}};
  case pto::Layout::DN:
    return {{all, all, all, 1, rows}};
  default:
    return {{all, all, all, cols, 1}};
  }
}

// The Shape or Stride of a dense matrix.
template <template <int64_t...> class Sides, auto SidesOf, typename T, int64_t Rows, int64_t Cols, pto::Layout Order>
struct MatrixSides {
  static constexpr Five of(int64_t rows, int64_t cols) {
    return SidesOf(Order, pto::C0_SIZE_BYTE / sizeof(T), rows, cols);
  }
  static constexpr Five kFixed = SidesOf(Order, pto::C0_SIZE_BYTE / sizeof(T), Rows, Cols);
  using Base = Sides<kFixed.at[0], kFixed.at[1], kFixed.at[2], kFixed.at[3], kFixed.at[4]>;

  struct Type : Base {
    using Base::Base;
    constexpr Type() : Base() {}
    template <typename R, typename C, IfIntegers<R, C> = 0>
    constexpr Type(R rows, C cols) : Type(of(rows, cols)) {}

  private:
    constexpr explicit Type(Five all) : Base(all.at[0], all.at[1], all.at[2], all.at[3], all.at[4]) {}
  };
};

} // namespace pw::sdk

namespace pto {

template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
using TileShape2D = typename pw::sdk::MatrixSides<Shape, pw::sdk::matrixSizes, T, Rows, Cols, Order>::Type;
template <typename T, int64_t Rows = DYNAMIC, int64_t Cols = DYNAMIC, Layout Order = Layout::ND>
using BaseShape2D = typename pw::sdk::MatrixSides<Stride, pw::sdk::matrixStrides, T, Rows, Cols, Order>::Type;

} // namespace pto
