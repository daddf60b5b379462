#include "acl/LaunchMemory.h"

#include <cstring>

namespace pw::acl {
namespace {

// Of each kind in each allocation. Further ones are not held against other streams.
constexpr size_t kMostPieces = 1024;

bool holds(const device::Buffer &buffer, const void *address) {
  return reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(buffer.data()) <
         static_cast<uintptr_t>(buffer.size() + buffer.padding());
}

Use::Kind kindOf(device::AccessKind kind) {
  if (kind == device::AccessKind::AtomicAdd)
    return Use::Kind::Atomic;
  return kind == device::AccessKind::Read ? Use::Kind::Read : Use::Kind::Write;
}

void addPiece(std::vector<StridedBytes> &pieces, const StridedBytes &bytes) {
  if (!pieces.empty()) {
    StridedBytes &last = pieces.back();
    if (device::covers(last, bytes))
      return;
    if (last.count == bytes.count && last.pitch == bytes.pitch && last.offset + last.length == bytes.offset) {
      last = device::normalized({last.offset, last.length + bytes.length, last.pitch, last.count});
      return;
    }
  }
  if (pieces.size() < kMostPieces)
    pieces.push_back(bytes);
}

} // namespace

LaunchMemory::LaunchMemory(device::Device &device, const LaunchRequest &request)
    : function(*request.function), storage((request.arguments.size() / sizeof(Line)) + 2),
      packed("arguments", {storage.front().bytes.data(), request.arguments.size()},
             paddingAfter(std::ssize(request.arguments))) {
  std::ranges::copy(request.arguments, packed.data());
  for (const auto [slot, data] : request.placeHolders) {
    const std::byte *address = packed.data() + data;
    std::memcpy(packed.data() + slot, static_cast<const void *>(&address), sizeof address);
  }
  device.memory().findElsewhere = [this](const void *address) { return find(address); };
  device.observe(*this);
}

device::Buffer *LaunchMemory::find(const void *address) {
  if (holds(packed, address))
    return &packed;
  const auto above = reached.upper_bound(static_cast<const std::byte *>(address));
  if (above != reached.begin() && holds(std::prev(above)->second.buffer, address))
    return &std::prev(above)->second.buffer;
  const std::shared_ptr<Allocation> allocation = deviceAllocationNear(address);
  const std::shared_ptr<Allocation> exact = allocationAt(address);
  // A stride may carry an address far from its allocation, but hardly this far.
  constexpr int64_t kFarthest = int64_t{4} << 30;
  if (!allocation || (exact && exact->side == Side::Host) ||
      std::abs(reinterpret_cast<intptr_t>(address) - reinterpret_cast<intptr_t>(allocation->data())) >
          allocation->size + kFarthest)
    return nullptr;
  device::Buffer buffer(nameOf(*allocation), {allocation->data(), static_cast<size_t>(allocation->size)},
                        paddingAfter(allocation->size));
  return &reached.try_emplace(allocation->data(), Reached{allocation, std::move(buffer)}).first->second.buffer;
}

// That of the first parameter that points at its start.
std::string LaunchMemory::nameOf(const Allocation &allocation) const {
  const auto start = reinterpret_cast<uintptr_t>(allocation.data());
  for (size_t index = 0; index < function.parameters.size(); ++index)
    if (const auto [offset, bytes] = function.parameters[index];
        bytes == sizeof start && std::memcmp(packed.data() + offset, &start, bytes) == 0 &&
        !function.parameterNames[index].empty())
      return function.parameterNames[index];
  return allocation.name();
}

void LaunchMemory::onAccess(device::Core &core, Pipe pipe, const device::Access &access) {
  if (!access.buffer || access.buffer == &packed)
    return;
  const auto [entry, isNew] = reached.at(access.buffer->data()).uses.try_emplace(kindOf(access.kind));
  if (isNew)
    entry->second = {.kind = entry->first, .kernel = function.name, .site = &core.site()};
  addPiece(entry->second.bytes, access.bytes);
}

bool LaunchMemory::publishUses(const Moment &moment) {
  bool areLive = true;
  for (auto &[start, each] : reached)
    for (auto &[kind, use] : each.uses)
      areLive &= each.allocation->uses.add(each.allocation->name(), moment, std::move(use));
  return areLive;
}

} // namespace pw::acl
