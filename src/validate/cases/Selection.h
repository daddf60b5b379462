// Which of the cases to run, and which to skip.
#pragma once

#include "validate/cases/Case.h"

namespace pw::validate {

// As the flags give it.
struct Selection {
  // Regular expressions.
  std::vector<std::string> filters;
  std::vector<std::string> exclusions;
  // Names or globs, and files of them.
  std::vector<std::string> skips;
  std::vector<std::string> skipLists;
  // "I/N"; may be empty.
  std::string shard;
};

// Drops the cases that are not selected, and gives those to skip their reasons.
Error select(const Selection &selection, std::vector<Case> &cases, std::vector<std::string> &warnings);

} // namespace pw::validate
