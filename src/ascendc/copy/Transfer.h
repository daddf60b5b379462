// What all forms of DataCopy share.
#pragma once

#include "ascendc/core/Checks.h"
#include "ascendc/core/Operation.h"

namespace pw::ascendc {

// The limit of most counts in a copy's parameters.
inline constexpr int64_t kMostBursts = 4095;

// Checks the local side of a copy to or from global memory, and says whether this core has that memory.
bool takesPart(const Api &api, const NamedLocal &operand, std::initializer_list<Hardware> allowed);

// Runs of equal length, from `from` in src to the same runs `toPitch` bytes apart in dst.
struct Runs {
  StridedBytes from;
  int64_t toOffset = 0;
  int64_t toPitch = 0;
};

void load(Operation &copy, const Local &dst, const Global &src, const Runs &runs);

// Undefined bytes that reach global memory are an error if there is nothing else, and otherwise a warning. With
// `movesWholeBlocks`, those that only fill up a block are expected.
void store(Operation &copy, const Global &dst, const Local &src, const Runs &runs, bool movesWholeBlocks);

} // namespace pw::ascendc
