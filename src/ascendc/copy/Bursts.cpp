// Copies of runs that keep their order: DataCopy in blocks, and DataCopyPad in bytes.

#include "ascendc/copy/Transfer.h"
#include "ascendc/library/copies.h"
#include "isa/Formula.h"
#include "isa/Transfer.h"

namespace pw::ascendc {
namespace {

using AscendC::DataCopyExtParams;
using AscendC::DataCopyParams;
using enum Hardware;

constexpr int64_t kMostBurstBytes = (int64_t{1} << 21) - 1;

// Says whether there is anything to copy.
bool checkBursts(const Api &api, int64_t count, int64_t length) {
  checkRange(api, "blockCount", count, 0, kMostBursts);
  return !warnIfZero(api, "blockCount", count == 0) && !warnIfZero(api, "blockLen", length == 0);
}

// The bias table and the fixpipe buffer are written in larger units.
int64_t unitOf(const Api &api, const Local &dst) { return alignmentOf(api.memoryOf(dst)); }

Runs runsOf(const DataCopyParams &params, int64_t unit = kBlockBytes) {
  const int64_t length = params.blockLen * unit;
  return {.from = {0, length, length + (params.srcStride * kBlockBytes), params.blockCount},
          .toPitch = length + (params.dstStride * unit)};
}

DataCopyParams wholeUnits(const Api &api, Type type, uint32_t count, int64_t unit = kBlockBytes) {
  const int64_t bytes = bytesOf(type, count);
  checkRange(api, "count", count, 0, (((UINT16_MAX + 1) * unit * 8) - 1) / type.bits);
  if (bytes % unit != 0)
    api.warn(text("copies only ", bytes - (bytes % unit), " of ", bytes, " bytes, since it moves units of ", unit,
                  "; DataCopyPad takes any length"));
  return {1, static_cast<uint16_t>(bytes / unit), 0, 0};
}

void checkGlobalAlignment(const Api &api, const char *name, const Global &tensor) {
  if (const int64_t bytes = bytesOf(elementOf(tensor.type)); reinterpret_cast<uintptr_t>(tensor.start) % bytes != 0)
    api.fail(text("needs ", name, " to start at a multiple of ", bytes, " bytes, the size of its elements"));
}

void copyBlocks(const Api &api, const Local &dst, const Global &src, const DataCopyParams &params) {
  if (!takesPart(api, {"dst", dst}, {UB, L1}) || !checkBursts(api, params.blockCount, params.blockLen))
    return;
  checkGlobalAlignment(api, "src", src);
  const Runs runs = runsOf(params);
  giveWayIfPolling(api, startOf(src), runs.from.end());
  Operation copy(api, Pipe::Mte2);
  load(copy, dst, src, runs);
}

void copyBlocks(const Api &api, const Global &dst, const Local &src, const DataCopyParams &params) {
  if (!takesPart(api, {"src", src}, {UB, L1}) || !checkBursts(api, params.blockCount, params.blockLen))
    return;
  checkGlobalAlignment(api, "dst", dst);
  Operation copy(api, isa::transferPipe(api.core, api.memoryOf(src), Memory::Gm));
  store(copy, dst, src, runsOf(params), /*movesWholeBlocks=*/true);
}

void copyBlocks(const Api &api, const Local &dst, const Local &src, const DataCopyParams &params) {
  const bool hasSource = takesPart(api, {"src", src}, {UB, L1});
  if (api.hardwareOf(src) == L1)
    checkPosition(api, {"dst", dst}, {BIAS, FIXBUF});
  else
    checkInUb(api, {"dst", dst});
  checkAlignment(api, {"dst", dst}, unitOf(api, dst));
  if (!hasSource || !checkBursts(api, params.blockCount, params.blockLen))
    return;
  const bool widens = api.hardwareOf(dst) == BIAS && elementOf(src.type) == Element::F16;
  if (!widens && src.type.bits != dst.type.bits)
    reportNotSupported(api, text("from ", nameOf(src.type), " to ", nameOf(dst.type)));
  const Runs runs = runsOf(params, unitOf(api, dst));
  Operation copy(api, isa::transferPipe(api.core, api.memoryOf(src), api.memoryOf(dst)));
  const Grid rows = copy.read("src", src, elementOf(src.type), runs.from).detached();
  if (widens)
    copy.write("dst", dst, isa::rounded(rows, Element::F32), 0, runs.toPitch + runs.from.length);
  else
    copy.write("dst", dst, rows, 0, runs.toPitch);
}

bool checkPaddedCopy(const Api &api, const NamedLocal &operand, const DataCopyExtParams &params) {
  if (api.call.arch == kArch310P)
    reportNotSupported(api);
  if (!takesPart(api, operand, {UB}) || !checkBursts(api, params.blockCount, params.blockLen))
    return false;
  checkRange(api, "blockLen", params.blockLen, 0, kMostBurstBytes);
  if (const int64_t bytes = bytesOf(elementOf(operand.tensor.type)); params.blockLen % bytes != 0)
    api.fail(text("needs blockLen to be a multiple of ", bytes, " bytes, the size of an element, but it is ",
                  params.blockLen));
  return true;
}

} // namespace

void copyBlocks(const Call &call, const Local &dst, const Global &src, const DataCopyParams &params) {
  copyBlocks(Api(call), dst, src, params);
}
void copyBlocks(const Call &call, const Global &dst, const Local &src, const DataCopyParams &params) {
  copyBlocks(Api(call), dst, src, params);
}
void copyBlocks(const Call &call, const Local &dst, const Local &src, const DataCopyParams &params) {
  copyBlocks(Api(call), dst, src, params);
}

void copyElements(const Call &call, const Local &dst, const Global &src, uint32_t count) {
  const Api api(call);
  copyBlocks(api, dst, src, wholeUnits(api, src.type, count));
}
void copyElements(const Call &call, const Global &dst, const Local &src, uint32_t count) {
  const Api api(call);
  copyBlocks(api, dst, src, wholeUnits(api, src.type, count));
}
void copyElements(const Call &call, const Local &dst, const Local &src, uint32_t count) {
  const Api api(call);
  checkPosition(api, {"dst", dst}, {UB, BIAS, FIXBUF});
  copyBlocks(api, dst, src, wholeUnits(api, src.type, count, unitOf(api, dst)));
}

void copyBytes(const Call &call, const Local &dst, const Global &src, const DataCopyExtParams &params,
               const Padding &padding) {
  const Api api(call);
  if (!checkPaddedCopy(api, {"dst", dst}, params))
    return;
  const Element element = elementOf(dst.type);
  const int64_t perBlock = kBlockBytes / bytesOf(element);
  checkRange(api, "leftPadding", padding.left, 0, perBlock);
  checkRange(api, "rightPadding", padding.right, 0, perBlock);
  std::optional<uint64_t> &padBits = api.registers().padBits;
  if (padding.hasValue) {
    if (bytesOf(element) == 8)
      checkRange(api, "the bits of an 8-byte paddingValue", padding.bits, 0, 0);
    padBits = padding.bits;
  }

  const int64_t length = params.blockLen;
  const StridedBytes from{0, length, length + params.srcStride, params.blockCount};
  giveWayIfPolling(api, startOf(src), from.end());
  Operation copy(api, Pipe::Mte2);
  Grid rows = copy.read("src", src, element, from);
  const Extent size{rows.rows(), isa::roundUp(padding.left + rows.cols() + padding.right, perBlock)};
  const int64_t rowBytes = size.cols * bytesOf(element);
  const int64_t pitch = rowBytes + (params.dstStride * kBlockBytes);
  // Before room is made for the rows, which may be of any size.
  copy.access(AccessKind::Write, "dst", dst, {0, rowBytes, pitch, size.rows});
  if (size != rows.size()) {
    // Without padding on either side, the chip fills up the last block as it likes.
    const bool isFilled = padBits && padding.left + padding.right != 0;
    Grid padded(element, size);
    padded.paste({}, isFilled ? Grid::filled({element, *padBits}, size) : Grid::undefined(element, size));
    padded.paste({0, padding.left}, rows);
    rows = padded;
  }
  copy.write("dst", dst, rows, 0, pitch);
}

void copyBytes(const Call &call, const Global &dst, const Local &src, const DataCopyExtParams &params) {
  const Api api(call);
  if (!checkPaddedCopy(api, {"src", src}, params))
    return;
  const int64_t length = params.blockLen;
  const int64_t pitch = isa::roundUp(length, kBlockBytes) + (params.srcStride * kBlockBytes);
  Operation copy(api, Pipe::Mte3);
  store(copy, dst, src, {.from = {0, length, pitch, params.blockCount}, .toPitch = length + params.dstStride},
        /*movesWholeBlocks=*/false);
}

void setPadValue(const Call &call, uint64_t bits) { Api(call).registers().padBits = bits; }
void setAtomicMode(const Call &call, AscendC::ReduceType mode) { Api(call).registers().atomicMode = mode; }

void setAtomicType(const Call &call, Type type) {
  using enum Element;
  const Api api(call);
  checkElement(api, type, {I8, I16, I32, F16, BF16, F32});
  api.registers().atomicElement = elementOf(type);
}

} // namespace pw::ascendc
