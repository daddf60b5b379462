// Instructions that choose where each lane comes from.

#include "ascendc/vector/LaneMap.h"
#include "isa/Formula.h"
#include "isa/Predicates.h"
#include "isa/Tiles.h"

namespace pw::ascendc {
namespace {

using enum Element;

constexpr int64_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

// One row with a piece of `pieceBytes` from each offset in `src` that `isWanted`.
Grid piecesAt(Operation &operation, const NamedLocal &dst, int64_t dstReach, const Local &src, const Grid &offsets,
              int64_t base, int64_t pieceBytes, const std::vector<bool> &isWanted) {
  const Api &api = operation.api;
  const auto offsetOf = [&](int64_t piece) { return base + offsets.get(0, piece).asInteger(); };
  device::ByteRange reach{INT64_MAX, 0};
  for (int64_t piece = 0; piece < offsets.cols(); ++piece) {
    if (!isWanted[piece])
      continue;
    if (offsets.isUndefined({0, piece}))
      api.fail(text("reads offset ", piece, ", which is undefined"), FindingKind::Uninitialized);
    const int64_t offset = offsetOf(piece);
    if (offset % pieceBytes != 0)
      api.fail(text("needs offsets that are multiples of ", pieceBytes, " bytes, but offset ", piece, " is ", offset));
    reach = {std::min(reach.begin, offset), std::max(reach.end, offset + pieceBytes)};
  }
  const Grid bytes = operation.read("src", src, U8, {reach.begin, reach.end - reach.begin});
  Grid pieces(U8, {1, offsets.cols() * pieceBytes});
  for (int64_t piece = 0; piece < offsets.cols(); ++piece)
    if (isWanted[piece]) {
      checkApart(api, dst, {0, dstReach}, {"src", src}, {offsetOf(piece), offsetOf(piece) + pieceBytes});
      pieces.paste({0, piece * pieceBytes}, bytes, {0, offsetOf(piece) - reach.begin}, {1, pieceBytes});
    }
  return pieces.as(elementOf(src.type));
}

Grid blocksAt(Operation &operation, const Stream &dst, int64_t dstReach, const Local &src, const Local &offsets,
              int64_t count) {
  return piecesAt(operation, dst, dstReach, src, operation.read("offset", offsets, U32, {0, count * bytesOf(U32)}), 0,
                  kBlockBytes, std::vector<bool>(count, true));
}

// One row in which each element of `values` fills `width` columns.
Grid spread(const Grid &values, int64_t width) {
  Grid row(values.element(), {1, values.cols() * width});
  const Grid rows = values.transposed().columnsRepeated(width);
  for (int64_t each = 0; each < rows.rows(); ++each)
    row.paste({0, each * width}, rows.row(each));
  return row;
}

// All lanes of each repeat, for instructions that have no mask.
Walk unmasked(const Api &api, Type type, int64_t repeats) {
  checkRepeats(api, repeats);
  return {kRepeatBytes / bytesOf(type), api.isOn(CoreKind::Vector) ? repeats : 0};
}

bool builtInKeeps(uint8_t pattern, int64_t lane) {
  return pattern == 7 || (pattern <= 2 ? lane % 2 == pattern - 1 : lane % 4 == pattern - 3);
}

} // namespace

void fillWithIndices(const Call &call, const Lanes &lanes, const Strided &dst, uint64_t firstBits) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst.tensor}});
  checkElement(api, dst.tensor.type, {I16, I32, F16, F32});
  const Walk walk(api, lanes, dst.tensor.type);
  if (walk.isEmpty())
    return;
  const isa::Scalar first{elementOf(dst.tensor.type), firstBits};
  Grid indices(first.element, {1, walk.size()});
  for (int64_t lane = 0; lane < walk.size(); ++lane)
    indices.set(0, lane,
                isInteger(first.element) ? first.asInteger() + lane
                                         : isa::Scalar::ofReal(first.asReal() + lane, first.element).bits);
  Operation operation(api, Pipe::V);
  walk.write(operation, walk.streamOf("dst", dst), indices);
}

void broadcastToBlocks(const Call &call, uint8_t repeats, const Strided &dst, const Local &src) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst.tensor}, {"src", src}});
  checkElement(api, src.type, kMovable);
  const Walk walk = unmasked(api, src.type, repeats);
  if (walk.isEmpty())
    return;
  const Stream target = walk.streamOf("dst", dst);
  const int64_t length = bytesOf(src.type, repeats * kBlocksPerRepeat);
  checkApart(api, target, {0, walk.reachOf(target)}, {"src", src}, {0, length});
  Operation operation(api, Pipe::V);
  const Grid values = operation.read("src", src, elementOf(src.type), {0, length});
  walk.write(operation, target, spread(values, kBlockBytes / bytesOf(src.type)));
}

void gather(const Call &call, const Lanes &lanes, const Strided &dst, const Local &src, const Local &offsets,
            uint32_t base) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst.tensor}, {"src", src}, {"srcOffset", offsets}});
  checkElement(api, src.type, kMovable);
  checkRange(api, "srcBaseOffset", base, 0, sizeOf(src) - 1);
  const Walk walk(api, lanes, src.type);
  if (walk.isEmpty())
    return;
  const Stream target = walk.streamOf("dst", dst);
  Operation operation(api, Pipe::V);
  const Grid places = walk.read(operation, walk.streamOf("srcOffset", {offsets}));
  walk.write(
      operation, target,
      piecesAt(operation, target, walk.reachOf(target), src, places, base, bytesOf(src.type), walk.activeLanes()));
}

