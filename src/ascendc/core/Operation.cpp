#include "ascendc/core/Operation.h"

#include "ascendc/core/Queues.h"
#include "isa/Formula.h"

namespace pw::ascendc {
namespace {

using AscendC::ReduceType;

device::GlobalRegion regionOf(const Global &tensor, StridedBytes bytes) {
  return {.start = startOf(tensor) + bytes.offset, .length = bytes.length, .strides = {{{bytes.count, bytes.pitch}}}};
}

const isa::Formula &formulaOf(ReduceType mode) {
  if (mode == ReduceType::SUM)
    return isa::formulas::kAdd;
  return mode == ReduceType::MAX ? isa::formulas::kMax : isa::formulas::kMin;
}

} // namespace

void checkAccess(const Api &api, AccessKind kind, std::string_view name, const Local &tensor, StridedBytes bytes) {
  if (tensor.position == TPosition::MAX)
    api.fail(text("uses ", name, ", a tensor that was never given memory"), FindingKind::ApiMisuse);
  checkNotFreed(api, name, tensor);
  checkStartsInBuffer(api, name, tensor);
  const bool writes = kind != AccessKind::Read;
  if (bytes.end() > sizeOf(tensor))
    api.report(FindingKind::OutOfBounds,
               text(writes ? "writes" : "reads", " bytes [", bytes.offset, ", ", bytes.end(), ") of ", name,
                    ", a tensor of ", std::max<int64_t>(sizeOf(tensor), 0), " bytes"));
}

Operation::Operation(const Api &api, Pipe pipe)
    : api(api), scope(api.core, pipe), pipe(pipe),
      sync(api.call.hasAutomaticSync && api.isOn(CoreKind::Vector) ? &api.automaticSync() : nullptr) {}

Operation::~Operation() {
  if (sync)
    sync->endInstruction(pipe);
}

std::byte *Operation::access(AccessKind kind, std::string_view name, const Local &tensor, StridedBytes bytes) {
  if (device::isEmpty(bytes))
    return nullptr;
  const bool writes = kind != AccessKind::Read;
  checkAccess(api, kind, name, tensor, bytes);
  bytes.offset += tensor.address;
  if (sync)
    sync->prepare(api.core, pipe, {bytes.offset, bytes.end()}, writes);
  return scope.access(kind, name, {.memory = api.memoryOf(tensor), .bytes = bytes, .alignment = 1});
}

std::byte *Operation::access(AccessKind kind, std::string_view name, const device::GlobalRegion &region) {
  if (sync) {
    const auto begin = reinterpret_cast<int64_t>(region.start);
    int64_t end = begin + region.length;
    for (const device::Stride &stride : region.strides)
      end += (stride.count - 1) * stride.pitch;
    sync->prepare(api.core, pipe, {begin, end}, kind != AccessKind::Read);
  }
  return scope.access(kind, name, region);
}

void Operation::copyIn(const std::byte *from, StridedBytes bytes, Grid &values, GridBytes to) {
  isa::copyRows({values.at(0) + to.offset, to.pitch}, {from, bytes.pitch}, bytes.count, bytes.length);
  if (!scope.readsUndefined())
    return;
  for (int64_t run = 0; run < bytes.count; ++run)
    scope.forEachUndefined(from + (run * bytes.pitch), bytes.length, [&](int64_t begin, int64_t end) {
      values.addMarks();
      std::fill_n(values.marksAt(0) + to.offset + (run * to.pitch) + begin, end - begin, Grid::kUndefined);
    });
}

Grid Operation::read(std::string_view name, const Local &tensor, Element element, StridedBytes bytes) {
  const Extent size{bytes.count, bytes.length / bytesOf(element)};
  std::byte *start = access(AccessKind::Read, name, tensor, bytes);
  if (!start || !scope.readsUndefined())
    return {element, size, start, bytes.count == 1 ? bytes.length : bytes.pitch};
  Grid values(element, size);
  copyIn(start, bytes, values, {0, bytes.length});
  return values;
}

Grid Operation::read(std::string_view name, const Global &tensor, Element element, StridedBytes bytes) {
  return {element,
          {bytes.count, bytes.length / bytesOf(element)},
          access(AccessKind::Read, name, regionOf(tensor, bytes)),
          bytes.pitch};
}

void Operation::readInto(std::string_view name, const Local &tensor, StridedBytes bytes, Grid &values, GridBytes to) {
  if (const std::byte *start = access(AccessKind::Read, name, tensor, bytes))
    copyIn(start, bytes, values, to);
}

void Operation::writeRows(std::byte *to, StridedBytes bytes, isa::SourceRows from, const std::byte *marks) {
  if (!to)
    return;
  isa::copyRows({to, bytes.pitch}, from, bytes.count, bytes.length);
  for (int64_t run = 0; marks && run < bytes.count; ++run) {
    const std::byte *first = marks + (run * from.pitch);
    const std::byte *last = first + bytes.length;
    for (const std::byte *begin = first; (begin = std::find(begin, last, Grid::kUndefined)) != last;) {
      const std::byte *end = std::find(begin, last, std::byte{0});
      scope.markUndefined(to + (run * bytes.pitch) + (begin - first), end - begin);
      begin = end;
    }
  }
}

void Operation::write(std::string_view name, const Local &tensor, const Grid &rows, int64_t offset, int64_t pitch) {
  const StridedBytes bytes{offset, rows.rowBytes(), pitch, rows.rows()};
  writeRows(access(AccessKind::Write, name, tensor, bytes), bytes, rows.rowsAt(),
            rows.mayBeUndefined() ? rows.marksAt(0) : nullptr);
}

void Operation::writeFrom(std::string_view name, const Local &tensor, StridedBytes bytes, const Grid &values,
                          GridBytes from) {
  writeRows(access(AccessKind::Write, name, tensor, bytes), bytes, {values.at(0) + from.offset, from.pitch},
            values.mayBeUndefined() ? values.marksAt(0) + from.offset : nullptr);
}

void Operation::write(std::string_view name, const Global &tensor, const Grid &rows, int64_t offset, int64_t pitch) {
  const Registers &registers = api.registers();
  const bool isAtomic = registers.atomicMode != ReduceType::NONE;
  std::byte *start = access(isAtomic ? AccessKind::AtomicAdd : AccessKind::Write, name,
                            regionOf(tensor, {offset, rows.rowBytes(), pitch, rows.rows()}));
  if (!isAtomic) {
    for (int64_t row = 0; row < rows.rows() && !changesGlobalMemory; ++row)
      changesGlobalMemory = !std::equal(rows.at(row), rows.at(row) + rows.rowBytes(), start + (row * pitch));
    scope.setChangesNothing(!changesGlobalMemory);
    return rows.copyOut({}, rows.size(), start, pitch);
  }
  // Row by row, since rows may share bytes.
  const Grid values = rows.as(registers.atomicElement);
  const Grid target(values.element(), values.size(), start, pitch);
  for (int64_t row = 0; row < values.rows(); ++row)
    isa::apply(formulaOf(registers.atomicMode), target.row(row), values.row(row))
        .copyOut({}, {1, values.cols()}, target.at(row), 0);
}

void Operation::useScratch(std::string_view name, const Local &tensor, int64_t bytes) {
  access(AccessKind::Scratch, name, tensor, {0, bytes});
}

void Operation::useLibraryScratch(int64_t bytes) {
  constexpr Local kScratch{.position = TPosition::VECCALC,
                           .address = kLibraryScratchStart,
                           .end = kLibraryScratchStart + kLibraryScratchBytes};
  if (api.core.arch() == Arch::A3)
    useScratch("the library's scratch", kScratch, std::min(bytes, kLibraryScratchBytes));
}

void giveWayIfPolling(const Api &api, const std::byte *start, int64_t length) {
  // A loop may look at several places in turn, so this counts the reads since the last new one.
  struct Polls {
    std::array<const std::byte *, 64> recent{};
    size_t next = 0;
    int repeats = 0;
  };
  constexpr int kPatience = 256;
  constexpr int64_t kMostPolledBytes = 4096;
  Polls &polls = api.state<Polls>();
  if (length > kMostPolledBytes)
    return;
  if (std::ranges::find(polls.recent, start) == polls.recent.end()) {
    polls.recent[polls.next++ % polls.recent.size()] = start;
    polls.repeats = 0;
  } else if (++polls.repeats % kPatience == 0) {
    api.core.test({start, length}, [] { return false; });
  }
}

} // namespace pw::ascendc
