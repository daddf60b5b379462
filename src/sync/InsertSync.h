// Orders every two accesses that conflict, with flags between pipes and barriers within one.
//
// Blocks are solved innermost first; to its parent, a solved loop or branch is one step with a summary (Step.h). A
// hazard gets a set and a wait in the one block that holds both of its ends, so every path runs both or neither. When
// the hazard crosses a back edge, the pair is rotated around the loop:
//
//   set V->MTE2                 // prime
//   for ... { wait V->MTE2; tload %t; ...; texp %t; set V->MTE2 }
//   wait V->MTE2                // drain; takes the prime if the loop never ran
//
// The prime and the drain are placed by the block around the loop (OpenEnds in Handoff.h).
//
// Vector clocks (Clocks.h) track what each pipe knows to be complete, so a hazard that earlier flags order gets none.
// Needs planned addresses. When event ids run out, a set slides down to its wait: the kernel loses overlap and stays
// correct.
#pragma once

#include "dialect/Dialect.h"
#include "target/Pipe.h"

namespace pw {

enum class SyncMode : uint8_t {
  AsWritten,
  Automatic,
  // Likewise, but with buffer ids (BufferIds.h) wherever they can stand for flags.
  BufferIds,
  // A full barrier before each instruction: slow, and plainly right.
  BarrierEverywhere,
};

struct SyncOptions {
  SyncMode mode = SyncMode::AsWritten;
  // For each pair of pipes.
  unsigned eventIds = kEventIdCount;
  // On A3, a vector op may read the whole result of a long one with no barrier between them.
  bool trustLongVectorOps = false;
  // That automatic sync leaves a function alone because it has flags.
  bool warnsOfOwnFlags = true;
};

// In every mode, a function that stores scalars ends by writing its cache back.
void insertSync(ModuleOp module, Arch arch, const SyncOptions &options);

} // namespace pw
