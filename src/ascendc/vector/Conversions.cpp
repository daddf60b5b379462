// Cast and CastDequant.

#include "ascendc/vector/Conversions.h"

#include "ascendc/core/Flags.h"
#include "ascendc/library/debug.h"
#include "ascendc/vector/LaneMap.h"
#include "isa/Fixpipe.h"
#include "isa/Formula.h"

#include <bit>

namespace pw::ascendc {
namespace {

using AscendC::RoundMode;
using isa::Rounding;
using enum Element;
using enum RoundMode;

struct DeqScale {
  // A half, or a word as the fixpipe has them.
  std::optional<uint64_t> bits;
  // A word for each lane of a block.
  std::optional<Local> table;
};

using Modes = EnumSet<RoundMode>;
constexpr Modes kExact{CAST_NONE};
constexpr Modes kRounding{CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC};
constexpr Modes kEither{CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC};
constexpr Modes kAny{CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD};

// `int4b_t` has the rows of `int8_t`.
struct CastRule {
  Element from, to;
  Modes modes;
};
constexpr CastRule kCasts[] = {
    {I8, F16, kExact},     {U8, F16, kExact},     {I16, F16, kEither},    {I16, F32, kExact},    {F16, I8, kEither},
    {F16, U8, kEither},    {F16, I16, kRounding}, {F16, I32, kRounding},  {F16, F32, kExact},    {BF16, I32, kRounding},
    {BF16, F32, kExact},   {I32, I16, kExact},    {I32, F16, kAny},       {I32, F32, kEither},   {I32, I64, kExact},
    {F32, I16, kRounding}, {F32, F16, kAny},      {F32, BF16, kRounding}, {F32, I32, kRounding}, {F32, F32, kRounding},
    {F32, I64, kRounding}, {I64, I32, kExact},    {I64, F32, kRounding},
};

struct Mode {
  std::string_view name;
  Rounding rounding;
};
constexpr Mode kModes[] = {
    {"CAST_NONE", Rounding::NearestEven}, {"CAST_RINT", Rounding::NearestEven},  {"CAST_FLOOR", Rounding::Down},
    {"CAST_CEIL", Rounding::Up},          {"CAST_ROUND", Rounding::NearestAway}, {"CAST_TRUNC", Rounding::TowardsZero},
    {"CAST_ODD", Rounding::Odd}};

Rounding checkCast(const Api &api, Type from, Type to, RoundMode mode) {
  checkRange(api, "roundMode", static_cast<int>(mode), 0, std::size(kModes) - 1);
  const auto *rule = std::ranges::find_if(
      kCasts, [&](const CastRule &each) { return each.from == elementOf(from) && each.to == elementOf(to); });
  if (const bool hasPair = rule != std::end(kCasts); !hasPair || !rule->modes.contains(mode))
    reportNotSupported(api, text("from ", nameOf(from), " to ", nameOf(to),
                                 hasPair ? text(" with ", kModes[static_cast<int>(mode)].name) : ""));
  return kModes[static_cast<int>(mode)].rounding;
}

void checkWholeBytes(const Api &api, const Walk &walk) {
  const std::vector<bool> active = walk.activeLanes();
  for (size_t lane = 0; lane < active.size(); lane += 2)
    if (active[lane] != active[lane + 1])
      api.fail(text("needs both or neither of two int4b_t that share a byte, but takes only one of lanes ", lane,
                    " and ", lane + 1));
}

Grid unpackedNibbles(const Grid &bytes) {
  Grid values(I8, {1, bytes.cols() * 2});
  for (int64_t lane = 0; lane < values.cols(); ++lane) {
    const uint64_t nibble = (bytes.get(0, lane / 2).bits >> (lane % 2 * 4)) & 0xf;
    values.set(0, lane, (nibble ^ 8) - 8);
    if (bytes.isUndefined({0, lane / 2}))
      values.markUndefined({0, lane});
  }
  return values;
}

Grid packedNibbles(const Grid &values, isa::Saturation saturation) {
  const auto nibble = [&](int64_t lane) {
    const int64_t value = values.get(0, lane).asInteger();
    return static_cast<uint64_t>(saturation == isa::Saturation::On ? std::clamp<int64_t>(value, -8, 7) : value) & 0xf;
  };
  Grid bytes(I8, {1, values.cols() / 2});
  for (int64_t byte = 0; byte < bytes.cols(); ++byte) {
    bytes.set(0, byte, nibble(2 * byte) | (nibble((2 * byte) + 1) << 4));
    if (values.isUndefined({0, 2 * byte}, {1, 2}))
      bytes.markUndefined({0, byte});
  }
  return bytes;
}

Grid wholeNumbers(const Grid &values, Rounding rounding) {
  Grid whole(values.element(), values.size());
  for (int64_t lane = 0; lane < values.cols(); ++lane)
    whole.set(0, lane, isa::roundToWhole(values.get(0, lane).bits, values.element(), rounding));
  whole.markUndefinedAsIn(values);
  return whole;
}

Grid castRow(const Api &api, Grid values, Type from, Type to, Rounding rounding) {
  const Element element = elementOf(to);
  if (values.element() == element)
    return wholeNumbers(values, rounding);
  if (values.element() == I32 && element == F16)
    return dequantized(api, values);
  const isa::Saturation saturation = saturationOf(api, element);
  values = isa::converted(from.bits == 4 ? unpackedNibbles(values) : values, element, rounding, saturation);
  return to.bits == 4 ? packedNibbles(values, saturation) : values;
}

void runCast(const Api &api, const Lanes &lanes, const Strided &dst, const Strided &src, RoundMode mode) {
  checkVectorOperands(api, {{"dst", dst.tensor}, {"src", src.tensor}});
  const Type from = src.tensor.type, to = dst.tensor.type;
  const Rounding rounding = checkCast(api, from, to, mode);
  const Walk walk(api, lanes, widerOf(from, to));
  if (walk.isEmpty())
    return;
  if (from.bits == 4 || to.bits == 4)
    checkWholeBytes(api, walk);
  Operation operation(api, Pipe::V);
  mapLanes(operation, walk, walk.streamOf("dst", dst), {{{walk.streamOf("src", src)}}},
           [&](std::span<const Grid> rows, int64_t, int64_t) { return castRow(api, rows[0], from, to, rounding); });
}

template <typename Setting>
Setting required(const Api &api, const std::optional<Setting> &setting) {
  if (!setting)
    api.fail("needs the matching form of SetDeqScale to be called first", FindingKind::ApiMisuse);
  return *setting;
}

uint64_t scaleWord(float scale, int16_t offset, bool isSigned) {
  return std::bit_cast<uint32_t>(scale) | ((static_cast<uint64_t>(offset) & 0x1ff) << 37) |
         (static_cast<uint64_t>(isSigned) << 46);
}

} // namespace

isa::Saturation saturationOf(const Api &api, Element result) {
  const Registers &registers = api.registers();
  const bool isOn = isInteger(result) ? registers.saturatesIntegers : registers.saturatesFloats && result != F32;
  return isOn ? isa::Saturation::On : isa::Saturation::Off;
}

Grid dequantized(const Api &api, const Grid &integers) {
  const isa::Scalar scale{F16, required(api, api.state<DeqScale>().bits) & UINT16_MAX};
  const Grid scaled =
      isa::apply(isa::formulas::kMultiply, isa::converted(integers, F32, Rounding::NearestEven, isa::Saturation::Off),
                 Grid::filled(scale, integers.size()));
  return isa::converted(scaled, F16, Rounding::NearestEven, saturationOf(api, F16));
}

bool &saturates(const Call &call, AscendC::SaturationMode mode) {
  const Api api(call);
  if (mode != AscendC::SaturationMode::FLOAT && mode != AscendC::SaturationMode::CAST)
    reportNotSupported(api, "for modes other than FLOAT and CAST");
  return mode == AscendC::SaturationMode::FLOAT ? api.registers().saturatesFloats : api.registers().saturatesIntegers;
}

void cast(const Call &call, const Lanes &lanes, const Strided &dst, const Strided &src, RoundMode mode) {
  runCast(Api(call), lanes, dst, src, mode);
}

void castDequantized(const Call &call, const Lanes &lanes, const Strided &dst, const Strided &src, bool hasScalePerLane,
                     bool fillsUpperHalves) {
  const Api api(call);
  checkElement(api, src.tensor.type, {I16, I32});
  const bool givesHalves = elementOf(src.tensor.type) == I32;
  checkElement(api, dst.tensor.type, givesHalves ? ElementSet{F16} : ElementSet{I8, U8});
  if (givesHalves)
    return runCast(api, lanes, dst, src, CAST_RINT);
  checkVectorOperands(api, {{"dst", dst.tensor}, {"src", src.tensor}});
  const Walk walk(api, lanes, src.tensor.type);
  if (walk.isEmpty())
    return;
  Stream halves = walk.streamOf("dst", dst);
  halves.bytesPerBlock = kBlockBytes / 2;
  halves.tensor = advanced(halves.tensor, fillsUpperHalves ? halves.bytesPerBlock : 0);
  if (dst.repeatStride == Strided::kContiguous)
    halves.repeatPitch = kRepeatBytes;
  Operation operation(api, Pipe::V);
  const DeqScale &scale = api.state<DeqScale>();
  const Grid words = hasScalePerLane ? operation.read("vdeq", required(api, scale.table), U64,
                                                      {0, AscendC::VDEQ_TENSOR_SIZE * bytesOf(U64)})
                                     : Grid::filled({U64, required(api, scale.bits)}, {1, 1});
  const Grid values = walk.read(operation, walk.streamOf("src", src));
  walk.write(operation, halves, isa::quantized(values, words.columnsRepeated(walk.size()), elementOf(dst.tensor.type)));
}

uint64_t castScalar(const Call &call, uint64_t bits, Type from, Type to, RoundMode mode) {
  const Api api(call);
  checkElement(api, from, {F32});
  checkElement(api, to, {I32, F16});
  return isa::convert(bits, F32, elementOf(to), checkCast(api, from, to, mode), saturationOf(api, elementOf(to)));
}

void setHalfScale(const Call &call, uint64_t bits) { Api(call).state<DeqScale>() = {.bits = bits}; }

void setScale(const Call &call, float scale, int16_t offset, bool isSigned) {
  Api(call).state<DeqScale>() = {.bits = scaleWord(scale, offset, isSigned)};
}

void setScales(const Call &call, const Local &table, const AscendC::VdeqInfo &scales) {
  const Api api(call);
  checkVectorOperands(api, {{"vdeq", table}});
  if (api.isOn(CoreKind::Cube))
    return;
  Grid words(U64, {1, AscendC::VDEQ_TENSOR_SIZE});
  for (int64_t lane = 0; lane < words.cols(); ++lane)
    words.set(0, lane, scaleWord(scales.vdeqScale[lane], scales.vdeqOffset[lane], scales.vdeqSignMode[lane]));
  Operation(api, Pipe::S).write("vdeq", table, words);
  passFlag(api, {Pipe::S, Pipe::V});
  api.state<DeqScale>() = {.table = table};
}

} // namespace pw::ascendc
