// Gives every tile an address and every instruction its scratch. docs/memory-planning.md explains the rules.
#pragma once

#include "dialect/Dialect.h"

namespace pw {

struct PlanOptions {
  // Level 3: the input holds the addresses.
  bool addressesGiven = false;
  // When off, no two tiles of a function share a byte.
  bool reuse = true;
  // Tiles that fit side by side are laid out by falling size, not in order of first use.
  bool largestFirst = false;
  // Whether automatic sync follows, to order the accesses to bytes that are used twice.
  bool syncFollows = false;
};

// Whether some tile or reserved buffer has its address, as only level 3 allows.
bool givesAddresses(ModuleOp module);

// Refuses addresses that the level does not take, and their absence where it needs them.
LogicalResult checkLevelRules(ModuleOp module, const PlanOptions &options);

// Adds the `tmp` operands that the input leaves out. With addresses given, each goes to bytes that are provably free.
LogicalResult addScratch(ModuleOp module, const PlanOptions &options);

// Places tiles and reserved buffers, which leaves valid level 3 IR. Does nothing when the addresses are given.
LogicalResult planMemory(ModuleOp module, const PlanOptions &options);

} // namespace pw
