#include "ascendc/core/Queues.h"

#include "ascendc/core/Checks.h"

namespace pw::ascendc {
namespace {

using AscendC::TBufState;

Queue &queueOf(const Api &api, Handle handle) {
  HandleTable<Queue> &queues = api.state<Queues>().queues;
  if (!queues.has(handle))
    api.fail("is called on a queue or buffer before its InitBuffer", FindingKind::ApiMisuse);
  return queues(handle);
}

QueueBuffer &bufferOf(const Api &api, Handle handle) {
  HandleTable<QueueBuffer> &buffers = api.state<Queues>().buffers;
  if (!buffers.has(handle))
    api.fail("needs a tensor that comes from a queue", FindingKind::ApiMisuse);
  return buffers(handle);
}

std::string freedPhrase(const QueueBuffer &buffer) {
  return text("after FreeTensor has given its buffer back (", buffer.freedAt->file, ":", buffer.freedAt->line, ")");
}

// The buffer of a tensor that the kernel holds from this queue.
QueueBuffer &heldBuffer(const Api &api, Handle queue, const Local &tensor) {
  QueueBuffer &buffer = bufferOf(api, tensor.buffer);
  if (buffer.queue != queue)
    api.fail("is given a tensor of another queue", FindingKind::ApiMisuse);
  if (buffer.lease != tensor.lease)
    api.fail(text("is given a tensor ", freedPhrase(buffer)), FindingKind::ApiMisuse);
  if (buffer.state == TBufState::ENQUE)
    api.fail("is given a tensor that is still in the queue; DeQue it first", FindingKind::ApiMisuse);
  return buffer;
}

Local tensorOf(const Api &api, Handle handle) {
  const QueueBuffer &buffer = bufferOf(api, handle);
  return {.position = positionOf(queueOf(api, buffer.queue).path),
          .address = buffer.address,
          .end = buffer.address + buffer.bytes,
          .buffer = handle,
          .lease = buffer.lease};
}

// The pipe that fills a buffer on this path, and the one that then uses it.
PipePair pipesAlong(const Api &api, Path path) {
  using enum Hardware;
  struct Row {
    Hardware from, to;
    PipePair pipes;
  };
  static constexpr Row kRows[] = {
      {GM, UB, {Pipe::Mte2, Pipe::V}},    {UB, GM, {Pipe::V, Pipe::Mte3}},       {UB, UB, {Pipe::Mte2, Pipe::Mte3}},
      {GM, L1, {Pipe::Mte2, Pipe::Mte1}}, {UB, L1, {Pipe::Mte3, Pipe::Mte1}},    {GM, L0A, {Pipe::Mte2, Pipe::M}},
      {GM, L0B, {Pipe::Mte2, Pipe::M}},   {L1, L0A, {Pipe::Mte1, Pipe::M}},      {L1, L0B, {Pipe::Mte1, Pipe::M}},
      {L1, BIAS, {Pipe::Mte1, Pipe::M}},  {L1, FIXBUF, {Pipe::Mte1, Pipe::Fix}}, {L0C, GM, {Pipe::M, Pipe::Fix}},
  };
  for (const Row &row : kRows)
    if (row.from == hardwareOf(path.from, api.call.arch) && row.to == hardwareOf(path.to, api.call.arch))
      return row.pipes;
  reportNotSupported(api, text("for a queue from ", nameOf(path.from), " to ", nameOf(path.to)));
}

void raiseFlag(const Api &api, QueueBuffer &buffer, PipePair pipes) {
  buffer.flag = {pipes, api.state<EventIds>().allocate(api, pipes)};
  setFlag(api, pipes, buffer.flag->id);
}

} // namespace

TPosition positionOf(Path path) { return path.to == TPosition::GM || path.to == TPosition::CO2 ? path.from : path.to; }

void takeFlag(const Api &api, QueueBuffer &buffer) {
  if (const std::optional<PendingFlag> flag = std::exchange(buffer.flag, {})) {
    waitFlag(api, flag->pipes, flag->id);
    api.state<EventIds>().release(flag->pipes, flag->id);
  }
}

void checkNotFreed(const Api &api, std::string_view name, const Local &tensor) {
  if (tensor.buffer == 0)
    return;
  if (const QueueBuffer &buffer = bufferOf(api, tensor.buffer); buffer.lease != tensor.lease)
    api.report(FindingKind::ApiMisuse, text("uses ", name, " ", freedPhrase(buffer)));
}

void checkStartsInBuffer(const Api &api, std::string_view name, const Local &tensor) {
  if (tensor.buffer == 0)
    return;
  if (const uint32_t start = bufferOf(api, tensor.buffer).address; tensor.address < start)
    api.report(FindingKind::OutOfBounds,
               text("uses ", name, ", which starts ", start - tensor.address, " bytes before its buffer"));
}

void placeBuffer(const Call &call, Handle queue, uint32_t index, uint32_t address, uint32_t bytes) {
  const Api api(call);
  const Queue &owner = queueOf(api, queue);
  checkRange(api, "index", index, 0, owner.count - 1);
  QueueBuffer &buffer = bufferOf(api, owner.first + index);
  buffer.address = address;
  buffer.bytes = bytes;
}

Local allocateTensor(const Call &call, Handle queue) {
  const Api api(call);
  Queue &owner = queueOf(api, queue);
  for (uint32_t tried = 0; tried < owner.count; ++tried) {
    const Handle handle = owner.first + std::exchange(owner.cursor, (owner.cursor + 1) % owner.count);
    if (QueueBuffer &buffer = bufferOf(api, handle); buffer.state == TBufState::FREE) {
      buffer.state = TBufState::OCCUPIED;
      takeFlag(api, buffer);
      return tensorOf(api, handle);
    }
  }
  api.fail(text("would wait for ever, since none of the queue's ", owner.count, " buffers has been freed"),
           FindingKind::ApiMisuse);
}

void enqueue(const Call &call, Handle queue, const Local &tensor, Path path) {
  const Api api(call);
  Queue &owner = queueOf(api, queue);
  QueueBuffer &buffer = heldBuffer(api, queue, tensor);
  if (owner.depth != 0 && std::ssize(owner.waiting) == owner.depth)
    api.fail(text("overfills a queue of depth ", owner.depth), FindingKind::ApiMisuse);
  owner.waiting.push_back(tensor.buffer);
  buffer.state = TBufState::ENQUE;
  raiseFlag(api, buffer, pipesAlong(api, path));
}

Local dequeue(const Call &call, Handle queue, Path path, const Local *named) {
  const Api api(call);
  std::vector<Handle> &waiting = queueOf(api, queue).waiting;
  const auto entry = named ? std::ranges::find(waiting, named->buffer) : waiting.begin();
  if (entry == waiting.end())
    api.fail(waiting.empty() ? "reads a queue that is empty" : "is given a tensor that is not in the queue",
             FindingKind::ApiMisuse);
  const Handle handle = *entry;
  waiting.erase(entry);
  QueueBuffer &buffer = bufferOf(api, handle);
  if (buffer.flag->pipes != pipesAlong(api, path))
    api.fail("names other positions than the EnQue of its tensor", FindingKind::ApiMisuse);
  buffer.state = TBufState::DEQUE;
  takeFlag(api, buffer);
  return tensorOf(api, handle);
}

void freeTensor(const Call &call, Handle queue, const Local &tensor) {
  const Api api(call);
  const PipePair forwards = pipesAlong(api, queueOf(api, queue).path);
  QueueBuffer &buffer = heldBuffer(api, queue, tensor);
  buffer.state = TBufState::FREE;
  buffer.freedAt = &api.core.site();
  ++buffer.lease;
  raiseFlag(api, buffer, {forwards.to, forwards.from});
}

void awaitFreedBuffers(const Call &call, Handle queue) {
  const Api api(call);
  const Queue &owner = queueOf(api, queue);
  if (!owner.waiting.empty())
    api.fail("is called on a queue that still holds a tensor", FindingKind::ApiMisuse);
  for (uint32_t index = 0; index < owner.count; ++index)
    takeFlag(api, bufferOf(api, owner.first + index));
}

Local partOfBuffer(const Call &call, Handle queue, uint32_t offset, int64_t bytes) {
  const Api api(call);
  const Local whole = tensorOf(api, queueOf(api, queue).first);
  if (bytes < 0)
    return whole;
  checkRange(api, "the end of the tensor, in bytes of its TBuf,", offset + bytes, 0, sizeOf(whole));
  Local part = advanced(whole, offset);
  checkAlignment(api, {"the tensor", part});
  part.end = part.address + bytes;
  return part;
}

uint32_t countBuffers(const Call &call, Handle queue, TBufState state) {
  const Api api(call);
  const Queue &owner = queueOf(api, queue);
  uint32_t count = 0;
  for (uint32_t index = 0; index < owner.count; ++index)
    count += bufferOf(api, owner.first + index).state == state ? 1 : 0;
  return count;
}

TBufState stateOf(const Call &call, const Local &tensor) {
  return tensor.buffer == 0 ? TBufState::FREE : bufferOf(Api(call), tensor.buffer).state;
}

int32_t &userTagOf(const Call &call, const Local &tensor) { return bufferOf(Api(call), tensor.buffer).userTag; }

} // namespace pw::ascendc
