#include "ascendc/cube/UnitFlags.h"

namespace pw::ascendc {

constexpr uint8_t kKeeps = 2;
constexpr uint8_t kFlips = 3;
constexpr int64_t kUnitBytes = 512;

void checkUnitFlag(const Api &api, uint8_t unitFlag) {
  if (unitFlag != 0 && unitFlag != kKeeps && unitFlag != kFlips)
    api.fail(text("needs unitFlag to be 0, 2 or 3, but it is ", int{unitFlag}));
}

void UnitFlags::pass(const Api &api, uint8_t unitFlag, StridedBytes bytes, bool needsSet) {
  // Whole fractals are handed over, even for fewer rows.
  constexpr int64_t kGrain = 2 * kUnitBytes;
  for (int64_t index = 0; unitFlag != 0 && index < bytes.count; ++index) {
    const device::ByteRange run = device::runOf(bytes, index);
    const int64_t end = run.begin % kGrain == 0 ? isa::roundUp(run.end, kGrain) : run.end;
    for (int64_t unit = run.begin / kUnitBytes; unit * kUnitBytes < end; ++unit) {
      if (unit * kUnitBytes < run.end && setUnits.contains(unit) != needsSet)
        api.fail(text("waits for the unit flag at byte ", unit * kUnitBytes, " of L0C to be ",
                      needsSet ? "set, which only an Mmad" : "cleared, which only a copy out of L0C",
                      " with a unitFlag of 3 does, and none has"),
                 FindingKind::Deadlock);
      if (unitFlag == kFlips && needsSet)
        setUnits.erase(unit);
      else if (unitFlag == kFlips)
        setUnits.insert(unit);
    }
  }
}

} // namespace pw::ascendc
