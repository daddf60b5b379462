#include "isa/instructions/Matrix.h"

#include "isa/Faults.h"
#include "isa/MatrixProduct.h"
#include "isa/PackedTiles.h"
#include "isa/instructions/Families.h"
#include "target/Products.h"

#include <bit>

namespace pw::isa {
namespace {

// The cube unit is given no pitch: it takes the fractals of each operand to lie as close as m, k and n allow. We
// compute what the tiles say, and warn where the chip would look elsewhere.
void checkSpacing(Core &core, std::string_view name, const Tile &tile, Extent values) {
  const TileLayout stored = asStored(tile).layout;
  const Extent used{values.rows / pairOf(tile).rows, values.cols / pairOf(tile).cols};
  const Extent dense = roundUp(used, stored.box());
  const Extent held = roundUp(Extent{stored.rows, stored.cols}, stored.box());
  if (stored.isRowMajor() ? dense.cols == held.cols || dense.rows == stored.box().rows
                          : dense.rows == stored.rows || dense.cols == stored.box().cols)
    return;
  core.report(FindingKind::InvalidOperand,
              text("the cube unit takes the fractals of ", name, " to be spaced for ", dense,
                   " elements, but they are spaced for ", shapeOf(asStored(tile)),
                   "; make the tile compact, with the valid shape ", used),
              Severity::Warning);
}

int64_t scaleAddressOf(const Tile &factor) { return factor.address / kFactorBytesPerScaleByte; }

Grid readScales(Execution &run, std::string_view name, const Tile &scales, const Tile &factor, Extent size) {
  requireElement(run.core, holdsMxScales(scales.memory), name, scales.element);
  if (scales.address != scaleAddressOf(factor))
    reportMismatch(run.core, text("takes its scales from byte ", scaleAddressOf(factor), ", but ", name, " is at ",
                                  scales.address, "; bind it to its factor with tget_scale_addr"));
  return rounded(run.read(name, scales, size), Element::F32);
}

// Each group of products is summed, scaled and then added, so that two scales may cancel.
Grid addScaledProduct(const Grid &start, const Grid &lhs, const Grid &rhs, const Grid &lhsScales,
                      const Grid &rhsScales) {
  Grid sums(Element::F32, start.size());
  sums.paste({}, start);
  const Grid zeros = Grid::filled({Element::F32, 0}, start.size());
  const auto valueAt = [](const Grid &grid, int64_t row, int64_t col) {
    return static_cast<double>(std::bit_cast<float>(static_cast<uint32_t>(grid.get(row, col).bits)));
  };
  for (int64_t group = 0; group < lhsScales.cols(); ++group) {
    const int64_t first = group * kMxGroupSize;
    const int64_t depth = std::min(kMxGroupSize, lhs.cols() - first);
    const Grid part =
        addProduct(zeros, lhs.window({0, first}, {lhs.rows(), depth}), rhs.window({first, 0}, {depth, rhs.cols()}));
    sums.markUndefinedAsIn(part);
    for (int64_t r = 0; r < sums.rows(); ++r)
      for (int64_t c = 0; c < sums.cols(); ++c) {
        const double scaled = valueAt(part, r, c) * valueAt(lhsScales, r, group) * valueAt(rhsScales, group, c);
        sums.set(r, c, std::bit_cast<uint32_t>(static_cast<float>(valueAt(sums, r, c) + scaled)));
        if (lhsScales.isUndefined({r, group}) || rhsScales.isUndefined({group, c}))
          sums.markUndefined({r, c});
      }
  }
  return sums;
}

// A tile of one row holds it with no gaps, which is how tgemv reads and tmatmul does not.
Grid readLhs(Execution &run, const Product &product, Extent size) {
  const Tile lhs = inPairs(run.core, product.lhs);
  const bool isRow = lhs.layout.rows == 1;
  if (isRow != product.isGemv && size.cols > lhs.layout.box().cols)
    run.core.report(FindingKind::InvalidOperand,
                    isRow ? "the cube unit takes lhs to lie in fractals, which a tile of one row does not; use tgemv"
                          : "the cube unit takes the row of lhs to lie with no gaps, as it does in a tile of one row",
                    Severity::Warning);
  if (!isRow && !product.isGemv)
    return readValues(run, "lhs", lhs, size);
  return padded(readValues(run, "lhs", isRow ? flattened(lhs) : lhs, {1, size.cols}), PadValue::Null, size);
}

Grid inTf32(const Grid &values, Ties ties) {
  constexpr uint32_t kUnit = 1 << 12;
  constexpr uint32_t kExponent = 0x7f80'0000;
  constexpr uint32_t kSign = 0x8000'0000;
  Grid result(values.element(), values.size());
  for (int64_t r = 0; r < values.rows(); ++r)
    for (int64_t c = 0; c < values.cols(); ++c) {
      const auto bits = static_cast<uint32_t>(values.get(r, c).bits);
      const uint32_t bias = (kUnit / 2) - (ties == Ties::ToEven && (bits & kUnit) == 0 ? 1 : 0);
      // The format has no subnormal numbers.
      result.set(r, c,
                 (bits & kExponent) == kExponent ? bits
                 : (bits & kExponent) == 0       ? bits & kSign
                                                 : (bits + bias) & -kUnit);
    }
  result.markUndefinedAsIn(values);
  return result;
}

void multiplyInMode(Core &core, const Tile &dst, const Tile *accIn, const Tile &lhs, const Tile &rhs, const Tile *bias,
                    AccPhase phase, bool isGemv, int64_t rounding, bool alignsK) {
  const auto ties = rounding == 0 ? std::nullopt : std::optional(static_cast<Ties>(rounding));
  multiply(core, {dst, lhs, rhs, phase, isGemv, accIn, bias, nullptr, nullptr, ties, alignsK});
}

// Says whether the first `used` elements of dst are defined.
bool writeSums(Execution &run, const Product &product, const Grid &left, const Grid &right, Extent used) {
  if (!product.isGemv && !product.bias && !product.lhsScale)
    return run.writeProduct("dst", product.dst, left, right, product.accIn != nullptr, used);
  const Extent size{left.rows(), right.cols()};
  std::function<Grid(const Grid &)> add = [&](const Grid &start) { return addProduct(start, left, right); };
  if (product.lhsScale) {
    const int64_t groups = roundUp(left.cols(), kMxGroupSize) / kMxGroupSize;
    const Grid ofRows = readScales(run, "lhs_scale", *product.lhsScale, product.lhs, {used.rows, groups});
    const Grid ofColumns = readScales(run, "rhs_scale", *product.rhsScale, product.rhs, {groups, used.cols});
    add = [=](const Grid &start) {
      return addScaledProduct(start, rounded(left, Element::F32), rounded(right, Element::F32),
                              padded(ofRows, PadValue::Null, {size.rows, groups}),
                              padded(ofColumns, PadValue::Null, {groups, size.cols}));
    };
  }
  const Extent written{product.isGemv ? 1 : size.rows, size.cols};
  bool isSound = false;
  const auto addTo = [&](const Grid &start) {
    const Grid sums = add(start.rows() == 1 ? start.firstRowRepeated(size.rows) : start);
    isSound = !sums.isUndefined({}, used);
    return sums.window({}, written);
  };
  if (product.accIn)
    run.update("dst", product.dst, written, addTo);
  else if (product.bias)
    run.write("dst", product.dst,
              addTo(padded(run.read("bias", *product.bias, {1, used.cols}), PadValue::Null, {1, size.cols})));
  else
    run.write("dst", product.dst, addTo(Grid::filled({product.dst.element, 0}, size)));
  return isSound;
}

template <bool IsGemv>
struct Forms {
  using T = const Tile &;

