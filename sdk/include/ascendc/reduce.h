// Reductions: of each pair, block or repeat, and of all lanes.
#pragma once

#include "ascendc/vector_mask.h"

namespace AscendC {

#define PW_REDUCE(Name, Group, Type, order)                                                                            \
  pw::ascendc::reduceGroups(PW_CALL(#Name), {pw::ascendc::ReducedGroup::Group, Type, order},                           \
                            mask.repeated(repeats, IsSetMask), dst.operand(), dstRepStride,                            \
                            {src.operand(), srcBlkStride, srcRepStride})
#define PW_STRIDES int32_t dstRepStride, int32_t srcBlkStride, int32_t srcRepStride

template <ReduceType Type, typename T, typename U, bool IsSetMask = true>
void ReducePairElem(const LocalTensor<T> &dst, const LocalTensor<U> &src, pw::ascendc::Int32Mask mask, int32_t repeats,
                    PW_STRIDES, PW_HERE) {
  static_assert(Type == ReduceType::SUM, "ReducePairElem only sums");
  PW_REDUCE(ReducePairElem, Pair, Type, ReduceOrder::ORDER_ONLY_VALUE);
}
template <ReduceType Type, typename T, typename U, bool IsSetMask = true>
void ReduceDataBlock(const LocalTensor<T> &dst, const LocalTensor<U> &src, pw::ascendc::Int32Mask mask, int32_t repeats,
                     PW_STRIDES, PW_HERE) {
  PW_REDUCE(ReduceDataBlock, Block, Type, ReduceOrder::ORDER_ONLY_VALUE);
}
template <ReduceType Type, typename T, typename U, bool IsSetMask = true>
void ReduceRepeat(const LocalTensor<T> &dst, const LocalTensor<U> &src, pw::ascendc::Int32Mask mask, int32_t repeats,
                  PW_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, PW_HERE) {
  PW_REDUCE(ReduceRepeat, Repeat, Type, order);
}

// The older names. Those of pairs and blocks take the repeats before the mask.
#define PW_REPEATS_FIRST(Name, Group, Type)                                                                            \
  template <typename T, bool IsSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeats, pw::ascendc::Int32Mask mask,        \
            PW_STRIDES, PW_HERE) {                                                                                     \
    PW_REDUCE(Name, Group, ReduceType::Type, ReduceOrder::ORDER_ONLY_VALUE);                                           \
  }
#define PW_WHOLE(Name, Type)                                                                                           \
  template <typename T, bool IsSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, pw::ascendc::Int32Mask mask, int32_t repeats,        \
            PW_STRIDES, ReduceOrder order = ReduceOrder::ORDER_VALUE_INDEX, PW_HERE) {                                 \
    PW_REDUCE(Name, Repeat, ReduceType::Type, order);                                                                  \
  }
PW_REPEATS_FIRST(PairReduceSum, Pair, SUM)
PW_REPEATS_FIRST(BlockReduceSum, Block, SUM)
PW_REPEATS_FIRST(BlockReduceMax, Block, MAX)
PW_REPEATS_FIRST(BlockReduceMin, Block, MIN)
PW_WHOLE(WholeReduceSum, SUM)
PW_WHOLE(WholeReduceMax, MAX)
PW_WHOLE(WholeReduceMin, MIN)

template <typename T, bool IsSetMask = true>
void RepeatReduceSum(const LocalTensor<T> &dst, const LocalTensor<T> &src, int32_t repeats, pw::ascendc::Int32Mask mask,
                     int32_t /*dstBlkStride*/, int32_t srcBlkStride, int32_t dstRepStride, int32_t srcRepStride,
                     PW_HERE) {
  PW_REDUCE(RepeatReduceSum, Repeat, ReduceType::SUM, ReduceOrder::ORDER_ONLY_VALUE);
}

#define PW_REDUCE_ALL(Name, Type)                                                                                      \
  template <typename T, bool IsSetMask = true>                                                                         \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &scratch, int32_t count,        \
            bool givesIndex = false, PW_HERE) {                                                                        \
    pw::ascendc::reduceAll(PW_CALL(#Name), ReduceType::Type, pw::ascendc::firstLanes(count, IsSetMask), dst.operand(), \
                           PW_CONTIGUOUS(src), scratch.operand(), givesIndex);                                         \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<T> &scratch,                       \
            pw::ascendc::Int32Mask mask, int32_t repeats, int32_t srcRepStride, bool givesIndex = false, PW_HERE) {    \
    pw::ascendc::reduceAll(PW_CALL(#Name), ReduceType::Type, mask.repeated(repeats), dst.operand(),                    \
                           {src.operand(), 1, srcRepStride}, scratch.operand(), givesIndex);                           \
  }
PW_REDUCE_ALL(ReduceSum, SUM)
PW_REDUCE_ALL(ReduceMax, MAX)
PW_REDUCE_ALL(ReduceMin, MIN)

#undef PW_REDUCE
#undef PW_STRIDES
#undef PW_REPEATS_FIRST
#undef PW_WHOLE
#undef PW_REDUCE_ALL

template <typename T>
T GetReduceRepeatSumSpr(PW_HERE) {
  return pw::sdk::fromBits<T>(pw::ascendc::lastReduced(PW_CALL("GetReduceRepeatSumSpr")).sumBits);
}
template <typename T>
T GetAccVal(PW_HERE) {
  return GetReduceRepeatSumSpr<T>(place);
}

// The index is an integer in the bits of a `T`.
template <typename T>
void GetReduceRepeatMaxMinSpr(T &value, T &index, PW_HERE) {
  const pw::ascendc::Reduced last = pw::ascendc::lastReduced(PW_CALL("GetReduceRepeatMaxMinSpr"));
  value = pw::sdk::fromBits<T>(last.extremeBits);
  index = pw::sdk::fromBits<T>(last.extremeIndex);
}
template <typename T>
void GetReduceMaxMinCount(T &value, T &index, PW_HERE) {
  GetReduceRepeatMaxMinSpr(value, index, place);
}

} // namespace AscendC
