#include "ascendc/vector/LaneMap.h"

namespace pw::ascendc {
namespace {

using device::ByteRange;

std::vector<ByteRange> runsOfRepeat(const Walk &walk, const Stream &stream, int64_t repeat) {
  std::vector<ByteRange> runs;
  const int64_t start = stream.tensor.address + (repeat * stream.repeatPitch);
  walk.only(repeat).forEachRun(
      stream, [&](StridedBytes bytes, GridBytes) { runs.push_back({start + bytes.offset, start + bytes.end()}); });
  return runs;
}

bool intersects(const ByteSet &set, std::span<const ByteRange> runs) {
  return std::ranges::any_of(runs, [&](ByteRange run) { return set.intersects(run); });
}

bool mayRevisit(const Walk &walk, const Stream &stream) {
  return walk.repeats() > 1 && stream.repeatPitch < walk.only(0).reachOf(stream);
}

// Whether each lane of dst lies on its own lane of the source or, if narrower, before it.
bool isInPlace(const Walk &walk, const Stream &dst, const Stream &src, int64_t repeat) {
  const bool isOneBlock = bytesOf(src.tensor.type, walk.only(repeat).size()) <= kBlockBytes;
  return advancedTo(dst, repeat).tensor.address == advancedTo(src, repeat).tensor.address &&
         (isOneBlock || dst.blockPitch == src.blockPitch) && dst.tensor.type.bits <= src.tensor.type.bits;
}

// Says whether a repeat reads what an earlier one wrote.
bool checkOverlap(const Api &api, const Walk &walk, const Stream &dst, const MappedSource &source) {
  const Stream &src = source.stream;
  if (dst.tensor.address + walk.reachOf(dst) <= src.tensor.address ||
      src.tensor.address + walk.reachOf(src) <= dst.tensor.address)
    return false;
  if (isInPlace(walk, dst, src, 0) && dst.repeatPitch == src.repeatPitch && !mayRevisit(walk, src))
    return false;
  ByteSet earlier;
  bool isChained = false;
  for (int64_t repeat = 0; repeat < walk.repeats(); ++repeat) {
    const std::vector<ByteRange> read = runsOfRepeat(walk, src, repeat);
    if (!isChained && intersects(earlier, read)) {
      isChained = true;
      if (!source.mayAccumulate)
        api.report(FindingKind::InvalidOperand, text("reads ", src.name, " in repeat ", repeat,
                                                     " where an earlier repeat has written dst, which is not allowed"));
    }
    ByteSet written;
    for (const ByteRange run : runsOfRepeat(walk, dst, repeat)) {
      written.add(run);
      earlier.add(run);
    }
    if (!intersects(written, read) || isInPlace(walk, dst, src, repeat))
      continue;
    const std::string partly = text("has dst and ", src.name, " overlap partly in repeat ", repeat,
                                    "; they must be the same bytes or share none");
    // Of operands with different widths, the vendor says only that the result may be wrong.
    if (dst.tensor.type.bits == src.tensor.type.bits)
      api.report(FindingKind::InvalidOperand, partly);
    else
      api.warn(partly, FindingKind::ApiMisuse);
  }
  return isChained;
}

} // namespace

void mapLanes(Operation &operation, const Walk &walk, const Stream &dst, std::span<const MappedSource> sources,
              const LaneFunction &compute) {
  // Pieces of a mask are written one after the other, which is not the order of repeats that share bytes.
  bool keepsOrder = mayRevisit(walk, dst) && dst.blockPitch <= std::max(dst.repeatPitch, kBlockBytes);
  for (const MappedSource &source : sources)
    keepsOrder |= checkOverlap(operation.api, walk, dst, source);
  const auto run = [&](const Walk &part, int64_t repeat) {
    std::vector<Grid> rows;
    for (const MappedSource &source : sources)
      rows.push_back(part.read(operation, advancedTo(source.stream, repeat)));
    part.write(operation, advancedTo(dst, repeat), compute(rows, repeat, part.size()));
  };
  if (!keepsOrder)
    return run(walk, 0);
  for (int64_t repeat = 0; repeat < walk.repeats(); ++repeat)
    run(walk.only(repeat), repeat);
}

void checkApart(const Api &api, const NamedLocal &dst, ByteRange written, const NamedLocal &src, ByteRange read) {
  const int64_t begin = std::max(dst.tensor.address + written.begin, src.tensor.address + read.begin);
  const int64_t end = std::min(dst.tensor.address + written.end, src.tensor.address + read.end);
  if (begin < end)
    api.report(FindingKind::InvalidOperand, text("needs ", dst.name, " and ", src.name, " apart, but both have bytes [",
                                                 begin, ", ", end, ") of UB"));
}

} // namespace pw::ascendc
