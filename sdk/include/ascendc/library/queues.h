// The library's side of TPipe, its pools and its queues. Their objects hold only a handle.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

// The core's current TPipe.
void *&currentPipe();

// A pipe is the pool of all memories.
Handle openPipe(const Call &call);
// Takes `bytes` of the parent or, with `shared`, lies over that pool.
Handle openPool(const Call &call, Handle parent, TPosition position, uint32_t bytes, uint32_t mostBuffers,
                Handle shared);
uint32_t startOfPool(const Call &call, Handle pool, TPosition position);
// Waits for the flags that freed buffers have left set, and makes the pool empty.
void resetPool(const Call &call, Handle pool);
// The same for a destructor: nothing happens once the launch has ended.
void closePool(const Call &call, Handle pool, bool drainsPipes);
// All of UB that the pipe has not handed out.
Local restOfUb(const Call &call, TPosition position);

int allocateEvent(const Call &call, AscendC::HardEvent event);
int firstFreeEvent(const Call &call, AscendC::HardEvent event);
void releaseEvent(const Call &call, AscendC::HardEvent event, int id);

// Where a buffer's data comes from and goes to. It gives the pipes that the queue's flags join.
struct Path {
  TPosition from;
  TPosition to;
};

// A depth of 0 sets no limit. With no `bytes`, the buffers are placed one by one.
Handle openQueue(const Call &call, Handle pool, Path path, int32_t depth, uint32_t buffers, uint32_t bytes);
void placeBuffer(const Call &call, Handle queue, uint32_t index, uint32_t address, uint32_t bytes);

// The tensors that these return have no type yet.
Local allocateTensor(const Call &call, Handle queue);
void enqueue(const Call &call, Handle queue, const Local &tensor, Path path);
// The oldest, unless a tensor is named.
Local dequeue(const Call &call, Handle queue, Path path, const Local *named);
void freeTensor(const Call &call, Handle queue, const Local &tensor);
void awaitFreedBuffers(const Call &call, Handle queue);
// Of the only buffer of a TBuf; a negative length is the rest.
Local partOfBuffer(const Call &call, Handle queue, uint32_t offset, int64_t bytes);

uint32_t countBuffers(const Call &call, Handle queue, AscendC::TBufState state);
AscendC::TBufState stateOf(const Call &call, const Local &tensor);
int32_t &userTagOf(const Call &call, const Local &tensor);

} // namespace pw::ascendc
#pragma GCC visibility pop
