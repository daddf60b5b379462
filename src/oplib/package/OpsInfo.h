// The ops-info files of all packages, merged field by field.
#pragma once

#include "oplib/package/Packages.h"

namespace pw::oplib {

class OpsInfo {
public:
  OpsInfo(ArrayRef<Package> packages, StringRef soc);

  // Sorted.
  std::vector<std::string> operatorNames() const;
  // Null for an operator that no package describes.
  const llvm::json::Object *find(StringRef operatorName) const { return merged.getAsObject()->getObject(operatorName); }
  // The stem of its binary config, where ops-info gives one.
  std::optional<StringRef> opFileOf(StringRef operatorName) const;

private:
  llvm::json::Value merged = llvm::json::Object();
};

} // namespace pw::oplib
