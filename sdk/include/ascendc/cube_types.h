// The enumerations and parameter blocks of the cube family, which the headers and the library both read.
#pragma once

#include "pipewright/quantization.h"

namespace AscendC {

using ::QuantMode_t;

inline constexpr uint8_t PAD_SIZE = 4;

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };
enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };
enum class CO2Layout : uint8_t { NZ, ROW_MAJOR, COLUMN_MAJOR };

// Counts fractals of 512 bytes.
struct LoadData2DParams {
  constexpr LoadData2DParams() = default;
  constexpr LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t stride, uint8_t stream, uint16_t gap,
                             bool transposes, uint8_t descends)
      : startIndex(first), dstGap(gap), srcStride(stride), ifTranspose(transposes), repeatTimes(repeats), sid(stream),
        addrMode(descends) {}

  uint16_t startIndex = 0, dstGap = 0, srcStride = 0;
  bool ifTranspose = false;
  uint8_t repeatTimes = 0, sid = 0, addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

// Counts squares of one, two or four fractals in src, and fractals in dst.
struct LoadData2dTransposeParams {
  constexpr LoadData2dTransposeParams() = default;
  constexpr LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap,
                                      uint16_t gapInSquare, uint8_t descends = 0)
      : startIndex(first), repeatTimes(repeats), srcStride(stride), dstGap(gap), dstFracGap(gapInSquare),
        addrMode(descends) {}

  uint16_t startIndex = 0;
  uint8_t repeatTimes = 0;
  uint16_t srcStride = 0, dstGap = 0, dstFracGap = 0;
  uint8_t addrMode = 0;
};

// For A5. They can be filled in, and a load that takes one does not compile.
struct LoadData2DParamsV2 {
  constexpr LoadData2DParamsV2() = default;
  constexpr LoadData2DParamsV2(uint32_t, uint32_t, uint16_t, uint16_t, int32_t, uint16_t, bool, uint8_t) {}

  uint32_t mStartPosition = 0, kStartPosition = 0;
  uint16_t mStep = 0, kStep = 0;
  int32_t srcStride = 0;
  uint16_t dstStride = 0;
  bool ifTranspose = false;
  uint8_t sid = 0;
};
struct LoadData2dTransposeParamsV2 {
  constexpr LoadData2dTransposeParamsV2() = default;
  constexpr LoadData2dTransposeParamsV2(uint16_t, uint8_t, uint16_t, uint16_t, uint16_t, uint16_t, uint8_t = 0) {}

  uint16_t startIndex = 0, srcStride = 0, dstGap = 0, dstFracGap = 0, srcFracGap = 0;
  uint8_t repeatTimes = 0, addrMode = 0;
};

} // namespace AscendC

namespace pw::ascendc {

// The members of `LoadData3DParamsV2` that say how an image is unrolled, and which part of the result is wanted.
struct Unrolling {
  uint16_t channelSize = 0, kExtension = 0, mExtension = 0, kStartPt = 0, mStartPt = 0;
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
};

} // namespace pw::ascendc

namespace AscendC {

template <typename T>
struct LoadData3DParamsV2 : pw::ascendc::Unrolling {
  constexpr LoadData3DParamsV2() = default;
  constexpr LoadData3DParamsV2(const uint8_t margins[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                               uint16_t cols, uint16_t rows, uint16_t firstCol, uint16_t firstRow, uint8_t stepAcross,
                               uint8_t stepDown, uint8_t tapsAcross, uint8_t tapsDown, uint8_t dilationAcross,
                               uint8_t dilationDown, bool transposes, bool hasSmallK, T padding, bool isWide = false,
                               bool isTall = false, bool usesRightImage = false)
      : Unrolling{channels, cols,           rows,         firstCol,   firstRow,  stepAcross, stepDown, tapsAcross,
                  tapsDown, dilationAcross, dilationDown, transposes, hasSmallK, isWide,     isTall,   usesRightImage},
        padList{margins[0], margins[1], margins[2], margins[3]}, l1H(height), l1W(width), padValue(padding) {}

  // Left, right, top, bottom.
  uint8_t padList[PAD_SIZE]{};
  uint16_t l1H = 0, l1W = 0;
  T padValue{};
};

struct LoadData3DParamsV2Pro {
  constexpr LoadData3DParamsV2Pro() = default;
  constexpr LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool hasSmallK, bool isWide, bool isTall,
                                  bool usesRightImage, uint64_t window, uint64_t filter)
      : channelSize(channels), enTranspose(transposes), enSmallK(hasSmallK), filterSizeW(isWide), filterSizeH(isTall),
        fMatrixCtrl(usesRightImage), extConfig(window), filterConfig(filter) {}

