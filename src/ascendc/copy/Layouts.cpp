// Copies that change the layout: between ND and NZ, and slices of a tensor.

#include "ascendc/copy/Transfer.h"
#include "ascendc/library/copies.h"
#include "isa/Tiles.h"

namespace pw::ascendc {
namespace {

using AscendC::SliceInfo;
using enum Hardware;

constexpr int64_t kFractalSide = 16;

// The runs of one side of a sliced copy: those of the first axis, at each of `starts`. All is in bytes.
struct SlicedBytes {
  StridedBytes row;
  std::vector<int64_t> starts;
};

SlicedBytes slicedBytesOf(const Api &api, const Slices &slices, bool givesSizes, uint32_t rank, Type type) {
  const int64_t elementBytes = bytesOf(elementOf(type));
  SlicedBytes bytes{.starts = {0}};
  int64_t axisPitch = elementBytes;
  for (uint32_t axis = 0; axis < rank; ++axis) {
    const SliceInfo &slice = slices.axes[axis];
    const int64_t size = givesSizes ? slice.shapeValue : slices.shape.shape[axis];
    checkRange(api, "endIndex", slice.endIndex, slice.startIndex, size);
    checkRange(api, "burstLen", slice.burstLen, 1, axis == 0 ? UINT16_MAX : 1);
    const int64_t step = (axis == 0 ? slice.burstLen * kBlockBytes / elementBytes : 1) + slice.stride;
    const int64_t count = (int64_t{slice.endIndex} - slice.startIndex + 1 + slice.stride) / step;
    if (axis == 0) {
      bytes.row = {slice.startIndex * axisPitch, slice.burstLen * kBlockBytes, step * axisPitch, count};
    } else {
      checkRange(api, "the number of rows", Wide{count} * std::ssize(bytes.starts), 1,
                 AscendC::TOTAL_UB_SIZE / kBlockBytes);
      std::vector<int64_t> starts;
      for (int64_t index = 0; index < count; ++index)
        for (const int64_t start : bytes.starts)
          starts.push_back(start + ((slice.startIndex + (index * step)) * axisPitch));
      bytes.starts = std::move(starts);
    }
    axisPitch *= size;
  }
  return bytes;
}

std::vector<Runs> runsOfSlices(const Api &api, const Slices &to, const Slices &from, uint32_t rank, Type type) {
  checkRange(api, "dimValue", rank, 1, AscendC::K_MAX_DIM);
  const bool givesSizes = from.axes[0].shapeValue != 0;
  const SlicedBytes target = slicedBytesOf(api, to, givesSizes, rank, type);
  const SlicedBytes source = slicedBytesOf(api, from, givesSizes, rank, type);
  if (target.row.length != source.row.length || target.starts.size() != source.starts.size())
    api.fail("needs the slices of dst and src to have the same burstLen and as many rows");
  std::vector<Runs> rows;
  for (size_t index = 0; index < source.starts.size(); ++index) {
    rows.push_back({source.row, target.row.offset + target.starts[index], target.row.pitch});
    rows.back().from.offset += source.starts[index];
  }
  return rows;
}

} // namespace

// NZ cuts a matrix into strips of columns, each one block wide.
void copyNdToNz(const Call &call, const Local &dst, const Global &src, const AscendC::Nd2NzParams &params) {
  const Api api(call);
  if (!takesPart(api, {"dst", dst}, {UB, L1}))
    return;
  checkRange(api, "ndNum", params.ndNum, 0, kMostBursts);
  checkRange(api, "nValue", params.nValue, 0, 16384);
  checkRange(api, "srcDValue", params.srcDValue, 1, UINT16_MAX);
  checkRange(api, "dstNzC0Stride", params.dstNzC0Stride, 1, 16384);
  checkRange(api, "dstNzNStride", params.dstNzNStride, 1, 16384);
  if (warnIfZero(api, "ndNum", params.ndNum == 0) || warnIfZero(api, "nValue", params.nValue == 0) ||
      warnIfZero(api, "dValue", params.dValue == 0))
    return;
  // The parameters count the bytes of `int4b_t`. In UB a strip of floats has 16 columns too.
  const Element element = elementOf(src.type);
  const int64_t bytes = bytesOf(element);
  const int64_t width = api.hardwareOf(dst) == UB && element == Element::F32 ? kFractalSide : kBlockBytes / bytes;
  const int64_t unit = width * bytes;
  Operation copy(api, Pipe::Mte2);
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix) {
    const Grid rows = copy.read(
        "src", src, element,
        {matrix * params.srcNdMatrixStride * bytes, params.dValue * bytes, params.srcDValue * bytes, params.nValue});
    for (int64_t col = 0; col < rows.cols(); col += width) {
      const Grid strip = rows.window({0, col}, {rows.rows(), std::min(width, rows.cols() - col)});
      copy.write("dst", dst, isa::padded(strip, PadValue::Zero, {rows.rows(), width}),
                 (matrix * params.dstNzMatrixStride * bytes) + (col / width * params.dstNzC0Stride * unit),
                 params.dstNzNStride * unit);
    }
  }
}

