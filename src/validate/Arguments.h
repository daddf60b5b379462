// Hands the arguments of a case to its kernel.
#pragma once

#include "interp/Ranks.h"
#include "validate/Compare.h"

namespace pw::validate {

struct Output {
  unsigned rank = 0;
  unsigned position = 0;
  Expectation expectation;
};

// Gives the parameters their values, and reads the expected outputs. The errors are whole diagnostics.
Expected<std::vector<Output>> bindArguments(const Case &bound, const interp::Entry &entry, interp::Ranks &ranks);

// Of the first function that has one there; null if none has.
BlockArgument parameterAt(const interp::Entry &entry, unsigned position);

// Such as "arg1 (%out)".
std::string labelOf(BlockArgument parameter);

} // namespace pw::validate
