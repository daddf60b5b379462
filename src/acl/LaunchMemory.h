// Global memory as one launch sees it: the device's copy of its arguments, and the allocations that it reaches.
#pragma once

#include "acl/Allocations.h"
#include "acl/KernelRun.h"
#include "device/Core.h"

namespace pw::acl {

class LaunchMemory : device::Observer {
public:
  LaunchMemory(device::Device &device, const LaunchRequest &request);

  const std::byte *arguments() const { return packed.data(); }

  // Tells each allocation what the kernel has done to it. False if one had been freed.
  bool publishUses(const Moment &moment);

private:
  struct alignas(kScalarCacheLineBytes) Line {
    std::array<std::byte, kScalarCacheLineBytes> bytes;
  };

  struct Reached {
    std::shared_ptr<Allocation> allocation;
    device::Buffer buffer;
    std::map<Use::Kind, Use> uses;
  };

  device::Buffer *find(const void *address);
  std::string nameOf(const Allocation &allocation) const;
  void onAccess(device::Core &core, Pipe pipe, const device::Access &access) override;

  const Function &function;
  std::vector<Line> storage;
  device::Buffer packed;
  std::map<const std::byte *, Reached> reached;
};

} // namespace pw::acl
