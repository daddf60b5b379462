// Entry i of a ring of N slots is in slot i mod N. One flag says "ready" for each entry. The next flag returns credits,
// one for each P entries: the consumer signals when (i + 1) mod P = 0, and the producer waits when i >= N and
// i mod P = 0. A split gives each vector core one half of the cube core's tile.

#include "isa/Fifo.h"

#include "isa/Faults.h"
#include "isa/Fixpipe.h"
#include "isa/Partners.h"
#include "isa/RingMarks.h"
#include "isa/Transfer.h"
#include "isa/instructions/Families.h"
#include "isa/instructions/GlobalTransfers.h"
#include "target/FifoCredits.h"

#include <bit>

namespace pw::isa {
namespace {

using device::AccessKind;

// One direction of a FIFO, as one core sees it.
class Ring {
public:
  Ring(Core &core, Fifo &fifo, bool toCube, Split split, std::optional<int64_t> half);

  bool isInGm() const { return fifo.ringInGm || core.arch() == Arch::A3; }
  int64_t period() const { return slotsPerCredit(fifo.slotCount); }

  // Each waits until the next entry may be used, and gives its number.
  int64_t awaitFreeSlot() const;
  int64_t awaitEntry() const;
  void publish() const;
  void release() const;

  void awaitCredit() const { awaitPartners(core, pushPipe(core.kind()), readyFlag() + 1, partners()); }
  void signalReady() const { signalPartners(core, pushPipe(core.kind()), readyFlag(), partners()); }
  void awaitReady() const {
    awaitPartners(core, isInGm() ? Pipe::Mte2 : handoverPipe(core.kind()), readyFlag(), partners());
  }
  void signalCredit() const {
    signalPartners(core, creditPipe(core.kind(), isInGm(), core.arch()), readyFlag() + 1, partners());
  }

  int64_t localSlot(int64_t entry, const Tile &tile) const;
  void bind(int64_t entry, GlobalTensor &view) const;
  void storeToSlot(int64_t entry, const Tile &tile, const PushOptions &options) const;
  void loadFromSlot(int64_t entry, const Tile &tile) const;
  void pushToConsumer(int64_t entry, const Tile &tile, const PushOptions &options) const;

private:
  bool isSecondRing() const { return toCube && fifo.direction == FifoDirection::Both; }
  int64_t readyFlag() const { return fifo.flagBase + (isSecondRing() ? 2 : 0); }
  Partners partners() const { return split == Split::None ? Partners::FirstVectorCore : Partners::Both; }
  // How many vector cores lie down and across an entry.
  Extent halves() const {
    return {split == Split::UpDown || split == Split::UpDownOdd ? 2 : 1,
            split == Split::LeftRight || split == Split::LeftRightOdd ? 2 : 1};
  }
  Position startOfHalf(int64_t index, Extent first) const {
    return {(halves().rows - 1) * index * first.rows, (halves().cols - 1) * index * first.cols};
  }
  void checkFits(int64_t bytes) const;
  Pointer globalSlot(int64_t slot) const;
  std::pair<RingMarks::Rows, std::byte *> accessSlot(Execution &run, AccessKind kind, int64_t entry, const Tile &tile,
                                                     Element element) const;
  Grid readPushed(Execution &run, const Tile &tile, Memory to, const PushOptions &options) const;