void copyNzToNd(const Call &call, const Global &dst, const Local &src, const AscendC::Nz2NdParamsFull &params) {
  using enum Element;
  const Api api(call);
  if (!takesPart(api, {"src", src}, {UB}))
    return;
  checkElement(api, src.type, {I16, U16, I32, U32, F16, BF16, F32});
  checkRange(api, "ndNum", params.ndNum, 0, kMostBursts);
  checkRange(api, "nValue", params.nValue, 1, 8192);
  checkRange(api, "dValue", params.dValue, 1, 8192);
  checkRange(api, "srcNdMatrixStride", params.srcNdMatrixStride, 1, 512);
  checkRange(api, "srcNStride", params.srcNStride, 0, kMostBursts);
  if (params.dValue % kFractalSide != 0)
    api.fail(text("needs dValue to be a multiple of ", kFractalSide, ", but it is ", params.dValue));
  if (warnIfZero(api, "ndNum", params.ndNum == 0))
    return;
  const int64_t bytes = bytesOf(src.type);
  const int64_t unit = kFractalSide * bytes;
  Operation copy(api, Pipe::Mte3);
  for (int64_t matrix = 0; matrix < params.ndNum; ++matrix)
    for (int64_t strip = 0; strip < params.dValue / kFractalSide; ++strip) {
      const int64_t from = ((matrix * params.srcNdMatrixStride * kFractalSide) + (strip * params.srcNStride)) * unit;
      const int64_t to = (matrix * params.dstNdMatrixStride * bytes) + (strip * unit);
      store(copy, dst, src, {{from, unit, unit, params.nValue}, to, params.dstDStride * bytes},
            /*movesWholeBlocks=*/true);
    }
}

void copySlices(const Call &call, const Local &dst, const Global &src, const Slices &to, const Slices &from,
                uint32_t rank) {
  const Api api(call);
  if (!takesPart(api, {"dst", dst}, {UB}))
    return;
  Operation copy(api, Pipe::Mte2);
  for (const Runs &runs : runsOfSlices(api, to, from, rank, src.type)) {
    checkAlignment(api, {"each slice of dst", advanced(dst, runs.toOffset)});
    load(copy, dst, src, runs);
  }
}

void copySlices(const Call &call, const Global &dst, const Local &src, const Slices &to, const Slices &from,
                uint32_t rank) {
  const Api api(call);
  if (!takesPart(api, {"src", src}, {UB}))
    return;
  Operation copy(api, Pipe::Mte3);
  for (const Runs &runs : runsOfSlices(api, to, from, rank, src.type)) {
    checkAlignment(api, {"each slice of src", advanced(src, runs.from.offset)});
    store(copy, dst, src, runs, /*movesWholeBlocks=*/true);
  }
}

} // namespace pw::ascendc
