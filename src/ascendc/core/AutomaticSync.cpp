#include "ascendc/core/AutomaticSync.h"

namespace pw::ascendc {

constexpr std::array kOtherPipes{Pipe::V, Pipe::Mte2, Pipe::Mte3};

AutomaticSync::Footprint *AutomaticSync::unorderedWork(Pipe from, Pipe to) {
  if (from == Pipe::S)
    return &fromScalar[to];
  return to == Pipe::S ? &toScalar[from] : nullptr;
}

void AutomaticSync::prepare(device::Core &core, Pipe pipe, device::ByteRange bytes, bool writes) {
  const auto order = [&](Pipe from) {
    Footprint &earlier = *unorderedWork(from, pipe);
    if (!earlier.conflictsWith(bytes, writes))
      return;
    core.setFlag(from, pipe, kReservedEventId);
    core.waitFlag(from, pipe, kReservedEventId);
    earlier = {};
  };
  current.push_back({bytes, writes});
  if (pipe == Pipe::S) {
    std::ranges::for_each(kOtherPipes, order);
    return;
  }
  order(Pipe::S);
  if (pipe == Pipe::V && !isSelfOrdered(pipe, core.arch()) && sinceVectorBarrier.conflictsWith(bytes, writes)) {
    core.barrier(pipe);
    noteBarrier(pipe);
  }
}

void AutomaticSync::endInstruction(Pipe pipe) {
  for (const Access &access : current) {
    const auto addTo = [&](Footprint &footprint) {
      (access.writes ? footprint.written : footprint.read).add(access.bytes);
      footprint.followedBy.reset();
    };
    if (pipe == Pipe::V)
      addTo(sinceVectorBarrier);
    if (pipe != Pipe::S)
      addTo(toScalar[pipe]);
    else if (access.writes)
      for (const Pipe other : kOtherPipes)
        addTo(fromScalar[other]);
  }
  current.clear();
}

void AutomaticSync::noteBarrier(Pipe pipe) {
  if (pipe == Pipe::V || pipe == Pipe::All)
    sinceVectorBarrier = {};
  if (pipe == Pipe::All)
    toScalar = fromScalar = {};
}

void AutomaticSync::noteSet(Pipe from, Pipe to, int64_t id) {
  if (Footprint *earlier = unorderedWork(from, to))
    earlier->followedBy = id;
}

void AutomaticSync::noteWait(Pipe from, Pipe to, int64_t id) {
  if (Footprint *earlier = unorderedWork(from, to); earlier && earlier->followedBy == id)
    *earlier = {};
}

} // namespace pw::ascendc
