#include "isa/instructions/Sorting.h"

#include "isa/Faults.h"
#include "isa/instructions/Families.h"
#include "isa/numbers/Rows.h"

#include <algorithm>
#include <bit>

namespace pw::isa {
namespace {

constexpr int64_t kMergedRuns = 4;
constexpr int64_t kRunUnit = 64;

// The result has the counts, 16 bits for each list.
Scalar mergeInAnyForm(Core &core, const Tile &dst, const Argument &, const Tile *tmp, const Tile &src,
                      const Argument &blockLength, const Tile *src1, const Tile *src2, const Tile *src3,
                      bool exhausted) {
  if (!src1) {
    tmrgsort(core, dst, src, std::get<Scalar>(blockLength).asInteger());
    return {};
  }
  std::vector<const Tile *> lists{&src, src1, src2, src3};
  std::erase(lists, nullptr);
  return {Element::U64, std::bit_cast<uint64_t>(tmrgsort(core, dst, lists, tmp, exhausted))};
}

} // namespace

void tsort32(Core &core, const Tile &dst, const Tile &src, const Tile &idx, const Tile *tmp) {
  if (!hasElements(core, "dst", dst) || !hasElements(core, "src", src))
    return;
  requireElement(core, idx.layout.elementBytes == 4, "idx", idx.element);
  Execution run(core, Pipe::V);
  const int64_t tail = src.valid.cols % kSortBlock;
  const Extent size{dst.valid.rows, src.valid.cols - (tmp ? 0 : tail)};
  const Grid values = run.read("src", src, size);
  const Grid indices = idx.valid.rows == 1 ? run.read("idx", idx, {1, size.cols}).firstRowRepeated(size.rows)
                                           : run.read("idx", idx, size);
  // The last block is written whole, its padding too.
  const int64_t end = ((size.rows - 1) * dst.layout.pitch()) + (roundUp(size.cols, kSortBlock) * bytesOf(kPair));
  if (tail != 0 && end > dst.layout.byteSize())
    reportThatIt(core, FindingKind::OutOfBounds,
                 text("writes whole blocks of ", kSortBlock, " pairs, which need ", end, " bytes of dst; it has ",
                      dst.layout.byteSize()));
  Grid pairs(kPair, size);
  std::vector<Entry> block;
  for (int64_t r = 0; r < size.rows; ++r)
    for (int64_t first = 0; first < size.cols; first += kSortBlock) {
      const Extent part{1, std::min(kSortBlock, size.cols - first)};
      block.clear();
      for (int64_t c = first; c < first + part.cols; ++c)
        block.push_back(entryOf(values.get(r, c).bits | (indices.get(r, c).bits << kIndexShift), src.element));
      std::ranges::sort(block, sortsBefore);
      for (int64_t c = 0; c < part.cols; ++c)
        pairs.set(r, first + c, block[c].pair);
      if (values.isUndefined({r, first}, part) || indices.isUndefined({r, first}, part))
        pairs.markUndefined({r, first}, part);
    }
  run.write("dst", dst, pairs.as(dst.element));
  if (tail != 0)
    run.useScratch(tmp);
}

void tmrgsort(Core &core, const Tile &dst, const Tile &src, int64_t blockLength) {
  if (!hasElements(core, "src", src))
    return;
  if (blockLength <= 0 || blockLength > src.valid.cols || blockLength % kRunUnit != 0 ||
      src.valid.cols % (kMergedRuns * blockLength) != 0)
    core.fail(FindingKind::InvalidOperand,
              text("blockLen must be a multiple of ", kRunUnit, " that splits the ", src.valid.cols,
                   " valid columns of src into fours of runs, not ", blockLength));
  Execution run(core, Pipe::V);
  const Grid runs = run.read("srcs", src, {1, src.valid.cols}).as(kPair);
  const int64_t runLength = blockLength * src.layout.elementBytes / bytesOf(kPair);
  const Extent group{1, kMergedRuns * runLength};
  Grid merged(kPair, runs.size());
  for (int64_t first = 0; first < runs.cols(); first += group.cols) {
    std::vector<Grid> lists;
    lists.reserve(kMergedRuns);
    for (int64_t each = 0; each < kMergedRuns; ++each)
      lists.push_back(runs.window({0, first + (each * runLength)}, {1, runLength}));
    if (MergeCounts taken; merge(lists, src.element, merged, first, /*stopsEarly=*/false, taken) == first)
      merged.markUndefined({0, first}, group);
  }
  run.write("dsts", dst, merged.as(dst.element));
}

MergeCounts tmrgsort(Core &core, const Tile &dst, std::span<const Tile *const> lists, const Tile *tmp, bool exhausted) {
  MergeCounts taken{};
  if (!hasElements(core, "dsts", dst))
    return taken;
  Execution run(core, Pipe::V);
  const int64_t perPair = bytesOf(kPair) / dst.layout.elementBytes;
  std::vector<Grid> pairs;
  int64_t columns = 0;
  for (const Tile *list : lists)
    columns += pairs.emplace_back(run.read("srcs", *list, {1, list->valid.cols / perPair * perPair}).as(kPair)).cols() *
               perPair;
  if (tmp && columns > tmp->layout.cols)
    failAsIt(core, FindingKind::OutOfBounds, text("merges ", columns, " columns in tmp, which has ", tmp->layout.cols));
  // The merge does not stop when dst is full.
  const int64_t kept = roundUp(dst.valid.cols, perPair) / perPair;
  Grid merged(kPair, {1, std::max(kept, columns / perPair)});
  if (const int64_t count = merge(pairs, dst.element, merged, 0, exhausted, taken); count < merged.cols())
    merged.markUndefined({0, count}, {1, merged.cols() - count});
  run.useScratch(tmp);
  // The scalar unit waits for the merge, but not for the copy from tmp to dst.
  if (exhausted) {
    run.scope.handOver(Pipe::S);
    run.scope.continueOn(Pipe::V);
  }
  run.write("dsts", dst, merged.window({}, {1, kept}).as(dst.element));
  return taken;
}

void thistogram(Core &core, const Tile &dst, const Tile &src, const Tile &idx, int64_t byte, bool isMsb) {
  if (!hasElements(core, "src", src))
    return;
  constexpr int64_t kBins = 256;
  const int64_t shift = isMsb ? 8 * byte : 0;
  const int64_t filters = src.layout.elementBytes - 1 - (shift / 8);
  const bool filtersEachRow = src.layout.elementBytes == 2;
  Execution run(core, Pipe::V);
  const Grid values = run.read("src", src, src.valid);
  const Grid higher =
      filters == 0 ? values
                   : run.read("idx", idx, {filtersEachRow ? values.rows() : filters, 1}, {.mustBeDefined = true});
  Grid result(dst.element, {values.rows(), kBins});
  for (int64_t r = 0; r < values.rows(); ++r) {
    uint64_t prefix = 0;
    for (int64_t each = 0; each < filters; ++each)
      prefix = (prefix << 8) | higher.get(filtersEachRow ? r : each, 0).bits;
    std::array<uint64_t, kBins> counts{};
    for (int64_t c = 0; c < values.cols(); ++c)
      if (const uint64_t key = values.get(r, c).bits >> shift; key / kBins == prefix)
        ++counts[key % kBins];
    uint64_t sum = 0;
    for (int64_t bin = 0; bin < kBins; ++bin)
      result.set(r, bin, sum += counts[bin]);
    if (values.isUndefined({r, 0}, {1, values.cols()}))
      result.markUndefined({r, 0}, {1, kBins});
  }
  run.write("dst", dst, result);
}

void addSorting(Table &table) {
  table.add("tsort32", tsort32);
  table.add("tmrgsort", mergeInAnyForm, {"srcs", "srcs", "srcs", "exhausted"});
  table.add("thistogram", thistogram, {"byte", "isMSB"});
}

} // namespace pw::isa
