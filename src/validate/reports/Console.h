// What a person sees: a line for each case as it ends, then the failures in full, then the totals.
#pragma once

#include "validate/reports/Baseline.h"

namespace pw::validate {

class Console {
public:
  // With a baseline it shows only what has changed.
  Console(llvm::raw_ostream &out, ArrayRef<Case> cases, const Baseline *baseline);

  void show(const Result &result);
  void conclude(const Outcome &outcome);

private:
  bool isShown(const Result &result) const { return !baseline || !baseline->changeOf(result).empty(); }

  llvm::raw_ostream &out;
  const Baseline *baseline;
  size_t nameWidth = 0;
};

} // namespace pw::validate
