#include "ascendc/core/Flags.h"

#include "ascendc/core/Checks.h"
#include "ascendc/library/core.h"
#include "ascendc/library/queues.h"

#include <bit>

namespace pw::ascendc {
namespace {

using AscendC::HardEvent;
using enum Pipe;

// In the order of `HardEvent`.
constexpr PipePair kEvents[] = {
    {Mte2, Mte1}, {Mte1, Mte2}, {Mte1, M}, {M, Mte1},   {Mte2, V},    {V, Mte2},    {Mte3, V},
    {V, Mte3},    {M, V},       {V, M},    {V, V},      {Mte3, Mte1}, {Mte1, Mte3}, {Mte1, V},
    {Mte2, M},    {M, Mte2},    {V, Mte1}, {M, Fix},    {Fix, M},     {Mte3, Mte2}, {Mte2, Mte3},
    {S, V},       {V, S},       {S, Mte2}, {Mte2, S},   {S, Mte3},    {Mte3, S},    {Mte2, Fix},
    {Fix, Mte2},  {Fix, S},     {M, S},    {Fix, Mte3}, {Mte1, Fix},  {Fix, Mte1},  {Fix, Fix},
};
static_assert(std::size(kEvents) == static_cast<size_t>(HardEvent::MAX));

bool hasPipes(const Api &api, PipePair pipes) {
  const PipeSet present = pipesOf(api.core.kind());
  return present.contains(pipes.from) && present.contains(pipes.to);
}

void checkEventId(const Api &api, int64_t id) { checkRange(api, "eventID", id, 0, kEventIdCount - 1); }

} // namespace

PipePair pipesOf(const Api &api, HardEvent event) {
  checkRange(api, "the HardEvent", static_cast<int>(event), 0, std::size(kEvents) - 1);
  return kEvents[static_cast<size_t>(event)];
}

Pipe pipeNumbered(const Api &api, int number) {
  checkRange(api, "the pipe", number, 0, static_cast<int>(All));
  return static_cast<Pipe>(number);
}

void setFlag(const Api &api, PipePair pipes, int64_t id) {
  checkEventId(api, id);
  if (pipes.from == pipes.to)
    return barrier(api, pipes.from);
  if (!hasPipes(api, pipes))
    return;
  api.core.setFlag(pipes.from, pipes.to, id);
  api.automaticSync().noteSet(pipes.from, pipes.to, id);
}

void waitFlag(const Api &api, PipePair pipes, int64_t id) {
  checkEventId(api, id);
  if (pipes.from == pipes.to || !hasPipes(api, pipes))
    return;
  api.core.waitFlag(pipes.from, pipes.to, id);
  api.automaticSync().noteWait(pipes.from, pipes.to, id);
}

void passFlag(const Api &api, PipePair pipes) {
  setFlag(api, pipes, kReservedEventId);
  waitFlag(api, pipes, kReservedEventId);
}

void barrier(const Api &api, Pipe pipe) {
  if (pipe != All && (!hasPipes(api, {pipe, pipe}) || (pipe == V && isSelfOrdered(V, api.core.arch()))))
    return;
  api.core.barrier(pipe);
  api.automaticSync().noteBarrier(pipe);
}

int EventIds::firstFree(const Api &api, PipePair pipes) const {
  const int id = std::countr_one(taken[pipes.from][pipes.to]);
  if (id == kEventIdCount)
    api.fail(text("needs an event id from ", nameOf(pipes.from), " to ", nameOf(pipes.to), ", but all ", kEventIdCount,
                  " are in use; a queue holds one for each buffer that is queued or freed, until FreeAllEvent"),
             FindingKind::ApiMisuse);
  return id;
}

int EventIds::allocate(const Api &api, PipePair pipes) {
  const int id = firstFree(api, pipes);
  taken[pipes.from][pipes.to] |= 1U << id;
  return id;
}

void setFlag(const Call &call, int from, int to, int32_t id) {
  const Api api(call);
  setFlag(api, {pipeNumbered(api, from), pipeNumbered(api, to)}, id);
}

void waitFlag(const Call &call, int from, int to, int32_t id) {
  const Api api(call);
  waitFlag(api, {pipeNumbered(api, from), pipeNumbered(api, to)}, id);
}

void setFlag(const Call &call, HardEvent event, int32_t id) {
  const Api api(call);
  setFlag(api, pipesOf(api, event), id);
}

void waitFlag(const Call &call, HardEvent event, int32_t id) {
  const Api api(call);
  waitFlag(api, pipesOf(api, event), id);
}

void barrier(const Call &call, int pipe) {
  const Api api(call);
  barrier(api, pipeNumbered(api, pipe));
}

int allocateEvent(const Call &call, HardEvent event) {
  const Api api(call);
  return api.state<EventIds>().allocate(api, pipesOf(api, event));
}

int firstFreeEvent(const Call &call, HardEvent event) {
  const Api api(call);
  return api.state<EventIds>().firstFree(api, pipesOf(api, event));
}

void releaseEvent(const Call &call, HardEvent event, int id) {
  const Api api(call);
  checkEventId(api, id);
  api.state<EventIds>().release(pipesOf(api, event), id);
}

} // namespace pw::ascendc
