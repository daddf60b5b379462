// Several steps of arithmetic in one instruction.

#include "isa/instructions/ElementwiseRun.h"
#include "isa/instructions/LibraryOnly.h"

namespace pw::isa {
namespace {

constexpr auto rectified(auto value) { return value <= 0 ? 0 : value; }

constexpr Formula kAddRelu = [](auto a, auto b) { return rectified(a + b); };
constexpr Formula kSubtractRelu = [](auto a, auto b) { return rectified(a - b); };

// The product is rounded before it is added.
template <bool MultipliesDst, const Formula &Sum>
void multiplyAdd(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  Elementwise run(core, dst);
  const Grid before = run("dst", dst);
  const Grid first = run("src0", src0);
  const Grid second = run("src1", src1);
  run.compute(Sum, apply(formulas::kMultiply, first, MultipliesDst ? before : second), MultipliesDst ? second : before);
}

void tsubrelu(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  Elementwise run(core, dst);
  const Grid first = run("src0", src0);
  run.compute(kSubtractRelu, first, run("src1", src1));
}

Grid as(Element element, const Grid &values) {
  return converted(values, element, Rounding::NearestEven, isInteger(element) ? Saturation::On : Saturation::Off);
}

template <const Formula &Step>
void thenNarrow(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  Elementwise run(core, dst);
  const Grid first = as(Element::F32, run("src0", src0));
  run.write("dst", dst, as(dst.element, apply(Step, first, as(Element::F32, run("src1", src1)))));
}

// The library keeps its steps in both sources, as well as in tmp.
void tadddeqrelu(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, Scalar scale, const Tile &tmp) {
  Elementwise run(core, dst);
  const Grid first = run("src0", src0);
  const Grid sums = as(Element::F32, apply(formulas::kAdd, first, run("src1", src1)));
  const Grid scaled = apply([](auto sum, auto by) { return rectified(sum * by); }, sums, run(scale, Element::F32));
  run.useScratch(&tmp);
  run.write("src0", src0, Grid::undefined(src0.element, sums.size()));
  run.write("src1", src1, Grid::undefined(src1.element, sums.size()));
  run.write("dst", dst, as(dst.element, scaled));
}

// The sums of neighbours fill the left half of dst.
void tpairreducesum(Core &core, const Tile &dst, const Tile &src) {
  Elementwise run(core, dst);
  const Grid values = run("src", src);
  const Extent size{values.rows(), values.cols() / 2};
  std::array halves{Grid(src.element, size), Grid(src.element, size)};
  for (int64_t c = 0; c < 2 * size.cols; ++c)
    halves[c % 2].paste({0, c / 2}, values, {0, c}, {size.rows, 1});
  run.compute(formulas::kAdd, halves[0], halves[1]);
}

} // namespace

void addFusedArithmetic(Table &table) {
  table.add("tfusedmuladd", multiplyAdd</*MultipliesDst=*/true, formulas::kAdd>);
  table.add("tfusedmuladdrelu", multiplyAdd</*MultipliesDst=*/true, kAddRelu>);
  table.add("tmuladddst", multiplyAdd</*MultipliesDst=*/false, formulas::kAdd>);
  table.add("tsubrelu", tsubrelu);
  table.add("taddreluconv", thenNarrow<kAddRelu>);
  table.add("tsubreluconv", thenNarrow<kSubtractRelu>);
  table.add("tadddeqrelu", tadddeqrelu);
  table.add("tpairreducesum", tpairreducesum);
}

} // namespace pw::isa