void gatherBlocks(const Call &call, uint8_t repeats, const Strided &dst, const Local &src, const Local &offsets) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst.tensor}, {"src", src}, {"offset", offsets}});
  checkElement(api, src.type, {U16, U32});
  const Walk walk = unmasked(api, src.type, repeats);
  if (walk.isEmpty())
    return;
  api.registers().mask.words = VectorMask().words;
  const Stream target = walk.streamOf("dst", {dst.tensor, std::max(dst.blockStride, 1), dst.repeatStride});
  Operation operation(api, Pipe::V);
  walk.write(operation, target,
             blocksAt(operation, target, walk.reachOf(target), src, offsets, repeats * kBlocksPerRepeat));
}

uint64_t gatherByMask(const Call &call, const Local &dst, const Local &src, const Local *pattern, uint8_t builtIn,
                      bool isCounter, uint32_t count, const AscendC::GatherMaskParams &params) {
  const Api api(call);
  checkVectorOperands(api, {{"dst", dst}, {"src0", src}, {"src1Pattern", pattern ? *pattern : src}});
  checkElement(api, src.type, kMovable);
  if (pattern)
    checkElement(api, pattern->type, {src.type.bits == 16 ? U16 : U32});
  else
    checkRange(api, "src1Pattern", builtIn, 1, 7);
  if (isCounter)
    checkRange(api, "mask", count, 1, UINT32_MAX);
  VectorMask &mask = api.registers().mask;
  mask = isCounter ? VectorMask{.isCounter = true, .words = {count}} : VectorMask();
  const Walk walk(api, {.form = Lanes::Form::Mask, .repeats = params.repeatTimes, .isSetMask = false}, src.type,
                  Counter::LanesOfEachRepeat);
  mask = {.words = {count}};
  if (walk.isEmpty())
    return 0;

  Grid kept(elementOf(src.type), {1, walk.size()});
  int64_t keptCount = 0;
  Operation operation(api, Pipe::V);
  const Grid values =
      walk.read(operation, walk.streamOf("src0", {src, params.src0BlockStride, params.src0RepeatStride}));
  std::optional<Grid> flags;
  if (pattern) {
    const StridedBytes bits{0, isa::roundUp(walk.lanes(), 8) / 8, params.src1RepeatStride * kBlockBytes,
                            walk.repeats()};
    flags = isa::unpackedFlags(operation.read("src1Pattern", *pattern, U8, bits), walk.lanes());
    if (flags->isUndefined({}, flags->size()))
      api.report(FindingKind::Uninitialized, "reads bits of src1Pattern that are undefined");
  }
  for (int64_t each = 0; each < walk.size(); ++each)
    if (const int64_t lane = each % walk.lanes();
        flags ? flags->get(each / walk.lanes(), lane).bits != 0 : builtInKeeps(builtIn, lane))
      kept.paste({0, keptCount++}, values, {0, each}, {1, 1});
  operation.write("dst", dst, kept.window({}, {1, keptCount}));
  return keptCount;
}

// Each row of dst is the sum of `terms` gathered repeats, each times its weights.
void interpolate(const Call &call, const Lanes &rows, const Local &dst, const Local &src, const Local &offsets,
                 const Local &weights, const Local &scratch, const Interpolation &form) {
  const Api api(call);
  checkVectorOperands(
      api, {{"dst", dst}, {"src0", src}, {"src0Offset", offsets}, {"src1", weights}, {"sharedTmpBuffer", scratch}});
  checkElement(api, src.type, {F16});
  checkRange(api, "hRepeat", form.terms, 1, AscendC::MAX_REPEAT_TIMES);
  checkRange(api, "vROffset", form.elementsBetweenRows, 128, UINT16_MAX);
  const Walk walk(api, rows, src.type);
  if (walk.isEmpty())
    return;
  const Stream target{"dst", dst, form.blockStride * kBlockBytes, bytesOf(src.type, form.elementsBetweenRows)};
  checkAlignment(api, {"the second row of dst", advancedTo(target, 1).tensor});
  const int64_t blocks = walk.repeats() * form.terms * kBlocksPerRepeat;
  const int64_t blocksPerWeight = form.hasWeightPerBlock ? 1 : kBlocksPerRepeat;
  Operation operation(api, Pipe::V);
  operation.useScratch("sharedTmpBuffer", scratch, (blocks + (blocks / blocksPerWeight)) * kBlockBytes);
  const Grid factors = operation.read("src1", weights, F16, {0, bytesOf(src.type, blocks / blocksPerWeight)});
  const Grid products =
      isa::apply(isa::formulas::kMultiply, blocksAt(operation, target, walk.reachOf(target), src, offsets, blocks),
                 spread(factors, blocksPerWeight * kBlockBytes / bytesOf(src.type)));
  Grid sums(F16, {1, walk.repeats() * walk.lanes()});
  for (int64_t row = 0; row < walk.repeats(); ++row) {
    const auto term = [&](int64_t index) {
      return products.window({0, ((row * form.terms) + index) * walk.lanes()}, {1, walk.lanes()});
    };
    Grid sum = term(0);
    for (int64_t index = 1; index < form.terms; ++index)
      sum = isa::apply(isa::formulas::kAdd, sum, term(index));
    sums.paste({0, row * walk.lanes()}, sum);
  }
  walk.write(operation, target, sums);
}

} // namespace pw::ascendc
