#pragma once

namespace pw::cc {

// How many cores of each kind one block of a kernel has.
struct Cores {
  unsigned cube = 0;
  unsigned vector = 0;

  bool operator==(const Cores &) const = default;
};

inline constexpr Cores kCubeOnly{.cube = 1};
inline constexpr Cores kVectorOnly{.vector = 1};
inline constexpr Cores kMixed{.cube = 1, .vector = 2};

} // namespace pw::cc
