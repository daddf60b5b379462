#include "device/GlobalMemory.h"

#include "device/Nearest.h"
#include "device/Strided.h"
#include "target/Memory.h"

#include <algorithm>
#include <utility>

namespace pw::device {

namespace {

// Says whether it was not set before.
bool setBit(std::vector<bool> &bits, size_t index) {
  if (index >= bits.size())
    bits.resize(std::max(index + 1, 2 * bits.size()));
  if (bits[index])
    return false;
  bits[index] = true;
  return true;
}

} // namespace

// The spare page keeps the address just past a buffer out of the next one.
Buffer::Buffer(std::string name, int64_t size, PageFiller fill, std::optional<int64_t> lead)
    : label(std::move(name)), limit(size),
      mapping(mapZeroed(static_cast<size_t>(size) + lead.value_or(0) + kPageBytes)),
      start(mapping.get() + lead.value_or(0)), fill(std::move(fill)),
      countsPages(this->fill || (!lead && size >= kHugePageBytes)) {}

Buffer::Buffer(std::string name, std::span<std::byte> bytes, int64_t padding)
    : label(std::move(name)), limit(std::ssize(bytes)), spareBytes(padding), start(bytes.data()), countsPages(false) {}

std::span<std::byte> Buffer::contents(int64_t count) {
  count = std::min(count, limit);
  if (fill && count > 0)
    fillPages(0, count);
  return {data(), static_cast<size_t>(count)};
}

void Buffer::touch(const StridedBytes &bytes, bool isOverwritten) {
  furthest = std::max(furthest, bytes.end());
  if (!countsPages)
    return;
  if (bytes.count > 1 && bytes.pitch - bytes.length < kPageBytes) {
    fillPages(bytes.offset, bytes.end());
    return;
  }
  for (int64_t index = 0; index < bytes.count; ++index) {
    const ByteRange run = runOf(bytes, index);
    fillPages(run.begin, run.end, isOverwritten);
  }
}

void Buffer::fillPages(int64_t begin, int64_t end, bool isOverwritten) {
  for (int64_t offset = begin / kPageBytes * kPageBytes; offset < end; offset += kPageBytes) {
    if (!setBit(filled, offset / kPageBytes))
      continue;
    countPage(offset);
    if (fill && !(isOverwritten && begin <= offset && offset + kPageBytes <= end))
      fill(offset, {data() + offset, static_cast<size_t>(std::min(kPageBytes, limit - offset))});
  }
}

// Huge pages are used while the buffer has been used densely, so they take about twice what is touched at most.
void Buffer::countPage(int64_t offset) {
  constexpr int64_t kMostWaste = 2;
  const bool isDense = filledBytes >= kHugePageBytes && kMostWaste * filledBytes >= reachedBytes;
  filledBytes += kPageBytes;
  if (!setBit(reached, offset / kHugePageBytes))
    return;
  reachedBytes += kHugePageBytes;
  if (std::exchange(prefersHugePages, isDense) != isDense)
    preferHugePages(mapping, isDense);
}

Buffer &GlobalMemory::allocate(std::string name, int64_t size) {
  return allocateOpenEnded(std::move(name), nullptr, size);
}

Buffer &GlobalMemory::allocateOpenEnded(std::string name, PageFiller fill, int64_t limit) {
  if (limit < 0)
    throw std::bad_alloc();
  return add({std::move(name), limit, std::move(fill)});
}

Buffer &GlobalMemory::allocateHolding(std::string name, std::span<const std::byte> bytes, const std::string &path,
                                      int64_t offset) {
  const int64_t size = std::ssize(bytes);
  if (!path.empty() && size >= kHugePageBytes && offset % kScalarCacheLineBytes == 0) {
    const int64_t lead = offset % hostPageBytes();
    Buffer buffer(name, size, nullptr, lead);
    if (showFile({buffer.data() - lead, buffer.data() + size}, path, offset - lead))
      return add(std::move(buffer));
  }
  Buffer &buffer = allocate(std::move(name), size);
  std::ranges::copy(bytes, buffer.data());
  return buffer;
}

Buffer &GlobalMemory::add(Buffer buffer) {
  const auto address = reinterpret_cast<uintptr_t>(buffer.data());
  return buffers.emplace(address, std::move(buffer)).first->second;
}

void GlobalMemory::release(const Buffer &buffer) { buffers.erase(reinterpret_cast<uintptr_t>(buffer.data())); }

Buffer *GlobalMemory::nearest(const void *address) {
  if (findElsewhere)
    return findElsewhere(address);
  const auto found = nearestIn(buffers, address, [](const Buffer &buffer) { return buffer.size(); });
  return found == buffers.end() ? nullptr : &found->second;
}

} // namespace pw::device
