// DataCopy and DataCopyPad, and the atomic modes of copies to global memory.
#pragma once

#include "ascendc/library/copies.h"
#include "ascendc/tensor.h"

namespace AscendC {

template <typename T>
struct DataCopyPadExtParams {
  constexpr DataCopyPadExtParams() = default;
  constexpr DataCopyPadExtParams(bool hasValue, uint8_t left, uint8_t right, T value)
      : isPad(hasValue), leftPadding(left), rightPadding(right), paddingValue(value) {}

  bool isPad = false;
  uint8_t leftPadding = 0, rightPadding = 0;
  T paddingValue{};
};
// Its value is the bits of an element.
using DataCopyPadParams = DataCopyPadExtParams<uint64_t>;

enum class BlockMode : uint8_t {
  BLOCK_MODE_NORMAL,
  BLOCK_MODE_MATRIX,
  BLOCK_MODE_VECTOR,
  BLOCK_MODE_SMALL_CHANNEL,
  BLOCK_MODE_DEPTHWISE,
};
enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// They apply only between L0C and UB, a path that A2 and A3 lack.
struct DataCopyEnhancedParams {
  BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
  DeqScale deqScale = DeqScale::DEQ_NONE;
  uint64_t deqValue = 0;
  uint8_t sidStoreMode = 0;
  bool isRelu = false;
  int padMode = 0;
  uint64_t padValue = 0, deqTensorAddr = 0;
};

#define PW_DATA_COPY(Dst, Src)                                                                                         \
  template <typename T>                                                                                                \
  void DataCopy(const Dst<T> &dst, const Src<T> &src, uint32_t count, PW_HERE) {                                       \
    pw::ascendc::copyElements(PW_CALL("DataCopy"), dst.operand(), src.operand(), count);                               \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void DataCopy(const Dst<T> &dst, const Src<T> &src, const DataCopyParams &params, PW_HERE) {                         \
    pw::ascendc::copyBlocks(PW_CALL("DataCopy"), dst.operand(), src.operand(), params);                                \
  }                                                                                                                    \
  template <typename T>                                                                                                \
  void DataCopy(const Dst<T> &dst, const Src<T> &src, const DataCopyParams &params, const DataCopyEnhancedParams &,    \
                PW_HERE) {                                                                                             \
    DataCopy(dst, src, params, place);                                                                                 \
  }
PW_DATA_COPY(LocalTensor, GlobalTensor)
PW_DATA_COPY(GlobalTensor, LocalTensor)
PW_DATA_COPY(LocalTensor, LocalTensor)
#undef PW_DATA_COPY

// From L1 to the bias table, which widens half to float.
template <typename T, typename U, std::enable_if_t<!std::is_same_v<T, U>, int> = 0>
void DataCopy(const LocalTensor<T> &dst, const LocalTensor<U> &src, const DataCopyParams &params, PW_HERE) {
  pw::ascendc::copyBlocks(PW_CALL("DataCopy"), dst.operand(), src.operand(), params);
}

template <typename T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const Nd2NzParams &params, PW_HERE) {
  pw::ascendc::copyNdToNz(PW_CALL("DataCopy"), dst.operand(), src.operand(), params);
}
template <typename T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const Nz2NdParamsFull &params, PW_HERE) {
  pw::ascendc::copyNzToNd(PW_CALL("DataCopy"), dst.operand(), src.operand(), params);
}

template <typename T>
void DataCopy(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t rank = 1, PW_HERE) {
  pw::ascendc::copySlices(PW_CALL("DataCopy"), dst.operand(), src.operand(), {dstSlices, dst.GetShapeInfo()},
                          {srcSlices, src.GetShapeInfo()}, rank);
}
template <typename T>
void DataCopy(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const SliceInfo dstSlices[],
              const SliceInfo srcSlices[], uint32_t rank = 1, PW_HERE) {
  pw::ascendc::copySlices(PW_CALL("DataCopy"), dst.operand(), src.operand(), {dstSlices, dst.GetShapeInfo()},
                          {srcSlices, src.GetShapeInfo()}, rank);
}

template <typename T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyExtParams &params,
                 const DataCopyPadExtParams<PrimT<T>> &pad, PW_HERE) {
  pw::ascendc::copyBytes(PW_CALL("DataCopyPad"), dst.operand(), src.operand(), params,
                         {pad.isPad, pad.leftPadding, pad.rightPadding, pw::ascendc::bitsOf(pad.paddingValue)});
}
template <typename T>
void DataCopyPad(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const DataCopyParams &params,
                 const DataCopyPadParams &pad, PW_HERE) {
  pw::ascendc::copyBytes(PW_CALL("DataCopyPad"), dst.operand(), src.operand(),
                         {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0},
                         {pad.isPad, pad.leftPadding, pad.rightPadding, pad.paddingValue});
}
template <typename T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyExtParams &params, PW_HERE) {
  pw::ascendc::copyBytes(PW_CALL("DataCopyPad"), dst.operand(), src.operand(), params);
}
template <typename T>
void DataCopyPad(const GlobalTensor<T> &dst, const LocalTensor<T> &src, const DataCopyParams &params, PW_HERE) {
  DataCopyPad(dst, src, {params.blockCount, params.blockLen, params.srcStride, params.dstStride, 0}, place);
}

template <typename T, TPosition = TPosition::MAX>
void SetPadValue(T value, PW_HERE) {
  pw::ascendc::setPadValue(PW_CALL("SetPadValue"), pw::ascendc::bitsOf(value));
}

template <typename T>
void SetAtomicType(PW_HERE) {
  pw::ascendc::setAtomicType(PW_CALL("SetAtomicType"), pw::ascendc::typeOf<T>());
}

#define PW_ATOMIC_MODE(Name, Mode)                                                                                     \
  template <typename T>                                                                                                \
  void Name(PW_HERE) {                                                                                                 \
    pw::ascendc::setAtomicType(PW_CALL(#Name), pw::ascendc::typeOf<T>());                                              \
    pw::ascendc::setAtomicMode(PW_CALL(#Name), ReduceType::Mode);                                                      \
  }
PW_ATOMIC_MODE(SetAtomicAdd, SUM)
PW_ATOMIC_MODE(SetAtomicMax, MAX)
PW_ATOMIC_MODE(SetAtomicMin, MIN)
#undef PW_ATOMIC_MODE

inline void DisableDmaAtomic(PW_HERE) { pw::ascendc::setAtomicMode(PW_CALL("DisableDmaAtomic"), ReduceType::NONE); }
inline void SetAtomicNone(PW_HERE) { DisableDmaAtomic(place); }

} // namespace AscendC
