// What the fixpipe does to an accumulator that is pushed to a FIFO.
#pragma once

#include "pipewright/quantization.h"
#include "pto/common/type.hpp"

namespace pw::sdk {

template <QuantMode_t Mode, typename Sum>
constexpr auto fixpipeResult() {
  constexpr int mode = hasScaleForEachColumn(Mode) ? Mode - (VREQ8 - REQ8) : Mode;
  if constexpr (mode == NoQuant)
    return Sum();
  else if constexpr (mode == F322F16 || mode == DEQF16 || mode == QF322F16_PRE)
    return half();
  else if constexpr (mode == REQ8 || mode == QF322B8_PRE)
    return int8_t();
  else if constexpr (mode == QF322HIF8_PRE)
    return hifloat8_t();
  else if constexpr (mode == QF322FP8_PRE)
    return float8_e4m3_t();
  else
    return bfloat16_t();
}

} // namespace pw::sdk

namespace pto {

enum class LayoutMode_t : uint8_t { NZ2NZ, NZ2ND, NZ2DN };
enum ClipReluMode_t { NOCLIP_RELU, CLIP_RELU };

template <LayoutMode_t Order = LayoutMode_t::NZ2ND, QuantMode_t Quant = NoQuant, ReluPreMode Relu = ReluPreMode::NoRelu,
          STPhase StorePhase = STPhase::Unspecified, uint8_t VectorIndex = 0,
          AtomicType Atomic = AtomicType::AtomicNone, ClipReluMode_t Clip = NOCLIP_RELU, bool SplitsChannels = false>
struct FixpipeParams {
  static_assert(VectorIndex == 0 && Atomic == AtomicType::AtomicNone && Clip == NOCLIP_RELU && !SplitsChannels,
                "the virtual NPU has no TPUSH that names a vector core, adds atomically, clips or splits channels");

  static constexpr LayoutMode_t LayoutMode = Order;
  static constexpr QuantMode_t QuantPre = Quant;
  static constexpr ReluPreMode ReluMode = Relu;
  static constexpr STPhase Phase = StorePhase;
};

template <QuantMode_t Mode, typename Sum>
using FixpipeConsDType_t = decltype(pw::sdk::fixpipeResult<Mode, Sum>());

} // namespace pto
