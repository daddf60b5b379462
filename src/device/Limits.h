#pragma once

#include <cstdint>

namespace pw::device {

// The vendor's runtime takes no more.
inline constexpr unsigned kMaxBlocks = 65535;
inline constexpr uint64_t kDefaultStepLimit = 50'000'000;

} // namespace pw::device
