#include "ascendc/copy/Transfer.h"

namespace pw::ascendc {
namespace {

void reportUndefined(Operation &copy, const Local &src, StridedBytes bytes, bool movesWholeBlocks) {
  const std::byte *start = copy.access(AccessKind::Read, "src", src, bytes);
  int64_t undefined = 0;
  std::optional<device::ByteRange> first;
  for (int64_t run = 0; run < bytes.count; ++run)
    copy.scope.forEachUndefined(start + (run * bytes.pitch), bytes.length, [&](int64_t begin, int64_t end) {
      undefined += end - begin;
      const bool fillsUpBlock = end % kBlockBytes == 0 && end - begin < kBlockBytes;
      if (const int64_t offset = device::runOf(bytes, run).begin; !first && !(movesWholeBlocks && fillsUpBlock))
        first = {offset + begin, offset + end};
    });
  if (undefined == bytes.length * bytes.count)
    copy.scope.requireDefined("src", start, bytes.length);
  else if (first)
    copy.api.warn(text("stores bytes [", first->begin, ", ", first->end, ") of src, which may hold anything"),
                  FindingKind::Uninitialized);
}

} // namespace

bool takesPart(const Api &api, const NamedLocal &operand, std::initializer_list<Hardware> allowed) {
  if (allowed.size() == 1 && *allowed.begin() == Hardware::UB)
    checkInUb(api, operand);
  else
    checkPosition(api, operand, allowed);
  checkAlignment(api, operand);
  return api.isOn(ownerOf(api.memoryOf(operand.tensor)));
}

void load(Operation &copy, const Local &dst, const Global &src, const Runs &runs) {
  copy.write("dst", dst, copy.read("src", src, Element::U8, runs.from), runs.toOffset, runs.toPitch);
}

void store(Operation &copy, const Global &dst, const Local &src, const Runs &runs, bool movesWholeBlocks) {
  const Grid rows = copy.read("src", src, Element::U8, runs.from);
  if (rows.mayBeUndefined())
    reportUndefined(copy, src, runs.from, movesWholeBlocks);
  copy.write("dst", dst, rows, runs.toOffset, runs.toPitch);
}

} // namespace pw::ascendc
