// The flags by which the cube unit and the fixpipe hand each 512 bytes of L0C to each other.
//
// With a `unitFlag` of 2 or 3, Mmad waits for its flags to be clear and the fixpipe for them to be set. With 3, each
// then flips them. Only the other one can end such a wait, so one that earlier calls have not ended is reported.
#pragma once

#include "ascendc/cube/Fractals.h"

#include <set>

namespace pw::ascendc {

void checkUnitFlag(const Api &api, uint8_t unitFlag);

class UnitFlags {
public:
  // `bytes` count from the start of L0C.
  void write(const Api &api, uint8_t unitFlag, StridedBytes bytes) { pass(api, unitFlag, bytes, /*needsSet=*/false); }
  void read(const Api &api, uint8_t unitFlag, StridedBytes bytes) { pass(api, unitFlag, bytes, /*needsSet=*/true); }
  void clear() { setUnits.clear(); }

private:
  void pass(const Api &api, uint8_t unitFlag, StridedBytes bytes, bool needsSet);

  std::set<int64_t> setUnits;
};

} // namespace pw::ascendc
