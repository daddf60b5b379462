// The enumerations that tiles and instructions take. Kernels cast numbers to them, so each keeps pto-isa's values.
#pragma once

#include "pipewright/builtins.h"

#ifndef AICORE
#define AICORE
#endif
#define PTO_INLINE inline
#define PTO_INST inline
#define PTO_INTERNAL inline
#define PTO_STATIC_ASSERT(...) static_assert(__VA_ARGS__)
#define PTO_CPU_ASSERT(...) static_cast<void>(0)
#define OP_NAME(name)
#define OP_TYPE(name)

#if !defined(PTO_NPU_ARCH_A2A3) && !defined(PTO_NPU_ARCH_A5)
#if defined(__NPU_ARCH__) && (__NPU_ARCH__ == 3101 || __NPU_ARCH__ == 3510)
#define PTO_NPU_ARCH_A5
#else
#define PTO_NPU_ARCH_A2A3
#endif
#endif

namespace pto {

// Tiles and tensors.
enum class TileType { Vec, Mat, Left, Right, Acc, Bias, Scaling, ScaleLeft, ScaleRight, Ctrl };
enum class BLayout { RowMajor, ColMajor };
enum class SLayout { NoneBox, RowMajor, ColMajor };
enum class CompactMode { Null, Normal, RowPlusOne };
enum class PadValue : uint64_t { Null, Zero, Max, Min, CustomBase = uint64_t{1} << 32 };
// clang-format off
enum class Layout {
  ND, DN, NZ, SCALE, MX_A_ND, MX_A_DN, MX_A_ZZ, MX_B_ND, MX_B_DN, MX_B_NN, HIF4_A_ZZ, HIF4_B_NN,
  NC1HWC0, GNC1HWC0, NCHW, GNCHW, NHWC, NDC1HWC0, NCDHW, FRACTAL_Z, FRACTAL_Z_S16S8, FRACTAL_Z_3D, MAX,
};
// clang-format on
enum class TileLayoutCustom : uint8_t { ND, DN, NZ, ZN, ZZ, NONE };
enum class SetFmatrixMode { FMATRIX_A_AUTO, FMATRIX_B_AUTO, FMATRIX_A_MANUAL, FMATRIX_B_MANUAL };

// A tile of these has a byte of room for each, but holds them in pairs at the start of each row.
struct int4b_t {
  static constexpr pw::sdk::Element kFormat = pw::sdk::Element::I4;

  uint8_t storage;

  int4b_t() = default;
  explicit int4b_t(int32_t value) : storage(value & 0xf) {}
  operator int8_t() const { return static_cast<int8_t>((storage ^ 8) - 8); }
};

namespace GlobalTensorDim {
inline constexpr int DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, TOTAL_DIM = 5;
} // namespace GlobalTensorDim

// Arithmetic.
enum class CmpMode : uint8_t { EQ, NE, LT, LE, GT, GE };
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_ROUND, CAST_FLOOR, CAST_CEIL, CAST_TRUNC, CAST_ODD };
enum class SaturationMode : uint8_t { ON, OFF };
enum class DivAlgorithm : uint8_t { DEFAULT, HIGH_PRECISION };
using ExpAlgorithm = DivAlgorithm;
using FmodAlgorithm = DivAlgorithm;
using FmodSAlgorithm = DivAlgorithm;
using LogAlgorithm = DivAlgorithm;
using PowAlgorithm = DivAlgorithm;
using RecipAlgorithm = DivAlgorithm;
using RemAlgorithm = DivAlgorithm;
using RemSAlgorithm = DivAlgorithm;
using RsqrtAlgorithm = DivAlgorithm;
using SqrtAlgorithm = DivAlgorithm;

// Transfers and products.
enum class AccPhase : uint8_t { Unspecified, Unknown = 0, Partial = 2, Final };
enum class STPhase : uint8_t { Unspecified, Partial = 2, Final };
enum class AccToVecMode : uint8_t { SingleModeVec0, SingleModeVec1, DualModeSplitM, DualModeSplitN };
enum class AtomicType : uint8_t { AtomicNone, AtomicAdd };
enum class ReluPreMode : uint8_t { NoRelu, NormalRelu };
enum class TFillPadMode : uint8_t { Normal, InPlace, Expand };
enum class TInsertMode : uint8_t { SPLIT2 = 2, SPLIT4 };
enum class PrintFormat : uint8_t { Width8_Precision4, Width8_Precision2, Width10_Precision6 };

// Gathers and scatters.
enum class MaskPattern : uint8_t { P0101 = 1, P1010, P0001, P0010, P0100, P1000, P1111 };
enum class GatherAxis : uint8_t { GATHER_ROW, GATHER_COL };
enum class ScatterAxis : uint8_t { SCATTER_ROW, SCATTER_COL };
enum class Coalesce : uint8_t { Row, Elem };
enum class GatherOOB : uint8_t { Undefined, Clamp, Wrap, Zero };
enum class ScatterOOB : uint8_t { Undefined, Skip, Clamp, Wrap };
enum class ScatterAtomicOp : uint8_t { None, Add, Max, Min };
enum class ScatterConflict : uint8_t { Last, Default };
enum class HistByte : uint8_t { BYTE_0, BYTE_1, BYTE_2, BYTE_3 };

// Quantization.
enum class QuantType { MXFP8, MXFP4_E2M1, INT8_SYM, INT8_ASYM };
enum class QuantScaleAlg { OCP, NV };
enum class MxQuantAlg { OcpMxFp8E4M3, NvMxFp8E4M3, OcpMxFp4E2M1, NvMxFp4E2M1 };
enum class VecStoreMode { ND, NZ };

// Meetings of all cores.
enum class SyncAllMode : uint8_t { Hard, Soft };
enum class SyncCoreType : uint8_t { AIVOnly, AICOnly, Mix };

using TRandomKey = uint32_t[2];
using TRandomCounter = uint32_t[4];

} // namespace pto
