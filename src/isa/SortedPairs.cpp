#include "isa/SortedPairs.h"

#include "isa/numbers/Rows.h"

#include <algorithm>
#include <cmath>
#include <optional>

namespace pw::isa {

Entry entryOf(uint64_t pair, Element element) {
  Entry entry{.pair = pair};
  widen(reinterpret_cast<const std::byte *>(&pair), element, 1, &entry.value);
  return entry;
}

// NaN counts as the greatest value, which keeps this an order.
static bool isGreater(const Entry &a, const Entry &b) { return !std::isnan(b.value) && !(a.value <= b.value); }

bool sortsBefore(const Entry &a, const Entry &b) {
  return isGreater(a, b) || (!isGreater(b, a) && a.pair >> kIndexShift < b.pair >> kIndexShift);
}

int64_t merge(std::span<const Grid> lists, Element element, Grid &merged, int64_t first, bool stopsEarly,
              MergeCounts &taken) {
  taken = {};
  if (std::ranges::any_of(lists, [](const Grid &list) { return list.isUndefined({}, list.size()); }))
    return first;
  for (int64_t place = first; place < merged.cols(); ++place) {
    std::optional<Entry> best;
    size_t bestList = 0;
    for (size_t list = 0; list < lists.size(); ++list) {
      if (taken[list] == lists[list].cols()) {
        if (stopsEarly)
          return place;
        continue;
      }
      const Entry head = entryOf(lists[list].get(0, taken[list]).bits, element);
      if (!best || isGreater(head, *best)) {
        best = head;
        bestList = list;
      }
    }
    if (!best)
      return place;
    merged.set(0, place, best->pair);
    ++taken[bestList];
  }
  return merged.cols();
}

} // namespace pw::isa
