// Sorting and merging of scores with their indices.

#include "ascendc/core/Flags.h"
#include "ascendc/vector/LaneMap.h"
#include "isa/SortedPairs.h"

#include <bit>

namespace pw::ascendc {
namespace {

using isa::kPair;
using isa::kSortBlock;

constexpr int64_t kPairBytes = 8;

// Says whether there is anything to do.
bool checkSort(const Api &api, Type type, int64_t repeats) {
  checkElement(api, type, kHalfAndFloat);
  checkRange(api, "repeatTime", repeats, 0, AscendC::MAX_REPEAT_TIMES);
  checkRepeats(api, repeats);
  return api.isOn(CoreKind::Vector) && repeats != 0;
}

} // namespace

void sortPairs(const Call &call, const Local &dst, const Local &scores, const Local &indices, const Local *scratch,
               int32_t repeats) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst}, {"src0", scores}, {"src1", indices}, {"tmp", scratch ? *scratch : dst}});
  if (!checkSort(api, scores.type, repeats))
    return;
  const int64_t count = repeats * kSortBlock;
  Operation operation(api, Pipe::V);
  const Grid values = operation.read("src0", scores, elementOf(scores.type), {0, bytesOf(scores.type, count)});
  const Grid numbers = operation.read("src1", indices, Element::U32, {0, bytesOf(indices.type, count)});
  if (scratch && repeats > 1)
    operation.useScratch("tmp", *scratch, count * kPairBytes);
  const Extent run{1, scratch ? count : kSortBlock};
  Grid pairs(kPair, {1, count});
  std::vector<isa::Entry> entries(run.cols);
  for (int64_t first = 0; first < count; first += run.cols) {
    // Of equal scores the earlier comes first, so places stand in for the indices.
    for (int64_t each = 0; each < run.cols; ++each)
      entries[each] =
          isa::entryOf(values.get(0, first + each).bits | ((first + each) << isa::kIndexShift), values.element());
    std::ranges::sort(entries, isa::sortsBefore);
    for (int64_t each = 0; each < run.cols; ++each) {
      const auto place = static_cast<int64_t>(entries[each].pair >> isa::kIndexShift);
      pairs.set(0, first + each, values.get(0, place).bits | (numbers.get(0, place).bits << isa::kIndexShift));
    }
    if (values.isUndefined({0, first}, run) || numbers.isUndefined({0, first}, run))
      pairs.markUndefined({0, first}, run);
  }
  operation.write("dst", dst, pairs);
}

void mergeSorted(const Call &call, const Local &dst, const Local (&lists)[4], const AscendC::MrgSort4Info &params) {
  static constexpr std::array kNames{"src1", "src2", "src3", "src4"};
  const Api api(call);
  if (params.validBit != 3 && params.validBit != 7 && params.validBit != 15)
    api.fail(text("needs a validBit of 3, 7 or 15, but it is ", params.validBit));
  const int used = std::popcount(params.validBit);
  checkVectorOperands(api, {{"dst", dst}});
  int64_t total = 0;
  for (int list = 0; list < used; ++list) {
    checkInUb(api, {kNames[list], lists[list]});
    checkAlignment(api, {kNames[list], lists[list]}, kPairBytes);
    checkRange(api, "elementLengths", params.elementLengths[list], 0, 4095);
    total += params.elementLengths[list];
  }
  if (!checkSort(api, dst.type, params.repeatTimes) || total == 0)
    return;

  Operation operation(api, Pipe::V);
  const int64_t pitch = total * kPairBytes;
  for (int64_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    std::vector<Grid> runs;
    for (int list = 0; list < used; ++list) {
      const StridedBytes bytes{repeat * pitch, params.elementLengths[list] * kPairBytes};
      checkApart(api, {"dst", dst}, {0, params.repeatTimes * pitch}, {kNames[list], lists[list]},
                 {bytes.offset, bytes.end()});
      runs.push_back(operation.read(kNames[list], lists[list], kPair, bytes));
    }
    Grid merged(kPair, {1, total});
    int64_t count =
        isa::merge(runs, elementOf(dst.type), merged, 0, params.ifExhaustedSuspension, api.state<isa::MergeCounts>());
    if (std::ranges::any_of(runs, [](const Grid &run) { return run.isUndefined({}, run.size()); }))
      merged.markUndefined({}, {1, count = total});
    operation.write("dst", dst, merged.window({}, {1, count}), repeat * pitch);
  }
}

const uint16_t *lastMerged(const Call &call) {
  const Api api(call);
  passFlag(api, {Pipe::V, Pipe::S});
  return api.state<isa::MergeCounts>().data();
}

void splitPairs(const Call &call, const Local &scores, const Local &indices, const Local &pairs, int32_t repeats) {
  const Api api(call);
  checkVectorOperands(api, {{"dstValue", scores}, {"dstIndex", indices}, {"sorted", pairs}});
  if (!checkSort(api, scores.type, repeats))
    return;
  Operation operation(api, Pipe::V);
  const Grid rows = operation.read("sorted", pairs, kPair, {0, kPairBytes, kPairBytes, repeats * kSortBlock});
  const Grid values = rows.as(elementOf(scores.type)).transposed().row(0);
  const Grid numbers = rows.as(Element::U32).transposed().row(1);
  operation.write("dstValue", scores, values);
  operation.write("dstIndex", indices, numbers);
}

} // namespace pw::ascendc
