// Instructions that pick or order elements: gathers, scatters, sorts and histograms.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pto {

#define PW_PATTERN(Axis) Given::get(MaskPattern::P1111) - 1, Given::get(Axis{})

PW_PLAIN(TGATHER, (AnyTile dst, AnyTile src, AnyTile indices), "tgather", dst, src, indices, {}, {}, {}, 0, 0, 0, 0)
PW_PLAIN(TGATHER, (AnyTile dst, AnyTile src, AnyTile indices, AnyTile tmp), "tgather", dst, src, indices, {}, tmp, {},
         0, 0, 0, 0)
PW_OPTIONS_AFTER(2, TGATHER, (AnyTile dst, AnyTile src), "tgather", dst, src, {}, {}, {}, {}, PW_PATTERN(GatherAxis), 0,
                 0)
PW_OPTIONS_AFTER(4, TGATHER, (AnyTile dst, AnyTile src, AnyNumber threshold, AnyTile tmp, AnyTile counts, int offset),
                 "tgather", dst, src, {}, threshold, tmp, counts, 0, 0, Given::get(CmpMode::EQ), offset)
PW_OPTIONS_AFTER(5, TGATHER, (AnyTile dst, AnyTile src, AnyTile thresholds, AnyTile counts, AnyTile tmp, int offset),
                 "tgather", dst, src, {}, thresholds, tmp, counts, 0, 0, Given::get(CmpMode::EQ), offset)
PW_PLAIN(TGATHERB, (AnyTile dst, AnyTile src, AnyTile offsets), "tgatherb", dst, src, offsets)

PW_PLAIN(TSCATTER, (AnyTile dst, AnyTile src, AnyTile indices), "tscatter", dst, src, indices, 0, 0)
PW_OPTIONS_AFTER(0, TSCATTER, (AnyTile dst, AnyTile src), "tscatter", dst, src, {}, PW_PATTERN(ScatterAxis))
#undef PW_PATTERN

// The indices are a tile or a tensor.
PW_OPTIONS_AFTER(0, MGATHER, (AnyTile dst, AnyTensor table, pw::bridge::Operand indices), "mgather", dst, table,
                 indices, {}, Given::get(Coalesce::Row), Given::get(GatherOOB{}))
PW_OPTIONS_AFTER(0, MGATHER, (AnyTile dst, AnyTensor table, AnyTensor indices, AnyTensor scratch), "mgather", dst,
                 table, indices, scratch, Given::get(Coalesce::Elem), Given::get(GatherOOB{}))
PW_OPTIONS_AFTER(0, MSCATTER, (AnyTensor table, AnyTile src, pw::bridge::Operand indices), "mscatter", table, src,
                 indices, Given::get(Coalesce::Row), Given::get(ScatterAtomicOp{}), Given::get(ScatterOOB{}))

PW_PLAIN(TSORT32, (AnyTile dst, AnyTile src, AnyTile indices), "tsort32", dst, src, indices, {})
PW_PLAIN(TSORT32, (AnyTile dst, AnyTile src, AnyTile indices, AnyTile tmp), "tsort32", dst, src, indices, tmp)

PW_PLAIN(TMRGSORT, (AnyTile dst, AnyTile src, uint32_t blockLength), "tmrgsort", dst, {}, {}, src, int64_t{blockLength},
         {}, {}, {}, false)

// How many pairs each list gave, if the merge stops when one runs out.
struct MrgSortExecutedNumList {
  uint16_t mrgSortList0, mrgSortList1, mrgSortList2, mrgSortList3;
};

#define PW_MERGE(types, parameters, ...)                                                                               \
  template <PW_TYPES_##types bool StopsEarly = false>                                                                  \
  RecordEvent TMRGSORT(AnyTile dst, MrgSortExecutedNumList &taken, AnyTile tmp, PW_UNWRAP parameters, PW_EVENTS) {     \
    const uint64_t counts = pw::bridge::run(place, "tmrgsort", {dst, {}, tmp, a, {}, __VA_ARGS__, StopsEarly});        \
    if constexpr (StopsEarly)                                                                                          \
      taken = pw::sdk::fromBits<MrgSortExecutedNumList>(counts);                                                       \
    return {place};                                                                                                    \
  }
PW_MERGE(4, (AnyTile a, AnyTile b), b, {}, {})
PW_MERGE(5, (AnyTile a, AnyTile b, AnyTile c), b, c, {})
PW_MERGE(6, (AnyTile a, AnyTile b, AnyTile c, AnyTile d), b, c, d)
#undef PW_MERGE

PW_OPTION_FIRST(THISTOGRAM, (AnyTile dst, AnyTile src, AnyTile filter), "thistogram", dst, src, filter,
                Given::get(HistByte::BYTE_1), true)

} // namespace pto
