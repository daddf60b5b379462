// The results of an earlier run, to tell what has changed since.
#pragma once

#include "validate/cases/Case.h"
#include "validate/reports/Tsv.h"

namespace pw::validate {

class Baseline {
public:
  // `found` are all the cases that exist, selected or not.
  static Expected<Baseline> read(ArrayRef<std::string> paths, ArrayRef<Case> found);

  // Such as "was OK" or "new"; empty if nothing has changed.
  std::string changeOf(const Result &result) const;
  // The rows whose cases no longer exist.
  ArrayRef<std::string> gone() const { return goneNames; }

private:
  std::map<std::string, Row> rows;
  std::vector<std::string> goneNames;
};

} // namespace pw::validate
