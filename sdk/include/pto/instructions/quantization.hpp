// Quantization, and random numbers.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pw::sdk {

// The MX forms name their format and rule together, or the format first and then the rule.
template <auto... Values>
pto::RecordEvent quantizeMx(bridge::Place place, AnyTile dst, AnyTile src, const bridge::Tile *exponents,
                            const bridge::Tile *maxima, const bridge::Tile *scalings, const bridge::Tile *inZz) {
  using Given = Options<Values...>;
  constexpr int both = Given::get(pto::MxQuantAlg{});
  constexpr int format = (both / 2) + Given::get(pto::QuantType::MXFP8);
  constexpr int rule = (both % 2) + Given::get(pto::QuantScaleAlg::OCP);
  // The instruction set numbers the two integer formats first.
  return issue(place, "tquant.mx",
               {dst, src, exponents, maxima, scalings, inZz, format + 2, rule, Given::get(1), Given::get(false)});
}

} // namespace pw::sdk

namespace pto {

PW_OPTION_FIRST(TQUANT, (AnyTile dst, AnyTile src, AnyTile scale, const pw::bridge::Tile *offset = nullptr), "tquant",
                dst, src, scale, {}, offset)
PW_OPTION_FIRST(TQUANT,
                (AnyTile dst, AnyTile src, AnyTile scale, AnyTile tmp, const pw::bridge::Tile *offset = nullptr),
                "tquant", dst, src, scale, tmp, offset)
PW_PLAIN(TDEQUANT, (AnyTile dst, AnyTile src, AnyTile scale, AnyTile offset), "tdequant", dst, src, scale, offset)

template <auto... Values>
RecordEvent TQUANT(AnyTile dst, AnyTile src, const pw::bridge::Tile *exponents, const pw::bridge::Tile *maxima,
                   const pw::bridge::Tile *scalings, PW_EVENTS) {
  return pw::sdk::quantizeMx<Values...>(place, dst, src, exponents, maxima, scalings, nullptr);
}
template <QuantType Format, typename, typename, typename, typename, typename, QuantScaleAlg Rule = QuantScaleAlg::OCP>
RecordEvent TQUANT(AnyTile dst, AnyTile src, const pw::bridge::Tile *exponents, const pw::bridge::Tile *maxima,
                   const pw::bridge::Tile *scalings, PW_EVENTS) {
  return pw::sdk::quantizeMx<Format, Rule>(place, dst, src, exponents, maxima, scalings, nullptr);
}
template <QuantType Format, VecStoreMode, typename...>
RecordEvent TQUANT(AnyTile dst, AnyTile src, const pw::bridge::Tile *exponents, const pw::bridge::Tile *maxima,
                   const pw::bridge::Tile *scalings, const pw::bridge::Tile *inZz, PW_EVENTS) {
  return pw::sdk::quantizeMx<Format>(place, dst, src, exponents, maxima, scalings, inZz);
}

PW_OPTION_FIRST(TRANDOM, (AnyTile dst, const TRandomKey &key, const TRandomCounter &counter), "trandom", dst,
                AnyNumber(key[0]), AnyNumber(key[1]), AnyNumber(counter[0]), AnyNumber(counter[1]),
                AnyNumber(counter[2]), AnyNumber(counter[3]), Given::number(10))

} // namespace pto
