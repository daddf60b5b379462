// Products on the cube unit.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pw::sdk {

// A product without scales follows the core's mode.
inline pto::RecordEvent multiply(bridge::Place place, const char *mnemonic, bool isGemv, int phase, AnyTile dst,
                                 const bridge::Tile *in, AnyTile lhs, AnyTile rhs, const bridge::Tile *bias) {
  const int rounding = bridge::registers().tf32Rounding;
  const bool alignsK = lhs.alignsK || rhs.alignsK;
  if (lhs.form->element == Element::F32 && (rounding != 0 || alignsK))
    return issue(place, "tmatmul.f32", {dst, in, lhs, rhs, bias, phase, isGemv, rounding, alignsK});
  return in     ? issue(place, mnemonic, {dst, in, lhs, rhs, phase})
         : bias ? issue(place, mnemonic, {dst, lhs, rhs, bias, phase})
                : issue(place, mnemonic, {dst, lhs, rhs, phase});
}

} // namespace pw::sdk

namespace pto {

#define PW_PRODUCT(NAME, parameters, mnemonic, isGemv, ...)                                                            \
  template <AccPhase Phase, typename...>                                                                               \
  RecordEvent NAME(PW_UNWRAP parameters, PW_EVENTS) {                                                                  \
    return pw::sdk::multiply(place, mnemonic, isGemv, pw::sdk::phaseIndex(static_cast<int>(Phase)), dst, __VA_ARGS__); \
  }                                                                                                                    \
  template <typename...>                                                                                               \
  RecordEvent NAME(PW_UNWRAP parameters, PW_EVENTS) {                                                                  \
    return pw::sdk::multiply(place, mnemonic, isGemv, /*phase=*/0, dst, __VA_ARGS__);                                  \
  }
#define PW_SCALED(NAME, parameters, ...)                                                                               \
  PW_OPTION_FIRST(NAME, parameters, __VA_ARGS__, pw::sdk::phaseIndex(Given::get(AccPhase{})))

// Six tiles are the accumulating form if the second is in `acc`, and otherwise the form with a bias.
#define PW_PRODUCTS(NAME, mnemonic, isGemv)                                                                            \
  PW_PRODUCT(NAME, (AnyTile dst, AnyTile lhs, AnyTile rhs), mnemonic, isGemv, nullptr, lhs, rhs, nullptr)              \
  PW_PRODUCT(NAME##_ACC, (AnyTile dst, AnyTile lhs, AnyTile rhs), mnemonic ".acc", isGemv, &dst, lhs, rhs, nullptr)    \
  PW_PRODUCT(NAME##_ACC, (AnyTile dst, AnyTile in, AnyTile lhs, AnyTile rhs), mnemonic ".acc", isGemv, &in, lhs, rhs,  \
             nullptr)                                                                                                  \
  PW_PRODUCT(NAME##_BIAS, (AnyTile dst, AnyTile lhs, AnyTile rhs, AnyTile bias), mnemonic ".bias", isGemv, nullptr,    \
             lhs, rhs, &bias)                                                                                          \
  PW_SCALED(NAME##_MX, (AnyTile dst, AnyTile lhs, AnyTile lhsScale, AnyTile rhs, AnyTile rhsScale), mnemonic ".mx",    \
            dst, lhs, lhsScale, rhs, rhsScale)                                                                         \
  PW_SCALED(NAME##_MX, (AnyTile dst, AnyTile a, AnyTile b, AnyTile c, AnyTile d, AnyTile e),                           \
            a.form->memory == pw::bridge::Memory::Acc ? mnemonic ".mx.acc" : mnemonic ".mx.bias", dst, a, b, c, d, e)

PW_PRODUCTS(TMATMUL, "tmatmul", false)
PW_PRODUCTS(TGEMV, "tgemv", true)
#undef PW_SCALED
#undef PW_PRODUCT
#undef PW_PRODUCTS

PW_PLAIN(TGET_SCALE_ADDR, (AnyTile dst, AnyTile src), "tget_scale_addr", src, dst)

// Where the cube unit looks for the scales of the factor at this address.
inline uint64_t GetScaleAddr(const void *factor) { return reinterpret_cast<uintptr_t>(factor) / 16; }

} // namespace pto
