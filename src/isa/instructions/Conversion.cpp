#include "isa/instructions/Conversion.h"

#include "isa/Faults.h"
#include "isa/PackedTiles.h"
#include "isa/instructions/Families.h"

namespace pw::isa {
namespace {

using enum Element;

struct Conversion {
  Element from;
  Element to;
  Rounding rounding;
  Saturation saturation;
  // A3 wraps by way of saturated 32-bit integers, in tmp.
  bool goesThroughWords = false;

  uint64_t operator()(uint64_t bits) const {
    if (goesThroughWords)
      return convert(convert(bits, from, I32, rounding, Saturation::On), I32, to);
    return from == to ? roundToWhole(bits, from, rounding) : convert(bits, from, to, rounding, saturation);
  }

  bool isPlainRounding() const {
    constexpr ElementSet kComputedInFloat{F16, BF16, F32};
    return from != to && kComputedInFloat.contains(from) && kComputedInFloat.contains(to) &&
           (to == F32 || (rounding == Rounding::NearestEven && saturation == Saturation::Off));
  }
};

Rounding roundingOf(RoundMode mode, Element from, Element to) {
  // The library does not pass the mode on for these types.
  if (to == HiF8)
    return Rounding::NearestAway;
  if (to == F8E4M3 || to == F8E5M2)
    return Rounding::NearestEven;
  switch (mode) {
  case RoundMode::Rint:
  case RoundMode::CastRint:
    return Rounding::NearestEven;
  case RoundMode::Round:
    return Rounding::NearestAway;
  case RoundMode::Floor:
    return Rounding::Down;
  case RoundMode::Ceil:
    return Rounding::Up;
  case RoundMode::Trunc:
    return Rounding::TowardsZero;
  default:
    if (mode == RoundMode::Odd && from == F32 && to == F16)
      return Rounding::Odd;
    return isInteger(to) ? Rounding::TowardsZero : Rounding::NearestEven;
  }
}

Conversion conversionOf(Arch arch, Element from, Element to, bool hasScratch, RoundMode mode, Saturation saturation) {
  Conversion conversion{from, to, roundingOf(mode, from, to), saturation};
  if (!isInteger(to)) {
    if (arch == Arch::A3 || to == F32)
      conversion.saturation = Saturation::Off;
  } else if (arch == Arch::A3 && saturation == Saturation::Off) {
    // Without tmp, the library passes the mode on only where integers or bytes are narrowed.
    const bool needsScratch = (from == F32 && to == I16) || (from == F16 && (to == I16 || to == I8));
    conversion.goesThroughWords = needsScratch && hasScratch;
    if (!hasScratch && !isInteger(from) && to != U8)
      conversion.saturation = Saturation::On;
  }
  return conversion;
}

Grid converted(const Grid &values, const Conversion &conversion) {
  if (conversion.isPlainRounding())
    return rounded(values, conversion.to);
  if (conversion.from != conversion.to && !conversion.goesThroughWords)
    return converted(values, conversion.to, conversion.rounding, conversion.saturation);
  Grid result(conversion.to, values.size());
  for (int64_t r = 0; r < values.rows(); ++r)
    for (int64_t c = 0; c < values.cols(); ++c)
      result.set(r, c, conversion(values.get(r, c).bits));
  result.markUndefinedAsIn(values);
  return result;
}

// The chip converts a repeat at a time, from the lowest address on.
bool overtakesSource(const Tile &dst, const Tile &src) {
  const auto endOf = [&](const Tile &tile) {
    return tile.address + tile.layout.window(0, 0, common(dst.valid, shapeOf(tile))).end();
  };
  const bool isOneRepeat = dst.valid.rows == 1 && dst.valid.cols * dst.layout.elementBytes <= kRepeatBytes;
  return dst.layout.elementBytes > src.layout.elementBytes && !isOneRepeat && dst.address < endOf(src) &&
         endOf(dst) > endOf(src);
}

// The tile of 4-bit integers has a byte of room for each, and holds them in pairs at the start of each row.
void toNibbles(Core &core, const Tile &dst, const Tile &src, const Tile *, RoundMode mode, Saturation) {
  if (!hasElements(core, "dst", dst))
    return;
  requireElement(core, src.element == F16, "src", src.element);
  Execution run(core, Pipe::V);
  const Rounding rounding = roundingOf(mode == RoundMode::None ? RoundMode::Rint : mode, F16, I8);
  const Grid bytes = converted(run.read("src", src, dst.valid), I8, rounding, Saturation::On);
  const Grid nibbles = apply([](std::integral auto a) { return std::clamp<int64_t>(a, -8, 7) & 0xf; }, bytes);
  run.write("dst", dst, packed(padded(nibbles, PadValue::Zero, roundUp(dst.valid, {1, 2}))));
}

void fromNibbles(Core &core, const Tile &dst, const Tile &src, const Tile *, RoundMode, Saturation) {
  if (!hasElements(core, "dst", dst))
    return;
  requireElement(core, dst.element == F16, "dst", dst.element);
  Execution run(core, Pipe::V);
  const Grid nibbles = unpacked(run.read("src", src, {dst.valid.rows, (dst.valid.cols + 1) / 2})).window({}, dst.valid);
  const Grid bytes = apply([](std::integral auto a) { return (a ^ 8) - 8; }, nibbles.as(I8));
  run.write("dst", dst, converted(bytes, F16, Rounding::NearestEven, Saturation::Off));
}

} // namespace

void tcvt(Core &core, const Tile &dst, const Tile &src, const Tile *tmp, RoundMode mode, Saturation saturation) {
  if (!hasElements(core, "dst", dst))
    return;
  const Conversion conversion = conversionOf(core.arch(), src.element, dst.element, tmp != nullptr, mode, saturation);
  const Extent size{dst.valid.rows, dst.valid.cols * (packsTwoValues(dst.element) ? 2 : 1)};
  if (overtakesSource(dst, src))
    reportThatIt(core, FindingKind::InvalidOperand,
                 "widens src in place; the chip would overwrite elements before it reads them", Severity::Warning);
  Execution run(core, Pipe::V);
  const Grid values = packsTwoValues(src.element)
                          ? unpacked(run.read("src", src, {size.rows, (size.cols + 1) / 2})).window({}, size)
                          : run.read("src", src, size);
  const Grid results = converted(values, conversion);
  run.write("dst", dst, packsTwoValues(dst.element) ? packed(results) : results);
  if (conversion.goesThroughWords)
    run.useScratch(tmp);
}

void addConversion(Table &table) {
  table.add("tcvt", tcvt);
  table.add("tcvt.to_i4", toNibbles);
  table.add("tcvt.from_i4", fromNibbles);
}

} // namespace pw::isa
