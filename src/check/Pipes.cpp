#include "check/Pipes.h"

namespace pw::check {
namespace {

size_t bitOf(Pipe pipe) { return static_cast<size_t>(pipe); }

} // namespace

Rules::Rules(const Program &program, bool trustLongVectorOps)
    : program(program), trustLongVectorOps(trustLongVectorOps) {
  uint16_t next = Pipes::kFirstFlagBit;
  for (const Pipe from : kPipes)
    for (const Pipe to : kPipes)
      if (isLegal(from, to))
        firstBits[from][to] = std::exchange(next, next + kEventIdCount);
}

bool Rules::isLegal(Pipe from, Pipe to) const {
  const auto has = [&](CoreKind core) {
    return program.core.value_or(core) == core && flagSupport(core, from, to) != FlagSupport::None;
  };
  return has(CoreKind::Cube) || has(CoreKind::Vector);
}

std::optional<size_t> Rules::bitOf(Pipe from, Pipe to, int64_t id) const {
  if (firstBits[from][to] == 0 || id < 0 || id >= int64_t{kEventIdCount})
    return std::nullopt;
  return firstBits[from][to] + id;
}

static bool startTogether(const Mark &earlier, const Mark &later) {
  const Expr &start = earlier.boxes.front().start;
  return start == later.boxes.front().start &&
         llvm::all_of(start.terms, [](const Term &term) { return term.tense == Tense::Present; });
}

bool Rules::needsOrder(const Mark &earlier, const Mark &later, bool isSameIteration, bool wasCopiedOut) const {
  const Touch &a = earlier.access->touch;
  const Touch &b = later.access->touch;
  if (a.usesUnitFlag && b.usesUnitFlag && a.pipe != b.pipe && later.access->memory == Memory::Acc)
    return false;
  if (!a.writes() && !b.writes())
    return later.access->memory == Memory::Acc && a.pipe != b.pipe;
  if (a.isAtomicAdd && b.isAtomicAdd)
    return false;
  if (a.pipe != b.pipe)
    return true;
  if (isSelfOrdered(a.pipe, program.arch) || a.isHandover || b.isHandover)
    return false;
  if (wasCopiedOut && b.usesUnitFlag && startTogether(earlier, later))
    return false;
  const bool isSameTile = earlier.boxes.front() == later.boxes.front() && startTogether(earlier, later);
  if (isSameTile && b.accumulates && b.product && a.product == b.product &&
      accumulatesInOrder(b.product->rows, b.product->cols))
    return false;
  return !(isSameTile && trustLongVectorOps && isSameIteration && later.access->trails(*earlier.access));
}

void Pipes::check(const Node &node, const Mark &mark, const Rules &rules, Overlap overlap, Report report,
                  std::vector<Entry> &added) const {
  const Access &access = *mark.access;
  const bool isScalar = access.throughScalarCache();
  const bool bypassesCache = access.memory == Memory::Gm && access.touch.pipe != Pipe::S;
  for (const Entry &entry : entries) {
    const Mark &earlier = *entry.mark;
    if (earlier.access->memory != access.memory)
      continue;
    const auto fault = [&](FindingKind kind) { report({kind, &node, earlier.access->op, &earlier, &mark}); };
    switch (entry.stage) {
    case Stage::InFlight:
      if (!entry.witnesses[bitOf(access.touch.pipe)] &&
          rules.needsOrder(earlier, mark, entry.witnesses[kSameIteration], entry.witnesses[kCopiedOut]) &&
          overlap(earlier, mark, false))
        fault(FindingKind::Race);
      // The line is fetched while a pipe may still be writing another part of it.
      if (isScalar && earlier.access->touch.writes() && earlier.access->touch.pipe != Pipe::S &&
          overlap(earlier, mark, true))
        added.push_back({&earlier, Stage::Stale});
      break;
    case Stage::Dirty:
    case Stage::WritingBack:
      if (bypassesCache && overlap(earlier, mark, access.touch.writes()))
        fault(FindingKind::StaleCache);
      break;
    case Stage::Cached:
      if (bypassesCache && access.touch.writes() && overlap(earlier, mark, true))
        added.push_back({&mark, Stage::Stale});
      break;
    case Stage::Stale:
      if (isScalar && overlap(earlier, mark, access.touch.writes()))
        fault(FindingKind::StaleCache);
      break;
    }
  }
}

void Pipes::execute(const Node &node, ArrayRef<const Mark *> marks, const Rules &rules, Overlap overlap,
                    Report report) {
  for (const HiddenFlag &hidden : std::get<Instruction>(node.action).hiddenFlags)
    for (const Raised &flag : raised)
      if (flag.bit == rules.bitOf(hidden.from, hidden.to, hidden.id))
        report({.kind = FindingKind::FlagOverflow,
                .node = &node,
                .other = flag.set->op,
                .value = flag.id,
                .hidden = &hidden});

  std::vector<Entry> added;
  for (const Mark *mark : marks)
    check(node, *mark, rules, overlap, report, added);
  for (const Mark *mark : marks) {
    const Access &access = *mark->access;
    if (access.touch.usesUnitFlag && access.touch.pipe == Pipe::Fix)
      noteCopyOut(*mark);
    if (access.throughScalarCache() && access.mayGoStale)
      added.push_back({mark, Stage::Cached});
    // The scalar unit has what it reads before it issues anything else.
    if (!access.watchers.empty() && (access.touch.pipe != Pipe::S || access.touch.writes()))
      added.push_back({mark, Stage::InFlight});
    if (!access.watchers.empty() && access.throughScalarCache() && access.touch.writes())
      added.push_back({mark, Stage::Dirty});
  }
  for (const Entry &entry : added)
    insert(entry);
}

// The copy waits for the products, and the next product with the unit flag for the copy.
void Pipes::noteCopyOut(const Mark &copy) {
  for (Entry &entry : entries)
    if (const Touch &touch = entry.mark->access->touch;
        touch.usesUnitFlag && touch.pipe == Pipe::M && startTogether(*entry.mark, copy))
      entry.witnesses.set(kCopiedOut);
}

// A later execution with the same bytes stands for the earlier one too.
void Pipes::insert(Entry entry) {
  entry.witnesses.set(kSameIteration, entry.mark->access->longResultBytes != 0);
  const auto place = std::ranges::lower_bound(entries, entry.key(), {}, &Entry::key);
  if (place != entries.end() && place->key() == entry.key())
    *place = entry;
  else
    entries.insert(place, entry);
}

void Pipes::tell(size_t from, size_t to) {
  for (Entry &entry : entries)
    if (entry.stage == Stage::InFlight &&
        (entry.witnesses[from] || (from < kPipeCount && from == bitOf(entry.mark->access->touch.pipe))))
      entry.witnesses.set(to);
}

// The scalar unit issues all later work, so what it knows, every pipe knows.
void Pipes::retire() {
  std::erase_if(entries, [](const Entry &entry) {
    const auto knows = [&](Pipe pipe) {
      return entry.witnesses[bitOf(pipe)] || !entry.mark->access->watchers.contains(pipe);
    };
    return entry.stage == Stage::InFlight && (entry.witnesses[bitOf(Pipe::S)] || llvm::all_of(kPipes, knows));
  });
}

void Pipes::lockBuffer(const Node &node, int64_t id, const Rules &rules, Report report) {
  const Flag &lock = std::get<Flag>(node.action);
  if (!hasBufferIds(rules.program.arch) || id < 0 || id >= int64_t{kBufferIdCount})
    return report({.kind = FindingKind::IllegalSync, .node = &node, .value = id});
  const size_t firstKey = Witnesses().size() + (id * kPipeCount);
  const size_t key = firstKey + bitOf(lock.from);
  auto *place = std::ranges::lower_bound(raised, firstKey, {}, &Raised::bit);
  const bool isHeld = place != raised.end() && place->bit < firstKey + kPipeCount;
  // A release shows what its pipe knew to all pipes, but its own work only to the others.
  const size_t known = kFirstBufferBit + (2 * id);
  const size_t done = known + 1;
  if (lock.isSet) {
    if (!isHeld || place->bit != key)
      return report({.kind = FindingKind::IllegalSync, .node = &node, .value = id});
    raised.erase(place);
    for (Entry &entry : entries)
      if (entry.stage == Stage::InFlight && entry.witnesses[bitOf(lock.from)])
        entry.witnesses.set(known);
    tell(bitOf(lock.from), done);
    return;
  }
  if (isHeld)
    return report({.kind = FindingKind::Deadlock, .node = &node, .other = place->set->op, .value = id});
  raised.insert(place, {key, id, &node});
  if (lock.kind == Flag::Kind::BufferIdWithoutWait)
    return;
  for (Entry &entry : entries)
    if (entry.stage == Stage::InFlight && entry.witnesses[entry.mark->access->touch.pipe == lock.to ? known : done])
      entry.witnesses.set(bitOf(lock.to));
  retire();
}

const Node *Pipes::flag(const Node &node, int64_t id, bool isMuted, const Rules &rules, Report report) {
  const Flag &flag = std::get<Flag>(node.action);
  if (flag.kind != Flag::Kind::Event) {
    lockBuffer(node, id, rules, report);
    return nullptr;
  }
  const std::optional<size_t> bit = rules.bitOf(flag.from, flag.to, id);
  if (!bit) {
    report({.kind = FindingKind::IllegalSync, .node = &node, .value = id});
    return nullptr;
  }
  auto *place = std::ranges::lower_bound(raised, *bit, {}, &Raised::bit);
  const Node *set = place != raised.end() && place->bit == *bit ? place->set : nullptr;
  if (flag.isSet && set) {
    report({.kind = FindingKind::FlagOverflow, .node = &node, .other = set->op, .value = id});
  } else if (flag.isSet) {
    raised.insert(place, {*bit, id, &node});
    if (!isMuted)
      tell(bitOf(flag.from), *bit);
  } else if (!set) {
    report({.kind = FindingKind::Deadlock, .node = &node, .value = id});
  } else {
    raised.erase(place);
    tell(*bit, bitOf(flag.to));
    for (Entry &entry : entries)
      entry.witnesses.reset(*bit);
    retire();
  }
  return set;
}

void Pipes::barrier(Pipe pipe) {
  // The scalar unit has no barrier of its own.
  if (pipe == Pipe::S)
    return;
  for (Entry &entry : entries)
    if (entry.stage == Stage::InFlight && (pipe == Pipe::All || pipe == entry.mark->access->touch.pipe))
      entry.witnesses.set(bitOf(pipe == Pipe::All ? Pipe::S : pipe));
  retire();
}

void Pipes::flushCache(function_ref<bool(const Mark &)> isInLine) {
  std::erase_if(entries, [&](const Entry &entry) { return entry.stage >= Stage::Cached && isInLine(*entry.mark); });
  for (Entry &entry : entries)
    if (entry.stage == Stage::Dirty && isInLine(*entry.mark))
      entry.stage = Stage::WritingBack;
  normalize();
}

void Pipes::awaitWriteBacks() {
  std::erase_if(entries, [](const Entry &entry) { return entry.stage == Stage::WritingBack; });
}

void Pipes::exchange(const Exchange &exchange) {
  if (exchange.waits)
    tell(kAbroad, bitOf(exchange.pipe));
  else
    tell(bitOf(exchange.pipe), kAbroad);
  retire();
}

void Pipes::finish(Report report) const {
  for (const Raised &flag : raised)
    report({.kind = FindingKind::FlagLeak, .node = flag.set, .value = flag.id});
}

bool Pipes::hasSameFlags(const Pipes &other) const {
  return std::ranges::equal(raised, other.raised, {}, &Raised::bit, &Raised::bit);
}

// Equal entries become one that has only the witnesses of both.
void Pipes::normalize() {
  std::ranges::sort(entries, {}, &Entry::key);
  size_t kept = 0;
  for (const Entry &entry : entries) {
    if (kept > 0 && entries[kept - 1].key() == entry.key())
      entries[kept - 1].witnesses &= entry.witnesses;
    else
      entries[kept++] = entry;
  }
  entries.resize(kept);
}

bool Pipes::join(const Pipes &other, function_ref<void(const Node *, const Node *)> meet) {
  for (const auto [own, others] : llvm::zip_equal(raised, other.raised))
    meet(own.set, others.set);
  const std::vector<Entry> before = entries;
  llvm::append_range(entries, other.entries);
  normalize();
  return !std::ranges::equal(
      before, entries, [](const Entry &a, const Entry &b) { return a.key() == b.key() && a.witnesses == b.witnesses; });
}

void Pipes::replaceMarks(int fromDepth, function_ref<const Mark *(const Mark *)> replace) {
  bool changed = false;
  for (Entry &entry : entries) {
    if (entry.mark->depth >= fromDepth) {
      entry.mark = replace(entry.mark);
      changed = true;
    }
  }
  if (changed)
    normalize();
}

void Pipes::endIteration(unsigned depth) {
  for (Entry &entry : entries)
    if (entry.mark->access->depth >= depth)
      entry.witnesses.reset(kSameIteration);
}

void Pipes::keepLatest(size_t count) {
  if (entries.size() > 2 * count)
    entries.erase(entries.begin(), entries.end() - static_cast<ptrdiff_t>(count));
}

} // namespace pw::check
