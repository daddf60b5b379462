// What TPipe, its pools and its queues hold for a core.
//
// A buffer goes round, and two flags order the pipe that fills it with the one that uses it:
//
//   AllocTensor ── fill ── EnQue ─────────── DeQue ── use ── FreeTensor ─┐
//   wait(user→filler)      set(filler→user)  wait            set(user→filler)
//        └───────────────────────────────────────────────────────────────┘
#pragma once

#include "ascendc/core/Flags.h"
#include "ascendc/library/queues.h"

#include <deque>
#include <utility>

namespace pw::ascendc {

struct PendingFlag {
  PipePair pipes;
  int id;
};

struct QueueBuffer {
  Handle queue = 0;
  uint32_t address = 0;
  uint32_t bytes = 0;
  AscendC::TBufState state = AscendC::TBufState::FREE;
  // Set by the last EnQue or FreeTensor.
  std::optional<PendingFlag> flag;
  uint32_t lease = 0;
  const device::Site *freedAt = nullptr;
  int32_t userTag = -1;
};

struct Queue {
  Path path;
  int32_t depth = 0;
  // Its buffers have consecutive handles.
  Handle first = 0;
  uint32_t count = 0;
  uint32_t cursor = 0;
  std::vector<Handle> waiting;
};

struct Pool {
  struct Room {
    int64_t start = 0;
    int64_t next = 0;
    int64_t end = 0;
  };

  std::array<Room, static_cast<size_t>(Hardware::MAX)> rooms;
  size_t mostBuffers = 0;
  std::vector<Handle> buffers;
};

// Handles count from 1.
template <typename Entry>
struct HandleTable : std::deque<Entry> {
  Handle add(Entry entry) {
    this->push_back(std::move(entry));
    return this->size();
  }
  bool has(Handle handle) const { return handle != 0 && handle <= this->size(); }
  Entry &operator()(Handle handle) { return (*this)[handle - 1]; }
};

struct Queues {
  HandleTable<Pool> pools;
  HandleTable<Queue> queues;
  HandleTable<QueueBuffer> buffers;
  Handle pipe = 0;
  void *pipeObject = nullptr;
};

// Where the buffers of a queue lie.
TPosition positionOf(Path path);

// Waits for the buffer's flag, if it has one, and gives the id back.
void takeFlag(const Api &api, QueueBuffer &buffer);

// An error if the tensor's buffer has been freed since the tensor was made.
void checkNotFreed(const Api &api, std::string_view name, const Local &tensor);
// An error if a negative index has moved the tensor out of the front of its buffer.
void checkStartsInBuffer(const Api &api, std::string_view name, const Local &tensor);

} // namespace pw::ascendc
