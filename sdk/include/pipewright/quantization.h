// How the fixpipe converts sums. The device's compiler gives this to every kernel.
#pragma once

#include <cstdint>

// clang-format off
enum QuantMode_t : uint8_t {
  NoQuant, F322F16, F322BF16,
  REQ8, DEQF16, QF322B8_PRE, QF322F16_PRE, QF322BF16_PRE, QS322BF16_PRE, QF322HIF8_PRE, QF322FP8_PRE,
  VREQ8, VDEQF16, VQF322B8_PRE, VQF322F16_PRE, VQF322BF16_PRE, VQS322BF16_PRE, VQF322HIF8_PRE, VQF322FP8_PRE,
};
// clang-format on

namespace pw::sdk {

constexpr bool hasScaleForEachColumn(QuantMode_t mode) { return mode >= VREQ8; }
constexpr bool hasOneScale(QuantMode_t mode) { return mode >= REQ8 && mode < VREQ8; }

} // namespace pw::sdk
