// The parts of Ascend C that are not here. Using one is an error that names it.
#pragma once

#include "ascendc/checks.h"
#include "ascendc/cube_types.h"

#define PW_COMPLAINT(Name, what) "Pipewright does not have " #Name ", " what
#define PW_MISSING(Name, what) __attribute__((unavailable(PW_COMPLAINT(Name, what))))

// Only a call that is made fails. The three templates take the usual kinds of explicit arguments.
#define PW_MISSING_TEMPLATE(Name, what, ...)                                                                           \
  template <__VA_ARGS__, typename... Arguments>                                                                        \
  ::pw::ascendc::Missing Name(const Arguments &...) {                                                                  \
    static_assert(::pw::ascendc::kNever<Arguments...>, PW_COMPLAINT(Name, what));                                      \
    return {};                                                                                                         \
  }
#define PW_MISSING_FUNCTION(Name, what)                                                                                \
  PW_MISSING_TEMPLATE(Name, what, typename...)                                                                         \
  PW_MISSING_TEMPLATE(Name, what, auto, auto...)                                                                       \
  PW_MISSING_TEMPLATE(Name, what, typename, auto, auto...)
#define PW_MISSING_TYPE(Name, what) struct PW_MISSING(Name, what) Name;

#define PW_HIGH_LEVEL "which is part of the high-level API"
#define PW_ONLY_950 "which only Ascend 950 has"
#define PW_OTHER "which is outside the API that docs/ascendc.md lists"

namespace pw::ascendc {

struct Missing {};
template <typename...>
inline constexpr bool kNever = false;

// A first parameter that brings the caller's line.
struct AnyOperand {
  template <typename T>
  AnyOperand(const T &, PW_HERE) : place(place) {}

  pw::bridge::Place place;
};

} // namespace pw::ascendc

