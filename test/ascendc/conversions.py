# RUN: %python %s
import numpy as np
from cases import BF16, case, changed, error, main, mask_words, places, rng, values
from numpy import float16, float32, int8, int16, int32, int64, uint8, uint16, uint32, uint64

TO_WHOLE = {
    "RINT": np.rint,
    "FLOOR": np.floor,
    "CEIL": np.ceil,
    "ROUND": lambda x: np.sign(x) * np.floor(abs(x) + 0.5),
    "TRUNC": np.trunc,
}


def cast(source, wanted, mode):
    tensors = {"s": source, "d": np.zeros_like(wanted)}
    case(f"Cast(d, s, RoundMode::CAST_{mode}, {source.size});", ub=tensors, expect={"d": wanted})


def rounded(exact, fraction_bits, mode):
    """For normal numbers."""
    unit = np.ldexp(1.0, np.frexp(exact)[1] - 1 - fraction_bits)
    if mode == "ODD":
        cut = np.trunc(exact / unit)
        return np.where((cut != exact / unit) & (cut % 2 == 0), cut + np.sign(exact), cut) * unit
    return TO_WHOLE[mode](exact / unit) * unit


def as_bf16(exact):
    return (exact.astype(float32).view(uint32) >> 16).astype(uint16).view(BF16)


# Ties, and numbers past the range of each integer type.
ties = np.concatenate([np.arange(-20, 20) / 2, [200, -200, 300, 40000, -40000], rng.uniform(-99, 99, 115)])
fine = np.concatenate([1 + np.arange(16) / 2**11, -1 - np.arange(16) / 2**8, rng.uniform(1, 999, 96)]).astype(float32)
large = rng.integers(-(2**30), 2**30, 96)
for mode, whole in TO_WHOLE.items():
    for source, results in [(float16, [int8, uint8, int16, int32]), (float32, [int16, int32, int64, float32])]:
        exact = whole(ties.astype(source).astype(float))
        for result in results:
            limits = np.finfo(result) if result is float32 else np.iinfo(result)
            cast(ties.astype(source), np.clip(exact, limits.min, limits.max).astype(result), mode)
    cast(as_bf16(ties[:40]), whole(ties[:40]).astype(int32), mode)
    cast(fine, rounded(fine.astype(float), 10, mode).astype(float16), mode)
    cast(fine, as_bf16(rounded(fine.astype(float), 7, mode)), mode)
    cast(large.astype(int32), rounded(large.astype(float), 23, mode).astype(float32), mode)
    cast(large << 9, rounded(large * 512.0, 23, mode).astype(float32), mode)
    cast((large >> 16).astype(int16), rounded((large >> 16).astype(float), 10, mode).astype(float16), mode)
cast(fine, rounded(fine.astype(float), 10, "ODD").astype(float16), "ODD")
cast(fine, fine.astype(float16), "NONE")
for source, result in [(int8, float16), (uint8, float16), (int16, float32), (float16, float32), (int32, int64)]:
    numbers = values(source, 160)
    cast(numbers, numbers.astype(result), "NONE")
cast(as_bf16(ties[:40]), ties[:40].astype(float32), "NONE")
cast(large.astype(int32) >> 14, np.clip(large >> 14, -(2**15), 2**15 - 1).astype(int16), "NONE")
cast(large << 2, np.clip(large << 2, -(2**31), 2**31 - 1).astype(int32), "NONE")
case(
    "SetSaturationFlag<SaturationMode::CAST>(false); Cast(d, s, RoundMode::CAST_NONE, 96);",
    ub={"s": large.astype(int32), "d": np.zeros(96, int16)},
    expect={"d": large.astype(int16)},
)

