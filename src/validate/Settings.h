// What the flags of `pipewright validate` say.
#pragma once

#include "validate/cases/Selection.h"

namespace pw::validate {

// Paths; one that is empty is not wanted, and "-" is stdout.
struct ReportPaths {
  std::string tsv, junit, html, json;
};

struct Settings {
  std::vector<std::string> roots;
  Selection selection;
  bool onlyLists = false;

  // They come before each case's own.
  std::vector<std::string> compilerFlags;
  bool requiresProof = false;
  uint64_t stepLimit = 0;
  unsigned jobs = 1;
  // In seconds; 0 for none.
  double timeLimit = 0;

  ReportPaths reports;
  std::vector<std::string> baselines;

  // Each may be empty.
  std::string ptoIsa, exportFolder, runner;
  unsigned runnerJobs = 1;
  double runnerTimeLimit = 0;
};

} // namespace pw::validate
