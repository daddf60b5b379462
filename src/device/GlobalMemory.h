// The device's global memory: named buffers at real host addresses.
#pragma once

#include "device/Mapping.h"
#include "target/TileLayout.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pw::device {

// Gives the first contents of the zeroed `page`, which lies at `offset` in its buffer.
using PageFiller = std::function<void(int64_t offset, std::span<std::byte> page)>;

class Buffer {
public:
  static constexpr int64_t kPageBytes = 4096;

  // One that is to show a file starts `lead` bytes into a page.
  Buffer(std::string name, int64_t size, PageFiller fill, std::optional<int64_t> lead = {});
  // In memory that another owns. Reading up to `padding` bytes past it is only a warning.
  Buffer(std::string name, std::span<std::byte> bytes, int64_t padding);

  const std::string &name() const { return label; }
  // Aligned to a page, or for a file to 64 bytes. Pages that nothing has touched are not filled yet: see `contents`.
  std::byte *data() const { return start; }
  int64_t size() const { return limit; }
  int64_t padding() const { return spareBytes; }
  // The end of the furthest access by a kernel.
  int64_t highWater() const { return furthest; }
  // The first `count` bytes, all filled.
  std::span<std::byte> contents(int64_t count);

  // Records an access, which must lie within the buffer, and fills its pages but those that are overwritten whole.
  void touch(const StridedBytes &bytes, bool isOverwritten = false);

private:
  void fillPages(int64_t begin, int64_t end, bool isOverwritten = false);
  void countPage(int64_t offset);

  std::string label;
  int64_t limit;
  int64_t spareBytes = 0;
  Mapping mapping;
  std::byte *start;
  PageFiller fill;
  // The pages that have been touched, and the huge pages that hold them.
  std::vector<bool> filled, reached;
  int64_t filledBytes = 0;
  int64_t reachedBytes = 0;
  bool prefersHugePages = false;
  bool countsPages;
  int64_t furthest = 0;
};

struct Stride {
  int64_t count = 1;
  // In bytes; may be zero or negative.
  int64_t pitch = 0;
};

// Runs of `length` bytes, one at `start` plus each combination of the strides, which may come in any order.
struct GlobalRegion {
  const void *start = nullptr;
  int64_t length = 0;
  std::array<Stride, 5> strides{};
  // The buffer that `start` was derived from. Without it, an access that strays into another buffer goes unnoticed.
  Buffer *buffer = nullptr;
  // The caller sets every byte at once, and looks at none.
  bool isOverwritten = false;
};

class GlobalMemory {
public:
  static constexpr int64_t kOpenEndedBytes = int64_t{64} << 30;

  // Buffers keep their addresses. These throw std::bad_alloc if the host has no room.
  // `size` zero bytes.
  Buffer &allocate(std::string name, int64_t size);
  // `bytes` at first. If `path` names a file that has them at `offset`, a large buffer may read it only as its pages
  // are touched, so the file must not change while the buffer lives.
  Buffer &allocateHolding(std::string name, std::span<const std::byte> bytes, const std::string &path = {},
                          int64_t offset = 0);
  // For a tensor of unknown size: `fill`, if given, is called for each page when it is first touched.
  Buffer &allocateOpenEnded(std::string name, PageFiller fill, int64_t limit = kOpenEndedBytes);
  // Not during a launch.
  void release(const Buffer &buffer);

  // The buffer that holds `address`, or else the nearest; null if there is none.
  Buffer *nearest(const void *address);

  // If set, it answers for `nearest`: a runtime keeps its buffers itself, since they change while kernels run.
  std::function<Buffer *(const void *address)> findElsewhere;

private:
  Buffer &add(Buffer buffer);

  std::map<uintptr_t, Buffer> buffers;
};

} // namespace pw::device
