#include "device/race/LocalHistory.h"

#include <ranges>
#include <tuple>

namespace pw::device {
namespace {

constexpr size_t kLeastToPrune = 64;
// Enough for the slots of a multi-buffer, which so never need pruning.
constexpr ptrdiff_t kSearchedForRepeat = 4;

auto identityOf(const Record &record) {
  const StridedBytes &bytes = record.bytes;
  return std::tuple{reinterpret_cast<uintptr_t>(record.origin.site),
                    bytes.offset,
                    bytes.length,
                    bytes.pitch,
                    bytes.count,
                    record.kind,
                    record.traits.usesUnitFlag};
}

struct HashIdentity {
  size_t operator()(const Record *record) const {
    constexpr size_t kOddMultiplier = 0x9E3779B97F4A7C15;
    return std::hash<const Site *>()(record->origin.site) + (record->bytes.offset * kOddMultiplier) +
           record->bytes.length;
  }
};

struct SameIdentity {
  bool operator()(const Record *a, const Record *b) const { return identityOf(*a) == identityOf(*b); }
};

void keepLatestOfEach(std::vector<Record> &records) {
  std::unordered_set<const Record *, HashIdentity, SameIdentity> seen;
  for (Record &record : std::views::reverse(records))
    if (!seen.insert(&record).second)
      record.epoch = 0;
  std::erase_if(records, [](const Record &record) { return record.epoch == 0; });
}

} // namespace

bool LocalHistory::hasCopyBetween(const Record &earlier, const Record &later) const {
  if (!earlier.traits.usesUnitFlag || !later.traits.usesUnitFlag || earlier.pipe != Pipe::M || later.pipe != Pipe::M)
    return false;
  const auto copies = std::ranges::find_if(
      queues, [&](const Queue &each) { return each.lane == laneOf(later.origin.core, Pipe::Fix) && !each.writes; });
  return copies != queues.end() && std::ranges::any_of(copies->records, [&](const Record &copy) {
           return copy.traits.usesUnitFlag && earlier.origin.issued < copy.origin.issued &&
                  overlap(copy.bytes, earlier.bytes) && overlap(copy.bytes, later.bytes);
         });
}

void LocalHistory::add(const Record &record) {
  const bool writes = record.kind != AccessKind::Read;
  auto queue = std::ranges::find_if(
      queues, [&](const Queue &each) { return each.lane == record.lane && each.writes == writes; });
  if (queue == queues.end())
    queue = queues.insert(queue, {record.lane, writes});
  queue->hull = {std::min(queue->hull.begin, record.bytes.offset), std::max(queue->hull.end, record.bytes.end())};
  std::vector<Record> &records = queue->records;
  const auto recent = records.end() - std::min(std::ssize(records), kSearchedForRepeat);
  const auto repeat =
      std::find_if(recent, records.end(), [&](const Record &each) { return SameIdentity()(&each, &record); });
  if (repeat != records.end())
    records.erase(repeat);
  records.push_back(record);
  if (records.size() >= kLeastToPrune + (2 * queue->sizeAfterPruning)) {
    keepLatestOfEach(records);
    queue->sizeAfterPruning = records.size();
  }
}

} // namespace pw::device
