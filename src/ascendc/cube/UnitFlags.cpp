#include "ascendc/cube/UnitFlags.h"

#include <utility>

namespace pw::ascendc {
namespace {

constexpr uint8_t kKeeps = 2;
constexpr uint8_t kFlips = 3;
constexpr int64_t kUnitBytes = 512;

[[noreturn]] void reportHang(const Api &api, int64_t unit, std::string_view awaited) {
  api.fail(text("waits for the unit flag at byte ", unit * kUnitBytes, " of L0C to be ", awaited,
                " with a unitFlag of 3 does, and none has"),
           FindingKind::Deadlock);
}

} // namespace

void checkUnitFlag(const Api &api, uint8_t unitFlag) {
  if (unitFlag != 0 && unitFlag != kKeeps && unitFlag != kFlips)
    api.fail(text("needs unitFlag to be 0, 2 or 3, but it is ", int{unitFlag}));
}

void UnitFlags::write(const Api &api, uint8_t unitFlag, StridedBytes bytes) {
  for (int64_t unit = bytes.offset / kUnitBytes; unitFlag != 0 && unit * kUnitBytes < bytes.end(); ++unit)
    if (std::exchange(areSet[unit], unitFlag == kFlips))
      reportHang(api, unit, "cleared, which only a copy out of L0C");
}

void UnitFlags::read(const Api &api, uint8_t unitFlag, StridedBytes bytes) {
  // Whole fractals are handed back, even for fewer rows.
  constexpr int64_t kGrain = 2 * kUnitBytes;
  for (int64_t index = 0; unitFlag != 0 && index < bytes.count; ++index) {
    const device::ByteRange run = device::runOf(bytes, index);
    const int64_t end = run.begin % kGrain == 0 ? isa::roundUp(run.end, kGrain) : run.end;
    for (int64_t unit = run.begin / kUnitBytes; unit * kUnitBytes < end; ++unit) {
      bool &isSet = areSet[unit];
      if (!isSet && unit * kUnitBytes < run.end)
        reportHang(api, unit, "set, which only an Mmad");
      isSet = isSet && unitFlag != kFlips;
    }
  }
}

} // namespace pw::ascendc
