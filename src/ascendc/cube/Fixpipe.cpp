// The way out of L0C. `DataCopy` is the bare instruction, and `Fixpipe` sets its registers first.

#include "isa/Fixpipe.h"

#include "ascendc/core/Flags.h"
#include "ascendc/cube/UnitFlags.h"
#include "ascendc/vector/Conversions.h"
#include "isa/Formula.h"
#include "target/Products.h"

namespace pw::ascendc {
namespace {

using AscendC::CO2Layout;
using AscendC::DataCopyCO12DstParams;
using AscendC::FixpipeParamsV220;
using sdk::hasOneScale;
using sdk::hasScaleForEachColumn;
using enum Hardware;

constexpr int64_t kSumBytes = 4;
constexpr int64_t kLineBytes = kFractalLines * kSumBytes;
constexpr int64_t kParameterBytes = 8;

// Several matrices that go to ND in one call. The strides count fractals and elements.
struct Batch {
  int64_t count = 1, srcStride = 0, dstStride = 0;
};

struct FixpipeRegisters {
  std::optional<Batch> batch;
  std::optional<uint64_t> parameter;
  // In the fixpipe buffer.
  std::optional<Local> table;
};

struct Conversion {
  QuantMode_t mode;
  std::string_view name;
  Element from;
  ElementSet to;
};

constexpr ElementSet kBytes{Element::I8, Element::U8};
constexpr Conversion kConversions[] = {
    {NoQuant, "NoQuant", Element::F32, {Element::F32}},
    {NoQuant, "NoQuant", Element::I32, {Element::I32}},
    {F322F16, "F322F16", Element::F32, {Element::F16}},
    {F322BF16, "F322BF16", Element::F32, {Element::BF16}},
    {DEQF16, "DEQF16", Element::I32, {Element::F16}},
    {VDEQF16, "VDEQF16", Element::I32, {Element::F16}},
    {QF322B8_PRE, "QF322B8_PRE", Element::F32, kBytes},
    {VQF322B8_PRE, "VQF322B8_PRE", Element::F32, kBytes},
    {REQ8, "REQ8", Element::I32, kBytes},
    {VREQ8, "VREQ8", Element::I32, kBytes},
};

std::string_view nameOfMode(QuantMode_t mode) {
  const auto *found = std::ranges::find(kConversions, mode, &Conversion::mode);
  return found == std::end(kConversions) ? "a mode that this device lacks" : found->name;
}

void checkConversion(const Api &api, Type to, Type from, QuantMode_t mode, bool isToL1) {
  const bool isNumber = to.bits >= 8 && to.element != bridge::Element::Unsupported;
  std::string allowed;
  for (const Conversion &each : kConversions) {
    if (!isNumber || each.from != elementOf(from) || !each.to.contains(elementOf(to)) ||
        (isToL1 && each.mode == NoQuant))
      continue;
    if (each.mode == mode)
      return;
    allowed += text(allowed.empty() ? "" : " or ", each.name);
  }
  const std::string path = text("from ", nameOf(from), " to ", nameOf(to), isToL1 ? " in L1" : "");
  if (allowed.empty())
    reportNotSupported(api, path);
  api.fail(text("needs quantPre to be ", allowed, " ", path, ", but it is ", nameOfMode(mode)));
}

void checkDestination(const Api &api, const Local &dst, const DataCopyCO12DstParams &params) {
  checkPlace(api, {"dst", dst}, {L1});
  if (params.nz2ndEn)
    api.fail("writes L1 only as NZ, but is asked for rows");
}

void checkDestination(const Api &api, const Global &dst, const DataCopyCO12DstParams &params) {
  if (const auto past = reinterpret_cast<intptr_t>(dst.start) % kBlockBytes; !params.nz2ndEn && past != 0)
    api.fail(text("needs an NZ dst to start at a multiple of ", kBlockBytes, " bytes, but it starts ", past,
                  " bytes past one"));
}

// Says whether there is anything to copy.
template <typename Dst>
bool checkCopy(const Api &api, const Dst &dst, const Local &src, const DataCopyCO12DstParams &params) {
  constexpr int64_t kMostRowsToNd = 8192;
  checkPosition(api, {"src", src}, {L0C});
  checkAlignment(api, {"src", src}, kLineBytes);
  checkDestination(api, dst, params);
  checkConversion(api, dst.type, src.type, params.quantPre, std::is_same_v<Dst, Local>);
  checkRange(api, "nSize", params.nSize, 0, kLongestProductSide);
  checkRange(api, "mSize", params.mSize, 0, params.nz2ndEn ? kMostRowsToNd : UINT16_MAX);
  checkRange(api, "dstStride", params.dstStride, 1, UINT32_MAX);
  checkRange(api, "reluPre", params.reluPre, 0, 1);
  checkUnitFlag(api, params.unitFlag);
  if (params.clipReluPre != 0 || params.eltWiseOp != 0)
    reportNotSupported(api, "with clipReluPre or eltWiseOp");
  if (params.channelSplit && (elementOf(dst.type) != Element::F32 || params.nz2ndEn || params.unitFlag != 0))
    api.fail("can split channels only from float to float in NZ, with a unitFlag of 0");
  if (!params.nz2ndEn)
    checkMultiple(api, "nSize", params.nSize, params.channelSplit ? kFractalLines / 2 : kFractalLines, " for NZ");
  return !warnIfZero(api, "nSize", params.nSize == 0) && !warnIfZero(api, "mSize", params.mSize == 0);
}

template <typename Value>
const Value &registerSetBy(const Api &api, const std::optional<Value> &value, std::string_view setter) {
  if (!value)
    api.fail(text("needs a call of ", setter, " first, but this core has made none"), FindingKind::ApiMisuse);
  return *value;
}

// Sums that go to global memory must be defined.
Grid readSums(Operation &copy, const Local &src, const DataCopyCO12DstParams &params, bool mustBeDefined) {
  const int64_t stripPitch = params.srcStride * kLineBytes;
  const int64_t strips = isa::roundUp(params.nSize, kFractalLines) / kFractalLines;
  Grid sums(elementOf(src.type), {params.mSize, params.nSize});
  for (int64_t strip = 0; strip < strips; ++strip) {
    StridedBytes lines{strip * stripPitch, std::min(kLineBytes, sums.rowBytes() - (strip * kLineBytes)), kLineBytes,
                       params.mSize};
    copy.readInto("src", src, lines, sums, {strip * kLineBytes, sums.rowBytes()});
    lines.offset += src.address;
    if (mustBeDefined && sums.mayBeUndefined())
      copy.scope.requireDefined("src", {Memory::Acc, lines});
  }
  copy.api.state<UnitFlags>().read(copy.api, params.unitFlag,
                                   {src.address, params.mSize * kLineBytes, stripPitch, strips});
  return sums;
}

// One row, with a parameter for each column. `inL1` gives them in place of the registers.
Grid readParameters(Operation &copy, const DataCopyCO12DstParams &params, const Local *inL1, bool mustBeDefined) {
  const Api &api = copy.api;
  const FixpipeRegisters &registers = api.state<FixpipeRegisters>();
  if (hasOneScale(params.quantPre))
    return Grid::filled({Element::U64, registerSetBy(api, registers.parameter, "SetFixpipePreQuantFlag")},
                        {1, params.nSize});
  const Local &table = inL1 ? *inL1 : registerSetBy(api, registers.table, "SetFixPipeConfig");
  const std::string_view name = inL1 ? "cbufWorkspace" : "quantPre";
  const int64_t bytes = params.nSize * kParameterBytes;
  Grid parameters = copy.read(name, table, Element::U64, {0, bytes});
  if (mustBeDefined)
    copy.scope.requireDefined(name, {api.memoryOf(table), {table.address, bytes}});
  // The vendor's library passes them through the start of the fixpipe buffer, 128 at a time if they do not all fit.
  if (const int64_t capacity = capacityOf(Memory::Scaling, api.core.arch()); inL1)
    copy.scope.scratch(
        "the library's scratch",
        {Memory::Scaling, {0, bytes > capacity ? capacity / 2 : isa::roundUp(bytes, alignmentOf(Memory::Scaling))}});
  return parameters;
}

void checkApart(const Api &api, std::string_view what, int64_t bytes, int64_t pitch) {
  if (pitch < bytes)
    api.report(FindingKind::ApiMisuse, text("writes ", what, " of ", bytes, " bytes only ", pitch,
                                            " bytes apart, and the chip keeps no order among them; see dstStride"));
}

template <typename Dst>
void writeResults(Operation &copy, const Dst &dst, int64_t offset, const Grid &values,
                  const DataCopyCO12DstParams &params) {
  if (params.nz2ndEn) {
    const int64_t pitch = params.dstStride * values.elementBytes();
    if (values.rows() > 1)
      checkApart(copy.api, "rows", values.rowBytes(), pitch);
    return copy.write("dst", dst, values, offset, pitch);
  }
  // Two strips of bytes merge into one, and a strip of floats may split into two.
  const int64_t width =
      values.elementBytes() == 1 || params.channelSplit ? kBlockBytes / values.elementBytes() : kFractalLines;
  const int64_t pitch = params.dstStride * kBlockBytes;
  if (values.cols() > width)
    checkApart(copy.api, "strips", values.rows() * width * values.elementBytes(), pitch);
  for (int64_t col = 0; col < values.cols(); col += width) {
    const Grid strip = values.window({0, col}, {values.rows(), std::min(width, values.cols() - col)});
    copy.write("dst", dst, strip, col / width * pitch, strip.rowBytes());
  }
}

template <typename Dst>
void copySums(const Api &api, const Dst &dst, const Local &src, const DataCopyCO12DstParams &params,
              const Local *parametersInL1 = nullptr) {
  constexpr bool kIsToGm = std::is_same_v<Dst, Global>;
  const Batch batch =
      params.nz2ndEn ? registerSetBy(api, api.state<FixpipeRegisters>().batch, "SetFixpipeNz2ndFlag") : Batch{};
  if (warnIfZero(api, "ndNum", batch.count == 0))
    return;
  const Element element = elementOf(dst.type);
  Operation copy(api, Pipe::Fix);
  if (params.unitFlag != 0)
    copy.scope.useUnitFlag();
  for (int64_t matrix = 0; matrix < batch.count; ++matrix) {
    Grid values = readSums(copy, advanced(src, matrix * batch.srcStride * kFractalLines * kLineBytes), params, kIsToGm);
    if (params.reluPre != 0)
      values = isa::rectified(values);
    if (hasOneScale(params.quantPre) || hasScaleForEachColumn(params.quantPre))
      values = isa::quantized(values, readParameters(copy, params, parametersInL1, kIsToGm), element);
    else if (params.quantPre != NoQuant)
      values = isa::converted(values, element, isa::Rounding::NearestEven, saturationOf(api, element));
    writeResults(copy, dst, matrix * batch.dstStride * bytesOf(element), values, params);
  }
}

void setBatch(const Api &api, const Batch &batch) {
  constexpr int64_t kLongestSrcStride = 512;
  if (batch.count > 1) {
    checkRange(api, "srcNdStride", batch.srcStride, 1, kLongestSrcStride);
    checkRange(api, "dstNdStride", batch.dstStride, 1, UINT16_MAX);
  }
  api.state<FixpipeRegisters>().batch = batch;
}

template <typename Dst>
void fixpipe(const Api &api, const Dst &dst, const Local &src, const Local *parameters, CO2Layout layout,
             const FixpipeParamsV220 &params) {
  if (!runsHere(api))
    return;
  if (layout == CO2Layout::COLUMN_MAJOR)
    reportNotSupported(api, "with CFG_COLUMN_MAJOR");
  DataCopyCO12DstParams bare(params.nSize, params.mSize, params.dstStride, params.srcStride, params.quantPre,
                             params.reluEn ? 1 : 0, params.isChannelSplit, layout == CO2Layout::ROW_MAJOR);
  bare.unitFlag = params.unitFlag;
  if (!checkCopy(api, dst, src, bare))
    return;
  if (parameters) {
    checkPlace(api, {"cbufWorkspace", *parameters}, {L1});
    if (!hasScaleForEachColumn(params.quantPre))
      api.fail(text("needs quantPre to be VDEQF16, VQF322B8_PRE or VREQ8 with cbufWorkspace, but it is ",
                    nameOfMode(params.quantPre)));
  }
  if (bare.nz2ndEn)
    setBatch(api, {params.ndNum, params.srcNdStride, params.dstNdStride});
  if (hasOneScale(params.quantPre))
    api.state<FixpipeRegisters>().parameter = params.deqScalar;
  // The vendor's library has this barrier.
  if (std::is_same_v<Dst, Global> || parameters)
    barrier(api, Pipe::Fix);
  copySums(api, dst, src, bare, parameters);
}

} // namespace

void fixpipe(const Call &call, const Global &dst, const Local &src, const Local *parameters, CO2Layout layout,
             const FixpipeParamsV220 &params) {
  fixpipe(Api(call), dst, src, parameters, layout, params);
}
void fixpipe(const Call &call, const Local &dst, const Local &src, const Local *parameters, CO2Layout layout,
             const FixpipeParamsV220 &params) {
  fixpipe(Api(call), dst, src, parameters, layout, params);
}

void copySums(const Call &call, const Global &dst, const Local &src, const DataCopyCO12DstParams &params) {
  if (const Api api(call); runsHere(api) && checkCopy(api, dst, src, params))
    copySums(api, dst, src, params);
}
void copySums(const Call &call, const Local &dst, const Local &src, const DataCopyCO12DstParams &params) {
  if (const Api api(call); runsHere(api) && checkCopy(api, dst, src, params))
    copySums(api, dst, src, params);
}

void setFixpipeTables(const Call &call, const Local *relu, const Local *quant, bool clearsUnitFlags) {
  const Api api(call);
  if (!runsHere(api))
    return;
  // A2 and A3 have no use for a ReLU table, so it may be a tensor with no memory.
  if (relu && relu->position != TPosition::MAX)
    checkPosition(api, {"reluPre", *relu}, {FIXBUF});
  // Alone, a tensor of L0C only stands in for a call that clears the unit flags.
  if (quant && (relu || api.hardwareOf(*quant) != L0C)) {
    checkPlace(api, {"quantPre", *quant}, {FIXBUF});
    api.state<FixpipeRegisters>().table = *quant;
  }
  if (clearsUnitFlags)
    api.state<UnitFlags>().clear();
}

void setFixpipeBatch(const Call &call, uint16_t count, uint16_t srcStride, uint16_t dstStride) {
  if (const Api api(call); runsHere(api))
    setBatch(api, {count, srcStride, dstStride});
}

void setFixpipeParameter(const Call &call, uint64_t bits) { Api(call).state<FixpipeRegisters>().parameter = bits; }

} // namespace pw::ascendc
