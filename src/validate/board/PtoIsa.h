// A checkout of pto-isa, held against the pin and against what kernels call.
#pragma once

#include "validate/Text.h"

#include <llvm/ADT/StringSet.h>

namespace pw::validate {

// From `pto-isa.pin`, as it was at the build.
std::string pinnedPtoIsaCommit();

class PtoIsa {
public:
  // Adds a warning unless the folder is the pinned commit with its headers unchanged.
  static Expected<PtoIsa> open(const std::string &folder, std::vector<std::string> &warnings);

  // The library's names that the printed C++ uses and the device headers do not declare, each once.
  std::vector<std::string> undeclaredNamesIn(StringRef kernel) const;

private:
  llvm::StringSet<> declared;
};

} // namespace pw::validate
