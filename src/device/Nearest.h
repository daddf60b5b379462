#pragma once

#include <cstdint>
#include <iterator>

namespace pw::device {

// Of a map from start addresses to buffers, the entry that holds `address`, or else the nearest. The end if it is
// empty.
template <typename Map, typename SizeOf>
auto nearestIn(Map &buffers, const void *address, const SizeOf &sizeOf) {
  const auto position = reinterpret_cast<uintptr_t>(address);
  const auto above = buffers.upper_bound(position);
  if (above == buffers.begin())
    return above;
  const auto below = std::prev(above);
  const uintptr_t end = below->first + sizeOf(below->second);
  return position > end && above != buffers.end() && above->first - position < position - end ? above : below;
}

} // namespace pw::device
