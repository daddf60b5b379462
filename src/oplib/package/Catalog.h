// All packages together, for one chip: which binary serves a call. Only ops-info is read at the start; an operator's
// config is read when it is first asked for, and a kernel's JSON when it is first chosen. Safe from several threads.
#pragma once

#include "oplib/package/KernelInfo.h"
#include "oplib/package/OpsInfo.h"
#include "oplib/package/Selector.h"
#include "oplib/package/StaticKernels.h"

#include <mutex>

namespace pw::oplib {

struct Operator {
  // The first package where its config loads; null, like the selector, if there is none.
  const Package *package = nullptr;
  std::optional<Selector> selector;
  // Why the configs of packages before that one did not load.
  std::vector<Failure> passedOver;
  StaticKernels staticKernels;
};

struct Choice {
  const KernelInfo *kernel = nullptr;
  ArgumentModes modes;
  // These are null for a static kernel.
  const Package *package = nullptr;
  const BinaryEntry *entry = nullptr;
};

class Catalog {
public:
  // `warn` hears of the broken files that the format says to pass over.
  Catalog(const Roots &roots, std::string soc, CoreCounts cores, std::function<void(StringRef)> warn);

  const Operator &find(StringRef operatorName);
  // `keyRestOf` is asked only if the config has simplified keys.
  Choice choose(const Call &call, llvm::function_ref<std::optional<std::string>(const Package &)> keyRestOf = {});

  struct ConfigFile {
    Path path;
    std::string group;
  };
  // Those that exist, in the order in which they are tried.
  std::vector<ConfigFile> configFilesOf(const Package &package, StringRef operatorName) const;

  const std::string soc;
  const CoreCounts cores;
  const std::vector<Package> packages;
  const OpsInfo opsInfo;

private:
  Operator load(StringRef operatorName);
  StaticKernels loadStaticKernels(StringRef operatorName);
  const KernelInfo &kernelAt(const Path &path, KernelInfo (*read)(const Path &));

  const Path staticFolder;
  const std::function<void(StringRef)> warn;
  std::mutex mutex;
  std::map<std::string, Operator, std::less<>> operators;
  std::map<std::string, KernelInfo> kernels;
  bool hasReadStaticIndex = false;
  std::optional<JsonFile> staticIndex;
};

} // namespace pw::oplib
