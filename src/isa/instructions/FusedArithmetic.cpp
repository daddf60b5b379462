// Several steps of arithmetic in one instruction. Each step is computed in `float` or in 64 bits.

#include "isa/instructions/ElementwiseRun.h"
#include "isa/instructions/LibraryOnly.h"

namespace pw::isa {
namespace {

constexpr auto rectified(auto value) { return value <= 0 ? 0 : value; }

constexpr Formula kAddRelu = [](auto a, auto b) { return rectified(a + b); };
constexpr Formula kSubtractRelu = [](auto a, auto b) { return rectified(a - b); };

void ontoDst(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Formula &formula) {
  Elementwise run(core, dst);
  const Grid before = run("dst", dst);
  const Grid first = run("src0", src0);
  run.compute(formula, before, first, run("src1", src1));
}

void tfusedmuladd(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  ontoDst(core, dst, src0, src1, [](auto d, auto a, auto b) { return (d * a) + b; });
}
void tfusedmuladdrelu(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  ontoDst(core, dst, src0, src1, [](auto d, auto a, auto b) { return rectified((d * a) + b); });
}
void tmuladddst(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  ontoDst(core, dst, src0, src1, [](auto d, auto a, auto b) { return d + (a * b); });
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
  table.add("tfusedmuladd", tfusedmuladd);
  table.add("tfusedmuladdrelu", tfusedmuladdrelu);
  table.add("tmuladddst", tmuladddst);
  table.add("tsubrelu", tsubrelu);
  table.add("taddreluconv", thenNarrow<kAddRelu>);
  table.add("tsubreluconv", thenNarrow<kSubtractRelu>);
  table.add("tadddeqrelu", tadddeqrelu);
  table.add("tpairreducesum", tpairreducesum);
}

} // namespace pw::isa
