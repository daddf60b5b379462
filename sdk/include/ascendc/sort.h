// Sorting, greatest first. A sorted list holds pairs of 8 bytes: the score, and the index in the upper four.
#pragma once

#include "ascendc/checks.h"

namespace AscendC {

template <typename T>
struct MrgSortSrcList {
  MrgSortSrcList() = default;
  MrgSortSrcList(const LocalTensor<T> &first, const LocalTensor<T> &second, const LocalTensor<T> &third,
                 const LocalTensor<T> &fourth)
      : src1(first), src2(second), src3(third), src4(fourth) {}

  LocalTensor<T> src1, src2, src3, src4;
};

template <typename T>
constexpr uint32_t GetSortLen(uint32_t count) {
  return count * 8 / sizeof(PrimT<T>);
}
template <typename T>
constexpr uint32_t GetSortOffset(uint32_t index) {
  return GetSortLen<T>(index);
}

template <typename T>
void Sort32(const LocalTensor<T> &dst, const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
            int32_t repeats, PW_HERE) {
  pw::ascendc::sortPairs(PW_CALL("Sort32"), dst.operand(), scores.operand(), indices.operand(), nullptr, repeats);
}
template <typename T, bool IsFullSort>
void Sort(const LocalTensor<T> &dst, const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices,
          const LocalTensor<T> &scratch, int32_t repeats, PW_HERE) {
  pw::ascendc::sortPairs(PW_CALL("Sort"), dst.operand(), scores.operand(), indices.operand(),
                         IsFullSort ? &scratch.operand() : nullptr, repeats);
}

// These chips sort scores as they lie, so there is nothing to prepare.
template <typename T>
void Concat(LocalTensor<T> &prepared, const LocalTensor<T> &src, const LocalTensor<T> &, int32_t repeats, PW_HERE) {
  CheckValueRange(repeats, 0, MAX_REPEAT_TIMES, "repeatTime", "Concat", place);
  prepared = src;
}
template <typename T>
void Extract(const LocalTensor<T> &scores, const LocalTensor<uint32_t> &indices, const LocalTensor<T> &sorted,
             int32_t repeats, PW_HERE) {
  pw::ascendc::splitPairs(PW_CALL("Extract"), scores.operand(), indices.operand(), sorted.operand(), repeats);
}

template <typename T>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists, const MrgSort4Info &params, PW_HERE) {
  pw::ascendc::mergeSorted(PW_CALL("MrgSort"), dst.operand(),
                           {lists.src1.operand(), lists.src2.operand(), lists.src3.operand(), lists.src4.operand()},
                           params);
}

inline void GetMrgSortResult(uint16_t &first, uint16_t &second, uint16_t &third, uint16_t &fourth, PW_HERE) {
  const uint16_t *taken = pw::ascendc::lastMerged(PW_CALL("GetMrgSortResult"));
  first = taken[0];
  second = taken[1];
  third = taken[2];
  fourth = taken[3];
}

template <typename T, bool StopsEarly = false>
void MrgSort(const LocalTensor<T> &dst, const MrgSortSrcList<T> &lists, const uint16_t lengths[4], uint32_t taken[4],
             uint16_t validBit, int32_t repeats, PW_HERE) {
  CheckValueRange(repeats, 0, MAX_REPEAT_TIMES, "repeatTime", "MrgSort", place);
  MrgSort(dst, lists, MrgSort4Info(lengths, StopsEarly, validBit, static_cast<uint16_t>(repeats)), place);
  for (int list = 0; StopsEarly && list < MRG_SORT_ELEMENT_LEN; ++list)
    taken[list] = pw::ascendc::lastMerged(PW_CALL("MrgSort"))[list];
}

} // namespace AscendC
