// Loads of whole fractals, as they are or transposed, and Fill.

#include "ascendc/cube/Fractals.h"
#include "ascendc/cube/SparseIndices.h"
#include "isa/PackedTiles.h"

namespace pw::ascendc {
namespace {

using AscendC::LoadData2DParams;
using enum Hardware;

bool checkFractalLoad(const Api &api, Type type, bool allowsNibbles, const LoadData2DParams &params) {
  using enum Element;
  constexpr int64_t kLastSid = 15;
  if (type.bits != 4 || !allowsNibbles)
    checkElement(api, type, {I8, U8, I16, U16, I32, U32, F16, BF16, F32});
  checkRange(api, "sid", params.sid, 0, kLastSid);
  checkRange(api, "addrMode", params.addrMode, 0, 1);
  return !warnIfZero(api, "repeatTimes", params.repeatTimes == 0);
}

void warnIfDescending(const Api &api, uint8_t addrMode) {
  if (addrMode != 0)
    api.warn("ignores addrMode, which works only from GM to L1");
}

StridedBytes unitsOf(int64_t bytes, int64_t first, int64_t stride, int64_t count) {
  return {first * bytes, bytes, stride * bytes, count};
}

StridedBytes sourceOf(const LoadData2DParams &params) {
  return unitsOf(kFractalBytes, params.startIndex, params.srcStride, params.repeatTimes);
}

int64_t pitchAfter(int64_t gap) { return (gap + 1) * kFractalBytes; }

// Two fractals of 4-byte elements make a square side by side. Narrower ones lie one above the other.
int64_t fractalsInSquare(Type type) { return type.bits == 32 ? 2 : 16 / type.bits; }

// Both have a row for each line of each fractal.
Grid transposedSquare(const Grid &lines, Type type) {
  if (type.bits == 4)
    return isa::packed(isa::unpacked(lines).transposed());
  if (type.bits != 32)
    return lines.transposed();
  const int64_t half = lines.cols();
  Grid result(lines.element(), lines.size());
  for (int64_t from = 0; from < 2; ++from)
    for (int64_t to = 0; to < 2; ++to)
      result.paste({(to * kFractalLines) + (from * half), 0},
                   lines.window({(from * kFractalLines) + (to * half), 0}, {half, half}).transposed());
  return result;
}

void transposeSquares(const Api &api, const Local &dst, const Local &src,
                      const AscendC::LoadData2dTransposeParams &params) {
  const int64_t fractals = fractalsInSquare(src.type);
  const int64_t squareBytes = fractals * kFractalBytes;
  const Element element = elementOf(src.type);
  const Extent square{fractals * kFractalLines, kBlockBytes / bytesOf(element)};
  Operation load(api, Pipe::Mte1);
  Grid lines(element, {params.repeatTimes * square.rows, square.cols});
  load.readInto("src", src, unitsOf(squareBytes, params.startIndex, params.srcStride, params.repeatTimes), lines,
                {0, squareBytes});
  for (int64_t row = 0; row < lines.rows(); row += square.rows)
    lines.paste({row, 0}, transposedSquare(lines.window({row, 0}, square), src.type));
  for (int64_t part = 0; part < fractals; ++part) {
    const StridedBytes to{part * pitchAfter(params.dstFracGap), kFractalBytes, pitchAfter(params.dstGap),
                          params.repeatTimes};
    if (part > 0 && to.offset % to.pitch == 0 && to.offset / to.pitch < to.count)
      api.report(FindingKind::ApiMisuse, text("writes two fractals to byte ", to.offset, " of dst, since dstGap is ",
                                              params.dstGap, " and dstFracGap is ", params.dstFracGap));
    load.writeFrom("dst", dst, to, lines, {part * kFractalBytes, squareBytes});
  }
}

} // namespace

void loadFractals(const Call &call, const Local &dst, const Local &src, const LoadData2DParams &params) {
  const Api api(call);
  if (!runsHere(api))
    return;
  checkPlace(api, {"src", src}, {L1});
  checkPlace(api, {"dst", dst}, {L0A, L0B});
  if (!checkFractalLoad(api, src.type, /*allowsNibbles=*/true, params))
    return;
  warnIfDescending(api, params.addrMode);
  if (params.ifTranspose && src.type.bits == 16)
    return transposeSquares(api, dst, src, {params.startIndex, params.repeatTimes, params.srcStride, params.dstGap, 0});
  Operation load(api, Pipe::Mte1);
  Grid fractals = load.read("src", src, Element::U8, sourceOf(params));
  if (params.ifTranspose) {
    api.warn(
        text("can transpose only 2-byte elements, not ", nameOf(src.type), "; LoadDataWithTranspose takes others"));
    // The vendor's library drops the flag for 4-bit elements. What the chip does with others is not documented.
    if (src.type.bits != 4)
      fractals = Grid::undefined(Element::U8, fractals.size());
  }
  load.write("dst", dst, fractals, 0, pitchAfter(params.dstGap));
}

void loadFractals(const Call &call, const Local &dst, const Global &src, const LoadData2DParams &params) {
  const Api api(call);
  if (!runsHere(api))
    return;
  checkPlace(api, {"dst", dst}, {L1, L0A, L0B});
  if (!checkFractalLoad(api, src.type, /*allowsNibbles=*/false, params))
    return;
  if (params.ifTranspose)
    api.warn("ignores ifTranspose, which works only from L1");
  if (api.hardwareOf(dst) != L1)
    warnIfDescending(api, params.addrMode);
  Operation load(api, Pipe::Mte2);
  const StridedBytes from = sourceOf(params);
  const int64_t pitch = pitchAfter(params.dstGap);
  if (params.addrMode == 0 || api.hardwareOf(dst) != L1)
    return load.write("dst", dst, load.read("src", src, Element::U8, from), 0, pitch);
  for (int64_t index = 0; index < from.count; ++index)
    load.write("dst", dst, load.read("src", src, Element::U8, {from.offset - (index * from.pitch), from.length}),
               index * pitch);
}

void loadTransposed(const Call &call, const Local &dst, const Local &src,
                    const AscendC::LoadData2dTransposeParams &params) {
  const Api api(call);
  if (!runsHere(api))
    return;
  checkPlace(api, {"src", src}, {L1});
  checkPlace(api, {"dst", dst}, {L0A, L0B});
  checkFactorType(api, src.type, /*allowsNibbles=*/api.hardwareOf(dst) == L0B);
  warnIfDescending(api, params.addrMode);
  if (!warnIfZero(api, "repeatTimes", params.repeatTimes == 0))
    transposeSquares(api, dst, src, params);
}

void loadSparse(const Call &call, const Local &dst, const Local &src, const Local &indices,
                const LoadData2DParams &params) {
  const Api api(call);
  if (!runsHere(api))
    return;
  checkPlace(api, {"dst", dst}, {L0B});
  checkPlace(api, {"src", src}, {L1});
  checkPlace(api, {"idx", indices}, {L1});
  if (warnIfZero(api, "repeatTimes", params.repeatTimes == 0))
    return;
  Operation load(api, Pipe::Mte1);
  const auto read = [&](std::string_view name, const Local &tensor, int64_t unit) {
    return load.read(name, tensor, Element::U8, {params.startIndex * unit, params.repeatTimes * unit});
  };
  load.write("dst", dst, read("src", src, kFractalBytes));
  api.state<SparseIndices>().store(dst.address, read("idx", indices, kFractalBytes / SparseIndices::kPerByte));
}

void fillUnits(const Call &call, const Local &dst, const AscendC::InitConstValueParams<uint64_t> &params) {
  using enum Element;
  const Api api(call);
  if (!runsHere(api))
    return;
  checkPlace(api, {"dst", dst}, {L1, L0A, L0B});
  checkElement(api, dst.type, {I16, U16, I32, U32, F16, BF16, F32});
  checkRange(api, "repeatTimes", params.repeatTimes, 0, INT16_MAX);
  checkRange(api, "blockNum", params.blockNum, 0, INT16_MAX);
  checkRange(api, "dstGap", params.dstGap, 0, INT16_MAX);
  if (warnIfZero(api, "repeatTimes", params.repeatTimes == 0) || warnIfZero(api, "blockNum", params.blockNum == 0))
    return;
  const bool isInL1 = api.hardwareOf(dst) == L1;
  const int64_t unit = isInL1 ? kBlockBytes : kFractalBytes;
  const Extent size{params.repeatTimes, params.blockNum * unit / bytesOf(dst.type)};
  Operation(api, isInL1 ? Pipe::Mte2 : Pipe::Mte1)
      .write("dst", dst, Grid::filled({elementOf(dst.type), params.initValue}, size), 0,
             (params.blockNum + params.dstGap) * unit);
}

} // namespace pw::ascendc
