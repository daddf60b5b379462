// The mask register.

#include "ascendc/vector/Mask.h"

#include "ascendc/core/Checks.h"
#include "ascendc/library/vector.h"

namespace pw::ascendc {

std::array<uint64_t, 2> firstBits(uint64_t count) {
  const auto word = [](uint64_t bits) { return bits >= 64 ? AscendC::FULL_MASK : (uint64_t{1} << bits) - 1; };
  return {word(count), count > 64 ? word(count - 64) : 0};
}

void setMaskMode(const Call &call, AscendC::MaskMode mode) {
  Api(call).registers().mask.isCounter = mode == AscendC::MaskMode::COUNTER;
}

void setMaskBits(const Call &call, uint64_t high, uint64_t low) { Api(call).registers().mask.words = {low, high}; }

void setMaskLength(const Call &call, Type type, AscendC::MaskMode mode, int32_t lanes) {
  const Api api(call);
  const bool isCount = mode == AscendC::MaskMode::COUNTER;
  checkRange(api, "len", lanes, 0, isCount ? INT32_MAX : kRepeatBytes * 8 / type.bits);
  api.registers().mask.words = isCount ? std::array<uint64_t, 2>{static_cast<uint64_t>(lanes)} : firstBits(lanes);
}

} // namespace pw::ascendc
