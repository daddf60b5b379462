// `pipewright op build`: from a project's host code and kernels to a package.
#pragma once

#include "oplib/authoring/Workshop.h"

namespace pw::oplib {

struct BuildOptions {
  Path project;
  Path output;
  // Without them, its operators are called by the functions that exist already.
  bool writesAclnnFunctions = true;
};

// The output is replaced only by a whole package, and only if it is a package or empty. Gives the operators' names.
std::vector<std::string> buildPackage(const BuildOptions &options, Workshop &workshop);

// Copies a package to `opp/vendors/<vendor>`, and puts it first in `config.ini`.
void installPackage(const Path &package, const Path &opp, const std::string &vendor);

} // namespace pw::oplib
