# RUN: %python %s
import operator

import numpy as np
from cases import case, changed, cpp_type, error, main, mask_words, places, rng, values, warning
from numpy import float16, float32, int32, uint8, uint32


def packed(flags):
    return np.packbits(flags.ravel(), bitorder="little")


for dtype in [float16, float32]:
    lanes, element = 256 // np.dtype(dtype).itemsize, cpp_type(dtype)
    a, b = (rng.integers(0, 3, 4 * lanes).astype(dtype) for _ in range(2))
    a[5] = np.nan
    d, m = values(dtype, 4 * lanes), values(uint8, 64)
    TENSORS = {"a": a, "b": b, "d": d, "m": m}

    def bits(code, flags, m=m, tensors=TENSORS):
        case(code, ub=tensors, expect={"m": changed(m, range(flags.size // 8), packed(flags))})

    for mode in ["LT", "GT", "EQ", "LE", "GE", "NE"]:
        holds = getattr(operator, mode.lower())
        bits(f"Compare(m, a, b, CMPMODE::{mode}, {3 * lanes});", holds(a, b)[: 3 * lanes])
        bits(f"Compares(m, a, {element}(1), CMPMODE::{mode}, {3 * lanes});", holds(a, 1)[: 3 * lanes])
    bits("m = a >= b;", a >= b)
    # Into a tensor, the mask does not count.
    every = np.arange(lanes)
    left, right = a[places(dtype, every, 2, 2, 16)], b[places(dtype, every, 2, 1, 0)]
    bits("Compare(m, a, b, CMPMODE::LT, 5, 2, {1, 2, 1, 8, 16, 0});", left < right)
    bits(f"CompareScalar(m, a, {element}(1), CMPMODE::EQ, 5, 2, {{1, 2, 8, 16}});", left == 1)
    held = np.pad((a < b)[:40], (0, 88))
    bits("Compare(a, b, CMPMODE::LT, 40, {}); GetCmpMask(m);", held)

    flags = np.unpackbits(m, bitorder="little")[: 4 * lanes]
    repeated = np.tile(flags[:lanes], 4)
    count, active = 3 * lanes + 9, np.flatnonzero(rng.random(lanes) < 0.5)
    for other, mode, chosen in [
        ("b", "CMPMASK_SPR", np.where(repeated, a, b)),
        ("b", "TENSOR_TENSOR_MODE", np.where(flags, a, b)),
        (f"{element}(7)", "TENSOR_SCALAR_MODE", np.where(flags, a, 7)),
    ]:
        call = f"Select(d, m, a, {other}, SELMODE::VSEL_{mode}"
        for code, at in [
            (f"{call}, {count});", np.arange(count)),
            (f"{call}, 20, 4, {{}});", places(dtype, np.arange(20), 4)),
            (f"{mask_words(active)} {call}, mask, 4, {{}});", places(dtype, active, 4)),
        ]:
            case(code, ub=TENSORS, expect={"d": changed(d, at, chosen[at])})
    case(
        f"SetCmpMask(m); Select<{element}, SELMODE::VSEL_CMPMASK_SPR>(d, a, b, 4, {{}});",
        ub=TENSORS,
        expect={"d": np.where(repeated, a, b)},
    )
    case("SetCmpMask(d); Select(d, m, a, 4, {});", ub=TENSORS, expect={"d": np.where(flags, a, d[0])})
    case(
        f"""Duplicate(at, uint32_t(m.GetPhyAddr()), 8); SetCmpMask(at);
        Select<{element}, SELMODE::VSEL_TENSOR_TENSOR_MODE>(d, a, b, 4, {{}});""",
        ub=TENSORS | {"at": np.zeros(8, uint32)},
        expect={"d": np.where(flags, a, b)},
    )

i = rng.integers(0, 2, 128, int32)
INTEGERS = {"i": i, "m": np.zeros(8, uint8)}
case("Compare(m, i, i[64], CMPMODE::EQ, 64);", ub=INTEGERS, expect={"m": packed(i[:64] == i[64:])})
case("Compare(m, i, i[64], CMPMODE::LT, 64);", ub=INTEGERS, finds=[error("api-check", "not supported for int32_t")])
case("Compares(m, i, 1, CMPMODE::EQ, 65);", ub=INTEGERS, finds=[warning("api-check", "only 64 of 65")])
case(
    "Select<float, SELMODE::VSEL_CMPMASK_SPR>(d, a, b, 1, {});",
    ub=TENSORS,
    finds=[error("uninitialized", "compare register")],
)
case(
    """LocalTensor<float> high(TPosition::VECCALC, TMP_UB_OFFSET, 8);
    Duplicate(high, 1.0f, 8);
    Select(d, m, a, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8);
    high.GetValue(0);""",
    ub=TENSORS,
    finds=[error("uninitialized", line=4)],
)

main()
