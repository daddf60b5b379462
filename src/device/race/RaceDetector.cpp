#include "device/race/RaceDetector.h"

#include "device/race/RaceReport.h"

namespace pw::device {
namespace {

bool isRace(Verdict verdict) { return verdict == Verdict::Race || verdict == Verdict::LongVectorRace; }

// Whatever would race with `earlier` from now on also races with this write, or repeats a report.
bool supersedes(const Record &write, const Record &earlier, Verdict verdict) {
  return (verdict == Verdict::Ordered || (isRace(verdict) && earlier.origin.site == write.origin.site)) &&
         covers(write.bytes, earlier.bytes);
}

} // namespace

GlobalHistory &RaceDetector::BufferHistory::of(AccessKind kind) {
  if (kind == AccessKind::Read)
    return reads;
  return kind == AccessKind::AtomicAdd ? atomics : writes;
}

void RaceDetector::onWork(const Work &work, const Clock &known) {
  BlockHistory &block = blocks[work.origin.core.block];
  const auto localOf = [&](const Access &access) -> LocalHistory & {
    return block[access.owner][static_cast<size_t>(access.memory)];
  };
  for (const Access &access : work.accesses) {
    if (access.buffer)
      checkGlobal(buffers[access.buffer], {work, access}, access, known);
    else
      checkLocal(localOf(access), {work, access}, access, known);
  }
  for (const Access &access : work.accesses) {
    if (!access.buffer) {
      localOf(access).add({work, access});
      continue;
    }
    BufferHistory &history = buffers[access.buffer];
    history.of(access.kind).add({work, access});
    if (history.size() >= history.sizeToCoalesce)
      coalesce(history);
  }
}

void RaceDetector::checkLocal(const LocalHistory &history, const Record &later, const Access &access,
                              const Clock &known) {
  history.search(later, access.memory, rules.arch, known, [&](const Record &earlier) {
    const Verdict verdict = rules.judge(earlier, later, access.memory, known);
    if (!isRace(verdict) || history.hasCopyBetween(earlier, later))
      return false;
    report(earlier, later, access, verdict);
    return true;
  });
}

void RaceDetector::checkGlobal(BufferHistory &history, const Record &later, const Access &access, const Clock &known) {
  GlobalHistory &own = history.of(later.kind);
  const bool writes = &own == &history.writes;
  const auto visit = [&](const Record &earlier) {
    const Verdict verdict = rules.judge(earlier, later, Memory::Gm, known);
    if (isRace(verdict)) {
      const Lane lane = earlier.origin.core == later.origin.core ? earlier.lane : kLanesPerBlock;
      Record &last = lastRacing.try_emplace(lane, earlier).first->second;
      if (earlier.epoch > last.epoch)
        last = earlier;
    }
    return writes && supersedes(later, earlier, verdict);
  };
  for (GlobalHistory *earlier : {&history.writes, &history.reads, &history.atomics})
    if (earlier->size() != 0 && (writes || earlier != &own))
      earlier->search(later.bytes, std::cref(visit));
  for (const auto &[lane, earlier] : lastRacing)
    report(earlier, later, access, Verdict::Race);
  lastRacing.clear();
  if (writes && later.pipe == Pipe::S)
    checkStoredLines(history.storedLines, later, access, known);
}

void RaceDetector::checkStoredLines(GlobalHistory &lines, Record store, const Access &access, const Clock &known) {
  for (int64_t index = 0; index < access.bytes.count; ++index) {
    const ByteRange run = runOf(access.bytes, index);
    const int64_t first = run.begin / kScalarCacheLineBytes;
    const int64_t last = (run.end - 1) / kScalarCacheLineBytes;
    store.bytes = {first * kScalarCacheLineBytes, (last - first + 1) * kScalarCacheLineBytes};
    lines.search(store.bytes, [&](const Record &earlier) {
      const Verdict verdict = rules.judge(earlier, store, Memory::Gm, known);
      if (isRace(verdict) && reporter.isNew(FindingKind::Race, earlier.origin.site, store.origin.site))
        reporter.add(store.origin.issued, describeSharedLine(earlier, store, access));
      return supersedes(store, earlier, verdict);
    });
    lines.add(store);
  }
}

void RaceDetector::coalesce(BufferHistory &history) {
  std::vector<Epoch> cuts = collectCuts().epochs;
  std::ranges::sort(cuts);
  for (GlobalHistory *each : {&history.reads, &history.writes, &history.atomics, &history.storedLines})
    each->coalesce(cuts);
  // The records until the next time pay for these records and these cuts.
  history.sizeToCoalesce = kLeastToCoalesce + (2 * history.size()) + (cuts.size() / 2);
}

void RaceDetector::report(const Record &earlier, const Record &later, const Access &access, Verdict verdict) {
  const bool storesAgain = later.traits.changesNothing && later.kind == AccessKind::Write &&
                           earlier.kind == AccessKind::Write && access.buffer &&
                           earlier.origin.core != later.origin.core;
  // Counted apart, so that the warning does not stand in for an error between the same two sites.
  if (!reporter.isNew(FindingKind::Race, later.origin.site, storesAgain ? nullptr : earlier.origin.site))
    return;
  Finding finding = describeRace(earlier, later, access, verdict);
  if (storesAgain) {
    finding.severity = Severity::Warning;
    finding.message += "; on this run both store the same bytes";
  }
  reporter.add(later.origin.issued, std::move(finding));
}

} // namespace pw::device
