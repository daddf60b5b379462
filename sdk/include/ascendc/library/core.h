// The library's side of a core's identity, its scalar accesses and its sync.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

bool isCubeCore();
// Normal mask mode with a full mask, and no atomic mode.
void resetRegisters(const Call &call);
// The system's part of the workspace, which is the same for all cores of a launch.
uint8_t *&systemWorkspace();
// How many calls the core has made: the virtual NPU has no clock that a kernel could read.
int64_t callCount();

// These take the bits of one element, in the low bytes of a word.
uint64_t load(const Call &call, const Local &tensor, uint32_t index);
void store(const Call &call, const Local &tensor, uint32_t index, uint64_t bits);
uint64_t load(const Call &call, const Global &tensor, uint64_t index);
void store(const Call &call, const Global &tensor, uint64_t index, uint64_t bits);
uint64_t loadPastCache(const Call &call, const Global &word);
void storePastCache(const Call &call, const Global &word, uint64_t bits);
// The line at `address`, or with null all of them.
void flushCache(const Call &call, const volatile void *address);

// Pipes are numbered as `pipe_t`. Sync on a pipe that the core lacks does nothing.
void setFlag(const Call &call, int from, int to, int32_t id);
void waitFlag(const Call &call, int from, int to, int32_t id);
void setFlag(const Call &call, AscendC::HardEvent event, int32_t id);
void waitFlag(const Call &call, AscendC::HardEvent event, int32_t id);
void barrier(const Call &call, int pipe);
void awaitScalarAccesses(const Call &call);

void setCrossCoreFlag(const Call &call, int mode, int pipe, int id);
void waitCrossCoreFlag(const Call &call, int pipe, int id);
void syncAll(const Call &call, bool isVectorOnly);

// Vector cores signal each other through blocks of `shared`, one for each, and stage them in `staging`.
struct Mailboxes {
  Global shared;
  Local staging;
};
void syncAll(const Call &call, const Mailboxes &boxes, int32_t usedCores, bool isVectorOnly);
// Waits until the box is empty and fills it, or the other way round.
void passToken(const Call &call, const Mailboxes &boxes, int32_t block, int32_t event, bool isVectorOnly, bool fills);
// Blocks take turns in the order of their indices.
void beginTurns(const Call &call, const Mailboxes &boxes);
void awaitTurn(const Call &call, const Mailboxes &boxes);
void endTurn(const Call &call, const Mailboxes &boxes);

// A counter of a GroupBarrier: it rises once all earlier stores of MTE3 are done.
void raiseCounter(const Call &call, const Global &counter);
void awaitCounter(const Call &call, const Global &counter, uint32_t least);

} // namespace pw::ascendc
#pragma GCC visibility pop
