#include "isa/instructions/Elementwise.h"

#include "isa/ElementFormulas.h"
#include "isa/Faults.h"
#include "isa/instructions/ElementwiseRun.h"

#include <bit>

namespace pw::isa {
namespace {

using namespace formulas;

void unary(Core &core, const Tile &dst, const Tile &src, const Formula &formula) {
  Elementwise run(core, dst);
  run.compute(formula, run("src", src));
}

void binary(Elementwise &run, const Tile &src0, const Tile &src1, const Formula &formula) {
  const Grid first = run("src0", src0);
  run.compute(formula, first, run("src1", src1));
}

void binary(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Formula &formula) {
  Elementwise run(core, dst);
  binary(run, src0, src1, formula);
}

// For the bits of any type.
void bitwise(Core &core, Tile dst, Tile src0, Tile src1, const Formula &formula) {
  for (Tile *tile : {&dst, &src0, &src1})
    if (!isInteger(tile->element))
      tile->element = std::array{Element::U8, Element::U16, Element::U32,
                                 Element::U64}[std::countr_zero<uint64_t>(bytesOf(tile->element))];
  binary(core, dst, src0, src1, formula);
}

void shift(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Formula &formula) {
  Elementwise run(core, dst);
  if (run.isA3())
    run.detourThroughScalarUnit();
  binary(run, src0, src1, formula);
}

void withScalar(Core &core, const Tile &dst, const Tile &src, Scalar scalar, const Formula &formula) {
  Elementwise run(core, dst);
  run.compute(formula, run("src", src), run(scalar));
}

// The scalar unit divides integers of up to 32 bits. A5 does not hand back to V afterwards.
void prepareToDivide(Elementwise &run, Element element) {
  if (!isInteger(element) || bytesOf(element) == 8)
    return;
  run.detourThroughScalarUnit();
  if (!run.isA3())
    run.scope.handOver(Pipe::S);
}

void divideEitherWay(Core &core, const Tile &dst, Argument dividend, Argument divisor) {
  if (const auto *scalar = std::get_if<Scalar>(&divisor))
    tdivs(core, dst, *std::get<Tile *>(dividend), *scalar);
  else
    tdivs(core, dst, std::get<Scalar>(dividend), *std::get<Tile *>(divisor));
}

} // namespace

void tabs(Core &core, const Tile &dst, const Tile &src) { unary(core, dst, src, kAbs); }
void tneg(Core &core, const Tile &dst, const Tile &src) {
  unary(core, dst, src, [](auto a) { return -a; });
}
void tnot(Core &core, const Tile &dst, const Tile &src) { unary(core, dst, src, kNot); }
void trelu(Core &core, const Tile &dst, const Tile &src) { unary(core, dst, src, kRelu); }
void texp(Core &core, const Tile &dst, const Tile &src) { unary(core, dst, src, kExp); }
void tlog(Core &core, const Tile &dst, const Tile &src) { unary(core, dst, src, kLog); }
void tsqrt(Core &core, const Tile &dst, const Tile &src) { unary(core, dst, src, kSqrt); }
void trecip(Core &core, const Tile &dst, const Tile &src) {
  Elementwise run(core, dst);
  prepareToDivide(run, dst.element);
  run.compute(kDivide, run(Scalar::ofInteger(1)), run("src", src));
}
void trsqrt(Core &core, const Tile &dst, const Tile &src, const Tile *tmp) {
  Elementwise run(core, dst);
  run.compute(kInverseSqrt, run("src", src));
  run.useScratch(tmp);
}

void tadd(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { binary(core, dst, src0, src1, kAdd); }
void tsub(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  // Kernels clear a tile so, whatever it holds.
  if (!isInteger(dst.element) || src0.address != src1.address || src0.layout != src1.layout)
    return binary(core, dst, src0, src1, kSubtract);
  Elementwise run(core, dst);
  run("src0", src0);
  run("src1", src1);
  run.write("dst", dst, run(Scalar::ofInteger(0)));
}
void tmul(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { binary(core, dst, src0, src1, kMultiply); }
void tdiv(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { binary(core, dst, src0, src1, kDivide); }
void tmax(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { binary(core, dst, src0, src1, kMax); }
void tmin(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { binary(core, dst, src0, src1, kMin); }
void tand(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { bitwise(core, dst, src0, src1, kAnd); }
void tor(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { bitwise(core, dst, src0, src1, kOr); }
void tshl(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) { shift(core, dst, src0, src1, kShiftLeft); }
void tshr(Core &core, const Tile &dst, const Tile &src0, const Tile &src1) {
  shift(core, dst, src0, src1, kShiftRight);
}
void txor(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Tile *tmp) {
  Elementwise run(core, dst);
  binary(run, src0, src1, kExclusiveOr);
  run.useScratchOnA3(tmp);
}
void tprelu(Core &core, const Tile &dst, const Tile &src0, const Tile &src1, const Tile *tmp) {
  Elementwise run(core, dst);
  binary(run, src0, src1, kLeakyRelu);
  if (!tmp || !run.isA3())
    return;
  // The library also uses the row after the valid ones of dst.
  Tile used = *tmp;
  used.valid.rows = dst.valid.rows + 1;
  hasElements(core, "tmp", used);
  run.useScratch(&used);
}

void tadds(Core &core, const Tile &dst, const Tile &src, Scalar scalar) { withScalar(core, dst, src, scalar, kAdd); }
void tsubs(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  withScalar(core, dst, src, scalar, kSubtract);
}
void tmuls(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  withScalar(core, dst, src, scalar, kMultiply);
}
void tmaxs(Core &core, const Tile &dst, const Tile &src, Scalar scalar) { withScalar(core, dst, src, scalar, kMax); }
void tmins(Core &core, const Tile &dst, const Tile &src, Scalar scalar) { withScalar(core, dst, src, scalar, kMin); }
void tshls(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  withScalar(core, dst, src, scalar, kShiftLeft);
}
void tshrs(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  withScalar(core, dst, src, scalar, kShiftRight);
}
void tands(Core &core, const Tile &dst, const Tile &src, Scalar scalar) { withScalar(core, dst, src, scalar, kAnd); }
void tors(Core &core, const Tile &dst, const Tile &src, Scalar scalar) { withScalar(core, dst, src, scalar, kOr); }
void tlrelu(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  withScalar(core, dst, src, scalar, kLeakyRelu);
}
void txors(Core &core, const Tile &dst, const Tile &src, Scalar scalar, const Tile *tmp) {
  Elementwise run(core, dst);
  run.compute(kExclusiveOr, run("src", src), run(scalar));
  run.useScratchOnA3(tmp);
}
void taxpy(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  Elementwise run(core, dst);
  const Grid before = run("dst", dst);
  requireElement(core, !isInteger(dst.element), "dst", dst.element);
  // The product is rounded to the type of dst.
  run.compute(kAdd, before,
              apply(kMultiply, rounded(run("src", src), dst.element), rounded(run(scalar, src.element), dst.element)));
}
void tdivs(Core &core, const Tile &dst, const Tile &src, Scalar scalar) {
  Elementwise run(core, dst);
  if (isInteger(dst.element) && scalar.convertedTo(dst.element).asInteger() == 0)
    reportThatIt(core, FindingKind::InvalidOperand, "divides integers by zero");
  prepareToDivide(run, dst.element);
  run.compute(kDivide, run("src", src), run(scalar));
}
void tdivs(Core &core, const Tile &dst, Scalar scalar, const Tile &src) {
  Elementwise run(core, dst);
  prepareToDivide(run, dst.element);
  run.compute(kDivide, run(scalar), run("scalar", src));
}

void addElementwise(Table &table) {
  table.add("tabs", tabs);
  table.add("tneg", tneg);
  table.add("tnot", tnot);
  table.add("trelu", trelu);
  table.add("texp", texp);
  table.add("tlog", tlog);
  table.add("tsqrt", tsqrt);
  table.add("trecip", trecip);
  table.add("trsqrt", trsqrt);
  table.add("tadd", tadd);
  table.add("tsub", tsub);
  table.add("tmul", tmul);
  table.add("tdiv", tdiv);
  table.add("tmax", tmax);
  table.add("tmin", tmin);
  table.add("tand", tand);
  table.add("tor", tor);
  table.add("tshl", tshl);
  table.add("tshr", tshr);
  table.add("txor", txor);
  table.add("tprelu", tprelu);
  table.add("tadds", tadds);
  table.add("tsubs", tsubs);
  table.add("tmuls", tmuls);
  table.add("tmaxs", tmaxs);
  table.add("tmins", tmins);
  table.add("tshls", tshls);
  table.add("tshrs", tshrs);
  table.add("tands", tands);
  table.add("tors", tors);
  table.add("tlrelu", tlrelu);
  table.add("txors", txors);
  table.add("taxpy", taxpy);
  table.add("tdivs", divideEitherWay);
  addRemaindersAndPowers(table);
  addComparisons(table);
  addPartialOperations(table);
}

} // namespace pw::isa
