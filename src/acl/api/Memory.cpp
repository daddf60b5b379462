#include "acl/Allocations.h"
#include "acl/Contexts.h"

#include <llvm/Support/MathExtras.h>

#include <cstring>

using namespace pw;
using namespace pw::acl;

namespace {

// One end of a copy. Ordinary memory of the host has no allocation.
struct End {
  std::shared_ptr<Allocation> allocation;
  Use use;

  bool isOnDevice() const { return allocation && allocation->side == Side::Device; }
  bool publish(const Moment &moment) const {
    return !allocation || allocation->uses.add(allocation->name(), moment, use);
  }
};

End endAt(const void *address, const char *name, size_t count, Use::Kind kind) {
  const std::shared_ptr<Allocation> allocation = allocationAt(required(address, name));
  if (!allocation)
    return {};
  const int64_t offset = static_cast<const std::byte *>(address) - allocation->data();
  if (offset < 0 || std::cmp_greater(count, allocation->size - offset))
    refuseAndReport(FindingKind::OutOfBounds, ACL_ERROR_RT_PARAM_INVALID,
                    {name, " is ", count, " bytes from byte ", offset, " of ", allocation->name(), ", which has ",
                     allocation->size});
  return {allocation, {.kind = kind, .bytes = {{offset, static_cast<int64_t>(count)}}, .call = currentCall()}};
}

// A copy, or with no source a fill.
struct Transfer {
  void *target = nullptr;
  const void *source = nullptr;
  int32_t value = 0;
  size_t count = 0;
  End to, from;

  // False if an end had been freed.
  bool perform(const Moment &moment) const {
    if (!from.publish(moment) || !to.publish(moment))
      return false;
    source ? std::memmove(target, source, count) : std::memset(target, value, count);
    return true;
  }

  void performNow() const {
    if (count > 0 && !perform(issueOnHost()))
      refuse(ACL_ERROR_RT_PARAM_INVALID, {"the memory has been freed"});
  }

  void queueOn(aclrtStream handle) const {
    const std::shared_ptr<Stream> stream = ownStreamOf(handle);
    if (count == 0)
      return;
    stream->enqueue([*this](const Moment &moment, Progress &) { perform(moment); });
    if (!to.allocation || (source && !from.allocation))
      stream->mark().await();
  }
};

Transfer fillOf(void *dst, size_t most, int32_t value, size_t count) {
  if (count == 0)
    return {};
  required(dst, "dst");
  if (count > most)
    refuse(ACL_ERROR_RT_PARAM_INVALID, {"count is ", count, ", but dst is said to have ", most, " bytes"});
  return {.target = dst, .value = value, .count = count, .to = endAt(dst, "dst", count, Use::Kind::Write)};
}

// As on a board, the addresses decide the direction.
Transfer copyOf(void *dst, size_t most, const void *src, size_t count, aclrtMemcpyKind kind) {
  if (count == 0)
    return {};
  required(src, "src");
  if (static_cast<unsigned>(kind) > ACL_MEMCPY_DEFAULT)
    refuse(ACL_ERROR_INVALID_PARAM, {"there is no kind of copy ", static_cast<int>(kind)});
  Transfer copy = fillOf(dst, most, 0, count);
  copy.source = src;
  copy.from = endAt(src, "src", count, Use::Kind::Read);
  if (kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_DEFAULT && !copy.to.isOnDevice() && !copy.from.isOnDevice())
    refuseAndReport(FindingKind::ApiMisuse, ACL_ERROR_RT_PARAM_INVALID,
                    {"neither dst nor src is memory of the device"});
  return copy;
}

void allocateInto(void **pointer, Side side, size_t size) {
  required(pointer, "the pointer");
  if (side == Side::Device && size > 0)
    currentContext();
  *pointer = allocate(side, size);
}

} // namespace

aclError aclrtMalloc(void **devPtr, size_t size, aclrtMemMallocPolicy) {
  return PW_SERVE(allocateInto(devPtr, Side::Device, size));
}
aclError aclrtMallocWithCfg(void **devPtr, size_t size, aclrtMemMallocPolicy, aclrtMallocConfig *) {
  return PW_SERVE(allocateInto(devPtr, Side::Device, size));
}
aclError aclrtMallocCached(void **devPtr, size_t size, aclrtMemMallocPolicy) {
  return PW_SERVE(allocateInto(devPtr, Side::Device, size));
}
aclError aclrtMallocAlign32(void **devPtr, size_t size, aclrtMemMallocPolicy) {
  return PW_SERVE(allocateInto(devPtr, Side::Device, llvm::alignTo(size, kBlockBytes)));
}
aclError aclrtFree(void *devPtr) { return PW_SERVE(release(Side::Device, devPtr)); }
aclError aclrtMallocHost(void **hostPtr, size_t size) { return PW_SERVE(allocateInto(hostPtr, Side::Host, size)); }
aclError aclrtFreeHost(void *hostPtr) { return PW_SERVE(release(Side::Host, hostPtr)); }

aclError aclrtGetMemInfo(aclrtMemAttr, size_t *free, size_t *total) {
  return PW_SERVE(*required(free, "free") = kDeviceMemoryBytes - deviceBytesInUse();
                  *required(total, "total") = kDeviceMemoryBytes);
}

aclError aclrtMemcpy(void *dst, size_t destMax, const void *src, size_t count, aclrtMemcpyKind kind) {
  return PW_SERVE(copyOf(dst, destMax, src, count, kind).performNow());
}
aclError aclrtMemcpy2d(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width, size_t height,
                       aclrtMemcpyKind kind) {
  return PW_SERVE({
    if (width > srcPitch)
      refuse(ACL_ERROR_RT_PARAM_INVALID, {"width is ", width, ", but the rows of src are ", srcPitch, " bytes apart"});
    for (size_t row = 0; row < height; ++row)
      copyOf(static_cast<char *>(dst) + (row * dstPitch), dstPitch, static_cast<const char *>(src) + (row * srcPitch),
             width, kind)
          .performNow();
  });
}
aclError aclrtMemset(void *dst, size_t maxCount, int32_t value, size_t count) {
  return PW_SERVE(fillOf(dst, maxCount, value, count).performNow());
}
aclError aclrtMemcpyAsync(void *dst, size_t destMax, const void *src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream) {
  return PW_SERVE(copyOf(dst, destMax, src, count, kind).queueOn(stream));
}
aclError aclrtMemsetAsync(void *dst, size_t maxCount, int32_t value, size_t count, aclrtStream stream) {
  return PW_SERVE(fillOf(dst, maxCount, value, count).queueOn(stream));
}
aclError aclrtCmoAsync(void *src, size_t size, aclrtCmoType, aclrtStream stream) {
  return PW_SERVE(ownStreamOf(stream); endAt(src, "src", size, Use::Kind::Read));
}
