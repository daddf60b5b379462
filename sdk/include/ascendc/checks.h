// The debug checks under the vendor's names. Every API runs them itself; these are for kernels and libraries that check
// their own arguments. docs/ascendc.md has the rules.
#pragma once

#include "ascendc/library/checks.h"
#include "ascendc/vector_mask.h"

namespace AscendC {

inline void ReportNotSupport(bool isSupported, const char *api, PW_HERE) {
  if (!isSupported)
    pw::ascendc::reportNotSupported(PW_CALL(api));
}

template <typename T>
void ReportNopWarning(T value, const char *parameter, const char *api, PW_HERE) {
  pw::ascendc::warnIfZero(PW_CALL(api), parameter, value == T{});
}

template <Hardware... Allowed, typename T>
void CheckTensorPhyPosition(const LocalTensor<T> &tensor, const char *name, const char *positions, const char *api,
                            PW_HERE) {
  pw::ascendc::checkPosition(PW_CALL(api), {name, tensor.operand()}, {Allowed...}, positions);
}

inline void CheckAddrAlignment(uint64_t address, Hardware memory, uint32_t bytes, const char *name, const char *api,
                               PW_HERE) {
  pw::ascendc::checkAlignment(PW_CALL(api), name, memory, address, bytes);
}

template <typename T>
void CheckTensorAlignment(const LocalTensor<T> &tensor, uint32_t bytes, const char *name, const char *api, PW_HERE) {
  CheckAddrAlignment(tensor.GetPhyAddr(), GetPhyType(tensor.operand().position), bytes, name, api, place);
}

template <typename T>
void CheckValueRange(T value, PrimT<T> low, PrimT<T> high, const char *parameter, const char *api, PW_HERE) {
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>)
    pw::ascendc::checkRange(PW_CALL(api), parameter, value, low, high);
  else
    pw::ascendc::reportRangeOfNonInteger(PW_CALL(api), parameter);
}

inline bool IsMaskNorm(PW_HERE) { return !pw::ascendc::isCounterMode(PW_CALL("IsMaskNorm")); }

template <typename T, bool IsSetMask = true>
void CheckMaskArray(const uint64_t mask[], const char *api, PW_HERE) {
  pw::ascendc::checkMask(PW_CALL(api), pw::ascendc::Mask(mask).repeated(1, IsSetMask), pw::ascendc::typeOf<T>());
}

template <typename T, bool IsSetMask = true, typename MaskType = uint64_t>
void CheckMaskValue(MaskType mask, const char *api, PW_HERE) {
  pw::ascendc::checkMask(PW_CALL(api), pw::ascendc::MaskOf<MaskType>(mask).repeated(1, IsSetMask),
                         pw::ascendc::typeOf<T>());
}

inline void CheckRepeatValue(uint8_t repeats, const char *api, PW_HERE) {
  pw::ascendc::checkRepeats(PW_CALL(api), repeats);
}

template <typename T, bool IsSetMask = true>
void CheckMaskRepeat(pw::ascendc::Mask mask, uint8_t repeats, const char *api, PW_HERE) {
  pw::ascendc::checkMask(PW_CALL(api), mask.repeated(repeats, IsSetMask), pw::ascendc::typeOf<T>());
  CheckRepeatValue(repeats, api, place);
}

inline void CheckCalcount(int32_t count, const char *parameter, const char *api, PW_HERE) {
  pw::ascendc::checkCount(PW_CALL(api), parameter, count);
}

template <typename T>
struct NamedTensor {
  NamedTensor(const LocalTensor<T> &tensor, const char *name) : tensor(tensor), tensorName(name) {}

  LocalTensor<T> tensor;
  const char *tensorName;
};

template <typename... T>
void CheckVectorTensor(pw::ascendc::TextAt api, const NamedTensor<T> &...operands) {
  const pw::bridge::Place place = api.place;
  pw::ascendc::checkVectorOperands(PW_CALL(api.text), {{operands.tensorName, operands.tensor.operand()}...});
}

} // namespace AscendC
