// The sync that the vendor's compiler adds to the code of a vector core: a barrier between two vector instructions, and
// a flag between the scalar unit and any other pipe, wherever one depends on the other. It adds none between MTE2, V
// and MTE3, and none on a cube core.
//
// The compiler decides from the text, and this from the bytes that are really touched, so it adds no more than the
// compiler must. More would order other work as well, and hide its races.
#pragma once

#include "ascendc/core/ByteSet.h"
#include "device/Core.h"

namespace pw::ascendc {

// The id that the vendor keeps for its own flags.
inline constexpr int64_t kReservedEventId = 7;

class AutomaticSync {
public:
  // Before each access of an instruction. Offsets in UB and addresses in global memory never meet.
  void prepare(device::Core &core, Pipe pipe, device::ByteRange bytes, bool writes);
  void endInstruction(Pipe pipe);

  // Sync that is there anyway.
  void noteBarrier(Pipe pipe);
  void noteSet(Pipe from, Pipe to, int64_t id);
  void noteWait(Pipe from, Pipe to, int64_t id);

private:
  struct Footprint {
    bool conflictsWith(device::ByteRange bytes, bool writes) const {
      return written.intersects(bytes) || (writes && read.intersects(bytes));
    }

    ByteSet read, written;
    // The flag that was set after all of this, if any.
    std::optional<int64_t> followedBy;
  };
  struct Access {
    device::ByteRange bytes;
    bool writes;
  };

  Footprint *unorderedWork(Pipe from, Pipe to);

  Footprint sinceVectorBarrier;
  // The work of each pipe that the scalar unit has not waited for, and the scalar stores that each has not.
  PerPipe<Footprint> toScalar, fromScalar;
  std::vector<Access> current;
};

} // namespace pw::ascendc
