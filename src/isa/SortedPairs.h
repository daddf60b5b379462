// Sorted elements are pairs of 8 bytes: the value, padded with zeros to 4, then its index. The greatest comes first.
#pragma once

#include "isa/Grid.h"

#include <span>

namespace pw::isa {

inline constexpr Element kPair = Element::U64;
inline constexpr int kIndexShift = 32;
// The pairs that one repeat sorts.
inline constexpr int64_t kSortBlock = 32;

struct Entry {
  float value;
  uint64_t pair;
};

Entry entryOf(uint64_t pair, Element element);
// Of equal values, the one with the lesser index comes first.
bool sortsBefore(const Entry &a, const Entry &b);

// How many pairs each list gave.
using MergeCounts = std::array<uint16_t, 4>;

// Fills `merged` from `first` on, until it is full or the lists are empty; with `stopsEarly`, until one is.
// Returns where it ended. If any entry is undefined, the order of all is, and it merges nothing.
int64_t merge(std::span<const Grid> lists, Element element, Grid &merged, int64_t first, bool stopsEarly,
              MergeCounts &taken);

} // namespace pw::isa