  Core &core;
  Fifo &fifo;
  bool toCube;
  Split split;
  int64_t half;
};

Extent times(Extent size, Extent factor) { return {size.rows * factor.rows, size.cols * factor.cols}; }
Extent over(Extent size, Extent factor) { return {size.rows / factor.rows, size.cols / factor.cols}; }

Ring::Ring(Core &core, Fifo &fifo, bool toCube, Split split, std::optional<int64_t> givenHalf)
    : core(core), fifo(fifo), toCube(toCube), split(split), half(givenHalf.value_or(core.vectorIndex())) {
  if (fifo.direction == (toCube ? FifoDirection::CubeToVector : FifoDirection::VectorToCube))
    failAsIt(core, FindingKind::InvalidOperand, "goes against the direction of the FIFO");
  if (fifo.slotCount <= 0 || fifo.slotBytes <= 0 || (fifo.ringInGm && fifo.localSlotCount <= 0))
    failAsIt(core, FindingKind::InvalidOperand, "uses a FIFO that has no slots");
  if (half != 0 && half != 1)
    failAsIt(core, FindingKind::InvalidOperand, text("is for half ", half, " of an entry, but the halves are 0 and 1"));
  if (fifo.ringInGm && fifo.direction == FifoDirection::Both && core.arch() == Arch::A5)
    failAsIt(core, FindingKind::Unsupported, "uses a two-way FIFO through global memory, which pto-isa lacks on a5");
}

int64_t Ring::awaitFreeSlot() const {
  if (fifo.producer.waits && fifo.pushed >= fifo.slotCount && fifo.pushed % period() == 0)
    awaitCredit();
  return fifo.pushed++;
}

int64_t Ring::awaitEntry() const {
  if (fifo.consumer.waits)
    awaitReady();
  return fifo.popped++;
}

void Ring::publish() const {
  if (fifo.producer.signals)
    signalReady();
}

// The library does not count frees: it goes by the latest pop.
void Ring::release() const {
  if (fifo.freed == fifo.popped)
    return reportThatIt(core, FindingKind::InvalidOperand, "frees a slot, but none is popped");
  ++fifo.freed;
  if (fifo.consumer.signals && fifo.popped % period() == 0)
    signalCredit();
}

// A5 packs the copies that it makes of a ring in global memory.
int64_t Ring::localSlot(int64_t entry, const Tile &tile) const {
  const int64_t count = fifo.ringInGm ? fifo.localSlotCount : fifo.slotCount;
  const int64_t bytes = fifo.ringInGm && core.arch() == Arch::A5 ? tile.layout.byteSize() : fifo.slotBytes;
  return (toCube ? fifo.matAddress : fifo.vecAddress) + (entry % count * bytes);
}

void Ring::checkFits(int64_t bytes) const {
  if (bytes > fifo.slotBytes)
    core.report(FindingKind::OutOfBounds, text("an entry of ", bytes, " bytes passes its slot of ", fifo.slotBytes));
}

Pointer Ring::globalSlot(int64_t slot) const {
  if (!fifo.ring)
    failAsIt(core, FindingKind::InvalidOperand,
             "needs a ring in global memory, but the FIFO was given no pointer to one");
  Pointer start = *fifo.ring;
  start.address += slot * fifo.slotBytes;
  return start;
}

// The library gives views the same slots in both directions, and takes a half to be as dense as its last two sizes.
void Ring::bind(int64_t entry, GlobalTensor &view) const {
  const Pointer slot = globalSlot(entry % fifo.slotCount);
  const Position first = startOfHalf(half, {view.sizes[3], view.sizes[4]});
  view.data.address = slot.address + (((first.row * view.sizes[4]) + first.col) * bytesOf(view.data.element));
  view.data.buffer = slot.buffer;
  if (fifo.marks && (core.kind() == CoreKind::Vector) == toCube)
    fifo.marks->forget(slot.address);
}

// An entry is a dense matrix, of which this core's `tile` may be one half.
std::pair<RingMarks::Rows, std::byte *> Ring::accessSlot(Execution &run, AccessKind kind, int64_t entry,
                                                         const Tile &tile, Element element) const {
  if (!tile.layout.isBoxed() && liesByColumns(tile) && tile.valid.cols > 1)
    failAsIt(core, FindingKind::InvalidOperand, "cannot move a column-major tile through a ring in global memory");
  Extent whole = tile.valid;
  Position first;
  if (core.kind() == CoreKind::Vector) {
    const Extent extra{split == Split::UpDownOdd ? 1 : 0, split == Split::LeftRightOdd ? 1 : 0};
    const Extent firstHalf{tile.valid.rows + (half * extra.rows), tile.valid.cols + (half * extra.cols)};
    whole = {(firstHalf.rows * halves().rows) - extra.rows, (firstHalf.cols * halves().cols) - extra.cols};
    first = startOfHalf(half, firstHalf);
  }
  const int64_t bytes = bytesOf(element);
  checkFits(whole.rows * whole.cols * bytes);
  Pointer start = globalSlot((entry % fifo.slotCount) + (isSecondRing() ? fifo.slotCount : 0));
  start.address += (kind == AccessKind::Write ? fifo.producer : fifo.consumer).entryOffset;
  const RingMarks::Rows rows{start.address, ((first.row * whole.cols) + first.col) * bytes, whole.cols * bytes};
  start.address += rows.offset;
  device::GlobalRegion region = regionAt(start, tile.valid.cols * bytes);
  if (tile.valid.rows > 1)
    region.strides[3] = {tile.valid.rows, rows.pitch};
  return {rows, run.scope.access(kind, "slot", region)};
}

// The library widens the bits of a scale as a signed number, and then says whether bytes have a sign.
Scalar parameterOf(float scale, Element result) {
  constexpr uint64_t kSignedBytes = uint64_t{1} << 46;
  const auto bits = static_cast<uint64_t>(int64_t{std::bit_cast<int32_t>(scale)});
  return {Element::U64, result == Element::I8 ? bits | kSignedBytes : bits & ~kSignedBytes};
}

Grid Ring::readPushed(Execution &run, const Tile &tile, Memory to, const PushOptions &options) const {
  if (fifo.usesUnitFlag && tile.memory == Memory::Acc)
    run.scope.useUnitFlag();
  const Element element = fifo.epilogue.element.value_or(tile.element);
  const Scalar parameter = parameterOf(options.scale.value_or(1), element);
  const Fixpipe fixpipe{.perColumn = options.scales,
                        .forAll = options.scale ? &parameter : nullptr,
                        .relu = fifo.epilogue.hasRelu ? Relu::Normal : Relu::None};
  return readThrough(fixpipe, run, "tile", tile, tile.valid, to, element);
}

void Ring::storeToSlot(int64_t entry, const Tile &tile, const PushOptions &options) const {
  Execution run(core, pushPipe(core.kind()));
  const Grid values = readPushed(run, tile, Memory::Gm, options);
  const auto [rows, start] = accessSlot(run, AccessKind::Write, entry, tile, values.element());
  values.copyOut({}, values.size(), start, rows.pitch);
  if (fifo.marks)
    fifo.marks->record(rows, values);
}

void Ring::loadFromSlot(int64_t entry, const Tile &tile) const {
  Execution run(core, Pipe::Mte2);
  const auto [rows, start] = accessSlot(run, AccessKind::Read, entry, tile, tile.element);
  const Grid values(tile.element, tile.valid, start, rows.pitch);
  writeLoaded(run, "tile", tile, fifo.marks ? fifo.marks->restore(rows, values) : values);
}

void Ring::pushToConsumer(int64_t entry, const Tile &tile, const PushOptions &options) const {
  Execution run(core, pushPipe(core.kind()));
  Tile slot{.memory = toCube ? Memory::Mat : Memory::Vec, .address = localSlot(entry, tile)};
  const Grid values = readPushed(run, tile, slot.memory, options);
  const Extent shape = toCube ? times(shapeOf(tile), halves()) : over(shapeOf(tile), halves());
  slot.element = values.element();
  slot.layout = {.rows = shape.rows, .cols = shape.cols, .elementBytes = values.elementBytes()};
  if (toCube) {
    // The copy keeps the order of the elements.
    slot.layout.blockOrder = tile.layout.blockOrder;
    slot.layout.boxOrder = tile.layout.boxOrder;
    checkFits(slot.layout.byteSize());
    run.write("slot", from(slot, startOfHalf(half, tile.valid)), values, inMemoryOfBlock(core, Memory::Mat));
    return;
  }
  if (fifo.epilogue.order != TensorLayout::Nd) {
    slot.layout.blockOrder = BlockOrder::ColMajor;
    slot.layout.boxOrder = fifo.epilogue.order == TensorLayout::Nz ? BoxOrder::RowMajor : BoxOrder::None;
  }
  const Extent part = over(tile.valid, halves());
  // A window has the shape of its parent, but only its valid rows are copied.
  checkFits(slot.layout.isRowMajor() ? part.rows * slot.layout.pitch() : slot.layout.window(0, 0, part).end());
  if (times(part, halves()) != tile.valid)
    reportMismatch(core, text("cannot halve the valid shape ", tile.valid, " of the tile"));
  for (unsigned index = 0; index < (split == Split::None ? 1 : 2); ++index)
    run.write("slot", slot, values.window(startOfHalf(index, part), part), inMemoryOfBlock(core, Memory::Vec, index));
}

Ring outgoing(Core &core, Fifo &fifo, Split split, std::optional<int64_t> half = std::nullopt) {
  return {core, fifo, core.kind() == CoreKind::Vector, split, half};
}
Ring incoming(Core &core, Fifo &fifo, Split split, std::optional<int64_t> half = std::nullopt) {
  return {core, fifo, core.kind() == CoreKind::Cube, split, half};
}

// The C++ passes it as 32 bits.
std::optional<int64_t> halfOf(const Scalar *half) {
  return half ? std::optional<int64_t>(static_cast<int32_t>(half->asInteger())) : std::nullopt;
}

void pushWithOperands(Core &core, Fifo &fifo, const Tile &tile, const Scalar *half, const Argument &scale,
                      Split split) {
  PushOptions options{.half = halfOf(half)};
  if (const auto *number = std::get_if<Scalar>(&scale))
    options.scale = static_cast<float>(number->asReal());
  if (const auto *scales = std::get_if<Tile *>(&scale))
    options.scales = *scales;
  tpush(core, fifo, tile, split, options);
}

void popWithOperands(Core &core, Fifo &fifo, Tile &tile, const Scalar *half, Split split) {
  tpop(core, fifo, tile, split, halfOf(half));
}

} // namespace

void tpush(Core &core, Fifo &fifo, const Tile &tile, Split split, const PushOptions &options) {
  const Ring ring = outgoing(core, fifo, split, options.half);
  const int64_t entry = ring.awaitFreeSlot();
  if (hasElements(core, "tile", tile))
    ring.isInGm() ? ring.storeToSlot(entry, tile, options) : ring.pushToConsumer(entry, tile, options);
  ring.publish();
}

void tpop(Core &core, Fifo &fifo, Tile &tile, Split split, std::optional<int64_t> half) {
  const Ring ring = incoming(core, fifo, split, half);
  const int64_t entry = ring.awaitEntry();
  tile.address = ring.localSlot(entry, tile);
  if (!ring.isInGm())
    return;
  if (hasElements(core, "tile", tile))
    ring.loadFromSlot(entry, tile);
  ring.release();
}

void tfree(Core &core, Fifo &fifo, Split split) {
  // A pop from global memory has freed the entry already.
  if (const Ring ring = incoming(core, fifo, split); !ring.isInGm())
    ring.release();
}

void talloc(Core &core, Fifo &fifo, GlobalTensor &view, Split split) {
  const Ring ring = outgoing(core, fifo, split);
  ring.bind(ring.awaitFreeSlot(), view);
}

void popView(Core &core, Fifo &fifo, GlobalTensor &view, Split split) {
  const Ring ring = incoming(core, fifo, split);
  ring.bind(ring.awaitEntry(), view);
}

void pushView(Core &core, Fifo &fifo, Split split) { outgoing(core, fifo, split).signalReady(); }

void freeView(Core &core, Fifo &fifo, Split split) { incoming(core, fifo, split).release(); }

void shakeHands(Core &core, Fifo &fifo, Handshake step) {
  const Split split = fifo.noSplit ? Split::None : Split::UpDown;
  const Ring ring = step <= Handshake::SignalReady ? outgoing(core, fifo, split) : incoming(core, fifo, split);
  constexpr std::array kSteps{&Ring::awaitCredit, &Ring::signalReady, &Ring::awaitReady, &Ring::signalCredit};
  (ring.*kSteps[static_cast<size_t>(step)])();
}

void closeFifo(Core &core, Fifo &fifo) {
  if (fifo.pushed == 0)
    return;
  const int64_t period = slotsPerCredit(fifo.slotCount);
  const int64_t taken = std::max<int64_t>(0, ((fifo.pushed - 1) / period) - ((fifo.slotCount - 1) / period));
  for (int64_t due = (fifo.pushed / period) - taken; due > 0; --due)
    shakeHands(core, fifo, Handshake::AwaitCredit);
}

void addFifoTransfers(Table &table) {
  table.add("tpush", pushWithOperands, {"split"});
  table.add("tpop", popWithOperands, {"split"});
  table.add("tfree", tfree, {"split"});
}

} // namespace pw::isa
