// Runs an operator's own functions on a call.
#pragma once

#include "oplib/executor/Registry.h"
#include "oplib/package/KernelInfo.h"

namespace pw::oplib {

struct Tiling {
  uint64_t key = 0;
  uint32_t blocks = 0;
  std::string bytes;
  std::vector<uint64_t> workspaceSizes;
  bool needsAtomicClean = false;
  uint32_t scheduleMode = 0;
  uint32_t dynamicUbBytes = 0;
};

// Fails with ACLNN_ERR_INNER_TILING_ERROR.
Tiling runTiling(const OperatorRecord &record, const Call &call, const void *compileInfo);
// Null if the operator has no tiling-parse function.
std::shared_ptr<void> parseCompileInfo(const OperatorRecord &record, StringRef operatorName, const KernelInfo &kernel);
// Nothing if the operator has no function for it.
std::optional<std::string> simplifiedKeyRestOf(const OperatorRecord &record, const Call &call);

} // namespace pw::oplib
