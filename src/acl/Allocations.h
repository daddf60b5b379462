// The memory that the runtime has handed out.
#pragma once

#include "acl/Uses.h"
#include "device/Mapping.h"

namespace pw::acl {

enum class Side : uint8_t { Device, Host };

inline constexpr int64_t kDeviceMemoryBytes = int64_t{64} << 30;

// The vendor's allocator rounds a size up to 32 bytes and adds 32.
constexpr int64_t paddingAfter(int64_t size) { return (-size & (kBlockBytes - 1)) + kBlockBytes; }

// On both sides of an allocation, so that an address just outside it is never another's or the host's.
inline constexpr int64_t kGapBytes = 4096;

struct Allocation {
  std::byte *data() const { return mapping.get() + kGapBytes; }
  // "device allocation 3".
  std::string name() const;

  device::Mapping mapping;
  int64_t size = 0;
  Side side = Side::Device;
  uint64_t number = 0;
  Call made;
  // The runtime's own, which is no leak.
  bool isLasting = false;
  Uses uses;
};

// Zeroed.
void *allocate(Side side, size_t size, bool isLasting = false);
// The address stays reserved for a while, so that a later use is recognised.
void release(Side side, void *address);

// The one that holds the address, in its gaps too. It may have been freed.
std::shared_ptr<Allocation> allocationAt(const void *address);
// Or else the nearest on the device; null if there is none.
std::shared_ptr<Allocation> deviceAllocationNear(const void *address);

int64_t deviceBytesInUse();
void reportLeaks();

} // namespace pw::acl
