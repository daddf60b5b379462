// Transpose and TransDataTo5HD.

#include "ascendc/vector/LaneMap.h"

namespace pw::ascendc {
namespace {

using AscendC::TransDataTo5HDParams;
using AscendC::TransposeType;
using enum Element;

constexpr int64_t kSide = AscendC::NCHW_CONV_ADDR_LIST_SIZE;
constexpr ElementSet kTransposable{I8, U8, I16, U16, I32, U32, F16, F32};
using List = std::array<Local, kSide>;

// `count` matrices of this size follow each other in src, and their transposes in dst.
void transposeEach(Operation &operation, const Local &dst, const Local &src, int64_t count, Extent size) {
  const Type type = src.type;
  const Grid rows = operation.read("src", src, elementOf(type),
                                   {0, bytesOf(type, size.cols), bytesOf(type, size.cols), count * size.rows});
  Grid columns(rows.element(), {count * size.cols, size.rows});
  for (int64_t each = 0; each < count; ++each)
    columns.paste({each * size.cols, 0}, rows.window({each * size.rows, 0}, size).transposed());
  operation.write("dst", dst, columns, 0, columns.rowBytes());
}

// In each repeat, the 16 blocks that `from` names are the rows of a matrix, and its columns fill those of `to`. Of
// 1-byte elements, half of each block takes part.
void transposeLists(const Api &api, const List &to, const List &from, const TransDataTo5HDParams &params) {
  const Type type = from.front().type;
  for (const Local &tensor : to)
    checkVectorOperands(api, {{"dstList", tensor}});
  for (const Local &tensor : from)
    checkVectorOperands(api, {{"srcList", tensor}});
  checkElement(api, type, kTransposable);
  checkRepeats(api, params.repeatTimes);
  if (api.isOn(CoreKind::Cube) || params.repeatTimes == 0)
    return;
  const int64_t length = type.bits == 8 ? kBlockBytes / 2 : kBlockBytes;
  const int64_t width = length / bytesOf(type);
  const auto bytesOfEntry = [&](bool isHigh, int64_t stride) {
    // A single repeat starts one stride on.
    const int64_t first = (isHigh ? kBlockBytes - length : 0) + (params.repeatTimes == 1 ? stride * kBlockBytes : 0);
    return StridedBytes{first, length, stride * kBlockBytes, params.repeatTimes};
  };

  Operation operation(api, Pipe::V);
  // The matrices of all repeats lie side by side, and so their transposes one below the other.
  Grid matrices(elementOf(type), {kSide, params.repeatTimes * width});
  for (int64_t entry = 0; entry < kSide; ++entry)
    operation.readInto("srcList", from[entry], bytesOfEntry(params.srcHighHalf, params.srcRepStride), matrices,
                       {entry * matrices.rowBytes(), length});
  const Grid columns = matrices.transposed();
  for (int64_t entry = 0; entry < kSide; ++entry)
    operation.writeFrom("dstList", to[entry], bytesOfEntry(params.dstHighHalf, params.dstRepStride), columns,
                        {entry * length, kSide * length});
}

List listAt(Type type, const uint64_t *addresses) {
  List list;
  for (int64_t entry = 0; entry < kSide; ++entry)
    list[entry] = {type, TPosition::VECCALC, static_cast<uint32_t>(addresses[entry]), INT32_MAX};
  return list;
}

List listIn(const Api &api, Type type, const NamedLocal &table) {
  std::array<uint64_t, kSide> addresses{};
  Operation operation(api, Pipe::V);
  const std::byte *start = operation.access(AccessKind::Read, table.name, table.tensor, {0, sizeof addresses});
  operation.scope.requireDefined(table.name, start, sizeof addresses);
  std::copy_n(start, sizeof addresses, std::as_writable_bytes(std::span(addresses)).data());
  return listAt(type, addresses.data());
}

} // namespace

void transpose(const Call &call, const Local &dst, const Local &src, const Local *scratch,
               const AscendC::TransposeParamsExt &params) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst}, {"src", src}});
  const TransposeType form = params.transposeType;
  if (api.isOn(CoreKind::Cube) || form == TransposeType::TRANSPOSE_TYPE_NONE)
    return;
  if (form == TransposeType::TRANSPOSE_ND2ND_B16) {
    checkElement(api, src.type, {I16, U16, F16});
    Operation operation(api, Pipe::V);
    return transposeEach(operation, dst, src, 1, {kSide, kSide});
  }
  const bool isToChannelsLast = form == TransposeType::TRANSPOSE_NCHW2NHWC;
  if (!isToChannelsLast && form != TransposeType::TRANSPOSE_NHWC2NCHW)
    reportNotSupported(api, "for this transposeType");
  checkVectorOperands(api, {{"sharedTmpBuffer", *scratch}});
  checkElement(api, src.type, kTransposable);
  const int64_t channels = params.cSize, pixels = int64_t{params.hSize} * params.wSize;
  checkRange(api, "cSize", channels, 0, 4095);
  checkRange(api, "hSize * wSize", pixels, 0, 4095);
  if (bytesOf(src.type, pixels) % kBlockBytes != 0)
    api.fail(
        text("needs hSize * wSize elements to fill whole blocks, but they have ", bytesOf(src.type, pixels), " bytes"));
  const int64_t length = bytesOf(src.type, params.nSize * channels * pixels);
  if (warnIfZero(api, "one of nSize, cSize, hSize and wSize", length == 0))
    return;
  checkApart(api, {"dst", dst}, {0, length}, {"src", src}, {0, length});
  Operation operation(api, Pipe::V);
  const int64_t fractalBytes = (src.type.bits == 8 ? 2 : 1) * kSide * kBlockBytes;
  operation.useScratch("sharedTmpBuffer", *scratch,
                       (isToChannelsLast ? channels + 2 : (2 * channels) + 1) * fractalBytes);
  transposeEach(operation, dst, src, params.nSize,
                isToChannelsLast ? Extent{channels, pixels} : Extent{pixels, channels});
}

void transposeBlocks(const Call &call, const Local *dstList, const Local *srcList, const TransDataTo5HDParams &params) {
  List to, from;
  std::copy_n(dstList, kSide, to.begin());
  std::copy_n(srcList, kSide, from.begin());
  transposeLists(Api(call), to, from, params);
}

void transposeBlocks(const Call &call, Type type, const uint64_t *dstList, const uint64_t *srcList,
                     const TransDataTo5HDParams &params) {
  transposeLists(Api(call), listAt(type, dstList), listAt(type, srcList), params);
}

void transposeBlocks(const Call &call, Type type, const Local &dstList, const Local &srcList,
                     const TransDataTo5HDParams &params) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dstList}, {"src", srcList}});
  if (api.isOn(CoreKind::Cube))
    return;
  const List to = listIn(api, type, {"dst", dstList});
  transposeLists(api, to, listIn(api, type, {"src", srcList}), params);
}

} // namespace pw::ascendc
