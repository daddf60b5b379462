// Products. The cube unit is given m, n and k and no pitch, so they say where each fractal lies.

#include "ascendc/cube/SparseIndices.h"
#include "ascendc/cube/UnitFlags.h"
#include "isa/PackedTiles.h"
#include "isa/instructions/Matrix.h"
#include "target/Products.h"

namespace pw::ascendc {
namespace {

using AscendC::MmadParams;
using isa::Tile;
using enum Hardware;

struct Hf32 {
  bool isOn = false;
  isa::Ties ties = isa::Ties::ToEven;
};

struct Operands {
  const Local &dst, &fm, &filter;
  const Local *bias;
  bool isSparse;
};

void checkTypes(const Api &api, const Operands &operands) {
  using enum Element;
  const Type factor = operands.fm.type;
  if (factor.bits != 4 || operands.bias)
    checkElement(api, factor, {I8, F16, BF16, F32});
  const auto require = [&](std::string_view name, Type found, Type wanted) {
    if (found.element != wanted.element || found.bits != wanted.bits)
      api.fail(text("needs ", name, " to hold ", nameOf(wanted), " when fm holds ", nameOf(factor), ", but it holds ",
                    nameOf(found)));
  };
  const Type sum{isInteger(elementOf(factor)) ? bridge::Element::I32 : bridge::Element::F32, 32};
  require("filter", operands.filter.type, factor);
  require("dst", operands.dst.type, sum);
  if (operands.bias)
    require("bias", operands.bias->type, sum);
}

// Says whether there is anything to multiply.
bool checkProduct(const Api &api, const Operands &operands, const MmadParams &params) {
  checkRange(api, "m", params.m, 0, kLongestProductSide);
  checkRange(api, "n", params.n, 0, kLongestProductSide);
  checkRange(api, "k", params.k, 0, kLongestProductSide);
  checkUnitFlag(api, params.unitFlag);
  checkPlace(api, {"dst", operands.dst}, {L0C});
  checkPlace(api, {"fm", operands.fm}, {L0A});
  checkPlace(api, {"filter", operands.filter}, {L0B});
  if (operands.bias)
    checkPlace(api, {"bias", *operands.bias}, {L0C, BIAS});
  checkTypes(api, operands);
  if (operands.fm.type.bits == 4)
    checkMultiple(api, "k", params.k, 2, " for int4b_t");
  return !warnIfZero(api, "m", params.m == 0) && !warnIfZero(api, "n", params.n == 0) &&
         !warnIfZero(api, "k", params.k == 0);
}

// What the product is added to: zeros, the sums in dst, or a row of the bias table.
struct Start {
  bool isDst = false;
  std::optional<Tile> bias;
};

Start startOf(const Api &api, const Operands &operands, const MmadParams &params) {
  const Local *bias = operands.bias;
  // The vendor's library passes the deprecated `isBias` on only in the plainest form.
  if (params.cmatrixInitVal && !(params.isBias && !bias && !operands.isSparse)) {
    if (bias)
      api.warn("ignores bias, since cmatrixInitVal is true");
    return {};
  }
  const Element element = elementOf(operands.dst.type);
  if (!bias && params.cmatrixSource)
    return {.bias = matrixAt(Memory::Bias, 0, element, {1, params.n})};
  if (bias && api.hardwareOf(*bias) == BIAS)
    return {.bias = matrixIn(api, AccessKind::Read, {"bias", *bias}, element, {1, params.n})};
  if (bias && bias->address != operands.dst.address)
    api.warn(
        text("adds to dst, at byte ", operands.dst.address, " of L0C, and never reads bias, at byte ", bias->address));
  return {.isDst = true};
}

// As a gemv reads fm, with no gaps.
Tile rowIn(const Api &api, const NamedLocal &operand, int64_t count) {
  const Element element = elementOf(operand.tensor.type);
  const TileLayout layout{1, count, bytesOf(element)};
  checkAccess(api, AccessKind::Read, operand.name, operand.tensor, {0, layout.byteSize()});
  return {api.memoryOf(operand.tensor), operand.tensor.address, element, layout, {1, count}};
}

// A signed byte for each half of each byte of a row.
Grid signedNibbles(const Grid &pairs) {
  constexpr uint64_t kSign = 8;
  Grid values = isa::unpacked(pairs);
  for (int64_t row = 0; row < values.rows(); ++row)
    for (int64_t col = 0; col < values.cols(); ++col)
      values.set(row, col, (values.get(row, col).bits ^ kSign) - kSign);
  return values;
}

void multiply(const Api &api, const Operands &operands, const MmadParams &params) {
  if (!runsHere(api) || !checkProduct(api, operands, params))
    return;
  const Element element = elementOf(operands.fm.type);
  const bool hasNibbles = operands.fm.type.bits == 4;
  const bool isGemv = params.m == 1 && !operands.isSparse;
  const Extent size = isa::roundUp(Extent{params.m, params.n}, {kFractalLines, kFractalLines});
  // In stored elements: a byte for two nibbles, and two sparse weights for four elements of fm.
  const int64_t fmDepth = hasNibbles ? params.k / 2 : params.k;
  const int64_t filterDepth = operands.isSparse ? isa::roundUp(params.k, 4) / 2 : fmDepth;
  const int64_t depthUnit = operands.isSparse ? 2 * kBlockBytes : params.kDirectionAlign ? kFractalLines : 1;

  const Tile fm = isGemv ? rowIn(api, {"fm", operands.fm}, fmDepth)
                         : matrixIn(api, AccessKind::Read, {"fm", operands.fm}, element,
                                    {size.rows, isa::roundUp(fmDepth, depthUnit)});
  const Tile filter = matrixIn(api, AccessKind::Read, {"filter", operands.filter}, element, {filterDepth, size.cols});
  const Tile dst = matrixIn(api, AccessKind::Write, {"dst", operands.dst}, elementOf(operands.dst.type), size);
  const Start start = startOf(api, operands, params);
  const Hf32 &hf32 = api.state<Hf32>();
  const bool isHf32 = hf32.isOn && element == Element::F32;

  api.state<UnitFlags>().write(api, params.unitFlag, {dst.address, dst.layout.byteSize()});
  isa::Execution run(api.core, Pipe::M);
  // HF32 goes twice as deep as float in the same time.
  run.scope.setMatmul({params.m, static_cast<int32_t>(isHf32 ? (filterDepth + 1) / 2 : filterDepth), params.n,
                       static_cast<int32_t>(bytesOf(element))});
  Grid left = run.read("fm", fm, {fm.valid.rows, fmDepth});
  Grid right = run.read("filter", filter, {filterDepth, size.cols});
  if (hasNibbles) {
    left = signedNibbles(left);
    right = signedNibbles(right.transposed()).transposed();
  } else if (operands.isSparse) {
    right = api.state<SparseIndices>().spread(right, filter).window({}, {params.k, size.cols});
  }
  isa::multiplyValues(run,
                      {.dst = dst,
                       .lhs = fm,
                       .rhs = filter,
                       .phase = params.unitFlag == 0 ? isa::AccPhase::Unspecified : isa::AccPhase::Partial,
                       .isGemv = isGemv,
                       .accIn = start.isDst ? &dst : nullptr,
                       .bias = start.bias ? &*start.bias : nullptr,
                       .tf32 = isHf32 ? std::optional(hf32.ties) : std::nullopt},
                      isa::padded(left, PadValue::Null, {size.rows, params.k}), right, {params.m, params.n});
}

} // namespace

void multiply(const Call &call, const Local &dst, const Local &fm, const Local &filter, const Local *bias,
              const MmadParams &params) {
  multiply(Api(call), {dst, fm, filter, bias, /*isSparse=*/false}, params);
}

void multiplySparse(const Call &call, const Local &dst, const Local &fm, const Local &filter,
                    const MmadParams &params) {
  multiply(Api(call), {dst, fm, filter, nullptr, /*isSparse=*/true}, params);
}

void setHf32(const Call &call, bool isOn) { Api(call).state<Hf32>().isOn = isOn; }

void setHf32Ties(const Call &call, bool areToEven) {
  Api(call).state<Hf32>().ties = areToEven ? isa::Ties::ToEven : isa::Ties::Away;
}

} // namespace pw::ascendc
