#include "ascendc/vector/Walk.h"

namespace pw::ascendc {
namespace {

constexpr int64_t kWordBits = 64;
// Far more than fit in UB, which strides of 0 allow.
constexpr int64_t kMostLanes = int64_t{1} << 24;

std::array<uint64_t, 2> firstBits(uint64_t count) {
  const auto word = [](uint64_t bits) { return bits >= kWordBits ? AscendC::FULL_MASK : (uint64_t{1} << bits) - 1; };
  return {word(count), count > kWordBits ? word(count - kWordBits) : 0};
}

// The mask that the instruction runs with.
VectorMask applyMask(VectorMask &mask, const Lanes &given, int64_t lanes) {
  if (!given.isSetMask)
    return mask;
  if (given.form == Lanes::Form::Count) {
    mask = {};
    return {.isCounter = true, .words = {given.value}};
  }
  if (given.form == Lanes::Form::Bits)
    mask.words = {given.bits[0], lanes > kWordBits && !mask.isCounter ? given.bits[1] : 0};
  else
    mask.words = mask.isCounter ? std::array<uint64_t, 2>{given.value} : firstBits(given.value);
  return mask;
}

} // namespace

Walk::Walk(int64_t lanes, int64_t repeats) : lanesPerRepeat(lanes) { add({0, repeats, 0, lanes}); }

Walk::Walk(const Api &api, const Lanes &given, Type widest, Counter counter)
    : lanesPerRepeat(std::max<int64_t>(kRepeatBytes * 8 / widest.bits, 1)) {
  checkLanes(api, given, widest);
  if (api.isOn(CoreKind::Cube))
    return;
  const VectorMask mask = applyMask(api.registers().mask, given, lanesPerRepeat);
  const int64_t count = static_cast<uint32_t>(mask.words[0]);
  if (mask.isCounter && counter == Counter::LanesOfEachRepeat) {
    lanesPerRepeat = count;
    add({0, given.repeats, 0, count});
  } else if (mask.isCounter) {
    add({0, count / lanesPerRepeat, 0, lanesPerRepeat});
    add({count / lanesPerRepeat, 1, 0, count % lanesPerRepeat});
  } else {
    const int64_t end = std::min(lanesPerRepeat, 2 * kWordBits);
    for (int64_t first = 0, lane = 0; lane <= end; ++lane)
      if (lane == end || ((mask.words[lane / kWordBits] >> (lane % kWordBits)) & 1) == 0) {
        add({0, given.repeats, first, lane - first});
        first = lane + 1;
      }
  }
  if (columns > kMostLanes)
    api.fail(text("covers ", columns, " elements, which is more than UB holds"), FindingKind::OutOfBounds);
}

void Walk::add(Piece piece) {
  if (piece.repeats <= 0 || piece.lanes <= 0)
    return;
  pieces.push_back(piece);
  repeatCount = piece.firstRepeat + piece.repeats;
  columns = ((repeatCount - 1) * lanesPerRepeat) + piece.firstLane + piece.lanes;
  activeCount += piece.repeats * piece.lanes;
}

std::vector<bool> Walk::activeLanes() const {
  std::vector<bool> active(repeatCount * lanesPerRepeat);
  for (const Piece &piece : pieces)
    for (int64_t repeat = piece.firstRepeat; repeat < piece.firstRepeat + piece.repeats; ++repeat)
      std::fill_n(active.begin() + (repeat * lanesPerRepeat) + piece.firstLane, piece.lanes, true);
  return active;
}

Walk Walk::only(int64_t repeat) const {
  Walk one(lanesPerRepeat, 0);
  for (const Piece &piece : pieces)
    if (piece.firstRepeat <= repeat && repeat < piece.firstRepeat + piece.repeats)
      one.add({0, 1, piece.firstLane, piece.lanes});
  return one;
}

Stream Walk::streamOf(const char *name, const Strided &operand) const {
  const bool isPacked = operand.repeatStride == Strided::kContiguous;
  return {name, operand.tensor, operand.blockStride * kBlockBytes,
          isPacked ? bytesOf(operand.tensor.type, lanesPerRepeat) : operand.repeatStride * kBlockBytes};
}

bool Walk::isContiguous(const Stream &stream) const {
  return activeCount == columns && stream.blockPitch == stream.bytesPerBlock &&
         (repeatCount == 1 || stream.repeatPitch == bytesOf(stream.tensor.type, lanesPerRepeat));
}

void Walk::forEachRun(const Stream &stream, const std::function<void(StridedBytes, GridBytes)> &visit) const {
  const Type type = stream.tensor.type;
  if (isContiguous(stream))
    return visit({0, bytesOf(type, columns)}, {});
  const int64_t rowPitch = bytesOf(type, lanesPerRepeat);
  for (const Piece &piece : pieces) {
    const int64_t end = bytesOf(type, piece.firstLane + piece.lanes);
    for (int64_t begin = bytesOf(type, piece.firstLane); begin < end;) {
      const int64_t block = begin / stream.bytesPerBlock;
      const int64_t stop =
          stream.blockPitch == stream.bytesPerBlock ? end : std::min(end, (block + 1) * stream.bytesPerBlock);
      const int64_t offset =
          (piece.firstRepeat * stream.repeatPitch) + (block * stream.blockPitch) + (begin % stream.bytesPerBlock);
      visit({offset, stop - begin, stream.repeatPitch, piece.repeats},
            {(piece.firstRepeat * rowPitch) + begin, rowPitch});
      begin = stop;
    }
  }
}

int64_t Walk::reachOf(const Stream &stream) const {
  int64_t reach = 0;
  forEachRun(stream, [&](StridedBytes bytes, GridBytes) { reach = std::max(reach, bytes.end()); });
  return reach;
}

Grid Walk::read(Operation &operation, const Stream &stream) const {
  const Element element = elementOf(stream.tensor.type);
  const int64_t length = bytesOf(stream.tensor.type, columns);
  if (isContiguous(stream))
    return operation.read(stream.name, stream.tensor, element, {0, length});
  Grid row(element, {1, length / bytesOf(element)});
  std::fill_n(row.at(0), length, std::byte{0});
  forEachRun(stream,
             [&](StridedBytes bytes, GridBytes to) { operation.readInto(stream.name, stream.tensor, bytes, row, to); });
  return row;
}

void Walk::write(Operation &operation, const Stream &stream, const Grid &row) const {
  if (stream.blockPitch == 0 && bytesOf(stream.tensor.type, only(0).size()) > stream.bytesPerBlock)
    operation.api.warn(text("has a block stride of 0 for ", stream.name, ", which leaves its result undefined"));
  forEachRun(stream, [&](StridedBytes bytes, GridBytes from) {
    operation.writeFrom(stream.name, stream.tensor, bytes, row, from);
  });
}

void setMaskMode(const Call &call, AscendC::MaskMode mode) {
  Api(call).registers().mask.isCounter = mode == AscendC::MaskMode::COUNTER;
}

void setMaskBits(const Call &call, uint64_t high, uint64_t low) { Api(call).registers().mask.words = {low, high}; }

void setMaskLength(const Call &call, Type type, AscendC::MaskMode mode, int32_t lanes) {
  const Api api(call);
  VectorMask &mask = api.registers().mask;
  const bool isCount = mode == AscendC::MaskMode::COUNTER;
  checkRange(api, "len", lanes, 0, isCount ? INT32_MAX : kRepeatBytes * 8 / type.bits);
  mask.words = isCount ? std::array<uint64_t, 2>{static_cast<uint64_t>(lanes)} : firstBits(lanes);
}

} // namespace pw::ascendc
