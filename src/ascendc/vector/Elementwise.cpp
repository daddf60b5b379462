// The instructions that compute each lane from the same lane of their sources.

#include "ascendc/vector/Conversions.h"
#include "ascendc/vector/LaneMap.h"
#include "isa/ElementFormulas.h"

namespace pw::ascendc {
namespace {

using namespace isa::formulas;
using isa::Formula;
using std::floating_point;
using std::integral;
using enum Element;

constexpr Formula kReciprocal = [](floating_point auto a) { return 1 / a; };
constexpr Formula kScaleAndAdd = [](floating_point auto dst, auto a, auto b) { return (a * dst) + b; };
constexpr Formula kShiftRightRounding = []<integral Value>(Value a, Value count) -> Value {
  return (a >> count) + (std::is_signed_v<Value> && count > 0 ? (a >> (count - 1)) & 1 : 0);
};
// A signed number keeps its sign bit. The third operand has the other bits of the type.
constexpr Formula kShiftLeftSigned = []<integral Value>(Value a, Value count, Value rest) -> Value {
  return (a & ~rest) | (static_cast<Value>(static_cast<uint64_t>(a) << count) & rest);
};

enum class Trait : uint8_t {
  // dst is the formula's first operand.
  ReadsDst,
  TakesScalar,
  ThenRelu,
  // With a repeat stride of 0, src1 may be what an earlier repeat wrote.
  Accumulates,
};
using enum Trait;

struct Rule {
  // Null to pass the only operand on.
  const Formula *formula;
  ElementSet sources;
  EnumSet<Trait> traits;
};

Rule ruleOf(VectorOp op) {
  constexpr ElementSet kArithmetic{I16, I32, F16, F32};
  constexpr ElementSet kBits{I16, U16};
  constexpr ElementSet kShifted{I16, U16, I32, U32};
  constexpr ElementSet kRectified{I16, F16, F32};
  // clang-format off
  switch (op) {
  case VectorOp::Abs:                return {&kAbs, kHalfAndFloat};
  case VectorOp::Exp:                return {&kExp, kHalfAndFloat};
  case VectorOp::Ln:                 return {&kLog, kHalfAndFloat};
  case VectorOp::Not:                return {&kNot, kBits};
  case VectorOp::Reciprocal:         return {&kReciprocal, kHalfAndFloat};
  case VectorOp::Relu:               return {&kRelu, {I32, F16, F32}};
  case VectorOp::Rsqrt:              return {&kInverseSqrt, kHalfAndFloat};
  case VectorOp::Sqrt:               return {&kSqrt, kHalfAndFloat};
  case VectorOp::Copy:               return {nullptr, kMovable};
  case VectorOp::Add:                return {&kAdd, kArithmetic, {Accumulates}};
  case VectorOp::Sub:                return {&kSubtract, kArithmetic, {Accumulates}};
  case VectorOp::Mul:                return {&kMultiply, kArithmetic, {Accumulates}};
  case VectorOp::Div:                return {&kDivide, kHalfAndFloat};
  case VectorOp::Max:                return {&kMax, kArithmetic, {Accumulates}};
  case VectorOp::Min:                return {&kMin, kArithmetic, {Accumulates}};
  case VectorOp::And:                return {&kAnd, kBits};
  case VectorOp::Or:                 return {&kOr, kBits};
  case VectorOp::AddRelu:            return {&kAdd, kRectified, {ThenRelu, Accumulates}};
  case VectorOp::SubRelu:            return {&kSubtract, kRectified, {ThenRelu, Accumulates}};
  case VectorOp::FusedMulAdd:        return {&kScaleAndAdd, kHalfAndFloat, {ReadsDst}};
  case VectorOp::MulAddRelu:         return {&kScaleAndAdd, kHalfAndFloat, {ReadsDst, ThenRelu}};
  case VectorOp::MulAddDst:          return {&kAddProduct, kHalfAndFloat, {ReadsDst}};
  case VectorOp::AddReluCast:        return {&kAdd, kRectified, {ThenRelu}};
  case VectorOp::SubReluCast:        return {&kSubtract, kRectified, {ThenRelu}};
  case VectorOp::MulCast:            return {&kMultiply, {F16}};
  case VectorOp::AddDeqRelu:         return {&kAdd, {I32}, {ThenRelu}};
  case VectorOp::Adds:               return {&kAdd, kArithmetic, {TakesScalar}};
  case VectorOp::Muls:               return {&kMultiply, kArithmetic, {TakesScalar}};
  case VectorOp::Maxs:               return {&kMax, kArithmetic, {TakesScalar}};
  case VectorOp::Mins:               return {&kMin, kArithmetic, {TakesScalar}};
  case VectorOp::LeakyRelu:          return {&kLeakyRelu, kHalfAndFloat, {TakesScalar}};
  case VectorOp::ShiftLeft:          return {&kShiftLeftSigned, kShifted, {TakesScalar}};
  case VectorOp::ShiftRight:         return {&kShiftRight, kShifted, {TakesScalar}};
  case VectorOp::ShiftRightRounding: return {&kShiftRightRounding, kShifted, {TakesScalar}};
  case VectorOp::Axpy:               return {&kAdd, kHalfAndFloat, {ReadsDst, TakesScalar}};
  case VectorOp::Duplicate:          break;
  }
  // clang-format on
  return {nullptr, kMovable, {TakesScalar}};
}

ElementSet resultsOf(VectorOp op, Element source) {
  switch (op) {
  case VectorOp::MulAddDst:
  case VectorOp::Axpy:
    return {source, F32};
  case VectorOp::AddReluCast:
  case VectorOp::SubReluCast:
    return {source == F32 ? F16 : I8};
  case VectorOp::MulCast:
    return {I8, U8};
  case VectorOp::AddDeqRelu:
    return {F16};
  default:
    return {source};
  }
}

bool isShift(VectorOp op) {
  return op == VectorOp::ShiftLeft || op == VectorOp::ShiftRight || op == VectorOp::ShiftRightRounding;
}

Grid compute(const Api &api, VectorOp op, const Rule &rule, std::vector<Grid> rows, Element result) {
  if (!rule.formula)
    return rows.front().detached();
  if (const Element element = rows.front().element(); op == VectorOp::ShiftLeft) {
    const int64_t bits = (bytesOf(element) * 8) - (isSignedInteger(element) ? 1 : 0);
    rows.push_back(Grid::filled({element, (uint64_t{1} << bits) - 1}, rows.front().size()));
  }
  // It is the instruction behind taxpy, which rounds its product.
  if (op == VectorOp::Axpy)
    rows = {rows[0], isa::apply(kMultiply, isa::rounded(rows[1], result), isa::rounded(rows[2], result))};
  std::array<const Grid *, Formula::kMostOperands> operands{};
  std::ranges::transform(rows, operands.begin(), [](const Grid &row) { return &row; });
  Grid values = isa::apply(*rule.formula, std::span<const Grid *const>(operands.data(), rows.size()));
  if (op == VectorOp::AddDeqRelu)
    values = dequantized(api, values);
  if (rule.traits.contains(ThenRelu))
    values = isa::apply(kRelu, values);
  const isa::Saturation saturation = saturationOf(api, result);
  if (values.element() == result && (isInteger(result) || saturation == isa::Saturation::Off))
    return values;
  return isa::converted(values, result, isa::Rounding::NearestEven, saturation);
}

} // namespace

void elementwise(const Call &call, VectorOp op, const Lanes &lanes, std::initializer_list<Strided> given,
                 uint64_t scalarBits) {
  const Api api(call);
  const Rule rule = ruleOf(op);
  std::vector<Strided> operands(given);
  const std::array names{"dst", operands.size() == 3 ? "src0" : "src", "src1"};
  std::vector<NamedLocal> tensors;
  for (Strided &operand : operands) {
    // With a count, the vendor's And and Or take 4-byte integers for twice as many of 2 bytes.
    if (Type &type = operand.tensor.type; (op == VectorOp::And || op == VectorOp::Or) &&
                                          lanes.form == Lanes::Form::Count &&
                                          ElementSet{I32, U32}.contains(elementOf(type)))
      type = {bridge::Element::U16, 16};
    tensors.push_back({names[tensors.size()], operand.tensor});
  }
  checkVectorOperands(api, tensors);
  const Type from = operands.back().tensor.type, to = operands.front().tensor.type;
  const Walk walk(api, lanes, widerOf(from, to), op == VectorOp::Copy ? Counter::LanesOfEachRepeat : Counter::AllLanes);
  checkElement(api, from, rule.sources);
  checkElement(api, to, resultsOf(op, elementOf(from)));
  const isa::Scalar scalar{elementOf(from), scalarBits};
  if (isShift(op))
    checkRange(api, "scalarValue", scalar.asInteger(), 0, from.bits);
  if (op == VectorOp::Copy) {
    checkRange(api, "dstRepeatSize", operands[0].repeatStride, 0, 4095);
    checkRange(api, "srcRepeatSize", operands[1].repeatStride, 0, 4095);
  }
  if (walk.isEmpty())
    return;

  const Stream dst = walk.streamOf("dst", operands.front());
  std::vector<MappedSource> sources;
  if (rule.traits.contains(ReadsDst))
    sources.push_back({dst, /*mayAccumulate=*/true});
  for (size_t index = 1; index < operands.size(); ++index) {
    const Stream src = walk.streamOf(names[index], operands[index]);
    sources.push_back({src, index == 2 && rule.traits.contains(Accumulates) && scalar.element != I16 &&
                                (src.repeatPitch == 0 || dst.repeatPitch == 0)});
  }
  Operation operation(api, Pipe::V);
  if (op == VectorOp::AddDeqRelu)
    operation.useLibraryScratch(bytesOf(from, walk.size()));
  mapLanes(operation, walk, dst, sources, [&](std::span<const Grid> read, int64_t, int64_t columns) {
    std::vector<Grid> rows(read.begin(), read.end());
    if (rule.traits.contains(TakesScalar))
      rows.push_back(Grid::filled(scalar, {1, columns}));
    return compute(api, op, rule, std::move(rows), elementOf(to));
  });
}

} // namespace pw::ascendc
