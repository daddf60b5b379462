# RUN: %python %s
import numpy as np
from cases import case, changed, cpp_type, error, main, mask_words, places, rng, values, warning
from numpy import float16, float32, int8, int16, int32, uint8, uint16, uint32

FLOATS = [float16, float32]
NUMBERS = [*FLOATS, int16, int32]
SHIFTED = [int16, uint16, int32, uint32]


def wide(array):
    return array.astype(float32) if array.dtype.kind == "f" else array


def in_all_forms(name, formula, source, result=None, sources=2, scalar=None, low=-8, ulps=0):
    """`formula` gets the old dst and the sources."""
    result = result or source
    lanes = 256 // max(np.dtype(source).itemsize, np.dtype(result).itemsize)
    size = 12 * lanes
    tensors = {"d": values(result, size)} | {each: values(source, size, low) for each in "ab"[:sources]}
    arguments = ", ".join([*tensors, *([] if scalar is None else [f"{cpp_type(source)}({scalar})"])])

    def add(code, at):
        operands = [array[place] for array, place in zip(tensors.values(), at, strict=False)]
        with np.errstate(all="ignore"):
            wanted = changed(tensors["d"], at[0], formula(*operands))
        case(code, ub=tensors, expect={"d": wanted}, ulps=ulps)

    count = 2 * lanes + 5
    add(f"{name}({arguments}, {count});", [np.arange(count)] * 3)
    blocks, repeats = [2, 1, 0][: sources + 1], [17, 9, 1][: sources + 1]
    strides = ", ".join(map(str, blocks + repeats))
    strides = f"{{{strides}}}" if sources else strides
    types = [result, source, source]

    def at(active):
        return [places(*each) for each in zip(types, [active] * 3, [3] * 3, blocks, repeats, strict=False)]

    add(f"{name}({arguments}, {lanes - 3}, 3, {strides});", at(np.arange(lanes - 3)))
    active = np.flatnonzero(rng.random(lanes) < 0.5)
    add(f"{mask_words(active)} {name}({arguments}, mask, 3, {strides});", at(active))


for name, formula, types in [
    ("Add", np.add, NUMBERS),
    ("Sub", np.subtract, NUMBERS),
    ("Mul", np.multiply, NUMBERS),
    ("Div", np.divide, FLOATS),
    ("Max", np.maximum, NUMBERS),
    ("Min", np.minimum, NUMBERS),
    ("And", np.bitwise_and, [int16]),
    ("Or", np.bitwise_or, [uint16]),
    ("AddRelu", lambda a, b: np.maximum(a + b, 0), [float16, int16]),
    ("SubRelu", lambda a, b: np.maximum(a - b, 0), [float32]),
]:
    for each in types:
        in_all_forms(name, lambda d, a, b, formula=formula: formula(a, b), each)

for name, formula, types, low, ulps in [
    ("Abs", np.abs, FLOATS, -8, 0),
    ("Relu", lambda a: np.maximum(a, 0), [float16, int32], -8, 0),
    ("Exp", lambda a: np.exp(a.astype(float)), FLOATS, -8, 1),
    ("Ln", lambda a: np.log(a.astype(float)), FLOATS, 0.1, 1),
    ("Sqrt", np.sqrt, FLOATS, 0.1, 0),
    ("Rsqrt", lambda a: a.astype(float) ** -0.5, FLOATS, 0.1, 1),
    ("Reciprocal", np.reciprocal, FLOATS, 0.1, 0),
    ("Not", np.invert, [int16], 0, 0),
]:
    for each in types:
        in_all_forms(name, lambda d, a, formula=formula: formula(a), each, sources=1, low=low, ulps=ulps)

for name, formula in [("Adds", np.add), ("Muls", np.multiply), ("Maxs", np.maximum), ("Mins", np.minimum)]:
    for each in [float16, int32]:
        in_all_forms(name, lambda d, a, formula=formula: formula(a, a.dtype.type(3)), each, sources=1, scalar=3)
in_all_forms("LeakyRelu", lambda d, a: np.where(a > 0, a, a * float16(0.3)), float16, sources=1, scalar=0.3)
in_all_forms("Duplicate", lambda d: 7, uint32, sources=0, scalar=7)
in_all_forms("Duplicate", lambda d: 1.5, float16, sources=0, scalar=1.5)
for each in SHIFTED:
    in_all_forms("ShiftRight", lambda d, a: a >> 5, each, sources=1, scalar=5)
in_all_forms("ShiftLeft", lambda d, a: a << 5, uint16, sources=1, scalar=5)

in_all_forms("FusedMulAdd", lambda d, a, b: a * d + b, float32)
in_all_forms("MulAddRelu", lambda d, a, b: np.maximum(wide(a) * d + b, 0), float16)
for source, result in [(float16, float16), (float16, float32), (float32, float32)]:
    in_all_forms("MulAddDst", lambda d, a, b: wide(a) * b + d, source, result)
    in_all_forms("Axpy", lambda d, a: (wide(a) * 1.5).astype(d.dtype) + d, source, result, sources=1, scalar=1.5)
