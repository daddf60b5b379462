# RUN: %python %s
import numpy as np
from elements import BITS, FLOATS, INTEGERS, NUMBERS, WIDE_NUMBERS, cast, on, size_of
from formulas import operands
from harness import case, main

DIVISIBLE = on("f16 f32 i16 i32", "f16 f32 ui32 i64")
SHIFTABLE = on("ui16 i16 i32", "i8 ui32 i64")


def divide(a, b):
    return a / b if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


unary = operands("t")
unary("tabs", on("f16 f32", "f32 i8 i32"), np.abs)
unary("tneg", WIDE_NUMBERS, np.negative)
unary("tnot", BITS, np.invert)
unary("trelu", on("f16 f32 i32", "f32 i32"), lambda x: np.maximum(x, 0))
unary("texp", FLOATS, np.exp, ulps=1)
unary("tlog", FLOATS, np.log, ulps=1)
unary("tsqrt", FLOATS, np.sqrt)
unary("trecip", FLOATS, np.reciprocal)
unary("trecip", on("i32", "i16"), lambda x: 1 // x, low=1, high=2)
unary("trsqrt", FLOATS, lambda x: x**-0.5, ulps=1)

binary = operands("tt")
binary("tadd", NUMBERS, np.add)
binary("tsub", NUMBERS, np.subtract)
binary("tmul", WIDE_NUMBERS, np.multiply)
binary("tdiv", on("f16 f32", "f16 i32 ui32 i64"), divide)
binary("tmax", NUMBERS, np.maximum)
binary("tmin", NUMBERS, np.minimum)
binary("tand", BITS, np.bitwise_and)
binary("tor", BITS, np.bitwise_or)
binary("txor", BITS, np.bitwise_xor)
binary("tprelu", FLOATS, lambda x, slope: np.where(x > 0, x, x * slope))
binary("tshl", INTEGERS, np.left_shift, low=-9, high=70)
binary("tshr", INTEGERS, np.right_shift, low=-99, high=70)

with_scalar = operands("ts")
with_scalar("tadds", NUMBERS, np.add)
with_scalar("tsubs", NUMBERS, np.subtract)
with_scalar("tmuls", WIDE_NUMBERS, np.multiply)
with_scalar("tdivs", DIVISIBLE, divide)
with_scalar("tmaxs", NUMBERS, np.maximum)
with_scalar("tmins", NUMBERS, np.minimum)
with_scalar("tlrelu", FLOATS, lambda x, slope: np.where(x > 0, x, x * slope))
with_scalar("tshls", SHIFTABLE, np.left_shift, low=0, high=7)
with_scalar("tshrs", SHIFTABLE, np.right_shift, low=0, high=7)
with_scalar("tands", BITS, np.bitwise_and)
with_scalar("tors", BITS, np.bitwise_or)
with_scalar("txors", BITS, np.bitwise_xor)
operands("st")("tdivs", DIVISIBLE, divide, low=1)


@case(FLOATS)
def taxpy(k, element):
    for sum_element in dict.fromkeys([element, "f32"]):
        x, y = k.random(element, (5, 37), low=0), k.random(sum_element, (5, 37), low=0)
        total = k.op("taxpy", [k.load(element, (8, 64), x), k.constant(1.5, element)], k.load(sum_element, (8, 64), y))
        k.expect(total, y + y.dtype.type(1.5) * x.astype(y.dtype))


@case(FLOATS)
def special_values(k, element):
    specials = [0.0, -0.0, 1.0, -np.inf, np.inf, np.nan, 65504.0, 6e-8]
    a, b = (cast(grid, element) for grid in np.meshgrid(specials, specials))
    sources = [k.load(element, (8, 16), values) for values in (a, b)]
    for mnemonic, formula in {"tadd": np.add, "tdiv": np.divide, "tmax": np.maximum, "tmin": np.minimum}.items():
        k.expect(k.op(mnemonic, sources, k.tile(element, (8, 16), (8, 8))), formula(a, b))


@case(on(a5="i32 i64"))
def quotients_that_trap_the_host(k, element):
    least = -(1 << (8 * size_of(element) - 1))
    sources = [k.load(element, (1, 8), [row]) for row in ([least, 5], [-1, 0])]
    k.expect(k.op("tdiv", sources, k.tile(element, (1, 8), (1, 2))), [least, -1])


@case()
def in_place_by_columns(k, element):
    x = k.random(element, (13, 3))
    tile = k.load(element, (16, 4), x, layout="DN", dynamic=True)
    k.expect(k.op("tmuls", [tile, k.constant(3, element)], tile), x * 3)


@case(on("i16", "i16"))
def scratch_follows_a_dynamic_shape(k, element):
    a, b = k.random(element, (2, 3, 20))
    sources = [k.load(element, (8, 32), values, dynamic=True) for values in (a, b)]
    k.expect(k.op("txor", sources, k.tile(element, (8, 32), a.shape, dynamic=True)), a ^ b)


main()
