// Sorting, greatest first.
#pragma once

#include "isa/SortedPairs.h"

namespace pw::isa {

// Of equal values, the one with the lesser index comes first. Without tmp, a last block of under 32 is left out.
void tsort32(Core &core, const Tile &dst, const Tile &src, const Tile &idx, const Tile *tmp);
// `blockLength` counts elements of src, not pairs. Of equal values, the one from the earlier run comes first.
void tmrgsort(Core &core, const Tile &dst, const Tile &src, int64_t blockLength);
// With `exhausted` it stops when a list runs out. What is left of dst is undefined.
MergeCounts tmrgsort(Core &core, const Tile &dst, std::span<const Tile *const> lists, const Tile *tmp, bool exhausted);
// Each bin counts the lower ones too. Without `isMsb` the byte is 0.
void thistogram(Core &core, const Tile &dst, const Tile &src, const Tile &idx, int64_t byte, bool isMsb);

} // namespace pw::isa