nibbles = np.clip(np.rint(ties), -8, 7).astype(int8)
packed = (nibbles[::2] & 15 | nibbles[1::2] << 4).astype(int8)
NIBBLES = {"h": ties.astype(float16), "p": np.zeros(80, int8)}
case("Cast(p.ReinterpretCast<int4b_t>(), h, RoundMode::CAST_RINT, 160);", ub=NIBBLES, expect={"p": packed})
case(
    "Cast(h, p.ReinterpretCast<int4b_t>(), RoundMode::CAST_NONE, 160);",
    ub=NIBBLES | {"p": packed},
    expect={"h": nibbles.astype(float16)},
)
case(
    "Cast(p.ReinterpretCast<int4b_t>(), h, RoundMode::CAST_RINT, 159);",
    ub=NIBBLES,
    finds=[error("api-check", "only one of lanes 158 and 159")],
)

# A repeat has the 64 lanes of the wider type.
h, f = values(float16, 512), values(float32, 512)
HF = {"h": h, "f": f}
active = np.flatnonzero(rng.random(64) < 0.5)
case(
    mask_words(active) + "Cast(f, h, RoundMode::CAST_NONE, mask, 3, {2, 1, 16, 4});",
    ub=HF,
    expect={"f": changed(f, places(float32, active, 3, 2, 16), h[places(float16, active, 3, 1, 4)])},
)
case("Cast(f, h, RoundMode::CAST_NONE, 65, 1, {});", ub=HF, finds=[error("api-check", "mask between 0 and 64")])
case(
    "Cast(f.ReinterpretCast<half>(), f, RoundMode::CAST_NONE, 512);",
    ub=HF,
    expect={"f": changed(f, range(256), f.astype(float16).view(float32))},
)
case("Cast(f, h, RoundMode::CAST_RINT, 8);", ub=HF, finds=[error("api-check", "half to float with CAST_RINT")])
case(
    "Cast(f.ReinterpretCast<int8_t>(), f, RoundMode::CAST_RINT, 8);",
    ub=HF,
    finds=[error("api-check", "not supported from float to int8_t")],
)

SCALED = {"i": rng.integers(-9999, 9999, 64, int32), "h": np.zeros(64, float16)}
for call in ["Cast(h, i, RoundMode::CAST_NONE, 64);", "CastDequant(h, i, 64);"]:
    case("SetDeqScale(half(0.375));" + call, ub=SCALED, expect={"h": (SCALED["i"] * 0.375).astype(float16)})
case("Cast(h, i, RoundMode::CAST_NONE, 64);", ub=SCALED, finds=[error("api-misuse", "SetDeqScale")])

# Each block of 16 results fills one half of a block of dst.
s, d = rng.integers(-400, 400, 256, int16), values(int8, 512)
halves = np.arange(256) // 16 * 32 + np.arange(256) % 16
case(
    "SetDeqScale(0.25f, -3, true); CastDequant<int8_t, int16_t, false, false>(d, s, 256);",
    ub={"s": s, "d": d},
    expect={"d": changed(d, halves, np.rint(s * 0.25) - 3)},
)
lane = np.arange(256) % 16
case(
    """VdeqInfo info;
    for (int i = 0; i < 16; ++i) info.vdeqScale[i] = i / 32.0f, info.vdeqOffset[i] = 3 * i, info.vdeqSignMode[i] = true;
    SetDeqScale(table, info);
    CastDequant(d, s, 128, 2, {});""",
    ub={"s": s, "d": d, "table": np.zeros(16, uint64)},
    expect={"d": changed(d, halves + 16, np.clip(np.rint(s * lane / 32) + 3 * lane, -128, 127))},
)

case(
    """g.SetValue(0, Cast<float, int32_t, RoundMode::CAST_ROUND>(-2.5f));
    g.SetValue(1, Cast<float, int32_t, RoundMode::CAST_RINT>(2.5f));
    g.SetValue(2, GetBitCount<0>(0xff)), g.SetValue(3, GetSFFValue<1>(0x28)), g.SetValue(4, GetSFFValue<1>(0));
    g.SetValue(5, CountLeadingZero(0xfff)), g.SetValue(6, CountBitsCntSameAsSignBit(0x0f00000000000000));
    g.SetValue(7, NumericLimits<half>::Lowest());""",
    gm={"g": np.zeros(8, int32)},
    expect={"g": np.array([-3, 2, 56, 3, -1, 52, 3, -65504], int32)},
)

main()
