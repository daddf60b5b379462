// What the scalar unit computes beyond C++: bit counts, conversions with a rounding mode, and the limits of types.
#pragma once

#include "ascendc/elementwise.h"
#include "ascendc/library/debug.h"

#include <limits>

namespace AscendC {

template <int Bit>
constexpr int64_t GetBitCount(uint64_t value) {
  return __builtin_popcountll(Bit == 1 ? value : ~value);
}
// The lowest place that has the bit, or -1.
template <int Bit>
constexpr int64_t GetSFFValue(uint64_t value) {
  return __builtin_ffsll(static_cast<int64_t>(Bit == 1 ? value : ~value)) - 1;
}
constexpr int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t CountBitsCntSameAsSignBit(int64_t value) {
  return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

template <typename From, typename To, RoundMode Mode>
To Cast(From value, PW_HERE) {
  return pw::sdk::fromBits<To>(pw::ascendc::castScalar(PW_CALL("Cast"), pw::ascendc::bitsOf(value),
                                                       pw::ascendc::typeOf<From>(), pw::ascendc::typeOf<To>(), Mode));
}
inline bfloat16_t Cast(float value) { return value; }
inline float Cast(bfloat16_t value) { return value; }

// The older names.
template <int Bit>
constexpr int64_t ScalarGetCountOfValue(uint64_t value) {
  return GetBitCount<Bit>(value);
}
template <int Bit>
constexpr int64_t ScalarGetSFFValue(uint64_t value) {
  return GetSFFValue<Bit>(value);
}
constexpr int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }
template <typename From, typename To, RoundMode Mode>
To ScalarCast(From value, PW_HERE) {
  return Cast<From, To, Mode>(value, place);
}
inline bfloat16_t ToBfloat16(float value) { return value; }
inline float ToFloat(bfloat16_t value) { return value; }

template <int Count = 1>
void Nop() {}

enum class EngineType : int32_t { AIC = 1, AIV };

template <EngineType Engine, auto Function, typename... Arguments>
void Async(Arguments... arguments) {
  if ((Engine == EngineType::AIC) == ASCEND_IS_AIC)
    Function(arguments...);
}

// Each gives the value, or fills a tensor with it.
template <typename T>
struct NumericLimits {
#define PW_LIMIT(Name, standardName, halfBits)                                                                         \
  static constexpr T Name() {                                                                                          \
    if constexpr (std::is_same_v<T, half>)                                                                             \
      return __builtin_bit_cast(half, uint16_t{halfBits});                                                             \
    else                                                                                                               \
      return std::numeric_limits<T>::standardName();                                                                   \
  }                                                                                                                    \
  static void Name(const LocalTensor<T> &dst, uint32_t count, PW_HERE) { Duplicate(dst, Name(), count, place); }
  PW_LIMIT(Max, max, 0x7bff)
  PW_LIMIT(Lowest, lowest, 0xfbff)
  PW_LIMIT(Min, min, 0x0400)
  PW_LIMIT(Infinity, infinity, 0x7c00)
  PW_LIMIT(QuietNaN, quiet_NaN, 0x7e00)
  PW_LIMIT(SignalingNaN, signaling_NaN, 0x7d00)
  PW_LIMIT(DeNormMin, denorm_min, 0x0001)
#undef PW_LIMIT
  static constexpr T NegativeInfinity() { return -Infinity(); }
  static void NegativeInfinity(const LocalTensor<T> &dst, uint32_t count, PW_HERE) {
    Duplicate(dst, NegativeInfinity(), count, place);
  }
};

} // namespace AscendC
