// Instructions that move lanes: broadcasts, gathers and transposes.
#pragma once

#include "ascendc/vector_mask.h"

namespace AscendC {

template <typename T>
void CreateVecIndex(const LocalTensor<T> &dst, PrimT<T> first, uint32_t count, PW_HERE) {
  pw::ascendc::fillWithIndices(PW_CALL("CreateVecIndex"), pw::ascendc::firstLanes(count), PW_CONTIGUOUS(dst),
                               pw::ascendc::bitsOf(first));
}
template <typename T>
void CreateVecIndex(const LocalTensor<T> &dst, PrimT<T> first, pw::ascendc::Mask mask, uint8_t repeats,
                    uint16_t blockStride, uint8_t repeatStride, PW_HERE) {
  pw::ascendc::fillWithIndices(PW_CALL("CreateVecIndex"), mask.repeated(repeats),
                               {dst.operand(), blockStride, repeatStride}, pw::ascendc::bitsOf(first));
}

struct BrcbRepeatParams {
  constexpr BrcbRepeatParams() = default;
  constexpr BrcbRepeatParams(uint16_t dstBlock, uint16_t dstRepeat) : dstBlkStride(dstBlock), dstRepStride(dstRepeat) {}

  uint16_t dstBlkStride = DEFAULT_BLK_STRIDE, dstRepStride = DEFAULT_REPEAT_STRIDE;
  // Reserved.
  uint32_t blockNumber = DEFAULT_BLK_NUM;
  uint8_t src0BlkStride = 0, src1BlkStride = 0, src0RepStride = 0, src1RepStride = 0;
  bool repeatStrideMode = false, strideSizeMode = false;
};
using GatherRepeatParams = BrcbRepeatParams;

template <typename T>
void Brcb(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t repeats, const BrcbRepeatParams &params,
          PW_HERE) {
  pw::ascendc::broadcastToBlocks(PW_CALL("Brcb"), repeats, PW_STRIDED(dst), src.operand());
}

// Offsets count bytes.
template <typename T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets, uint32_t base,
            uint32_t count, PW_HERE) {
  pw::ascendc::gather(PW_CALL("Gather"), pw::ascendc::firstLanes(count), PW_CONTIGUOUS(dst), src.operand(),
                      offsets.operand(), base);
}
template <typename T>
void Gather(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets, uint32_t base,
            pw::ascendc::Mask mask, uint8_t repeats, uint16_t dstRepStride, PW_HERE) {
  pw::ascendc::gather(PW_CALL("Gather"), mask.repeated(repeats), {dst.operand(), 1, dstRepStride}, src.operand(),
                      offsets.operand(), base);
}
template <typename T>
void Gatherb(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint32_t> &offsets,
             uint8_t repeats, const GatherRepeatParams &params, PW_HERE) {
  pw::ascendc::gatherBlocks(PW_CALL("Gatherb"), repeats, PW_STRIDED(dst), src.operand(), offsets.operand());
}

enum class GatherMaskMode : uint8_t { VERSION_V1, VERSION_V2 };
inline constexpr GatherMaskMode defaultGatherMaskMode = GatherMaskMode::VERSION_V2;

template <typename T, typename U, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &pattern, bool isCounter,
                uint32_t count, const GatherMaskParams &params, uint64_t &kept, PW_HERE) {
  kept = pw::ascendc::gatherByMask(PW_CALL("GatherMask"), dst.operand(), src.operand(), &pattern.operand(), 0,
                                   isCounter, count, params);
}
template <typename T, GatherMaskMode = defaultGatherMaskMode>
void GatherMask(const LocalTensor<T> &dst, const LocalTensor<T> &src, uint8_t pattern, bool isCounter, uint32_t count,
                const GatherMaskParams &params, uint64_t &kept, PW_HERE) {
  kept = pw::ascendc::gatherByMask(PW_CALL("GatherMask"), dst.operand(), src.operand(), nullptr, pattern, isCounter,
                                   count, params);
}

template <typename T>
void BilinearInterpolation(const LocalTensor<T> &dst, const LocalTensor<T> &src0, const LocalTensor<uint32_t> &offsets,
                           const LocalTensor<T> &src1, pw::ascendc::Mask mask, uint8_t hRepeat, bool repeatMode,
                           uint16_t dstBlkStride, uint16_t vROffset, uint8_t vRepeat,
                           const LocalTensor<uint8_t> &scratch, PW_HERE) {
  pw::ascendc::interpolate(PW_CALL("BilinearInterpolation"), mask.repeated(vRepeat), dst.operand(), src0.operand(),
                           offsets.operand(), src1.operand(), scratch.operand(),
                           {hRepeat, repeatMode, dstBlkStride, vROffset});
}

template <typename T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, PW_HERE) {
  pw::ascendc::transpose(PW_CALL("Transpose"), dst.operand(), src.operand(), nullptr, {});
}
template <typename T>
void Transpose(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<uint8_t> &scratch,
               const TransposeParamsExt &params, PW_HERE) {
  pw::ascendc::transpose(PW_CALL("Transpose"), dst.operand(), src.operand(), &scratch.operand(), params);
}

template <typename T>
void TransDataTo5HD(const LocalTensor<T> (&dstList)[NCHW_CONV_ADDR_LIST_SIZE],
                    const LocalTensor<T> (&srcList)[NCHW_CONV_ADDR_LIST_SIZE], const TransDataTo5HDParams &params,
                    PW_HERE) {
  pw::ascendc::Local to[NCHW_CONV_ADDR_LIST_SIZE], from[NCHW_CONV_ADDR_LIST_SIZE];
  for (int entry = 0; entry < NCHW_CONV_ADDR_LIST_SIZE; ++entry) {
    to[entry] = dstList[entry].operand();
    from[entry] = srcList[entry].operand();
  }
  pw::ascendc::transposeBlocks(PW_CALL("TransDataTo5HD"), to, from, params);
}
// The lists hold what `GetPhyAddr` gives.
template <typename T>
void TransDataTo5HD(const uint64_t dstList[], const uint64_t srcList[], const TransDataTo5HDParams &params, PW_HERE) {
  pw::ascendc::transposeBlocks(PW_CALL("TransDataTo5HD"), pw::ascendc::typeOf<T>(), dstList, srcList, params);
}
template <typename T>
void TransDataTo5HD(const LocalTensor<uint64_t> &dstList, const LocalTensor<uint64_t> &srcList,
                    const TransDataTo5HDParams &params, PW_HERE) {
  pw::ascendc::transposeBlocks(PW_CALL("TransDataTo5HD"), pw::ascendc::typeOf<T>(), dstList.operand(),
                               srcList.operand(), params);
}

} // namespace AscendC
