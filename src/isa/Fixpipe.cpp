#include "isa/Fixpipe.h"

#include "isa/Faults.h"
#include "isa/Transfer.h"
#include "isa/numbers/Convert.h"
#include "target/Fixpipe.h"

#include <bit>
#include <cmath>

namespace pw::isa {
namespace {

constexpr float kGreatestHalf = 65504;

struct Parameter {
  uint64_t bits;

  // The hardware has ten bits of fraction.
  float scale() const { return std::bit_cast<float>(static_cast<uint32_t>(bits & 0xffff'e000)); }
  int shift() const { return static_cast<int>((bits >> 32) & 0xf) + 1; }
  bool shiftsFirst() const { return ((bits >> 36) & 1) != 0; }
  int64_t offset() const { return static_cast<int64_t>(bits << 18) >> 55; }
  bool isSigned() const { return ((bits >> 46) & 1) != 0; }
};

int64_t toByte(float scaled, Parameter parameter) {
  const float whole = std::isnan(scaled) ? 0 : std::nearbyint(std::clamp(scaled, -256.0F, 255.0F));
  const int64_t least = parameter.isSigned() ? INT8_MIN : 0;
  return std::clamp(static_cast<int64_t>(whole) + parameter.offset(), least, least + UINT8_MAX);
}

uint64_t quantize(Scalar sum, Parameter parameter, Element element) {
  if (element == Element::I16 || (isInteger(sum.element) && parameter.shiftsFirst()))
    sum = Scalar::ofInteger(std::clamp<int64_t>(sum.asInteger() >> parameter.shift(), INT16_MIN, INT16_MAX));
  if (element == Element::I16)
    return sum.bits;
  float scaled = static_cast<float>(sum.asReal()) * parameter.scale();
  if (isInteger(element))
    return toByte(scaled, parameter);
  if (element == Element::F16 && std::isfinite(scaled))
    scaled = std::clamp(scaled, -kGreatestHalf, kGreatestHalf);
  return convert(std::bit_cast<uint32_t>(scaled), Element::F32, element,
                 element == Element::HiF8 ? Rounding::NearestAway : Rounding::NearestEven);
}

// The library passes on the address of the tile and nothing else, so its type does not matter.
Grid parametersOf(const Fixpipe &fixpipe, Execution &run, int64_t count) {
  if (fixpipe.forAll)
    return Grid::filled({Element::U64, fixpipe.forAll->bits}, {1, count});
  const Tile all = flattened(*fixpipe.perColumn);
  const int64_t length = count * bytesOf(Element::U64) / all.layout.elementBytes;
  if (fixpipe.firstParameter + length > all.layout.cols)
    failAsIt(run.core, FindingKind::OutOfBounds,
             text("needs 8 bytes of fp for each of ", count, " columns, from its element ", fixpipe.firstParameter,
                  " on, but fp has ", all.layout.byteSize(), " bytes"));
  return run.read("fp", from(all, {0, fixpipe.firstParameter}), {1, length}).as(Element::U64);
}

} // namespace

Grid quantized(const Grid &sums, const Grid &parameters, Element element) {
  Grid results(element, sums.size());
  for (int64_t r = 0; r < sums.rows(); ++r)
    for (int64_t c = 0; c < sums.cols(); ++c)
      results.set(r, c, quantize(sums.get(r, c), {parameters.get(0, c).bits}, element));
  results.markUndefinedAsIn(sums);
  results.markUndefinedAsIn(parameters.firstRowRepeated(sums.rows()));
  return results;
}

Grid rectified(const Grid &values) {
  Grid results(values.element(), values.size());
  results.paste({}, values);
  for (int64_t r = 0; r < values.rows(); ++r)
    for (int64_t c = 0; c < values.cols(); ++c)
      if (values.get(r, c).asReal() < 0)
        results.set(r, c, 0);
  return results;
}

Grid readThrough(const Fixpipe &fixpipe, Execution &run, std::string_view name, const Tile &src, Extent size, Memory to,
                 Element element, TileUse use) {
  const bool quantizes = fixpipe.perColumn || fixpipe.forAll;
  if (quantizes && !fixpipeResultsOf(src.element, to, quantizes, run.core.arch()).contains(element))
    failAsIt(run.core, FindingKind::InvalidOperand,
             text("cannot quantize ", nameOf(src.element), " to ", nameOf(element)));
  Grid values = readForTransfer(run, name, src, size, to, quantizes ? src.element : element, use);
  if (quantizes)
    values = quantized(values, parametersOf(fixpipe, run, size.cols), element);
  return fixpipe.relu == Relu::None ? values : rectified(values);
}

} // namespace pw::isa
