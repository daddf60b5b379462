// The accesses to one local memory: for each lane its reads and its writes, in the order of their epochs.
//
// A search goes back only as far as the work that is known to be complete. A repeat of an access replaces it, since
// whatever races with the old one races with the new; so a loop adds nothing after its first trips.
#pragma once

#include "device/Strided.h"
#include "device/race/Record.h"

namespace pw::device {

class LocalHistory {
public:
  void add(const Record &record);

  // Whether a copy with the unit flag has read the result of the product `earlier`, where `later` will wait for it.
  bool hasCopyBetween(const Record &earlier, const Record &later) const;

  // For each lane, calls `races` on the unfinished accesses that conflict with `later`, newest first, until it is true.
  template <typename Judge>
  void search(const Record &later, Memory memory, Arch arch, const Clock &known, const Judge &races) const {
    const CoreId core = later.origin.core;
    const bool ownPipeIsOrdered = isSelfOrdered(later.pipe, arch);
    for (const Queue &queue : queues) {
      const bool isOwnPipe = queue.lane == laneOf(core, later.pipe);
      // Two pipes must not even read one accumulator at once.
      const bool conflicts = queue.writes || later.kind != AccessKind::Read || (memory == Memory::Acc && !isOwnPipe);
      if (!conflicts || (isOwnPipe && ownPipeIsOrdered) || queue.lane == scalarReadLaneOf(core) ||
          later.bytes.offset >= queue.hull.end || later.bytes.end() <= queue.hull.begin)
        continue;
      for (auto record = queue.records.rbegin(); record != queue.records.rend() && record->epoch > known[queue.lane];
           ++record)
        if (overlap(record->bytes, later.bytes) && races(*record))
          break;
    }
  }

private:
  struct Queue {
    Lane lane = 0;
    bool writes = false;
    ByteRange hull{INT64_MAX, 0};
    std::vector<Record> records;
    size_t sizeAfterPruning = 0;
  };

  std::vector<Queue> queues;
};

} // namespace pw::device
