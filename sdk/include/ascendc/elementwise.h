// Vector instructions that compute each lane from the same lane of their sources.
//
// Each comes in two overloads: with a count, and with a mask (a number of lanes, or their bits), repeats and strides.
#pragma once

#include "ascendc/vector_mask.h"

namespace AscendC {

#define PW_ELEMENTWISE(Name, Op, lanes, ...)                                                                           \
  pw::ascendc::elementwise(PW_CALL(#Name), pw::ascendc::VectorOp::Op, lanes, __VA_ARGS__)
#define PW_COUNTED pw::ascendc::firstLanes(count, IsSetMask)
#define PW_MASKED mask.repeated(repeats, IsSetMask)

#define PW_UNARY(Name)                                                                                                 \
  template <typename T, bool IsSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t count, PW_HERE) {                            \
    PW_ELEMENTWISE(Name, Name, PW_COUNTED, {PW_CONTIGUOUS(dst), PW_CONTIGUOUS(src)});                                  \
  }                                                                                                                    \
  template <typename T, bool IsSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, pw::ascendc::Mask mask, uint8_t repeats,             \
            const UnaryRepeatParams &params, PW_HERE) {                                                                \
    PW_ELEMENTWISE(Name, Name, PW_MASKED, {PW_STRIDED(dst), PW_STRIDED(src)});                                         \
  }

// The sources have the type `Src`, and the arguments after it are the template's types.
#define PW_BINARY_OF(Name, Op, Src, ...)                                                                               \
  template <__VA_ARGS__, bool IsSetMask = true>                                                                        \
  void Name(const LocalTensor<T> &dst, const LocalTensor<Src> &src0, const LocalTensor<Src> &src1, int32_t count,      \
            PW_HERE) {                                                                                                 \
    PW_ELEMENTWISE(Name, Op, PW_COUNTED, {PW_CONTIGUOUS(dst), PW_CONTIGUOUS(src0), PW_CONTIGUOUS(src1)});              \
  }                                                                                                                    \
  template <__VA_ARGS__, bool IsSetMask = true>                                                                        \
  void Name(const LocalTensor<T> &dst, const LocalTensor<Src> &src0, const LocalTensor<Src> &src1,                     \
            pw::ascendc::Mask mask, uint8_t repeats, const BinaryRepeatParams &params, PW_HERE) {                      \
    PW_ELEMENTWISE(Name, Op, PW_MASKED, {PW_STRIDED(dst), PW_STRIDED(src0), PW_STRIDED(src1)});                        \
  }
#define PW_BINARY(Name) PW_BINARY_OF(Name, Name, T, typename T)
#define PW_CONVERTING_BINARY(Name) PW_BINARY_OF(Name, Name, U, typename T, typename U)

#define PW_WITH_SCALAR_OF(Name, Src, ...)                                                                              \
  template <__VA_ARGS__, bool IsSetMask = true>                                                                        \
  void Name(const LocalTensor<T> &dst, const LocalTensor<Src> &src, PrimT<Src> scalar, int32_t count, PW_HERE) {       \
    PW_ELEMENTWISE(Name, Name, PW_COUNTED, {PW_CONTIGUOUS(dst), PW_CONTIGUOUS(src)}, pw::ascendc::bitsOf(scalar));     \
  }                                                                                                                    \
  template <__VA_ARGS__, bool IsSetMask = true>                                                                        \
  void Name(const LocalTensor<T> &dst, const LocalTensor<Src> &src, PrimT<Src> scalar, pw::ascendc::Mask mask,         \
            uint8_t repeats, const UnaryRepeatParams &params, PW_HERE) {                                               \
    PW_ELEMENTWISE(Name, Name, PW_MASKED, {PW_STRIDED(dst), PW_STRIDED(src)}, pw::ascendc::bitsOf(scalar));            \
  }
#define PW_WITH_SCALAR(Name) PW_WITH_SCALAR_OF(Name, T, typename T)

PW_UNARY(Abs)
PW_UNARY(Exp)
PW_UNARY(Ln)
PW_UNARY(Not)
PW_UNARY(Reciprocal)
PW_UNARY(Relu)
PW_UNARY(Rsqrt)
PW_UNARY(Sqrt)

PW_BINARY(Add)
PW_BINARY(Sub)
PW_BINARY(Mul)
PW_BINARY(Div)
PW_BINARY(Max)
PW_BINARY(Min)
PW_BINARY(And)
PW_BINARY(Or)
PW_BINARY(AddRelu)
PW_BINARY(SubRelu)
PW_BINARY(FusedMulAdd)
PW_BINARY(MulAddRelu)
PW_BINARY_OF(FusedMulAddRelu, MulAddRelu, T, typename T)
PW_CONVERTING_BINARY(MulAddDst)
PW_CONVERTING_BINARY(AddReluCast)
PW_CONVERTING_BINARY(SubReluCast)
PW_CONVERTING_BINARY(MulCast)
PW_CONVERTING_BINARY(AddDeqRelu)

PW_WITH_SCALAR(Adds)
PW_WITH_SCALAR(Muls)
PW_WITH_SCALAR(Maxs)
PW_WITH_SCALAR(Mins)
PW_WITH_SCALAR(LeakyRelu)
PW_WITH_SCALAR(ShiftLeft)
PW_WITH_SCALAR(ShiftRight)
PW_WITH_SCALAR_OF(Axpy, U, typename T, typename U)

template <bool IsSetMask>
void AddDeqRelu(const LocalTensor<half> &dst, const LocalTensor<int32_t> &src0, const LocalTensor<int32_t> &src1,
                pw::ascendc::Mask mask, uint8_t repeats, const BinaryRepeatParams &params, PW_HERE) {
  AddDeqRelu<half, int32_t, IsSetMask>(dst, src0, src1, mask, repeats, params, place);
}

template <typename T, bool IsSetMask = true>
void ShiftRight(const LocalTensor<T> &dst, const LocalTensor<T> &src, PrimT<T> scalar, pw::ascendc::Mask mask,
                uint8_t repeats, const UnaryRepeatParams &params, bool rounds, PW_HERE) {
  using pw::ascendc::VectorOp;
  pw::ascendc::elementwise(PW_CALL("ShiftRight"), rounds ? VectorOp::ShiftRightRounding : VectorOp::ShiftRight,
                           PW_MASKED, {PW_STRIDED(dst), PW_STRIDED(src)}, pw::ascendc::bitsOf(scalar));
}

template <typename T, bool IsSetMask = true>
void Duplicate(const LocalTensor<T> &dst, PrimT<T> scalar, int32_t count, PW_HERE) {
  PW_ELEMENTWISE(Duplicate, Duplicate, PW_COUNTED, {PW_CONTIGUOUS(dst)}, pw::ascendc::bitsOf(scalar));
}
template <typename T, bool IsSetMask = true>
void Duplicate(const LocalTensor<T> &dst, PrimT<T> scalar, pw::ascendc::Mask mask, uint8_t repeats,
               uint16_t blockStride, uint8_t repeatStride, PW_HERE) {
  PW_ELEMENTWISE(Duplicate, Duplicate, PW_MASKED, {{dst.operand(), blockStride, repeatStride}},
                 pw::ascendc::bitsOf(scalar));
}

struct CopyRepeatParams {
  constexpr CopyRepeatParams() = default;
  constexpr CopyRepeatParams(uint16_t dstBlock, uint16_t srcBlock, uint16_t dstRepeat, uint16_t srcRepeat)
      : dstStride(dstBlock), srcStride(srcBlock), dstRepeatSize(dstRepeat), srcRepeatSize(srcRepeat) {}

  uint16_t dstStride = 0, srcStride = 0;
  uint16_t dstRepeatSize = DEFAULT_REPEAT_STRIDE, srcRepeatSize = DEFAULT_REPEAT_STRIDE;
};

// In counter mode the mask counts the lanes of each repeat.
template <typename T, bool IsSetMask = true>
void Copy(const LocalTensor<T> &dst, const LocalTensor<T> &src, pw::ascendc::Mask mask, uint8_t repeats,
          const CopyRepeatParams &params, PW_HERE) {
  PW_ELEMENTWISE(Copy, Copy, PW_MASKED,
                 {{dst.operand(), params.dstStride, params.dstRepeatSize},
                  {src.operand(), params.srcStride, params.srcRepeatSize}});
}

#undef PW_ELEMENTWISE
#undef PW_COUNTED
#undef PW_MASKED
#undef PW_UNARY
#undef PW_BINARY_OF
#undef PW_BINARY
#undef PW_CONVERTING_BINARY
#undef PW_WITH_SCALAR_OF
#undef PW_WITH_SCALAR

} // namespace AscendC
