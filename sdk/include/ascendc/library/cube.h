// The library's side of the cube family. All of it does nothing on a vector core.
#pragma once

#include "ascendc/cube_types.h"
#include "ascendc/library/operands.h"

#pragma GCC visibility push(default)
namespace pw::ascendc {

void loadFractals(const Call &call, const Local &dst, const Local &src, const AscendC::LoadData2DParams &params);
void loadFractals(const Call &call, const Local &dst, const Global &src, const AscendC::LoadData2DParams &params);
void loadTransposed(const Call &call, const Local &dst, const Local &src,
                    const AscendC::LoadData2dTransposeParams &params);
void loadSparse(const Call &call, const Local &dst, const Local &src, const Local &indices,
                const AscendC::LoadData2DParams &params);
// The value is the bits of an element.
void fillUnits(const Call &call, const Local &dst, const AscendC::InitConstValueParams<uint64_t> &params);

void setImage(const Call &call, uint16_t height, uint16_t width, const uint8_t margins[AscendC::PAD_SIZE],
              AscendC::FmatrixMode which);
void setImagePadding(const Call &call, Type type, uint64_t bits);
void setImageBoundary(const Call &call, uint32_t address);
void setImageRepeat(const Call &call, const AscendC::LoadDataRepeatParam &params);
void loadImage(const Call &call, const Local &dst, const Local &src, const Unrolling &params);
void loadImage(const Call &call, const Local &dst, const Local &src, const AscendC::LoadData3DParamsV2Pro &params);

// `bias` may be null.
void multiply(const Call &call, const Local &dst, const Local &fm, const Local &filter, const Local *bias,
              const AscendC::MmadParams &params);
void multiplySparse(const Call &call, const Local &dst, const Local &fm, const Local &filter,
                    const AscendC::MmadParams &params);
void setHf32(const Call &call, bool isOn);
void setHf32Ties(const Call &call, bool areToEven);

// `parameters` is in L1, or null.
void fixpipe(const Call &call, const Global &dst, const Local &src, const Local *parameters, AscendC::CO2Layout layout,
             const AscendC::FixpipeParamsV220 &params);
void fixpipe(const Call &call, const Local &dst, const Local &src, const Local *parameters, AscendC::CO2Layout layout,
             const AscendC::FixpipeParamsV220 &params);
// The same instruction, with what the setters below have left in the registers.
void copySums(const Call &call, const Global &dst, const Local &src, const AscendC::DataCopyCO12DstParams &params);
void copySums(const Call &call, const Local &dst, const Local &src, const AscendC::DataCopyCO12DstParams &params);
// Either tensor may be null.
void setFixpipeTables(const Call &call, const Local *relu, const Local *quant, bool clearsUnitFlags);
void setFixpipeBatch(const Call &call, uint16_t count, uint16_t srcStride, uint16_t dstStride);
void setFixpipeParameter(const Call &call, uint64_t bits);

} // namespace pw::ascendc
#pragma GCC visibility pop
