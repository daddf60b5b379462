// Instructions of the vector unit that compute: elementwise, broadcasts, reductions and conversion.
#pragma once

#include "pto/instructions/shim.hpp"

namespace pw::sdk {

// With no mode given, pto-isa wraps where it narrows to these integers, and saturates elsewhere.
inline int defaultSaturation(AnyTile dst, AnyTile src) {
  const Element from = src.form->element;
  const Element to = dst.form->element;
  const bool wraps = (from == Element::F16 && (to == Element::I8 || to == Element::U8 || to == Element::I16)) ||
                     ((from == Element::F32 || from == Element::I32) && to == Element::I16) ||
                     (from == Element::I64 && to == Element::I32);
  return static_cast<int>(wraps ? pto::SaturationMode::OFF : pto::SaturationMode::ON);
}

inline const char *conversionOf(AnyTile dst, AnyTile src) {
  return dst.form->element == Element::I4 ? "tcvt.to_i4" : src.form->element == Element::I4 ? "tcvt.from_i4" : "tcvt";
}

} // namespace pw::sdk

namespace pto {

// The option of these is a precision. All but the remainders are always computed at the higher one.
#define PW_UNARY(NAME, mnemonic) PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src), mnemonic, dst, src)
#define PW_BINARY(NAME, mnemonic)                                                                                      \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src0, AnyTile src1), mnemonic, dst, src0, src1)
#define PW_WITH_SCALAR(NAME, mnemonic)                                                                                 \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src, AnyNumber scalar), mnemonic, dst, src, scalar)
#define PW_UNARY_TMP(NAME, mnemonic)                                                                                   \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src), mnemonic, dst, src, {})                                            \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src, AnyTile tmp), mnemonic, dst, src, tmp)
#define PW_BINARY_TMP(NAME, mnemonic)                                                                                  \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src0, AnyTile src1), mnemonic, dst, src0, src1, {})                      \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src0, AnyTile src1, AnyTile tmp), mnemonic, dst, src0, src1, tmp)
#define PW_WITH_SCALAR_TMP(NAME, mnemonic)                                                                             \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src, AnyNumber scalar), mnemonic, dst, src, scalar, {})                  \
  PW_OPTION_FIRST(NAME, (AnyTile dst, AnyTile src, AnyNumber scalar, AnyTile tmp), mnemonic, dst, src, scalar, tmp)
#define PW_CHOICE(NAME, mnemonic)                                                                                      \
  PW_PLAIN(NAME, (AnyTile dst, AnyTile src0, AnyTile src1, AnyTile dstIdx, AnyTile src0Idx, AnyTile src1Idx),          \
           mnemonic, dst, src0, src1, dstIdx, src0Idx, src1Idx)

// Elementwise.
PW_UNARY(TABS, "tabs")
PW_UNARY(TEXP, "texp")
PW_UNARY(TLOG, "tlog")
PW_UNARY(TNEG, "tneg")
PW_UNARY(TNOT, "tnot")
PW_UNARY(TRECIP, "trecip")
PW_UNARY(TRELU, "trelu")
PW_UNARY(TSQRT, "tsqrt")
PW_UNARY_TMP(TRSQRT, "trsqrt")
PW_BINARY(TADD, "tadd")
PW_BINARY(TAND, "tand")
PW_BINARY(TDIV, "tdiv")
PW_BINARY(TMAX, "tmax")
PW_BINARY(TMIN, "tmin")
PW_BINARY(TMUL, "tmul")
PW_BINARY(TOR, "tor")
PW_BINARY(TSHL, "tshl")
PW_BINARY(TSHR, "tshr")
PW_BINARY(TSUB, "tsub")
PW_BINARY_TMP(TPOW, "tpow")
PW_BINARY_TMP(TPRELU, "tprelu")
PW_BINARY_TMP(TXOR, "txor")
PW_WITH_SCALAR(TADDS, "tadds")
PW_WITH_SCALAR(TANDS, "tands")
PW_WITH_SCALAR(TAXPY, "taxpy")
PW_WITH_SCALAR(TDIVS, "tdivs")
PW_WITH_SCALAR(TFMODS, "tfmods")
PW_WITH_SCALAR(TLRELU, "tlrelu")
PW_WITH_SCALAR(TMAXS, "tmaxs")
PW_WITH_SCALAR(TMINS, "tmins")
PW_WITH_SCALAR(TMULS, "tmuls")
PW_WITH_SCALAR(TORS, "tors")
PW_WITH_SCALAR(TSHLS, "tshls")
PW_WITH_SCALAR(TSHRS, "tshrs")
PW_WITH_SCALAR(TSUBS, "tsubs")
PW_WITH_SCALAR_TMP(TPOWS, "tpows")
PW_WITH_SCALAR_TMP(TREMS, "trems")
PW_WITH_SCALAR_TMP(TXORS, "txors")
PW_OPTION_FIRST(TDIVS, (AnyTile dst, AnyNumber scalar, AnyTile src), "tdivs", dst, scalar, src)
PW_OPTION_FIRST(TFMOD, (AnyTile dst, AnyTile src0, AnyTile src1), "tfmod", dst, src0, src1,
                Given::get(FmodAlgorithm::DEFAULT))
PW_OPTION_FIRST(TREM, (AnyTile dst, AnyTile src0, AnyTile src1), "trem", dst, src0, src1, {},
                Given::get(RemAlgorithm::DEFAULT))
PW_OPTION_FIRST(TREM, (AnyTile dst, AnyTile src0, AnyTile src1, AnyTile tmp), "trem", dst, src0, src1, tmp,
                Given::get(RemAlgorithm::DEFAULT))

// Fused.
PW_BINARY(TADDRELUCONV, "taddreluconv")
PW_BINARY(TFUSEDMULADD, "tfusedmuladd")
PW_BINARY(TFUSEDMULADDRELU, "tfusedmuladdrelu")
PW_BINARY(TMULADDDST, "tmuladddst")
PW_BINARY(TSUBRELU, "tsubrelu")
PW_BINARY(TSUBRELUCONV, "tsubreluconv")
PW_UNARY(TPAIRREDUCESUM, "tpairreducesum")
PW_PLAIN(TADDDEQRELU, (AnyTile dst, AnyTile src0, AnyTile src1, float scale, AnyTile tmp), "tadddeqrelu", dst, src0,
         src1, AnyNumber(scale), tmp)

// Sources with different valid shapes.
PW_BINARY(TPARTADD, "tpartadd")
PW_BINARY(TPARTMAX, "tpartmax")
PW_BINARY(TPARTMIN, "tpartmin")
PW_BINARY(TPARTMUL, "tpartmul")
PW_CHOICE(TPARTARGMAX, "tpartargmax")
PW_CHOICE(TPARTARGMIN, "tpartargmin")

// Masks.
PW_PLAIN(TCMP, (AnyTile dst, AnyTile src0, AnyTile src1, CmpMode mode), "tcmp", dst, src0, src1, static_cast<int>(mode))
PW_PLAIN(TCMPS, (AnyTile dst, AnyTile src, AnyNumber scalar, CmpMode mode), "tcmps", dst, src, scalar,
         static_cast<int>(mode))
template <typename...>
RecordEvent TCMPS(AnyTile dst, AnyTile src, AnyTile holder, CmpMode mode, PW_EVENTS) {
  PtoSetWaitFlag<PIPE_V, PIPE_S>(EVENT_ID0, EVENT_ID0, place);
  PtoSetWaitFlag<PIPE_MTE2, PIPE_S>(EVENT_ID0, EVENT_ID0, place);
  const pw::bridge::Scalar first{holder.form->element, pw::bridge::run(place, "tgetval", {holder, 0})};
  return pw::sdk::issue(place, "tcmps", {dst, src, first, static_cast<int>(mode)});
}
PW_PLAIN(TSEL, (AnyTile dst, AnyTile mask, AnyTile src0, AnyTile src1), "tsel", dst, mask, src0, src1, {})
PW_PLAIN(TSEL, (AnyTile dst, AnyTile mask, AnyTile src0, AnyTile src1, AnyTile tmp), "tsel", dst, mask, src0, src1, tmp)
PW_PLAIN(TSELS, (AnyTile dst, AnyTile mask, AnyTile src, AnyNumber scalar), "tsels", dst, mask, src, {}, scalar)
PW_PLAIN(TSELS, (AnyTile dst, AnyTile mask, AnyTile src, AnyTile tmp, AnyNumber scalar), "tsels", dst, mask, src, tmp,
         scalar)

// Broadcasts and fills.
PW_UNARY(TCOLEXPAND, "tcolexpand")
PW_UNARY(TROWEXPAND, "trowexpand")
PW_BINARY(TCOLEXPANDADD, "tcolexpandadd")
PW_BINARY(TCOLEXPANDDIV, "tcolexpanddiv")
PW_BINARY(TCOLEXPANDEXPDIF, "tcolexpandexpdif")
PW_BINARY(TCOLEXPANDMAX, "tcolexpandmax")
PW_BINARY(TCOLEXPANDMIN, "tcolexpandmin")
PW_BINARY(TCOLEXPANDMUL, "tcolexpandmul")
PW_BINARY(TCOLEXPANDSUB, "tcolexpandsub")
PW_BINARY_TMP(TROWEXPANDADD, "trowexpandadd")
PW_BINARY_TMP(TROWEXPANDDIV, "trowexpanddiv")
PW_BINARY_TMP(TROWEXPANDEXPDIF, "trowexpandexpdif")
PW_BINARY_TMP(TROWEXPANDMAX, "trowexpandmax")
PW_BINARY_TMP(TROWEXPANDMIN, "trowexpandmin")
PW_BINARY_TMP(TROWEXPANDMUL, "trowexpandmul")
PW_BINARY_TMP(TROWEXPANDSUB, "trowexpandsub")
PW_PLAIN(TEXPANDS, (AnyTile dst, AnyNumber scalar), "texpands", dst, scalar)
PW_OPTIONS_AFTER(2, TCI, (AnyTile dst, AnyNumber start), "tci", dst, start, {}, Given::number())
PW_OPTIONS_AFTER(3, TCI, (AnyTile dst, AnyNumber start, AnyTile tmp), "tci", dst, start, tmp, Given::number())
PW_OPTIONS_AFTER(1, TTRI, (AnyTile dst, int diagonal), "ttri", dst, diagonal, Given::number())

// Reductions.
PW_UNARY(TCOLMAX, "tcolmax")
PW_UNARY(TCOLMIN, "tcolmin")
PW_UNARY(TCOLPROD, "tcolprod")
PW_UNARY_TMP(TCOLARGMAX, "tcolargmax")
PW_UNARY_TMP(TCOLARGMIN, "tcolargmin")
PW_UNARY_TMP(TROWARGMAX, "trowargmax")
PW_UNARY_TMP(TROWARGMIN, "trowargmin")
PW_UNARY_TMP(TROWMAX, "trowmax")
PW_UNARY_TMP(TROWMIN, "trowmin")
PW_UNARY_TMP(TROWPROD, "trowprod")
PW_UNARY_TMP(TROWSUM, "trowsum")
PW_PLAIN(TCOLSUM, (AnyTile dst, AnyTile src), "tcolsum", dst, src, {}, false)
PW_PLAIN(TCOLSUM, (AnyTile dst, AnyTile src, AnyTile tmp, bool isBinary), "tcolsum", dst, src, tmp, isBinary)

// These give the extremes as well as where they are.
#define PW_SEARCH(NAME, ofPlaces, ...)                                                                                 \
  template <typename...>                                                                                               \
  RecordEvent NAME(AnyTile values, AnyTile places, AnyTile src, AnyTile tmp, PW_EVENTS) {                              \
    pw::sdk::issue(place, __VA_ARGS__);                                                                                \
    return pw::sdk::issue(place, ofPlaces, {places, src, tmp});                                                        \
  }
PW_SEARCH(TCOLARGMAX, "tcolargmax", "tcolmax", {values, src})
PW_SEARCH(TCOLARGMIN, "tcolargmin", "tcolmin", {values, src})
PW_SEARCH(TROWARGMAX, "trowargmax", "trowmax", {values, src, {}})
PW_SEARCH(TROWARGMIN, "trowargmin", "trowmin", {values, src, {}})
#undef PW_SEARCH

// Conversion.
PW_OPTION_FIRST(TCVT, (AnyTile dst, AnyTile src, RoundMode mode), pw::sdk::conversionOf(dst, src), dst, src, {},
                static_cast<int>(mode), pw::sdk::defaultSaturation(dst, src))
PW_OPTION_FIRST(TCVT, (AnyTile dst, AnyTile src, AnyTile tmp, RoundMode mode), pw::sdk::conversionOf(dst, src), dst,
                src, tmp, static_cast<int>(mode), pw::sdk::defaultSaturation(dst, src))
PW_OPTION_FIRST(TCVT, (AnyTile dst, AnyTile src, RoundMode mode, SaturationMode saturation),
                pw::sdk::conversionOf(dst, src), dst, src, {}, static_cast<int>(mode), static_cast<int>(saturation))
PW_OPTION_FIRST(TCVT, (AnyTile dst, AnyTile src, AnyTile tmp, RoundMode mode, SaturationMode saturation),
                pw::sdk::conversionOf(dst, src), dst, src, tmp, static_cast<int>(mode), static_cast<int>(saturation))

// Rearrangements.
PW_UNARY_TMP(TTRANS, "ttrans")
PW_BINARY(TCONCAT, "tconcat")
PW_PLAIN(TCONCAT, (AnyTile dst, AnyTile src0, AnyTile src1, AnyTile counts0, AnyTile counts1), "tconcatidx", dst, src0,
         src1, counts0, counts1)
PW_PLAIN(TCONCAT, (AnyTile dst, AnyTile src0, AnyTile src1, AnyTile counts, AnyTile counts0, AnyTile counts1),
         "tconcatidx.counted", dst, src0, src1, counts, counts0, counts1)

// Its mode follows from the two tiles.
#define PW_FILL(NAME, ...)                                                                                             \
  template <__VA_ARGS__>                                                                                               \
  PW_FUNCTION((), NAME, (AnyTile dst, AnyTile src), "tfillpad", dst, src)
PW_FILL(TFILLPAD, typename...)
PW_FILL(TFILLPAD, TFillPadMode, typename...)
PW_FILL(TFILLPAD, typename, PadValue)
PW_FILL(TFILLPAD_EXPAND, typename...)
PW_FILL(TFILLPAD_INPLACE, typename...)
#undef PW_FILL

#undef PW_UNARY
#undef PW_BINARY
#undef PW_WITH_SCALAR
#undef PW_UNARY_TMP
#undef PW_BINARY_TMP
#undef PW_WITH_SCALAR_TMP
#undef PW_CHOICE

} // namespace pto
