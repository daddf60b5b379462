// Runs an instruction whose lanes are independent, under the vendor's rules for operands that overlap.
//
// Within a repeat, dst and a source must be the same bytes or share none. No repeat may read what an earlier one wrote,
// unless the source accumulates. The repeats then run one after the other, as on the chip; otherwise all at once.
#pragma once

#include "ascendc/vector/Walk.h"

namespace pw::ascendc {

struct MappedSource {
  Stream stream;
  bool mayAccumulate = false;
};

// `compute` gets a row for each source, and the repeat at which they start.
using LaneFunction = std::function<Grid(std::span<const Grid> rows, int64_t firstRepeat, int64_t columns)>;
void mapLanes(Operation &operation, const Walk &walk, const Stream &dst, std::span<const MappedSource> sources,
              const LaneFunction &compute);

// For instructions that read anywhere in a source while they write. The ranges count from the start of each tensor.
void checkApart(const Api &api, const NamedLocal &dst, device::ByteRange written, const NamedLocal &src,
                device::ByteRange read);

} // namespace pw::ascendc
