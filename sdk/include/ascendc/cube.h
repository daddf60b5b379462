// Loads into L0A and L0B, products, and the way out of L0C. docs/ascendc-cube.md has the layouts and the checks.
#pragma once

#include "ascendc/library/cube.h"
#include "ascendc/tensor.h"

namespace AscendC {

template <typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData2DParams &params, PW_HERE) {
  pw::ascendc::loadFractals(PW_CALL("LoadData"), dst.operand(), src.operand(), params);
}
template <typename T>
void LoadData(const LocalTensor<T> &dst, const GlobalTensor<T> &src, const LoadData2DParams &params, PW_HERE) {
  pw::ascendc::loadFractals(PW_CALL("LoadData"), dst.operand(), src.operand(), params);
}

template <typename T, const IsResetLoad3dConfig &Config = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2<PrimT<T>> &params,
              PW_HERE) {
  const pw::ascendc::Call call = PW_CALL("LoadData");
  if (Config.isSetFMatrix)
    pw::ascendc::setImage(call, params.l1H, params.l1W, params.padList, FmatrixMode::FMATRIX_LEFT);
  if (Config.isSetPadding)
    pw::ascendc::setImagePadding(call, pw::ascendc::typeOf<T>(), pw::ascendc::bitsOf(params.padValue));
  pw::ascendc::loadImage(call, dst.operand(), src.operand(), params);
}
template <typename T>
void LoadData(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LoadData3DParamsV2Pro &params, PW_HERE) {
  pw::ascendc::loadImage(PW_CALL("LoadData"), dst.operand(), src.operand(), params);
}

inline void SetFmatrix(uint16_t height, uint16_t width, const uint8_t margins[PAD_SIZE], FmatrixMode which, PW_HERE) {
  pw::ascendc::setImage(PW_CALL("SetFmatrix"), height, width, margins, which);
}
template <typename T>
void SetLoadDataPaddingValue(T value, PW_HERE) {
  pw::ascendc::setImagePadding(PW_CALL("SetLoadDataPaddingValue"), pw::ascendc::typeOf<T>(),
                               pw::ascendc::bitsOf(value));
}
inline void SetLoadDataBoundary(uint32_t address, PW_HERE) {
  pw::ascendc::setImageBoundary(PW_CALL("SetLoadDataBoundary"), address);
}
inline void SetLoadDataRepeat(const LoadDataRepeatParam &params, PW_HERE) {
  pw::ascendc::setImageRepeat(PW_CALL("SetLoadDataRepeat"), params);
}

template <typename T>
void LoadDataWithTranspose(const LocalTensor<T> &dst, const LocalTensor<T> &src,
                           const LoadData2dTransposeParams &params, PW_HERE) {
  pw::ascendc::loadTransposed(PW_CALL("LoadDataWithTranspose"), dst.operand(), src.operand(), params);
}
template <typename T = int8_t, typename U = uint8_t>
void LoadDataWithSparse(const LocalTensor<T> &dst, const LocalTensor<T> &src, const LocalTensor<U> &idx,
                        const LoadData2DParams &params, PW_HERE) {
  static_assert(std::is_same_v<PrimT<T>, int8_t> && std::is_same_v<PrimT<U>, uint8_t>,
                "LoadDataWithSparse takes int8_t, with indices packed in uint8_t");
  pw::ascendc::loadSparse(PW_CALL("LoadDataWithSparse"), dst.operand(), src.operand(), idx.operand(), params);
}

