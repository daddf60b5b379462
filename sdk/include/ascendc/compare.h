// Comparisons, which give a bit for each lane, and selections by such bits.
#pragma once

#include "ascendc/vector_mask.h"

namespace AscendC {

template <typename T, typename U>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE mode,
             uint32_t count, PW_HERE) {
  const pw::ascendc::Strided other = PW_CONTIGUOUS(src1);
  pw::ascendc::compare(PW_CALL("Compare"), pw::ascendc::firstLanes(count), &dst.operand(), PW_CONTIGUOUS(src0),
                       {&other, 0}, mode);
}
template <typename T, typename U, bool IsSetMask = true>
void Compare(const LocalTensor<U> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE mode,
             pw::ascendc::Mask mask, uint8_t repeats, const BinaryRepeatParams &params, PW_HERE) {
  const pw::ascendc::Strided other = PW_STRIDED(src1);
  pw::ascendc::compare(PW_CALL("Compare"), mask.repeated(repeats, IsSetMask), &dst.operand(), PW_STRIDED(src0),
                       {&other, 0}, mode);
}
template <typename T, bool IsSetMask = true>
void Compare(const LocalTensor<T> &src0, const LocalTensor<T> &src1, CMPMODE mode, pw::ascendc::Mask mask,
             const BinaryRepeatParams &params, PW_HERE) {
  const pw::ascendc::Strided other = PW_STRIDED(src1);
  pw::ascendc::compare(PW_CALL("Compare"), mask.repeated(1, IsSetMask), nullptr, PW_STRIDED(src0), {&other, 0}, mode);
}

#define PW_COMPARE_WITH_SCALAR(Name)                                                                                   \
  template <typename T, typename U>                                                                                    \
  void Name(const LocalTensor<U> &dst, const LocalTensor<T> &src, PrimT<T> scalar, CMPMODE mode, uint32_t count,       \
            PW_HERE) {                                                                                                 \
    pw::ascendc::compare(PW_CALL(#Name), pw::ascendc::firstLanes(count), &dst.operand(), PW_CONTIGUOUS(src),           \
                         {nullptr, pw::ascendc::bitsOf(scalar)}, mode);                                                \
  }                                                                                                                    \
  template <typename T, typename U, bool IsSetMask = true>                                                             \
  void Name(const LocalTensor<U> &dst, const LocalTensor<T> &src, PrimT<T> scalar, CMPMODE mode,                       \
            pw::ascendc::Mask mask, uint8_t repeats, const UnaryRepeatParams &params, PW_HERE) {                       \
    pw::ascendc::compare(PW_CALL(#Name), mask.repeated(repeats, IsSetMask), &dst.operand(), PW_STRIDED(src),           \
                         {nullptr, pw::ascendc::bitsOf(scalar)}, mode);                                                \
  }
PW_COMPARE_WITH_SCALAR(Compares)
PW_COMPARE_WITH_SCALAR(CompareScalar)
#undef PW_COMPARE_WITH_SCALAR

template <typename T>
void GetCmpMask(const LocalTensor<T> &dst, PW_HERE) {
  pw::ascendc::storeCompareRegister(PW_CALL("GetCmpMask"), dst.operand());
}
template <typename T>
void SetCmpMask(const LocalTensor<T> &src, PW_HERE) {
  pw::ascendc::loadCompareRegister(PW_CALL("SetCmpMask"), src.operand());
}

template <typename T, typename U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            const LocalTensor<T> &src1, SELMODE mode, uint32_t count, PW_HERE) {
  const pw::ascendc::Strided other = PW_CONTIGUOUS(src1);
  pw::ascendc::select(PW_CALL("Select"), pw::ascendc::firstLanes(count), PW_CONTIGUOUS(dst), selMask.operand(),
                      PW_CONTIGUOUS(src0), {&other, 0}, mode);
}
template <typename T, typename U, bool IsSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0,
            const LocalTensor<T> &src1, SELMODE mode, pw::ascendc::Mask mask, uint8_t repeats,
            const BinaryRepeatParams &params, PW_HERE) {
  const pw::ascendc::Strided other = PW_STRIDED(src1);
  pw::ascendc::select(PW_CALL("Select"), mask.repeated(repeats, IsSetMask), PW_STRIDED(dst), selMask.operand(),
                      PW_STRIDED(src0), {&other, 0}, mode);
}

template <typename T, typename U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, PrimT<T> scalar,
            SELMODE mode, uint32_t count, PW_HERE) {
  pw::ascendc::select(PW_CALL("Select"), pw::ascendc::firstLanes(count), PW_CONTIGUOUS(dst), selMask.operand(),
                      PW_CONTIGUOUS(src0), {nullptr, pw::ascendc::bitsOf(scalar)}, mode);
}
template <typename T, typename U, bool IsSetMask = true>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, PrimT<T> scalar,
            SELMODE mode, pw::ascendc::Mask mask, uint8_t repeats, const BinaryRepeatParams &params, PW_HERE) {
  pw::ascendc::select(PW_CALL("Select"), mask.repeated(repeats, IsSetMask), PW_STRIDED(dst), selMask.operand(),
                      PW_STRIDED(src0), {nullptr, pw::ascendc::bitsOf(scalar)}, mode);
}

// The compare register holds the bits or, for VSEL_TENSOR_TENSOR_MODE, their address.
template <typename T, SELMODE Mode>
void Select(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<T> &src1, uint8_t repeats,
            const BinaryRepeatParams &params, PW_HERE) {
  const pw::ascendc::Strided other = PW_STRIDED(src1);
  pw::ascendc::selectByRegister(PW_CALL("Select"), repeats, PW_STRIDED(dst), nullptr, PW_STRIDED(src0), &other, Mode);
}
// It holds the scalar.
template <typename T, typename U>
void Select(const LocalTensor<T> &dst, const LocalTensor<U> &selMask, const LocalTensor<T> &src0, uint8_t repeats,
            const BinaryRepeatParams &params, PW_HERE) {
  pw::ascendc::selectByRegister(PW_CALL("Select"), repeats, PW_STRIDED(dst), &selMask.operand(), PW_STRIDED(src0),
                                nullptr, SELMODE::VSEL_TENSOR_SCALAR_MODE);
}

} // namespace AscendC
