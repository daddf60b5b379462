// Instructions that pick elements of a tile, or spread them. An index counts elements from the tile's start, as they
// lie.
#pragma once

#include "isa/Registry.h"

namespace pw::isa {

// Numbered as in the IR.
enum class MaskPattern : uint8_t { P0101, P1010, P0001, P0010, P0100, P1000, P1111 };
enum class PatternAxis : uint8_t { Row, Col };

enum class Match : uint8_t { Equal, Greater };

void tgather(Core &core, const Tile &dst, const Tile &src, const Tile &indices, const Tile *tmp);
// Along rows, what is picked lies in dst without gaps.
void tgather(Core &core, const Tile &dst, const Tile &src, MaskPattern pattern, PatternAxis axis);
// Row r of dst lists the matches in row r of src. Element r of cdst counts them: on A3 in elements, on A5 in bytes.
// The threshold is a scalar, or a tile with one for each row.
void tgather(Core &core, const Tile &dst, const Tile &src, const Argument &threshold, const Tile &cdst, const Tile *tmp,
             Match match, int64_t offset);
void tgatherb(Core &core, const Tile &dst, const Tile &src, const Tile &offsets);
// Without `indexes` the pattern holds. Of elements with one index, the last stays.
void tscatter(Core &core, const Tile &dst, const Tile &src, const Tile *indexes, MaskPattern pattern, PatternAxis axis);
void tconcatidx(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Tile &counts0,
                const Tile &counts1);

} // namespace pw::isa
