#include "acl/Allocations.h"

#include "acl/Findings.h"
#include "acl/Lasting.h"
#include "device/Nearest.h"

#include <sys/mman.h>

namespace pw::acl {
namespace {

constexpr size_t kFreedKept = 1024;

using Table = std::map<uintptr_t, std::shared_ptr<Allocation>>;

struct Heap {
  Table &of(Side side) { return side == Side::Device ? onDevice : onHost; }

  std::mutex mutex;
  Table onDevice, onHost;
  std::set<const Allocation *> live;
  std::deque<const Allocation *> freed;
  uint64_t count = 0;
  int64_t deviceBytes = 0;
};

uintptr_t numberOf(const void *address) { return reinterpret_cast<uintptr_t>(address); }

std::shared_ptr<Allocation> findIn(const Table &table, const void *address) {
  const auto above = table.upper_bound(numberOf(address) + kGapBytes);
  if (above == table.begin())
    return nullptr;
  const auto &[start, allocation] = *std::prev(above);
  return numberOf(address) < start + allocation->size + kGapBytes ? allocation : nullptr;
}

const char *freeingCallOf(Side side) { return side == Side::Device ? "aclrtFree" : "aclrtFreeHost"; }

// Says whether it was live.
bool retire(const Allocation &allocation) {
  Heap &heap = lasting<Heap>();
  const std::scoped_lock lock(heap.mutex);
  if (heap.live.erase(&allocation) == 0)
    return false;
  heap.deviceBytes -= allocation.side == Side::Device ? allocation.size : 0;
  heap.freed.push_back(&allocation);
  if (heap.freed.size() > kFreedKept) {
    heap.of(heap.freed.front()->side).erase(numberOf(heap.freed.front()->data()));
    heap.freed.pop_front();
  }
  return true;
}

} // namespace

std::string Allocation::name() const {
  return text({side == Side::Device ? "device" : "host", " allocation ", number});
}

void *allocate(Side side, size_t size, bool isLasting) {
  if (size == 0)
    refuse(ACL_ERROR_INVALID_PARAM, {"the size is 0"});
  Heap &heap = lasting<Heap>();
  const std::scoped_lock lock(heap.mutex);
  if (const int64_t left = kDeviceMemoryBytes - (side == Side::Device ? heap.deviceBytes : 0);
      std::cmp_greater(size, left))
    refuse(ACL_ERROR_RT_MEMORY_ALLOCATION, {size, " bytes are wanted, and ", left, " are free"});
  const auto allocation = std::make_shared<Allocation>();
  allocation->mapping = device::mapZeroed(size + (2 * kGapBytes));
  allocation->size = static_cast<int64_t>(size);
  allocation->side = side;
  allocation->number = ++heap.count;
  allocation->made = currentCall();
  allocation->isLasting = isLasting;
  heap.deviceBytes += side == Side::Device ? allocation->size : 0;
  heap.live.insert(allocation.get());
  heap.of(side)[numberOf(allocation->data())] = allocation;
  return allocation->data();
}

void release(Side side, void *address) {
  const auto misuse = [](std::initializer_list<device::Piece> message) {
    refuseAndReport(FindingKind::ApiMisuse, ACL_ERROR_RT_MEMORY_FREE, message);
  };
  const std::shared_ptr<Allocation> allocation = allocationAt(required(address, "the pointer"));
  if (!allocation || allocation->isLasting || address < allocation->data())
    return misuse({"the pointer is not one that the program has allocated from the runtime"});
  if (address != allocation->data())
    misuse({"the pointer is ", numberOf(address) - numberOf(allocation->data()), " bytes into ", allocation->name()});
  if (allocation->side != side)
    misuse({allocation->name(), " must go to ", freeingCallOf(allocation->side)});
  if (!retire(*allocation))
    misuse({allocation->name(), " is freed a second time"});
  allocation->uses.add(allocation->name(), issueOnHost(),
                       {.kind = Use::Kind::Free, .bytes = {{0, allocation->size}}, .call = currentCall()});
  madvise(allocation->mapping.get(), kGapBytes + allocation->size, MADV_DONTNEED);
}

std::shared_ptr<Allocation> allocationAt(const void *address) {
  Heap &heap = lasting<Heap>();
  const std::scoped_lock lock(heap.mutex);
  const std::shared_ptr<Allocation> onDevice = findIn(heap.onDevice, address);
  return onDevice ? onDevice : findIn(heap.onHost, address);
}

std::shared_ptr<Allocation> deviceAllocationNear(const void *address) {
  Heap &heap = lasting<Heap>();
  const std::scoped_lock lock(heap.mutex);
  const auto nearest =
      device::nearestIn(heap.onDevice, address, [](const auto &allocation) { return allocation->size; });
  return nearest == heap.onDevice.end() ? nullptr : nearest->second;
}

int64_t deviceBytesInUse() {
  Heap &heap = lasting<Heap>();
  const std::scoped_lock lock(heap.mutex);
  return heap.deviceBytes;
}

void reportLeaks() {
  struct Leak {
    const Allocation *first = nullptr;
    int64_t bytes = 0;
    size_t count = 0;
  };
  Heap &heap = lasting<Heap>();
  const std::scoped_lock lock(heap.mutex);
  std::map<const void *, Leak> byCall;
  for (const Allocation *allocation : heap.live) {
    if (allocation->isLasting)
      continue;
    Leak &leak = byCall[allocation->made.returnAddress];
    leak = {allocation, leak.bytes + allocation->size, leak.count + 1};
  }
  for (const auto &[address, leak] : byCall)
    report({FindingKind::MemoryLeak,
            Severity::Warning,
            text({leak.bytes, " bytes from ", leak.count, leak.count == 1 ? " call of " : " calls of ",
                  leak.first->made.name, " never reach ", freeingCallOf(leak.first->side)}),
            {locate(leak.first->made)}});
}

} // namespace pw::acl
