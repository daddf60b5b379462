// The library's side of the vector instructions. On a cube core they check their tensors and do nothing more.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

void setMaskMode(const Call &call, AscendC::MaskMode mode);
void setMaskBits(const Call &call, uint64_t high, uint64_t low);
void setMaskLength(const Call &call, Type type, AscendC::MaskMode mode, int32_t lanes);
bool &saturates(const Call &call, AscendC::SaturationMode mode);

// An operand, with the blocks from one of its blocks to the next and from one repeat to the next.
struct Strided {
  static constexpr int32_t kContiguous = INT32_MIN;

  Local tensor;
  int32_t blockStride = 1;
  int32_t repeatStride = kContiguous;
};

// clang-format off
enum class VectorOp : uint8_t {
  Abs, Exp, Ln, Not, Reciprocal, Relu, Rsqrt, Sqrt, Copy,
  Add, Sub, Mul, Div, Max, Min, And, Or, AddRelu, SubRelu,
  FusedMulAdd, MulAddRelu, MulAddDst, AddReluCast, SubReluCast, MulCast, AddDeqRelu,
  Adds, Muls, Maxs, Mins, LeakyRelu, ShiftLeft, ShiftRight, ShiftRightRounding, Axpy, Duplicate,
};
// clang-format on

// The operands are dst and then the sources. The scalar has the type of the last.
void elementwise(const Call &call, VectorOp op, const Lanes &lanes, std::initializer_list<Strided> operands,
                 uint64_t scalarBits = 0);

void cast(const Call &call, const Lanes &lanes, const Strided &dst, const Strided &src, AscendC::RoundMode mode);
void castDequantized(const Call &call, const Lanes &lanes, const Strided &dst, const Strided &src, bool hasScalePerLane,
                     bool fillsUpperHalves);
void setHalfScale(const Call &call, uint64_t bits);
void setScale(const Call &call, float scale, int16_t offset, bool isSigned);
void setScales(const Call &call, const Local &table, const AscendC::VdeqInfo &scales);

// A source that is a tensor, or else a scalar.
struct Source {
  const Strided *tensor;
  uint64_t scalarBits;
};
// Without dst, into the compare register.
void compare(const Call &call, const Lanes &lanes, const Local *dst, const Strided &src0, Source src1,
             AscendC::CMPMODE mode);
void storeCompareRegister(const Call &call, const Local &dst);
void loadCompareRegister(const Call &call, const Local &src);
void select(const Call &call, const Lanes &lanes, const Strided &dst, const Local &selection, const Strided &src0,
            Source src1, AscendC::SELMODE mode);
// With the mask that is set. The compare register stands for the operand that is null.
void selectByRegister(const Call &call, uint8_t repeats, const Strided &dst, const Local *selection,
                      const Strided &src0, const Strided *src1, AscendC::SELMODE mode);

enum class ReducedGroup : uint8_t { Pair, Block, Repeat };
struct Reduction {
  ReducedGroup group;
  AscendC::ReduceType type;
  AscendC::ReduceOrder order;
};
// `dstStride` counts the results of one repeat.
void reduceGroups(const Call &call, Reduction reduction, const Lanes &lanes, const Local &dst, int32_t dstStride,
                  const Strided &src);
void reduceAll(const Call &call, AscendC::ReduceType type, const Lanes &lanes, const Local &dst, const Strided &src,
               const Local &scratch, bool givesIndex);
struct Reduced {
  uint64_t sumBits, extremeBits, extremeIndex;
};
Reduced lastReduced(const Call &call);

void fillWithIndices(const Call &call, const Lanes &lanes, const Strided &dst, uint64_t firstBits);
void broadcastToBlocks(const Call &call, uint8_t repeats, const Strided &dst, const Local &src);
void gather(const Call &call, const Lanes &lanes, const Strided &dst, const Local &src, const Local &offsets,
            uint32_t base);
void gatherBlocks(const Call &call, uint8_t repeats, const Strided &dst, const Local &src, const Local &offsets);
// By the bits of `pattern`, or else by a built-in one. Returns how many it has kept.
uint64_t gatherByMask(const Call &call, const Local &dst, const Local &src, const Local *pattern, uint8_t builtIn,
                      bool isCounter, uint32_t count, const AscendC::GatherMaskParams &params);

struct Interpolation {
  uint8_t terms;
  bool hasWeightPerBlock;
  uint16_t blockStride;
  uint16_t elementsBetweenRows;
};
void interpolate(const Call &call, const Lanes &rows, const Local &dst, const Local &src, const Local &offsets,
                 const Local &weights, const Local &scratch, const Interpolation &form);

// The scratch is null for the plain form.
void transpose(const Call &call, const Local &dst, const Local &src, const Local *scratch,
               const AscendC::TransposeParamsExt &params);
// Each list has 16 entries.
void transposeBlocks(const Call &call, const Local *dstList, const Local *srcList,
                     const AscendC::TransDataTo5HDParams &params);
void transposeBlocks(const Call &call, Type type, const uint64_t *dstList, const uint64_t *srcList,
                     const AscendC::TransDataTo5HDParams &params);
void transposeBlocks(const Call &call, Type type, const Local &dstList, const Local &srcList,
                     const AscendC::TransDataTo5HDParams &params);

// Sorts each 32 scores or, with scratch, all of them.
void sortPairs(const Call &call, const Local &dst, const Local &scores, const Local &indices, const Local *scratch,
               int32_t repeats);
void mergeSorted(const Call &call, const Local &dst, const Local (&lists)[4], const AscendC::MrgSort4Info &params);
// How many of each list the last merge took.
const uint16_t *lastMerged(const Call &call);
void splitPairs(const Call &call, const Local &scores, const Local &indices, const Local &pairs, int32_t repeats);

} // namespace pw::ascendc
#pragma GCC visibility pop