in_all_forms("AddReluCast", lambda d, a, b: np.maximum(a + b, 0), float32, float16)
in_all_forms("AddReluCast", lambda d, a, b: np.clip(a + b, 0, 127), int16, int8)
in_all_forms("SubReluCast", lambda d, a, b: np.rint(np.maximum(a - b, 0)), float16, int8)
in_all_forms("MulCast", lambda d, a, b: np.rint(np.maximum(a * b, 0)), float16, uint8)

a, b, d = (values(float32, 512) for _ in range(3))
ABD = {"a": a, "b": b, "d": d}
small = rng.integers(-2000, 2000, 64, int32)
case(
    "SetDeqScale(half(0.25)); AddDeqRelu(h, i, i, 64);",
    ub={"i": small, "h": np.zeros(64, float16)},
    expect={"h": np.maximum(small / 2, 0).astype(float16)},
)

# The manual's own examples: a signed number keeps its sign, and the last bit that is shifted out rounds.
bits = np.array([0b1010101010101010, 17] + [0] * 14, uint16).view(int16)
shifted = np.array([0b1101010101010100, 34] + [0] * 14, uint16).view(int16)
case("ShiftLeft(s, s, int16_t(1), 16);", ub={"s": bits}, expect={"s": shifted})
case("ShiftRight(s, s, int16_t(5), 16, 1, {}, true);", ub={"s": bits}, expect={"s": ((bits + 16) >> 5)})

# Counter mode: the mask is the count, the repeats are ignored, and the strides hold.
at = places(float32, np.arange(64), 3, repeat=16).ravel()[:150]
COUNTED = {"ub": ABD, "expect": {"d": changed(d, at, (a + b)[:150])}}
case("SetMaskCount(); Add(d, a, b, 150, 1, {1, 1, 1, 16, 8, 8});", **COUNTED)
case(
    """SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(150);
    Add<float, false>(d, a, b, MASK_PLACEHOLDER, 9, {1, 1, 1, 16, 8, 8});""",
    **COUNTED,
)
case(
    "SetMaskCount(); Copy(d, a, 70, 3, {1, 1, 16, 9});",
    ub=ABD,
    expect={"d": changed(d, places(float32, np.arange(70), 3, repeat=16), a[places(float32, np.arange(70), 3, 1, 9)])},
)

# The mask is the core's: a call leaves its own, and the count form a full one in normal mode.
UNSET = "Add<float, false>(d, a, b, MASK_PLACEHOLDER, 1, {});"
for before, lanes in [
    ("SetVectorMask<float>(0, 0b1010);", [1, 3]),
    ("SetVectorMask<float>(5);", range(5)),
    ("Abs(d, d, 7, 1, {});", range(7)),
    ("SetVectorMask<float>(5); ResetMask();", range(64)),
    ("SetMaskCount(); SetVectorMask<float, MaskMode::COUNTER>(5); Abs(d, d, 1);", range(64)),
]:
    case(before + UNSET, ub=ABD, expect={"d": changed(d, list(lanes), (a + b)[list(lanes)])})

case("d = a + b; d = d * a;", ub=ABD, expect={"d": (a + b) * a})
big = np.full(16, 60000, float16)
case("Add(h, h, h, 16);", ub={"h": big}, expect={"h": np.full(16, np.inf, float16)})
case("SetCtrlSpr<48, 48>(0); Add(h, h, h, 16);", ub={"h": big}, expect={"h": np.full(16, 65504, float16)})

# Overlap.
case("Add(a, a, b, 512);", ub=ABD, expect={"a": a + b})
case("Add(a, a, a[32], 32);", ub=ABD, expect={"a": changed(a, range(32), a[:32] + a[32:64])})
case("Add(a, a, a[32], 33);", ub=ABD, finds=[error("invalid-operand", "dst and src1 overlap partly in repeat 0")])
case("Abs(a, a[64], 448);", ub=ABD, expect={"a": changed(a, range(448), abs(a[64:]))})
case("Abs(a[64], a, 128);", ub=ABD, finds=[error("invalid-operand", "reads src in repeat 1 where an earlier")])
total = d[:64]
for row in a.reshape(8, 64):
    total = row + total
case("Add(d, a, d, 64, 8, {1, 1, 1, 0, 8, 0});", ub=ABD, expect={"d": changed(d, range(64), total)})
case("Add(d, d, a, 64, 8, {1, 1, 1, 0, 0, 8});", ub=ABD, finds=[error("invalid-operand", "reads src0 in repeat 1")])
case("Div(d, a, d, 64, 2, {1, 1, 1, 0, 8, 0});", ub=ABD, finds=[error("invalid-operand", "reads src1 in repeat 1")])
case("Abs(d, a, 64, 1, {0, 1, 8, 8});", ub=ABD, finds=[warning("api-check", "block stride of 0")])

main()
