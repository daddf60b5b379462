// The library's side of DataCopy and DataCopyPad. A copy does nothing on a core that lacks the local memory.
#pragma once

#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

void copyBlocks(const Call &call, const Local &dst, const Global &src, const AscendC::DataCopyParams &params);
void copyBlocks(const Call &call, const Global &dst, const Local &src, const AscendC::DataCopyParams &params);
// Within UB, or from L1 to the bias table or the fixpipe buffer.
void copyBlocks(const Call &call, const Local &dst, const Local &src, const AscendC::DataCopyParams &params);

void copyElements(const Call &call, const Local &dst, const Global &src, uint32_t count);
void copyElements(const Call &call, const Global &dst, const Local &src, uint32_t count);
void copyElements(const Call &call, const Local &dst, const Local &src, uint32_t count);

struct Padding {
  bool hasValue;
  // In elements.
  uint8_t left, right;
  uint64_t bits;
};
void copyBytes(const Call &call, const Local &dst, const Global &src, const AscendC::DataCopyExtParams &params,
               const Padding &padding);
void copyBytes(const Call &call, const Global &dst, const Local &src, const AscendC::DataCopyExtParams &params);
void setPadValue(const Call &call, uint64_t bits);

// Into UB or L1.
void copyNdToNz(const Call &call, const Local &dst, const Global &src, const AscendC::Nd2NzParams &params);
void copyNzToNd(const Call &call, const Global &dst, const Local &src, const AscendC::Nz2NdParamsFull &params);

// The shape gives the sizes of the axes where the slices do not.
struct Slices {
  const AscendC::SliceInfo *axes;
  AscendC::ShapeInfo shape;
};
void copySlices(const Call &call, const Local &dst, const Global &src, const Slices &to, const Slices &from,
                uint32_t rank);
void copySlices(const Call &call, const Global &dst, const Local &src, const Slices &to, const Slices &from,
                uint32_t rank);

// How later copies combine with what global memory holds.
void setAtomicMode(const Call &call, AscendC::ReduceType mode);
void setAtomicType(const Call &call, Type type);

} // namespace pw::ascendc
#pragma GCC visibility pop