  static void plain(Core &core, T dst, T lhs, T rhs, AccPhase phase) { multiply(core, {dst, lhs, rhs, phase, IsGemv}); }
  static void acc(Core &core, T dst, T accIn, T lhs, T rhs, AccPhase phase) {
    multiply(core, {dst, lhs, rhs, phase, IsGemv, &accIn});
  }
  static void bias(Core &core, T dst, T lhs, T rhs, T bias, AccPhase phase) {
    multiply(core, {dst, lhs, rhs, phase, IsGemv, nullptr, &bias});
  }
  static void mx(Core &core, T dst, T lhs, T lhsScale, T rhs, T rhsScale, AccPhase phase) {
    multiply(core, {dst, lhs, rhs, phase, IsGemv, nullptr, nullptr, &lhsScale, &rhsScale});
  }
  static void mxAcc(Core &core, T dst, T accIn, T lhs, T lhsScale, T rhs, T rhsScale, AccPhase phase) {
    multiply(core, {dst, lhs, rhs, phase, IsGemv, &accIn, nullptr, &lhsScale, &rhsScale});
  }
  static void mxBias(Core &core, T dst, T lhs, T lhsScale, T rhs, T rhsScale, T bias, AccPhase phase) {
    multiply(core, {dst, lhs, rhs, phase, IsGemv, nullptr, &bias, &lhsScale, &rhsScale});
  }

