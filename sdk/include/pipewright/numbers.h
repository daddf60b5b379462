// The number types that the device's compiler has built in.
#pragma once

#include "pipewright/bridge.h"

#include <type_traits>

namespace pw::sdk {

using bridge::Element;

template <typename T>
constexpr Element elementOf();

template <typename T>
inline constexpr bool kIsNumber = elementOf<T>() != Element::Unsupported;

// A value of any number type. An instruction converts it to the type that it needs.
struct Number : bridge::Scalar {
  template <typename T, std::enable_if_t<kIsNumber<T>, int> = 0>
  Number(T value) : bridge::Scalar{elementOf<T>(), 0} {
    __builtin_memcpy(&bits, &value, sizeof value);
  }
};

template <typename T>
T fromBits(uint64_t bits) {
  T value;
  __builtin_memcpy(static_cast<void *>(&value), &bits, sizeof value);
  return value;
}

// A floating-point type that the host lacks. Arithmetic happens in `float`, and assignment rounds.
template <Element Format, typename Bits>
struct Real {
  static constexpr Element kFormat = Format;

  Bits bits;

  Real() = default;
  template <typename T, std::enable_if_t<kIsNumber<T>, int> = 0>
  constexpr Real(T value) : bits(bitsOf(value)) {}
  operator float() const { return fromBits<float>(bridge::convert({Format, bits}, Element::F32)); }

  Real &operator+=(float other) { return *this = *this + other; }
  Real &operator-=(float other) { return *this = *this - other; }
  Real &operator*=(float other) { return *this = *this * other; }
  Real &operator/=(float other) { return *this = *this / other; }

private:
  template <typename T>
  static constexpr Bits bitsOf(T value) {
    if constexpr (Format == Element::BF16 && std::is_arithmetic_v<T>) {
      // A constant that needs no rounding is the upper half of a `float`.
      if (__builtin_is_constant_evaluated() && static_cast<float>(value) == value)
        if (const auto single = __builtin_bit_cast(uint32_t, static_cast<float>(value)); (single & 0xffff) == 0)
          return single >> 16;
    }
    return static_cast<Bits>(bridge::convert(Number(value), Format));
  }
};

// Two 4-bit values, on which only instructions compute.
template <Element Format>
struct Pair {
  static constexpr Element kFormat = Format;

  uint8_t bits;
};

} // namespace pw::sdk

// The compiler's own type, where it has one, also works in constant expressions.
#ifdef __FLT16_MANT_DIG__
using half = _Float16;
#else
using half = pw::sdk::Real<pw::sdk::Element::F16, uint16_t>;
#endif
using bfloat16_t = pw::sdk::Real<pw::sdk::Element::BF16, uint16_t>;
using float8_e4m3_t = pw::sdk::Real<pw::sdk::Element::F8E4M3, uint8_t>;
using float8_e5m2_t = pw::sdk::Real<pw::sdk::Element::F8E5M2, uint8_t>;
using float8_e8m0_t = pw::sdk::Real<pw::sdk::Element::F8E8M0, uint8_t>;
using hifloat8_t = pw::sdk::Real<pw::sdk::Element::HiF8, uint8_t>;
using float4_e2m1x2_t = pw::sdk::Pair<pw::sdk::Element::F4E2M1x2>;
using float4_e1m2x2_t = pw::sdk::Pair<pw::sdk::Element::F4E1M2x2>;
using float16_t = half;
using float32_t = float;
// Clang's own cannot be passed or returned here.
#ifndef __ARM_FP16_FORMAT_IEEE
#define __fp16 half
#endif

namespace pw::sdk {

template <typename T, typename = void>
inline constexpr Element kOwnFormat = Element::Unsupported;
template <typename T>
inline constexpr Element kOwnFormat<T, std::void_t<decltype(T::kFormat)>> = T::kFormat;

template <typename T>
constexpr Element elementOf() {
  using Plain = std::remove_cv_t<T>;
  if constexpr (std::is_integral_v<Plain>)
    return static_cast<Element>((2 * __builtin_ctz(sizeof(T))) + (std::is_unsigned_v<Plain> ? 1 : 0));
  else if constexpr (std::is_same_v<Plain, half> || std::is_same_v<Plain, __fp16>)
    return Element::F16;
  else if constexpr (std::is_same_v<Plain, float>)
    return Element::F32;
  else if constexpr (std::is_same_v<Plain, double>)
    return Element::F64;
  else
    return kOwnFormat<Plain>;
}

} // namespace pw::sdk