  uint16_t channelSize = 0;
  bool enTranspose = false, enSmallK = false, filterSizeW = false, filterSizeH = false, fMatrixCtrl = false;
  // From the low end: kExtension to mStartPt in 16 bits each, and strideW to dilationFilterH in 8.
  uint64_t extConfig = 0, filterConfig = 0x0101'0101'0101;
};

struct IsResetLoad3dConfig {
  constexpr IsResetLoad3dConfig(bool setsImage, bool setsPadding)
      : isSetFMatrix(setsImage), isSetPadding(setsPadding) {}

  bool isSetFMatrix, isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG{true, true};

struct LoadDataRepeatParam {
  constexpr LoadDataRepeatParam() = default;
  constexpr LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t goesAcross)
      : repeatStride(stride), repeatTime(repeats), repeatMode(goesAcross) {}

  uint16_t repeatStride = 0;
  uint8_t repeatTime = 1, repeatMode = 0, reserved = 0;
};

// Counts blocks in L1, and fractals in L0A and L0B.
template <typename T>
struct InitConstValueParams {
  constexpr InitConstValueParams() = default;
  constexpr InitConstValueParams(uint16_t repeats, uint16_t length, uint16_t gap, T value)
      : repeatTimes(repeats), blockNum(length), dstGap(gap), initValue(value) {}
  constexpr InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

  uint16_t repeatTimes = 0, blockNum = 0, dstGap = 0;
  T initValue{};
};

struct MmadParams {
  constexpr MmadParams() = default;
  constexpr MmadParams(uint16_t rows, uint16_t cols, uint16_t depth, bool accumulates, int32_t offset, bool isSparse,
                       bool isWinogradA, bool isWinogradB)
      : m(rows), n(cols), k(depth), isBias(accumulates), fmOffset(offset), enSsparse(isSparse),
        enWinogradA(isWinogradA), enWinogradB(isWinogradB) {}
  constexpr MmadParams(uint16_t rows, uint16_t cols, uint16_t depth, uint8_t flag, bool startsFromBias,
                       bool startsFromZero)
      : m(rows), n(cols), k(depth), unitFlag(flag), cmatrixSource(startsFromBias), cmatrixInitVal(startsFromZero) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  // A2 and A3 ignore these four.
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true;
};

struct FixpipeConfig {
  constexpr FixpipeConfig(CO2Layout layout, bool /*isToUB*/ = false) : format(layout) {}

  CO2Layout format;
};
inline constexpr FixpipeConfig CFG_NZ{CO2Layout::NZ}, CFG_ROW_MAJOR{CO2Layout::ROW_MAJOR},
    CFG_COLUMN_MAJOR{CO2Layout::COLUMN_MAJOR};

// `srcStride` counts rows of a fractal. `dstStride` counts elements of ND, or blocks of NZ.
struct FixpipeParamsV220 {
  constexpr FixpipeParamsV220() = default;
  constexpr FixpipeParamsV220(uint16_t cols, uint16_t rows, uint16_t srcStep, uint32_t dstStep, bool rectifies)
      : nSize(cols), mSize(rows), srcStride(srcStep), dstStride(dstStep), reluEn(rectifies) {}
  constexpr FixpipeParamsV220(uint16_t cols, uint16_t rows, uint16_t srcStep, uint32_t dstStep, bool rectifies,
                              QuantMode_t mode, int64_t parameter, uint16_t matrices, uint16_t srcMatrixStep,
                              uint16_t dstMatrixStep, uint8_t flag, bool splits = false)
      : nSize(cols), mSize(rows), srcStride(srcStep), dstStride(dstStep), quantPre(mode),
        deqScalar(static_cast<uint64_t>(parameter)), ndNum(matrices), srcNdStride(srcMatrixStep),
        dstNdStride(dstMatrixStep), reluEn(rectifies), unitFlag(flag), isChannelSplit(splits) {}

  uint16_t nSize = 0, mSize = 0, srcStride = 0;
  uint32_t dstStride = 0;
  QuantMode_t quantPre = NoQuant;
  uint64_t deqScalar = 0;
  uint16_t ndNum = 1, srcNdStride = 0, dstNdStride = 0;
  bool reluEn = false;
  uint8_t unitFlag = 0;
  bool isChannelSplit = false;
};

struct DataCopyCO12DstParams {
  constexpr DataCopyCO12DstParams() = default;
  constexpr DataCopyCO12DstParams(uint16_t cols, uint16_t rows, uint32_t dstStep, uint16_t srcStep, QuantMode_t mode,
                                  uint8_t rectifies, bool splits, bool makesRows)
      : nSize(cols), mSize(rows), dstStride(dstStep), srcStride(srcStep), quantPre(mode), reluPre(rectifies),
        channelSplit(splits), nz2ndEn(makesRows) {}

  uint8_t sid = 0;
  uint16_t nSize = 0, mSize = 0;
  uint32_t dstStride = 0;
  uint16_t srcStride = 0;
  uint8_t unitFlag = 0, clipReluPre = 0, eltWiseOp = 0;
  QuantMode_t quantPre = NoQuant;
  uint8_t reluPre = 0;
  bool channelSplit = false, nz2ndEn = false;
};

} // namespace AscendC
