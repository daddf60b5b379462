// What the process knows of operators, from the first call until `aclnnFinalize`. Safe from several threads.
#pragma once

#include "acl/Functions.h"
#include "oplib/executor/Cache.h"
#include "oplib/executor/Tiling.h"
#include "oplib/package/Catalog.h"

namespace pw::oplib {

class Library {
public:
  // Starts it, if need be. Executors keep the one that made them.
  static std::shared_ptr<Library> current();
  static void start(bool usesDebugKernels);
  static void end();

  explicit Library(bool usesDebugKernels);
  ~Library();

  Choice choose(const Call &call);
  Tiling tile(const Call &call, const Choice &choice);
  // Loads the binary, the first time.
  std::shared_ptr<const acl::Function> functionOf(const KernelInfo &kernel, uint64_t tilingKey);

  Catalog catalog;
  const unsigned architecture = architectureOf(catalog.soc);
  Cache cache;
  const bool printsHostTimes;

private:
  struct Tiler {
    const OperatorRecord *record;
    std::shared_ptr<void> compileInfo;
  };

  std::mutex mutex;
  std::map<std::pair<const KernelInfo *, std::string>, Tiler> tilers;
  std::map<const KernelInfo *, aclrtBinHandle> binaries;
};

// For a call of the runtime. Fails with its message, which `subject` goes before.
void requireSuccess(aclError result, const std::string &subject = "");

} // namespace pw::oplib
