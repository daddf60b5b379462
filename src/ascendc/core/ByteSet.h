// A set of addresses, as the runs that it has.
#pragma once

#include "device/Strided.h"

#include <map>

namespace pw::ascendc {

class ByteSet {
public:
  bool intersects(device::ByteRange range) const {
    const auto run = beginsByEnd.upper_bound(range.begin);
    return run != beginsByEnd.end() && run->second < range.end;
  }

  void add(device::ByteRange range) {
    auto run = beginsByEnd.lower_bound(range.begin);
    if (run != beginsByEnd.end() && run->second <= range.begin && range.end <= run->first)
      return;
    for (; run != beginsByEnd.end() && run->second <= range.end; run = beginsByEnd.erase(run))
      range = {std::min(range.begin, run->second), std::max(range.end, run->first)};
    beginsByEnd.emplace_hint(run, range.end, range.begin);
  }

  void clear() { beginsByEnd.clear(); }

private:
  std::map<int64_t, int64_t> beginsByEnd;
};

} // namespace pw::ascendc
