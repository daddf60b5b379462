// What the preprocessed source of a kernel says of it.
#pragma once

#include "oplib/authoring/Workshop.h"

#include <map>
#include <set>

namespace pw::oplib {

struct KernelSurvey {
  // With its namespaces.
  std::string entry;
  // Each as it is spelled, without its name.
  std::vector<std::string> parameterTypes;
  bool isTemplate = false;
  cc::Cores cores;
  std::set<uint64_t> keys;
  // Those that it is made of, without Pipewright's own.
  std::set<std::string> files;
};

// `text` includes `source`, which must define a kernel of this name; a `.pto` file may give its only kernel any name.
KernelSurvey surveyKernel(Workshop &workshop, StringRef text, Arch arch, StringRef name, const Path &source);

// For a kernel that is a template: its arguments, as in `<half, 8>`, for each key that ASCENDC_TPL_SEL allows.
std::map<uint64_t, std::string> templateInstancesOf(Workshop &workshop, const KernelSurvey &survey, const Path &source);

} // namespace pw::oplib