#define PW_FILL(Name)                                                                                                  \
  template <typename T, typename U = PrimT<T>>                                                                         \
  void Name(const LocalTensor<T> &dst, const InitConstValueParams<PrimT<T>> &params, PW_HERE) {                        \
    pw::ascendc::fillUnits(                                                                                            \
        PW_CALL(#Name), dst.operand(),                                                                                 \
        {params.repeatTimes, params.blockNum, params.dstGap, pw::ascendc::bitsOf(params.initValue)});                  \
  }
PW_FILL(Fill)
PW_FILL(InitConstValue)
#undef PW_FILL

template <typename T, typename U, typename S>
void Mmad(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter, const MmadParams &params,
          PW_HERE) {
  pw::ascendc::multiply(PW_CALL("Mmad"), dst.operand(), fm.operand(), filter.operand(), nullptr, params);
}
template <typename T, typename U, typename S, typename V>
void Mmad(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<S> &filter, const LocalTensor<V> &bias,
          const MmadParams &params, PW_HERE) {
  pw::ascendc::multiply(PW_CALL("Mmad"), dst.operand(), fm.operand(), filter.operand(), &bias.operand(), params);
}
template <typename T = int32_t, typename U = int8_t>
void MmadWithSparse(const LocalTensor<T> &dst, const LocalTensor<U> &fm, const LocalTensor<U> &filter,
                    const MmadParams &params, PW_HERE) {
  static_assert(std::is_same_v<PrimT<T>, int32_t> && std::is_same_v<PrimT<U>, int8_t>,
                "MmadWithSparse multiplies int8_t into int32_t");
  pw::ascendc::multiplySparse(PW_CALL("MmadWithSparse"), dst.operand(), fm.operand(), filter.operand(), params);
}

inline void SetHF32Mode(bool isOn, PW_HERE) { pw::ascendc::setHf32(PW_CALL("SetHF32Mode"), isOn); }
inline void SetHF32Mode(HF32Mode mode, PW_HERE) { SetHF32Mode(mode == HF32Mode::ENABLE, place); }
inline void SetHF32TransMode(bool isNearestZero, PW_HERE) {
  pw::ascendc::setHf32Ties(PW_CALL("SetHF32TransMode"), !isNearestZero);
}
inline void SetHF32TransMode(HF32TransMode mode, PW_HERE) {
  SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO, place);
}

// The order in which a product's fractals are made changes no result, and the timing model leaves it out.
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}
inline void SetMMLayoutTransform(bool) {}

#define PW_OUT_OF_L0C(Dst)                                                                                             \
  template <typename T, typename U, const FixpipeConfig &Config = CFG_ROW_MAJOR>                                       \
  void Fixpipe(const Dst<T> &dst, const LocalTensor<U> &src, const FixpipeParamsV220 &params, PW_HERE) {               \
    pw::ascendc::fixpipe(PW_CALL("Fixpipe"), dst.operand(), src.operand(), nullptr, Config.format, params);            \
  }                                                                                                                    \
  template <typename T, typename U, const FixpipeConfig &Config = CFG_ROW_MAJOR, typename S = uint64_t>                \
  void Fixpipe(const Dst<T> &dst, const LocalTensor<U> &src, const LocalTensor<S> &cbufWorkspace,                      \
               const FixpipeParamsV220 &params, PW_HERE) {                                                             \
    static_assert(std::is_same_v<PrimT<S>, uint64_t>, "Fixpipe takes a uint64_t in cbufWorkspace for each column");    \
    pw::ascendc::fixpipe(PW_CALL("Fixpipe"), dst.operand(), src.operand(), &cbufWorkspace.operand(), Config.format,    \
                         params);                                                                                      \
  }                                                                                                                    \
  template <typename T, typename U>                                                                                    \
  void DataCopy(const Dst<T> &dst, const LocalTensor<U> &src, const DataCopyCO12DstParams &params, PW_HERE) {          \
    pw::ascendc::copySums(PW_CALL("DataCopy"), dst.operand(), src.operand(), params);                                  \
  }
PW_OUT_OF_L0C(GlobalTensor)
PW_OUT_OF_L0C(LocalTensor)
#undef PW_OUT_OF_L0C

template <typename T>
void SetFixPipeConfig(const LocalTensor<T> &reluPre, const LocalTensor<T> &quantPre, bool isUnitFlag = false, PW_HERE) {
  pw::ascendc::setFixpipeTables(PW_CALL("SetFixPipeConfig"), &reluPre.operand(), &quantPre.operand(), isUnitFlag);
}
template <typename T, bool SetRelu = false>
void SetFixPipeConfig(const LocalTensor<T> &preData, bool isUnitFlag = false, PW_HERE) {
  pw::ascendc::setFixpipeTables(PW_CALL("SetFixPipeConfig"), SetRelu ? &preData.operand() : nullptr,
                                SetRelu ? nullptr : &preData.operand(), isUnitFlag);
}
inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride, PW_HERE) {
  pw::ascendc::setFixpipeBatch(PW_CALL("SetFixpipeNz2ndFlag"), ndNum, srcNdStride, dstNdStride);
}
inline void SetFixpipePreQuantFlag(uint64_t parameter, PW_HERE) {
  pw::ascendc::setFixpipeParameter(PW_CALL("SetFixpipePreQuantFlag"), parameter);
}

} // namespace AscendC
