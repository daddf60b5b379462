// Reductions. A sum adds neighbours level by level and rounds at each, in the order that the vendor documents.

#include "ascendc/core/Flags.h"
#include "ascendc/vector/Conversions.h"
#include "isa/Tiles.h"
#include "isa/numbers/ConvertRow.h"
#include "isa/numbers/Rows.h"

#include <cmath>

namespace pw::ascendc {
namespace {

using AscendC::ReduceOrder;
using AscendC::ReduceType;
using Values = std::vector<float>;

// The lanes of a source, in whole repeats. Those that are masked off hold zero.
class Terms {
public:
  Terms(Operation &operation, const Walk &walk, const Strided &src)
      : row(walk.read(operation, walk.streamOf("src", src))), active(walk.activeLanes()), values(active.size()),
        saturation(saturationOf(operation.api, row.element())) {
    isa::widen(row.at(0), row.element(), row.cols(), values.data());
  }

  int64_t size() const { return std::ssize(values); }
  bool hasAny(int64_t first, int64_t count) const {
    return std::find(active.begin() + first, active.begin() + first + count, true) != active.begin() + first + count;
  }
  bool isUndefined(int64_t first, int64_t count) const {
    return first < row.cols() && row.isUndefined({0, first}, {1, std::min(count, row.cols() - first)});
  }
  uint64_t bitsAt(int64_t lane) const { return row.get(0, lane).bits; }
  uint64_t bitsOf(float value) const { return isa::Scalar::ofReal(value, row.element()).bits; }

  // The first lane with the greatest or least value, or with NaN.
  int64_t extremeOf(ReduceType type, int64_t first, int64_t count) const {
    int64_t best = -1;
    for (int64_t lane = first; lane < first + count && (best < 0 || !std::isnan(values[best])); ++lane)
      if (active[lane] &&
          (best < 0 || !(type == ReduceType::MAX ? values[lane] <= values[best] : values[lane] >= values[best])))
        best = lane;
    return best;
  }

  Values sumsOf(int64_t group) const { return sumsOf(values, group); }

  // `group` is a power of two.
  Values sumsOf(Values terms, int64_t group) const {
    terms.resize(isa::roundUp(std::ssize(terms), group));
    for (; group > 1; group /= 2) {
      for (size_t pair = 0; pair < terms.size() / 2; ++pair)
        terms[pair] = terms[2 * pair] + terms[(2 * pair) + 1];
      terms.resize(terms.size() / 2);
      round(terms);
    }
    return terms;
  }

  float sumInOrder(const Values &terms) const {
    float total = 0;
    for (const float term : terms) {
      total += term;
      round({&total, 1});
    }
    return total;
  }

private:
  void round(std::span<float> sums) const {
    if (row.element() == Element::F32)
      return;
    std::vector<std::byte> narrow(sums.size() * row.elementBytes());
    isa::convertRow(std::as_bytes(sums).data(), std::ssize(sums), narrow.data(),
                    {Element::F32, row.element(), isa::Rounding::NearestEven, saturation});
    isa::widen(narrow.data(), row.element(), std::ssize(sums), sums.data());
  }

