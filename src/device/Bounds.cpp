#include "device/Bounds.h"

#include "device/Launch.h"

namespace pw::device {
namespace {

// The lowest and highest bytes of a region, which stop at the limits of 64 bits.
ByteRange hullOf(int64_t start, int64_t length, std::span<const Stride> strides) {
  const auto add = [](int64_t base, int64_t count, int64_t pitch) {
    const __int128_t sum = base + (static_cast<__int128_t>(count) * pitch);
    return static_cast<int64_t>(std::clamp<__int128_t>(sum, INT64_MIN, INT64_MAX));
  };
  ByteRange hull{start, add(start, 1, length)};
  for (const Stride &stride : strides) {
    int64_t &side = stride.pitch < 0 ? hull.begin : hull.end;
    side = add(side, stride.count - 1, stride.pitch);
  }
  return hull;
}

void checkBounds(CoreState &core, const Access &access, ByteRange hull, int64_t size) {
  if (hull.begin >= 0 && hull.end <= size)
    return;
  const std::string message =
      text({core.site->instruction, " ", verbOf(access.kind), " ", describe(hull, access.memory, access.buffer), " as ",
            access.operand, ", but it has ", size, " bytes"});
  if (hull.begin < 0 || !access.buffer || hull.end > size + access.buffer->padding())
    core.fail(FindingKind::OutOfBounds, message);
  core.report(FindingKind::OutOfBounds, message + "; the rest is the allocator's padding",
              access.kind == AccessKind::Read ? Severity::Warning : Severity::Error);
}

void appendAll(Access access, std::span<const Stride> outer, Buffer *toTouch, std::vector<Access> &accesses) {
  if (outer.empty()) {
    if (toTouch)
      toTouch->touch(access.bytes);
    accesses.push_back(access);
    return;
  }
  for (int64_t index = 0; index < outer.back().count; ++index, access.bytes.offset += outer.back().pitch)
    appendAll(access, outer.first(outer.size() - 1), toTouch, accesses);
}

} // namespace

Access resolve(CoreState &core, Pipe pipe, AccessKind kind, std::string_view operand, const LocalRegion &region) {
  const CoreId owner = region.owner ? region.owner->id() : core.id;
  const std::string_view instruction = core.site->instruction;
  if (region.memory == Memory::Gm || ownerOf(region.memory) != owner.kind())
    core.fail(FindingKind::InvalidOperand, text({operand, " of ", instruction, " is in ", hardwareNameOf(region.memory),
                                                 ", which a ", nameOf(owner.kind()), " core does not have"}));
  const StridedBytes &bytes = region.bytes;
  Access access{operand, kind, region.memory, owner.slot};
  checkBounds(core, access, hullOf(bytes.offset, bytes.length, std::array{Stride{bytes.count, bytes.pitch}}),
              capacityOf(region.memory, core.launch.arch));
  const int64_t usual = pipe == Pipe::S ? 1 : alignmentOf(region.memory);
  const int64_t alignment = region.alignment > 0 ? region.alignment : usual;
  if (const int64_t excess = bytes.offset % alignment; excess != 0)
    core.report(FindingKind::Misaligned,
                text({operand, " of ", instruction, " starts at byte ", bytes.offset, " of ",
                      hardwareNameOf(region.memory), ", which is ", excess, " past a multiple of ", alignment}));
  access.bytes = normalized(bytes);
  return access;
}

void resolve(CoreState &core, AccessKind kind, std::string_view operand, const GlobalRegion &region,
             std::vector<Access> &accesses) {
  if (region.length <= 0 || std::ranges::any_of(region.strides, [](Stride stride) { return stride.count <= 0; }))
    return;
  Buffer *buffer = region.buffer ? region.buffer : core.launch.device.memory().nearest(region.start);
  if (!buffer || !region.start)
    core.fail(FindingKind::OutOfBounds, text({operand, " of ", core.site->instruction, " points into no buffer"}));
  const auto start =
      static_cast<int64_t>(reinterpret_cast<uintptr_t>(region.start) - reinterpret_cast<uintptr_t>(buffer->data()));
  Access access{.operand = operand, .kind = kind, .buffer = buffer};
  const ByteRange hull = hullOf(start, region.length, region.strides);
  checkBounds(core, access, hull, buffer->size());

  // From the finest stride up, each joins the run or the stride below it where that leaves the same bytes.
  auto strides = region.strides;
  for (Stride &stride : strides)
    stride.pitch = stride.count == 1 ? 0 : std::abs(stride.pitch);
  std::ranges::sort(strides, {}, &Stride::pitch);
  int64_t length = region.length;
  size_t kept = 0;
  for (const Stride stride : strides) {
    if (stride.pitch == 0)
      continue;
    if (kept == 0 && stride.pitch <= length)
      length += (stride.count - 1) * stride.pitch;
    else if (kept != 0 && stride.pitch == strides[kept - 1].pitch * strides[kept - 1].count)
      strides[kept - 1].count *= stride.count;
    else
      strides[kept++] = stride;
  }
  access.bytes = {hull.begin, length};
  std::span<Stride> outer(strides.data(), kept);
  if (!outer.empty()) {
    std::swap(outer.front(), *std::ranges::max_element(outer, {}, &Stride::count));
    access.bytes = {hull.begin, length, outer.front().pitch, outer.front().count};
    outer = outer.subspan(1);
  }
  appendAll(access, outer, region.isOverwritten && region.buffer ? nullptr : buffer, accesses);
}

} // namespace pw::device
