// The flags by which the cube unit and the fixpipe hand each 512 bytes of L0C to each other.
//
// With a `unitFlag` of 2 or 3, Mmad waits for its flags to be clear and the fixpipe for them to be set. With 3, each
// then flips them. Only the other one can end such a wait, so one that earlier calls have not ended is reported.
#pragma once

#include "ascendc/cube/Fractals.h"

#include <map>

namespace pw::ascendc {

void checkUnitFlag(const Api &api, uint8_t unitFlag);

class UnitFlags {
public:
  // `bytes` count from the start of L0C.
  void write(const Api &api, uint8_t unitFlag, StridedBytes bytes);
  void read(const Api &api, uint8_t unitFlag, StridedBytes bytes);
  void clear() { areSet.clear(); }

private:
  std::map<int64_t, bool> areSet;
};

} // namespace pw::ascendc