  Grid row;
  std::vector<bool> active;
  Values values;
  isa::Saturation saturation;
};

int64_t lanesOf(ReducedGroup group, Type type) {
  return group == ReducedGroup::Pair ? 2 : (group == ReducedGroup::Block ? kBlockBytes : kRepeatBytes) / bytesOf(type);
}

// The bytes of one group's result.
int64_t resultBytesOf(ReduceOrder order, Type type) {
  if (order == ReduceOrder::ORDER_ONLY_INDEX)
    return sizeof(uint32_t);
  return bytesOf(type, order == ReduceOrder::ORDER_ONLY_VALUE ? 1 : 2);
}

uint64_t resultOf(ReduceOrder order, Type type, uint64_t value, uint64_t index) {
  switch (order) {
  case ReduceOrder::ORDER_VALUE_INDEX:
    return value | (index << type.bits);
  case ReduceOrder::ORDER_INDEX_VALUE:
    return index | (value << type.bits);
  case ReduceOrder::ORDER_ONLY_INDEX:
    return index;
  case ReduceOrder::ORDER_ONLY_VALUE:
    break;
  }
  return value;
}

Element unsignedOf(int64_t bytes) { return bytes == 2 ? Element::U16 : bytes == 4 ? Element::U32 : Element::U64; }

void checkOperands(const Api &api, const Local &dst, int64_t dstAlignment, const Strided &src) {
  checkAlignment(api, {"dst", dst}, dstAlignment);
  checkAlignment(api, {"src", src.tensor});
  checkElement(api, dst.type, {elementOf(src.tensor.type)});
  checkRange(api, "srcBlkStride", src.blockStride, 0, UINT16_MAX);
  if (src.repeatStride != Strided::kContiguous)
    checkRange(api, "srcRepStride", src.repeatStride, 0, UINT16_MAX);
}

void rememberExtreme(const Api &api, const Terms &source, int64_t lane) {
  api.state<Reduced>().extremeBits = source.bitsAt(lane);
  api.state<Reduced>().extremeIndex = lane;
}

} // namespace

void reduceGroups(const Call &call, Reduction reduction, const Lanes &lanes, const Local &dst, int32_t dstStride,
                  const Strided &src) {
  const Api api(call);
  const Type type = src.tensor.type;
  checkInUb(api, {"dst", dst});
  checkInUb(api, {"src", src.tensor});
  checkElement(api, type, kHalfAndFloat);
  checkRange(api, "order", static_cast<int>(reduction.order), 0, 3);
  const bool isSum = reduction.type == ReduceType::SUM;
  const ReduceOrder order = isSum ? ReduceOrder::ORDER_ONLY_VALUE : reduction.order;
  const int64_t group = lanesOf(reduction.group, type);
  const int64_t perRepeat = kRepeatBytes / bytesOf(type, group);
  const int64_t bytes = resultBytesOf(order, type);
  checkOperands(api, dst, std::min(bytes * perRepeat, kBlockBytes), src);
  checkRange(api, "repeatTime", lanes.repeats, 0, AscendC::MAX_REPEAT_TIMES);
  checkRange(api, "dstRepStride", dstStride, 0, UINT16_MAX);
  const Walk walk(api, lanes, type);
  if (walk.isEmpty())
    return;

  Operation operation(api, Pipe::V);
  const Terms source(operation, walk, src);
  const Values sums = isSum ? source.sumsOf(group) : Values();
  Grid results(unsignedOf(bytes), {walk.repeats(), perRepeat});
  const auto hasResult = [&](int64_t repeat, int64_t place) {
    return place < perRepeat && source.hasAny(((repeat * perRepeat) + place) * group, group);
  };
  for (int64_t each = 0; each < source.size() / group; ++each) {
    const isa::Position place{each / perRepeat, each % perRepeat};
    if (!hasResult(place.row, place.col))
      continue;
    const int64_t best = isSum ? 0 : source.extremeOf(reduction.type, each * group, group);
    results.set(place.row, place.col,
                isSum ? source.bitsOf(sums[each]) : resultOf(order, type, source.bitsAt(best), best % group));
    if (source.isUndefined(each * group, group))
      results.markUndefined(place);
  }
  if (!isSum && reduction.group == ReducedGroup::Repeat)
    rememberExtreme(api, source, source.extremeOf(reduction.type, 0, source.size()));

  // A group with no lane is not written. Only the last repeat can have other lanes than the first.
  const int64_t pitch = dstStride * perRepeat * bytes;
  const auto write = [&](int64_t repeat, int64_t repeats) {
    for (int64_t first = 0, place = 0; repeats > 0 && place <= perRepeat; ++place)
      if (!hasResult(repeat, place)) {
        operation.write("dst", dst, results.window({repeat, first}, {repeats, place - first}),
                        (repeat * pitch) + (first * bytes), pitch);
        first = place + 1;
      }
  };
  write(0, walk.repeats() - 1);
  write(walk.repeats() - 1, 1);
}

void reduceAll(const Call &call, ReduceType type, const Lanes &lanes, const Local &dst, const Strided &src,
               const Local &scratch, bool givesIndex) {
  const Api api(call);
  const Type element = src.tensor.type;
  const bool isSum = type == ReduceType::SUM;
  const bool isCounted = lanes.form == Lanes::Form::Count;
  checkInUb(api, {"dst", dst});
  checkInUb(api, {"src", src.tensor});
  checkVectorOperands(api, {{"sharedTmpBuffer", scratch}});
  checkElement(api, element, kHalfAndFloat);
  const int64_t partialBytes = bytesOf(element, isSum ? 1 : 2);
  checkOperands(api, dst, partialBytes, src);
  checkCount(api, "repeatTime", lanes.repeats);
  const Walk walk(api, lanes, element);
  if (walk.isEmpty())
    return;

  // The library finishes these on the scalar unit.
  const bool endsOnScalarUnit =
      isSum ? isCounted : givesIndex || (isCounted && walk.size() % walk.lanes() != 0 && walk.repeats() > 1);
  Grid result(elementOf(element), {1, givesIndex && !isSum ? 2 : 1});
  {
    Operation operation(api, Pipe::V);
    const Terms source(operation, walk, src);
    if (!isSum || !isCounted)
      operation.useScratch("sharedTmpBuffer", scratch, walk.repeats() * partialBytes);
    if (isSum) {
      Values sums = source.sumsOf(walk.lanes());
      while (!isCounted && sums.size() > 1)
        sums = source.sumsOf(sums, walk.lanes());
      result.set(0, 0, api.state<Reduced>().sumBits = source.bitsOf(source.sumInOrder(sums)));
    } else {
      const int64_t best = source.extremeOf(type, 0, source.size());
      rememberExtreme(api, source, best);
      result.set(0, 0, source.bitsAt(best));
      if (givesIndex)
        result.set(0, 1,
                   (best / walk.lanes() * walk.streamOf("src", src).repeatPitch / bytesOf(element)) +
                       (best % walk.lanes()));
    }
    if (source.isUndefined(0, source.size()))
      result.markUndefined({}, result.size());
    operation.write("dst", dst, result);
  }
  if (endsOnScalarUnit)
    for (const PipePair pipes : {PipePair{Pipe::V, Pipe::S}, {Pipe::S, Pipe::V}, {Pipe::S, Pipe::Mte3}})
      passFlag(api, pipes);
}

Reduced lastReduced(const Call &call) {
  const Api api(call);
  passFlag(api, {Pipe::V, Pipe::S});
  return api.state<Reduced>();
}

} // namespace pw::ascendc
