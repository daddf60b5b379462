// One launch of a kernel, from the queue to its findings.
#pragma once

#include "acl/Functions.h"
#include "acl/Stream.h"

namespace pw::acl {

// What is printed after the findings of the launch that fails a stream.
struct FaultNote {
  virtual ~FaultNote() = default;
  virtual std::string text(std::span<const std::byte> arguments) const = 0;
};

struct LaunchRequest {
  std::shared_ptr<const Function> function;
  int64_t blocks = 1;
  uint32_t blockOffset = 0;
  uint64_t dynamicUbBytes = 0;
  // On the vector engine only the kernel's code for vector cores runs.
  aclrtEngineType engine = ACL_RT_ENGINE_TYPE_AIC;
  std::vector<std::byte> arguments;
  std::vector<aclrtPlaceHolderInfo> placeHolders;
  std::shared_ptr<const FaultNote> faultNote;
};

// `addresses` has that of each argument.
std::vector<std::byte> packArguments(const Function &function, void *const *addresses);

// Refuses what cannot start; a fault of the kernel becomes the stream's.
void queueLaunch(LaunchRequest request, aclrtStream stream);

} // namespace pw::acl
