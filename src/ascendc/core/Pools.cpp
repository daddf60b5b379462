// How TPipe and TBufPool hand out memory.

#include "ascendc/core/Checks.h"
#include "ascendc/core/Queues.h"
#include "isa/Tiles.h"

#include <exception>

namespace pw::ascendc {
namespace {

constexpr uint32_t kMostBuffersOfPipe = 64;
// TPipe keeps the first ids from M to MTE1 for the high-level Matmul.
constexpr int kIdsKeptForMatmul = 3;

Pool &poolOf(const Api &api, Handle handle) {
  HandleTable<Pool> &pools = api.state<Queues>().pools;
  if (!pools.has(handle))
    api.fail("is called on a TPipe that is destroyed, or on a TBufPool before its InitBufPool", FindingKind::ApiMisuse);
  return pools(handle);
}

Hardware localHardwareOf(const Api &api, TPosition position) {
  const Hardware hardware = hardwareOf(position, api.call.arch);
  if (hardware == Hardware::GM)
    api.fail(text("needs a position in a local memory, but ", nameOf(position), " is in global memory"));
  return hardware;
}

// Returns the address.
int64_t take(const Api &api, Pool &pool, Hardware hardware, int64_t bytes) {
  Pool::Room &room = pool.rooms[static_cast<size_t>(hardware)];
  if (room.next + bytes > room.end)
    api.fail(text("asks for ", bytes, " bytes of ", hardwareNameOf(memoryOf(hardware)), ", but only ",
                  room.end - room.next, " of ", room.end - room.start, " are left"),
             FindingKind::OutOfBounds);
  return std::exchange(room.next, room.next + bytes);
}

void resetEventIds(const Api &api) {
  EventIds &ids = api.state<EventIds>() = {};
  for (int kept = 0; kept < kIdsKeptForMatmul; ++kept)
    ids.allocate(api, {Pipe::M, Pipe::Mte1});
}

void empty(const Api &api, Pool &pool) {
  for (const Handle handle : std::exchange(pool.buffers, {}))
    if (QueueBuffer &buffer = api.state<Queues>().buffers(handle); buffer.state == AscendC::TBufState::FREE)
      takeFlag(api, buffer);
  for (Pool::Room &room : pool.rooms)
    room.next = room.start;
}

} // namespace

void *&currentPipe() { return bridge::CurrentCore::get("GetTPipePtr").state<Queues>().pipeObject; }

Handle openPipe(const Call &call) {
  const Api api(call);
  Pool pipe{.mostBuffers = kMostBuffersOfPipe};
  for (auto each = static_cast<size_t>(Hardware::UB); each < pipe.rooms.size(); ++each)
    pipe.rooms[each].end = capacityOf(memoryOf(static_cast<Hardware>(each)), api.core.arch());
  api.registers().reset();
  resetEventIds(api);
  Queues &all = api.state<Queues>();
  return all.pipe = all.pools.add(pipe);
}

Handle openPool(const Call &call, Handle parent, TPosition position, uint32_t bytes, uint32_t mostBuffers,
                Handle shared) {
  const Api api(call);
  const Hardware hardware = localHardwareOf(api, position);
  const int64_t size = isa::roundUp(bytes, kBlockBytes);
  Pool pool{.mostBuffers = mostBuffers};
  Pool::Room &room = pool.rooms[static_cast<size_t>(hardware)];
  if (shared != 0) {
    room = poolOf(api, shared).rooms[static_cast<size_t>(hardware)];
    checkRange(api, "len", bytes, 1, room.end - room.start);
  } else {
    room.start = take(api, poolOf(api, parent), hardware, size);
    room.end = room.start + size;
  }
  room.next = room.start;
  return api.state<Queues>().pools.add(pool);
}

uint32_t startOfPool(const Call &call, Handle pool, TPosition position) {
  const Api api(call);
  return poolOf(api, pool).rooms[static_cast<size_t>(localHardwareOf(api, position))].start;
}

void resetPool(const Call &call, Handle pool) {
  const Api api(call);
  empty(api, poolOf(api, pool));
  if (pool == api.state<Queues>().pipe)
    api.registers().reset();
}

void closePool(const Call &call, Handle pool, bool drainsPipes) {
  if (pool == 0 || std::uncaught_exceptions() > 0)
    return;
  const Api api(call);
  empty(api, poolOf(api, pool));
  if (drainsPipes)
    barrier(api, Pipe::All);
}

Local restOfUb(const Call &call, TPosition position) {
  const Api api(call);
  Local rest{.position = position};
  checkInUb(api, {"the stack buffer", rest});
  const Pool::Room &room = poolOf(api, api.state<Queues>().pipe).rooms[static_cast<size_t>(Hardware::UB)];
  rest.address = room.next;
  rest.end = room.end;
  return rest;
}

Handle openQueue(const Call &call, Handle pool, Path path, int32_t depth, uint32_t buffers, uint32_t bytes) {
  const Api api(call);
  Pool &source = poolOf(api, pool);
  checkRange(api, "num", buffers, 1, kMostBuffersOfPipe);
  if (source.buffers.size() + buffers > source.mostBuffers)
    api.fail(
        text("would make ", source.buffers.size() + buffers, " buffers where at most ", source.mostBuffers, " can be"),
        FindingKind::ApiMisuse);
  const int64_t size = isa::roundUp(bytes, kBlockBytes);
  const int64_t start = take(api, source, localHardwareOf(api, positionOf(path)), size * buffers);
  Queues &all = api.state<Queues>();
  const Handle queue =
      all.queues.add({.path = path, .depth = depth, .first = Handle(all.buffers.size() + 1), .count = buffers});
  for (uint32_t index = 0; index < buffers; ++index)
    source.buffers.push_back(all.buffers.add({queue, uint32_t(start + (index * size)), uint32_t(size)}));
  return queue;
}

} // namespace pw::ascendc
