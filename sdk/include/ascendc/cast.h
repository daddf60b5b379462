// Conversions of tensors between element types. A repeat has the lanes of the wider type.
#pragma once

#include "ascendc/vector_mask.h"

namespace AscendC {

template <typename T, typename U>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode mode, uint32_t count, PW_HERE) {
  pw::ascendc::cast(PW_CALL("Cast"), pw::ascendc::firstLanes(count), PW_CONTIGUOUS(dst), PW_CONTIGUOUS(src), mode);
}
template <typename T, typename U, bool IsSetMask = true>
void Cast(const LocalTensor<T> &dst, const LocalTensor<U> &src, RoundMode mode, pw::ascendc::Mask mask, uint8_t repeats,
          const UnaryRepeatParams &params, PW_HERE) {
  pw::ascendc::cast(PW_CALL("Cast"), mask.repeated(repeats, IsSetMask), PW_STRIDED(dst), PW_STRIDED(src), mode);
}

#define PW_CAST_DEQUANTIZED(Name)                                                                                      \
  template <typename T, typename U, bool IsVecDeq = true, bool HalfBlock = true>                                       \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, uint32_t count, PW_HERE) {                           \
    pw::ascendc::castDequantized(PW_CALL(#Name), pw::ascendc::firstLanes(count), PW_CONTIGUOUS(dst),                   \
                                 PW_CONTIGUOUS(src), IsVecDeq, HalfBlock);                                             \
  }                                                                                                                    \
  template <typename T, typename U, bool IsSetMask = true, bool IsVecDeq = true, bool HalfBlock = true>                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<U> &src, pw::ascendc::Int32Mask mask, uint8_t repeats,        \
            const UnaryRepeatParams &params, PW_HERE) {                                                                \
    pw::ascendc::castDequantized(PW_CALL(#Name), mask.repeated(repeats, IsSetMask), PW_STRIDED(dst), PW_STRIDED(src),  \
                                 IsVecDeq, HalfBlock);                                                                 \
  }
PW_CAST_DEQUANTIZED(CastDequant)
PW_CAST_DEQUANTIZED(CastDeq)
#undef PW_CAST_DEQUANTIZED

inline void SetDeqScale(half scale, PW_HERE) {
  pw::ascendc::setHalfScale(PW_CALL("SetDeqScale"), pw::ascendc::bitsOf(scale));
}
inline void SetDeqScale(float scale, int16_t offset, bool isSigned, PW_HERE) {
  pw::ascendc::setScale(PW_CALL("SetDeqScale"), scale, offset, isSigned);
}
template <typename T>
void SetDeqScale(const LocalTensor<T> &vdeq, const VdeqInfo &scales, PW_HERE) {
  pw::ascendc::setScales(PW_CALL("SetDeqScale"), vdeq.operand(), scales);
}

} // namespace AscendC