  static void addTo(Table &table) {
    table.add(IsGemv ? "tgemv" : "tmatmul", plain, {"accPhase"});
    table.add(IsGemv ? "tgemv.acc" : "tmatmul.acc", acc, {"accPhase"});
    table.add(IsGemv ? "tgemv.bias" : "tmatmul.bias", bias, {"accPhase"});
    table.add(IsGemv ? "tgemv.mx" : "tmatmul.mx", mx, {"accPhase"});
    table.add(IsGemv ? "tgemv.mx.acc" : "tmatmul.mx.acc", mxAcc, {"accPhase"});
    table.add(IsGemv ? "tgemv.mx.bias" : "tmatmul.mx.bias", mxBias, {"accPhase"});
  }
};

} // namespace

void multiply(Core &core, const Product &product) {
  const auto &[dst, lhs, rhs] = std::tie(product.dst, product.lhs, product.rhs);
  if (product.accIn && product.accIn->address != dst.address)
    reportThatIt(core, FindingKind::InvalidOperand,
                 text("adds to dst, at ", dst.address, ", and never reads acc_in, at ", product.accIn->address),
                 Severity::Warning);
  if (!hasElements(core, "lhs", lhs) || !hasElements(core, "rhs", rhs))
    return;
  const int64_t m = product.isGemv ? 1 : validValuesOf(lhs).rows;
  const int64_t k = product.isGemv && !product.lhsScale ? rhs.valid.rows : validValuesOf(lhs).cols;
  const int64_t n = validValuesOf(rhs).cols;
  if (std::max({m, k, n}) > kLongestProductSide)
    reportMismatch(core, text("takes m, k and n of at most ", kLongestProductSide, ", not ", m, ", ", k, " and ", n));
  requireElement(core, dst.element == (isInteger(lhs.element) ? Element::I32 : Element::F32), "dst", dst.element);
  if (!product.isGemv && lhs.layout.rows > 1)
    checkSpacing(core, "lhs", inPairs(core, lhs),
                 {m, product.alignsK && lhs.layout.compact == CompactMode::Null ? roundUp(k, kProductSide) : k});
  checkSpacing(core, "rhs", inPairs(core, rhs), {k, n});
  checkSpacing(core, "dst", dst, {m, n});

  Execution run(core, Pipe::M);
  // For the time that it takes, two 4-bit values count as one.
  run.scope.setMatmul({static_cast<int32_t>(m), static_cast<int32_t>(roundUp(k, pairOf(lhs).cols) / pairOf(lhs).cols),
                       static_cast<int32_t>(n), static_cast<int32_t>(bytesOf(lhs.element))});
  const Extent size = roundUp(Extent{m, n}, {kProductSide, kProductSide});
  const Grid left = readLhs(run, product, {size.rows, k});
  multiplyValues(run, product, left, readValues(run, "rhs", inPairs(core, rhs), {k, size.cols}), {m, n});
}

void multiplyValues(Execution &run, const Product &product, const Grid &left, const Grid &right, Extent used) {
  if (product.phase != AccPhase::Unspecified)
    run.scope.useUnitFlag();
  const auto inMode = [&](const Grid &values) { return product.tf32 ? inTf32(values, *product.tf32) : values; };
  if (writeSums(run, product, inMode(left), inMode(right), used))
    run.scope.markAsProductPadding();
}

void tgetScaleAddr(Core &, const Tile &src, Tile &dst) { dst.address = scaleAddressOf(src); }

void addMatrix(Table &table) {
  Forms<false>::addTo(table);
  Forms<true>::addTo(table);
  table.add("tmatmul.f32", multiplyInMode);
  table.add("tget_scale_addr", tgetScaleAddr);
}

} // namespace pw::isa
