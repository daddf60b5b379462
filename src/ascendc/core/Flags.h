// Flags and barriers of the kernel and of its queues, which automatic sync need not repeat.
#pragma once

#include "ascendc/core/Api.h"

namespace pw::ascendc {

struct PipePair {
  Pipe from;
  Pipe to;

  bool operator==(const PipePair &) const = default;
};

PipePair pipesOf(const Api &api, AscendC::HardEvent event);
using pw::pipesOf;

// These do nothing on a core that lacks a pipe. From a pipe to itself, the set is a barrier.
void setFlag(const Api &api, PipePair pipes, int64_t id);
void waitFlag(const Api &api, PipePair pipes, int64_t id);
void barrier(const Api &api, Pipe pipe);
// Both halves of a flag that an API uses inside.
void passFlag(const Api &api, PipePair pipes);

// Ends the launch unless `number` is a `pipe_t`.
Pipe pipeNumbered(const Api &api, int number);

// The ids that TPipe has handed out.
class EventIds {
public:
  int firstFree(const Api &api, PipePair pipes) const;
  int allocate(const Api &api, PipePair pipes);
  void release(PipePair pipes, int id) { taken[pipes.from][pipes.to] &= ~(1U << id); }

private:
  PerPipe<PerPipe<uint8_t>> taken{};
};

} // namespace pw::ascendc
