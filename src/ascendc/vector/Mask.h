#pragma once

#include <array>
#include <cstdint>

namespace pw::ascendc {

// The mask of the first `count` lanes.
std::array<uint64_t, 2> firstBits(uint64_t count);

} // namespace pw::ascendc
