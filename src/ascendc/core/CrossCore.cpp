// Sync between cores: the hardware's flags, and the protocols that the vendor's library runs in global memory.

#include "ascendc/core/Checks.h"
#include "ascendc/core/Flags.h"
#include "ascendc/core/Operation.h"
#include "ascendc/library/core.h"
#include "isa/Registry.h"
#include "isa/numbers/Rows.h"

namespace pw::ascendc {
namespace {

constexpr int64_t kWordBytes = sizeof(int32_t);

// The first word of each of `count` blocks of the shared workspace, from block `first` on.
class Boxes {
public:
  // Each protocol drains the core's pipes first, and leaves `stagedBytes` of the staging tensor undefined.
  Boxes(const Api &api, const Mailboxes &boxes, int64_t first, int64_t count, int64_t stagedBytes)
      : core(api.core), start(startOf(boxes.shared) + (first * kBlockBytes)), count(count) {
    checkVectorOperands(api, {{"ubWorkspace", boxes.staging}});
    barrier(api, Pipe::All);
    Operation(api, Pipe::Mte2).useScratch("ubWorkspace", boxes.staging, stagedBytes);
    barrier(api, Pipe::All);
    await([] { return true; });
  }

  int64_t operator[](int64_t index) const {
    return static_cast<int32_t>(isa::loadBits(start + (index * kBlockBytes), kWordBytes));
  }
  bool allAre(int64_t begin, int64_t end, const std::function<bool(int64_t)> &isRight) const {
    for (; begin < end; ++begin)
      if (!isRight((*this)[begin]))
        return false;
    return true;
  }

  void await(const std::function<bool()> &isDone) const { core.poll({start, count * kBlockBytes}, isDone); }
  void set(int64_t index, int64_t value) const {
    isa::storeBits(value, kWordBytes, core.notify(Pipe::Mte3, {start + (index * kBlockBytes), kWordBytes}));
  }
  void clear() const {
    for (int64_t index = 0; index < count; ++index)
      set(index, 0);
  }

private:
  device::Core &core;
  const std::byte *start;
  int64_t count;
};

int64_t vectorCoreIndex(const device::Core &core) {
  return (int64_t{core.blockIndex()} * core.vectorCount()) + core.vectorIndex();
}

struct Turns {
  int64_t round = 1;
};

Boxes boxesOfBlocks(const Api &api, const Mailboxes &boxes) {
  const int64_t count = api.core.blockCount();
  return {api, boxes, 0, count, count * kBlockBytes};
}

} // namespace

void setCrossCoreFlag(const Call &call, int mode, int pipe, int id) {
  const Api api(call);
  checkRange(api, "modeId", mode, 0, static_cast<int>(device::CrossCoreMode::CubeAndVectors));
  api.core.setCrossCore(pipeNumbered(api, pipe), static_cast<device::CrossCoreMode>(mode), id);
}

void waitCrossCoreFlag(const Call &call, int pipe, int id) {
  const Api api(call);
  api.core.waitCrossCore(pipeNumbered(api, pipe), id);
}

void syncAll(const Call &call, bool isVectorOnly) {
  // As `core_type` is numbered in the IR.
  constexpr int64_t kVectorCores = 0, kAllCores = 2;
  const Api api(call);
  const std::array<isa::Argument, 3> arguments{
      {{}, {}, isa::Scalar::ofInteger(isVectorOnly ? kVectorCores : kAllCores)}};
  isa::findInstruction("syncall")->run(api.core, arguments);
  api.automaticSync().noteBarrier(Pipe::All);
}

// Each core counts its meetings in its own box.
void syncAll(const Call &call, const Mailboxes &boxes, int32_t usedCores, bool isVectorOnly) {
  const Api api(call);
  if (api.isOn(CoreKind::Cube))
    return;
  const device::Core &core = api.core;
  const int64_t present = int64_t{core.blockCount()} * (isVectorOnly ? 1 : core.vectorCount());
  checkRange(api, "usedCores", usedCores, 0, present);
  const int64_t count = usedCores != 0 ? usedCores : present;
  const int64_t own = isVectorOnly ? core.blockIndex() : vectorCoreIndex(core);
  checkRange(api, "the index of the core", own, 0, count - 1);
  const Boxes meetings(api, boxes, 0, count, count * kBlockBytes);
  const int64_t meeting = meetings[own] + 1;
  meetings.set(own, meeting);
  meetings.await([&] { return meetings.allAre(0, count, [&](int64_t reached) { return reached >= meeting; }); });
}

void passToken(const Call &call, const Mailboxes &boxes, int32_t block, int32_t event, bool isVectorOnly, bool fills) {
  const Api api(call);
  if (api.isOn(CoreKind::Cube))
    return;
  const int64_t cores = int64_t{api.core.blockCount()} * (isVectorOnly ? 1 : 2);
  checkRange(api, "blockIdx", block, 0, cores - 1);
  checkCount(api, "eventID", event);
  const Boxes box(api, boxes, (event * cores) + block, 1, kBlockBytes);
  box.await([&] { return box[0] == (fills ? 0 : 1); });
  box.set(0, fills ? 1 : 0);
  barrier(api, Pipe::All);
}

void beginTurns(const Call &call, const Mailboxes &boxes) {
  const Api api(call);
  if (api.isOn(CoreKind::Cube))
    return;
  const Boxes turns = boxesOfBlocks(api, boxes);
  if (vectorCoreIndex(api.core) == 0)
    turns.clear();
  api.state<Turns>() = {};
  barrier(api, Pipe::All);
}

// A block that has had its turn leaves the round in its box, and the last one clears them all.
void awaitTurn(const Call &call, const Mailboxes &boxes) {
  const Api api(call);
  if (api.isOn(CoreKind::Cube))
    return;
  const Boxes turns = boxesOfBlocks(api, boxes);
  const int64_t own = vectorCoreIndex(api.core);
  const int64_t count = api.core.blockCount();
  checkRange(api, "the index of the core", own, 0, count - 1);
  const int64_t round = api.state<Turns>().round;
  turns.await([&] {
    return turns.allAre(0, own, [&](int64_t left) { return left == round; }) &&
           turns.allAre(own, count, [](int64_t left) { return left == 0; });
  });
}

void endTurn(const Call &call, const Mailboxes &boxes) {
  const Api api(call);
  if (api.isOn(CoreKind::Cube))
    return;
  const Boxes turns = boxesOfBlocks(api, boxes);
  const int64_t own = vectorCoreIndex(api.core);
  const int64_t round = api.state<Turns>().round++;
  if (own + 1 == api.core.blockCount())
    turns.clear();
  else
    turns.set(own, round);
  barrier(api, Pipe::All);
}

void raiseCounter(const Call &call, const Global &counter) {
  if (const Api api(call); api.isOn(CoreKind::Vector)) {
    std::byte *word = api.core.notify(Pipe::Mte3, {startOf(counter), kWordBytes});
    isa::storeBits(isa::loadBits(word, kWordBytes) + 1, kWordBytes, word);
  }
}

void awaitCounter(const Call &call, const Global &counter, uint32_t least) {
  if (const Api api(call); api.isOn(CoreKind::Vector))
    api.core.poll({startOf(counter), kWordBytes}, [&] { return isa::loadBits(startOf(counter), kWordBytes) >= least; });
}

} // namespace pw::ascendc
