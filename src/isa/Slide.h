// Where the taps of a convolution's filter meet an image.
#pragma once

#include <cstdint>
#include <optional>

namespace pw::isa {

// How a filter slides along one side of an image.
struct Slide {
  int64_t length, marginBefore, marginAfter, taps, stride, dilation;

  int64_t places() const {
    const int64_t room = length + marginBefore + marginAfter - (dilation * (taps - 1)) - 1;
    return taps <= 0 || stride <= 0 || room < 0 ? 0 : (room / stride) + 1;
  }
  // Empty in a margin.
  std::optional<int64_t> pixel(int64_t place, int64_t tap) const {
    const int64_t at = (place * stride) + (tap * dilation) - marginBefore;
    return at >= 0 && at < length ? std::optional(at) : std::nullopt;
  }
};

// Places, taps and pixels all count row by row. Empty in a margin.
inline std::optional<int64_t> pixelUnder(const Slide &down, const Slide &across, int64_t place, int64_t tap) {
  const std::optional<int64_t> y = down.pixel(place / across.places(), tap / across.taps);
  const std::optional<int64_t> x = across.pixel(place % across.places(), tap % across.taps);
  return y && x ? std::optional((*y * across.length) + *x) : std::nullopt;
}

} // namespace pw::isa