namespace AscendC {

// clang-format off
#define PW_EACH(Name) PW_MISSING_TYPE(Name, PW_HIGH_LEVEL)
PW_EACH(Matmul) PW_EACH(MatmulImpl) PW_EACH(MatmulType) PW_EACH(MatmulConfig) PW_EACH(Conv2D) PW_EACH(Conv3D)
PW_EACH(Hccl) PW_EACH(SoftMaxTiling) PW_EACH(CubeResGroupHandle) PW_EACH(KfcWorkspace)
#undef PW_EACH

#define PW_EACH(Name) PW_MISSING_FUNCTION(Name, PW_HIGH_LEVEL)
PW_EACH(Acos) PW_EACH(Acosh) PW_EACH(Asin) PW_EACH(Asinh) PW_EACH(Atan) PW_EACH(Atanh) PW_EACH(Cos) PW_EACH(Cosh)
PW_EACH(Sin) PW_EACH(Sinh) PW_EACH(Tan) PW_EACH(Tanh) PW_EACH(Erf) PW_EACH(Erfc) PW_EACH(Digamma) PW_EACH(Lgamma)
PW_EACH(Log) PW_EACH(Log2) PW_EACH(Log10) PW_EACH(Power) PW_EACH(Floor) PW_EACH(Round) PW_EACH(Trunc) PW_EACH(Frac)
PW_EACH(Fmod) PW_EACH(Sign) PW_EACH(Xor) PW_EACH(ClampMax) PW_EACH(ClampMin) PW_EACH(CumSum) PW_EACH(Sigmoid)
PW_EACH(Silu) PW_EACH(Swish) PW_EACH(Gelu) PW_EACH(FasterGelu) PW_EACH(GeGLU) PW_EACH(SwiGLU) PW_EACH(ReGlu)
PW_EACH(SoftMax) PW_EACH(SimpleSoftMax) PW_EACH(LogSoftMax) PW_EACH(SoftmaxFlash) PW_EACH(SoftmaxFlashV2)
PW_EACH(SoftmaxGrad) PW_EACH(LayerNorm) PW_EACH(LayerNormGrad) PW_EACH(RmsNorm) PW_EACH(BatchNorm) PW_EACH(GroupNorm)
PW_EACH(DeepNorm) PW_EACH(AscendQuant) PW_EACH(AscendDequant) PW_EACH(AscendAntiQuant) PW_EACH(Broadcast)
PW_EACH(BroadCast) PW_EACH(Pad) PW_EACH(UnPad) PW_EACH(Sum) PW_EACH(Mean) PW_EACH(TopK) PW_EACH(DropOut)
PW_EACH(Arange) PW_EACH(ArithProgression) PW_EACH(SelectWithBytesMask) PW_EACH(ConfusionTranspose)
#undef PW_EACH

#define PW_EACH(Name) PW_MISSING_TYPE(Name, PW_ONLY_950)
PW_EACH(Mutex) PW_EACH(NdDmaParams) PW_EACH(LoopModeParams)
PW_EACH(Dn2NzParams) PW_EACH(LoadData2DMxParams) PW_EACH(Load2DBitModeParam) PW_EACH(Load3DBitModeParam)
PW_EACH(SetFMatrixBitModeParams) PW_EACH(MmadBitModeParams) PW_EACH(FixpipeParamsArch3510) PW_EACH(FixpipeParamsC310)
PW_EACH(LoadDataRepeatParamWithStride)
#undef PW_EACH

#define PW_EACH(Name) PW_MISSING_FUNCTION(Name, PW_ONLY_950)
PW_EACH(Neg) PW_EACH(Subs) PW_EACH(Divs) PW_EACH(Ands) PW_EACH(Ors) PW_EACH(Prelu) PW_EACH(Mull) PW_EACH(AbsSub)
PW_EACH(ExpSub) PW_EACH(MulsCast) PW_EACH(Truncate) PW_EACH(Interleave) PW_EACH(DeInterleave) PW_EACH(AtomicAdd)
PW_EACH(AtomicMax) PW_EACH(AtomicMin) PW_EACH(AtomicCas) PW_EACH(AtomicExch) PW_EACH(SetLoopModePara)
PW_EACH(DataCopyL1ToUB) PW_EACH(MmadMx) PW_EACH(LoadDataWithStride) PW_EACH(SetLoadDataRepeatWithStride)
#undef PW_EACH

// A kernel for several chips fills these parameters in, in members of a template that it does not call here.
template <typename Dst, typename Src>
void LoadData(const Dst &, const Src &, const LoadData2DParamsV2 &) {
  static_assert(pw::ascendc::kNever<Dst>, PW_COMPLAINT(LoadData with LoadData2DParamsV2, PW_ONLY_950));
}
template <typename Dst, typename Src>
void LoadDataWithTranspose(const Dst &, const Src &, const LoadData2dTransposeParamsV2 &) {
  static_assert(pw::ascendc::kNever<Dst>,
                PW_COMPLAINT(LoadDataWithTranspose with LoadData2dTransposeParamsV2, PW_ONLY_950));
}

// Any use of these starts with one of their members here.
namespace Reg {
struct PW_MISSING(Reg::RegTensor, PW_ONLY_950) RegTensor;
struct PW_MISSING(Reg::MaskReg, PW_ONLY_950) MaskReg;
} // namespace Reg
namespace MicroAPI = Reg;
namespace tiling {
PW_MISSING_TYPE(TCubeTiling, PW_HIGH_LEVEL)
} // namespace tiling
namespace Simt {
struct PW_MISSING(Simt::Dim3, PW_ONLY_950) Dim3;
} // namespace Simt

#define PW_EACH(Name) PW_MISSING_FUNCTION(Name, PW_OTHER)
PW_EACH(MakeLayout) PW_EACH(MakeShape) PW_EACH(MakeStride) PW_EACH(MakeTensorTrait) PW_EACH(SetAippFunctions)
PW_EACH(SetStoreAtomicConfig) PW_EACH(CheckLocalMemoryIA) PW_EACH(GetProgramCounter) PW_EACH(GetArchVersion)
PW_EACH(LoadImageToLocal)
PW_EACH(LoadDataUnzip) PW_EACH(LoadUnzipIndex) PW_EACH(BroadCastVecToMM) PW_EACH(SetFixPipeClipRelu)
PW_EACH(SetFixPipeAddr) PW_EACH(Gemm) PW_EACH(GetGemmTiling)
#undef PW_EACH

#define PW_EACH(Name) PW_MISSING_TYPE(Name, PW_OTHER)
PW_EACH(Te) PW_EACH(LoadData3DParamsV1) PW_EACH(LoadImageToLocalParams) PW_EACH(FixpipeParams) PW_EACH(GemmTiling)
#undef PW_EACH

// The vendor declares these for A2 and A3 too, and refuses them when they run.
#define PW_EACH(Name)                                                                                                  \
  template <typename = void, auto..., typename... Arguments>                                                           \
  void Name(pw::ascendc::AnyOperand dst, const Arguments &...) {                                                       \
    ReportNotSupport(false, #Name, dst.place);                                                                         \
  }
PW_EACH(Scatter) PW_EACH(VectorPadding) PW_EACH(ProposalConcat) PW_EACH(ProposalExtract) PW_EACH(RpSort16)
PW_EACH(MrgSort4)
#undef PW_EACH
// clang-format on

} // namespace AscendC

PW_MISSING_TYPE(TCubeTiling, PW_HIGH_LEVEL)
PW_MISSING_FUNCTION(REGIST_MATMUL_OBJ, PW_HIGH_LEVEL)
PW_MISSING_FUNCTION(asc_vf_call, PW_ONLY_950)
namespace matmul {
using namespace AscendC;
}

#define __simt_vf__ _Pragma("GCC error \"Pipewright does not have SIMT functions (__simt_vf__)\"")
#define __simt_callee__ __simt_vf__
#define __simd_vf__ _Pragma("GCC error \"Pipewright does not have functions on vector registers (__simd_vf__, Reg)\"")
#define __simd_callee__ __simd_vf__

#undef PW_COMPLAINT
#undef PW_MISSING
#undef PW_MISSING_TEMPLATE
#undef PW_MISSING_FUNCTION
#undef PW_MISSING_TYPE
#undef PW_HIGH_LEVEL
#undef PW_ONLY_950
#undef PW_OTHER
