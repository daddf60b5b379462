#include "device/Instruction.h"

#include "device/Bounds.h"
#include "device/Launch.h"

#include <exception>

namespace pw::device {
namespace {

struct Place {
  Memory name = Memory::Vec;
  // Null where definedness is not tracked: in global memory, for no bytes, or with the sanitizer off.
  LocalMemory *memory = nullptr;
  StridedBytes bytes;
};

LocalMemory &memoryOf(CoreState &core, const LocalRegion &region) {
  return (*(region.owner ? region.owner->state() : core).storage)[region.memory];
}

Place placeOf(CoreState &core, const LocalRegion &region) {
  if (!core.launch.sanitizes || isEmpty(region.bytes) || region.memory == Memory::Gm)
    return {};
  return {region.memory, &memoryOf(core, region), normalized(region.bytes)};
}

Place placeOf(CoreState &core, const std::byte *start, int64_t length) {
  if (!core.launch.sanitizes || length <= 0)
    return {};
  for (const Memory name : {Memory::Vec, Memory::Acc, Memory::Mat, Memory::Left, Memory::Right, Memory::Bias,
                            Memory::Scaling, Memory::LeftScale, Memory::RightScale})
    for (const CoreState *owner : core.block.cores)
      if (LocalMemory &memory = (*owner->storage)[name]; const std::optional<int64_t> offset = memory.offsetOf(start))
        return {name, &memory, {*offset, length}};
  return {};
}

std::optional<ByteRange> firstUndefined(const Place &place) {
  return place.memory ? place.memory->firstUndefined(place.bytes) : std::nullopt;
}

// What a result inherits from the undefined byte at `offset`: the first instruction to read it.
Taint taintOfReading(const CoreState &core, const LocalMemory &memory, int64_t offset) {
  const Taint earlier = memory.taintAt(offset);
  return earlier.wasRead ? earlier : Taint{core.site, true};
}

void mark(OpenInstruction &open, const Place &place, Taint taint) {
  if (!place.memory)
    return;
  // Marks come element by element, so most extend the last.
  if (!open.undefined.empty()) {
    OpenInstruction::Bytes &last = open.undefined.back();
    if (last.memory == place.memory && last.taint.site == taint.site && last.bytes.count == 1 &&
        place.bytes.count == 1 && last.bytes.end() == place.bytes.offset) {
      last.bytes.length += place.bytes.length;
      return;
    }
  }
  open.undefined.push_back({place.memory, place.bytes, taint});
}

void markResult(CoreState &core, const Place &place) {
  mark(core.instruction, place, core.instruction.readTaint.value_or(Taint{core.site}));
}

std::optional<ByteRange> firstUndefinedButPadding(const Place &place) {
  for (int64_t index = 0; index < place.bytes.count; ++index) {
    for (ByteRange rest = runOf(place.bytes, index); rest.begin < rest.end;) {
      const std::optional<ByteRange> range = place.memory->firstUndefined({rest.begin, rest.end - rest.begin});
      if (!range)
        break;
      if (!place.memory->taintAt(range->begin).isProductPadding)
        return range;
      rest.begin = (range->begin / kBlockBytes + 1) * kBlockBytes;
    }
  }
  return std::nullopt;
}

void warnOfPadding(CoreState &core, std::string_view operand, const Place &place, ByteRange range) {
  const Origin &origin = core.instruction.work.origin;
  const Site *product = place.memory->taintAt(range.begin).site;
  if (core.launch.reporter.isNew(FindingKind::Uninitialized, origin.site, product))
    core.launch.reporter.add(
        origin.issued,
        {FindingKind::Uninitialized,
         Severity::Warning,
         text({origin.site->instruction, " reads ", describe(range, place.name, nullptr), " as ", operand,
               ", which are the padding of a product and may hold anything (", describe(origin), ")"}),
         {locate(*origin.site), locate(*product, "the valid rows and columns of this product end before them")},
         "unless nothing uses the stored padding, store only the valid shape of the product"});
}

void require(CoreState &core, std::string_view operand, const Place &place) {
  const std::optional<ByteRange> first = firstUndefined(place);
  if (!first)
    return;
  const std::optional<ByteRange> range = firstUndefinedButPadding(place);
  if (!range)
    return warnOfPadding(core, operand, place, *first);
  const Origin &origin = core.instruction.work.origin;
  if (!core.launch.reporter.isNew(FindingKind::Uninitialized, origin.site))
    return;
  const Taint taint = place.memory->taintAt(range->begin);
  Finding finding{
      FindingKind::Uninitialized,
      Severity::Error,
      text({origin.site->instruction, " reads ", describe(*range, place.name, nullptr), " as ", operand,
            taint.site ? ", which are undefined (" : ", which nothing has written (", describe(origin), ")"}),
      {locate(*origin.site)},
      "write the bytes before they are first read, or keep them out of the valid region"};
  if (taint.site)
    finding.locations.push_back(
        locate(*taint.site,
               text({taint.site->instruction, taint.wasRead ? " is the first to read the undefined bytes they come from"
                                                            : " leaves them undefined"})));
  core.launch.reporter.add(origin.issued, std::move(finding));
}

// Hands the accesses so far to their pipe.
void submit(CoreState &core) {
  Work &work = core.instruction.work;
  if (work.accesses.empty() && work.amount == 0)
    return;
  work.epoch = core.launch.tick();
  core.pipes.run(work);
  work.accesses.clear();
  work.amount = 0;
}

void announce(CoreState &core, const Access &access) {
  for (Observer *observer : core.launch.observers)
    observer->onAccess(core.handle, core.instruction.work.pipe, access);
}

// An op that works in place is one update.
void record(std::vector<Access> &accesses, const Access &access) {
  constexpr size_t kMostOperands = 8;
  if (access.kind == AccessKind::Read || access.kind == AccessKind::Write)
    for (Access &other : std::span(accesses).first(std::min(accesses.size(), kMostOperands))) {
      if (other.memory != access.memory || other.owner != access.owner || !areSame(other.bytes, access.bytes) ||
          other.kind == AccessKind::Scratch)
        continue;
      if (other.kind != access.kind)
        other.kind = AccessKind::Update;
      return;
    }
  accesses.push_back(access);
}

} // namespace

Instruction::Instruction(Core &core, Pipe pipe) : core(core.state()), exceptionsAtStart(std::uncaught_exceptions()) {
  this->core.requirePipe(pipe);
  OpenInstruction &open = this->core.instruction;
  open.work.origin = this->core.issue();
  open.work.pipe = pipe;
  open.work.traits = {};
  open.work.amount = 0;
  open.work.accesses.clear();
  open.written.clear();
  open.scratch.clear();
  open.undefined.clear();
  open.readTaint.reset();
}

Instruction::~Instruction() {
  if (std::uncaught_exceptions() > exceptionsAtStart)
    return;
  submit(core);
  const OpenInstruction &open = core.instruction;
  for (const OpenInstruction::Bytes &each : open.scratch)
    each.memory->undefine(each.bytes, each.taint);
  for (const OpenInstruction::Bytes &each : open.written)
    each.memory->define(each.bytes);
  for (const OpenInstruction::Bytes &each : open.undefined)
    each.memory->undefine(each.bytes, each.taint);
}

std::byte *Instruction::access(AccessKind kind, std::string_view operand, const LocalRegion &region) {
  if (region.memory == Memory::Acc)
    backlog().finish();
  return accessLater(kind, operand, region);
}

Backlog &Instruction::backlog() const { return core.launch.backlog; }

std::byte *Instruction::accessLater(AccessKind kind, std::string_view operand, const LocalRegion &region) {
  OpenInstruction &open = core.instruction;
  const bool isAccess = !isEmpty(region.bytes);
  if (!isAccess && region.memory == Memory::Gm)
    return nullptr;
  if (isAccess) {
    const Access access = resolve(core, open.work.pipe, kind, operand, region);
    announce(core, access);
    record(open.work.accesses, access);
  }
  const int64_t capacity = capacityOf(region.memory, core.launch.arch);
  std::byte *start = memoryOf(core, region).open(capacity) + std::clamp<int64_t>(region.bytes.offset, 0, capacity);
  const Place place = placeOf(core, region);
  if (!place.memory)
    return start;

  if (kind == AccessKind::Scratch) {
    open.work.traits.usesScratch = true;
    open.scratch.push_back({place.memory, place.bytes, {core.site}});
    return start;
  }
  if (kind != AccessKind::Write && !open.readTaint)
    if (const std::optional<ByteRange> range = firstUndefined(place))
      open.readTaint = taintOfReading(core, *place.memory, range->begin);
  if (kind != AccessKind::Read)
    open.written.push_back({place.memory, place.bytes});
  return start;
}

std::byte *Instruction::access(AccessKind kind, std::string_view operand, const GlobalRegion &region) {
  Work &work = core.instruction.work;
  const size_t first = work.accesses.size();
  resolve(core, kind, operand, region, work.accesses);
  for (const Access &access : std::span(work.accesses).subspan(first)) {
    announce(core, access);
    if (core.launch.sanitizes)
      core.launch.scalarCaches.access(work, access);
  }
  // Only now is it certain that the launch goes on, and that the bytes will be set.
  if (region.isOverwritten && region.buffer)
    for (const Access &access : std::span(work.accesses).subspan(first))
      region.buffer->touch(access.bytes, /*isOverwritten=*/true);
  return static_cast<std::byte *>(const_cast<void *>(region.start));
}

void Instruction::continueOn(Pipe pipe) {
  core.requirePipe(pipe);
  submit(core);
  core.instruction.work.pipe = pipe;
}

void Instruction::handOver(Pipe pipe, int64_t id) {
  const Pipe from = core.instruction.work.pipe;
  continueOn(pipe);
  core.flags.passHidden(from, pipe, id);
}

void Instruction::usesHiddenFlag(Pipe from, Pipe to, int64_t id) { core.flags.claimHidden(from, to, id); }
void Instruction::setMatmul(MatmulShape shape) { core.instruction.work.traits.matmul = shape; }
void Instruction::useUnitFlag() { core.instruction.work.traits.usesUnitFlag = true; }
void Instruction::setChangesNothing(bool isSo) { core.instruction.work.traits.changesNothing = isSo; }
void Instruction::addWork(int64_t amount) { core.instruction.work.amount += amount; }

bool Instruction::readsUndefined() const { return core.instruction.readTaint.has_value(); }
bool Instruction::isDefined(const LocalRegion &region) const { return !firstUndefined(placeOf(core, region)); }

bool Instruction::isDefined(const std::byte *start, int64_t length) const {
  return !firstUndefined(placeOf(core, start, length));
}

void Instruction::forEachUndefined(const std::byte *start, int64_t length,
                                   const std::function<void(int64_t, int64_t)> &visit) const {
  Place rest = placeOf(core, start, length);
  const ByteRange all = runOf(rest.bytes, 0);
  while (const std::optional<ByteRange> range = firstUndefined(rest)) {
    visit(range->begin - all.begin, range->end - all.begin);
    rest.bytes = {range->end, all.end - range->end};
  }
}

void Instruction::markUndefined(const LocalRegion &region) { markResult(core, placeOf(core, region)); }
void Instruction::markUndefined(const std::byte *start, int64_t length) {
  markResult(core, placeOf(core, start, length));
}

void Instruction::markAsProductPadding() {
  for (OpenInstruction::Bytes &each : core.instruction.undefined)
    each.taint = {.site = core.site, .isProductPadding = true};
}

void Instruction::copyDefinedness(const std::byte *to, const std::byte *from, int64_t length) {
  const Place source = placeOf(core, from, length);
  forEachUndefined(from, length, [&](int64_t begin, int64_t end) {
    mark(core.instruction, placeOf(core, to + begin, end - begin),
         taintOfReading(core, *source.memory, source.bytes.offset + begin));
  });
}

void Instruction::requireDefined(std::string_view operand, const LocalRegion &region) {
  require(core, operand, placeOf(core, region));
}

void Instruction::requireDefined(std::string_view operand, const std::byte *start, int64_t length) {
  require(core, operand, placeOf(core, start, length));
}

} // namespace pw::device
