# RUN: %python %s
import numpy as np
from cases import case, changed, cpp_type, error, main, mask_words, places, rng, values
from numpy import float16, float32, int8, int16, int32, uint8, uint16, uint32, uint64

for dtype, unsigned in [(float16, uint16), (int32, uint32)]:
    size, element = np.dtype(dtype).itemsize, cpp_type(dtype)
    lanes, per_block = 256 // size, 32 // size
    s, d = values(dtype, 6 * lanes), values(dtype, 6 * lanes)
    SD = {"s": s, "d": d}
    every, active = np.arange(lanes), np.flatnonzero(rng.random(lanes) < 0.5)

    def gives(code, at, new, d=d, tensors=SD, **more):
        case(code, ub=tensors | more, expect={"d": changed(d, at, new)})

    gives(f"CreateVecIndex(d, {element}(-3), 200);", range(200), np.arange(200) - 3)
    gives(
        f"{mask_words(active)} CreateVecIndex(d, {element}(5), mask, 2, 2, 17);",
        places(dtype, active, 2, 2, 17),
        5 + places(dtype, active, 2),
    )
    gives("Brcb(d, s, 2, {2, 17});", places(dtype, every, 2, 2, 17).ravel(), s[:16].repeat(per_block))
    gives("Copy(d, s, 20, 3, {1, 2, 9, 0});", places(dtype, range(20), 3, 1, 9), s[places(dtype, range(20), 3, 2, 0)])

    picks = rng.integers(0, 5 * lanes, 2 * lanes)
    offsets = (picks * size).astype(uint32)
    gives(f"Gather(d, s, o, {3 * size}, 100);", range(100), s[picks[:100] + 3], o=offsets)
    gives(
        f"{mask_words(active)} Gather(d, s, o, 0, mask, 2, 12);",
        places(dtype, active, 2, 1, 12),
        s[picks[places(dtype, active, 2)]],
        o=offsets,
    )
    blocks = rng.integers(0, 48, 16)
    as_bits = f"ReinterpretCast<{cpp_type(unsigned)}>()"
    gives(
        f"Gatherb(d.{as_bits}, s.{as_bits}, o, 2, {{1, 10}});",
        places(dtype, every, 2, 1, 10).ravel(),
        s.reshape(-1, per_block)[blocks].ravel(),
        o=(blocks * 32).astype(uint32),
    )

    def keeps(arguments, kept, d=d, tensors=SD, **more):
        code = f"uint64_t kept; GatherMask(d, s, {arguments}, kept); n.SetValue(0, kept);"
        wanted = {"d": changed(d, range(kept.size), kept.ravel()), "n": np.array([kept.size], uint64)}
        case(code, ub=tensors | more, gm={"n": np.zeros(1, uint64)}, expect=wanted)

    rows = s[places(dtype, every, 3, 1, 9)]
    for pattern, (first, step) in enumerate([(0, 2), (1, 2), (0, 4), (1, 4), (2, 4), (3, 4), (0, 1)], 1):
        keeps(f"{pattern}, false, 0, {{1, 3, 9, 0}}", rows[:, first::step])
    words = values(unsigned, 3 * per_block)
    flags = np.unpackbits(words.view(uint8), bitorder="little").reshape(3, 256).astype(bool)
    keeps("p, false, 0, {1, 3, 9, 1}", rows[flags[:, :lanes]], p=words)
    keeps("p, true, 150, {1, 2, 20, 0}", s[places(dtype, range(150), 2, 1, 20)][:, flags[0, :150]], p=words)

case("Gather(d, s, o, 0, 8);", ub=SD | {"o": np.full(8, 2, uint32)}, finds=[error("api-check", "multiples of 4 bytes")])
case(
    "Gather(d, s, o, 0, 8);",
    ub=SD | {"o": np.full(8, s.nbytes, uint32)},
    finds=[error("out-of-bounds"), error("invalid-operand")],
)
case(
    "Gather(s, s, o, 0, 8);", ub=SD | {"o": np.zeros(8, uint32)}, finds=[error("invalid-operand", "dst and src apart")]
)
case("Brcb(s, s, 1, {});", ub=SD, finds=[error("invalid-operand", "dst and src apart")])

h, weights, blocks = values(float16, 512), values(float16, 32), rng.permutation(32)
gathered = h.reshape(32, 16)[blocks]
for per_block, factors in [("false", weights[:4].repeat(8)), ("true", weights)]:
    products = (gathered * factors[:, None]).reshape(2, 2, 128)
    case(
        f"BilinearInterpolation(d, h, o, w, 128, 2, {per_block}, 1, 128, 2, t);",
        ub={"d": h[:256], "h": h, "o": (blocks * 32).astype(uint32), "w": weights, "t": np.zeros(2048, uint8)},
        expect={"d": products[:, 0] + products[:, 1]},
    )

square = values(int16, 256)
case("Transpose(s, s);", ub={"s": square}, expect={"s": square.reshape(16, 16).T})
for dtype in [int8, float16, float32]:
    image = values(dtype, 2 * 3 * 32)
    for form, shape in [("NCHW2NHWC", (2, 3, 32)), ("NHWC2NCHW", (2, 32, 3))]:
        case(
            f"Transpose(d, s, t, {{2, 3, 4, 8, TransposeType::TRANSPOSE_{form}}});",
            ub={"s": image, "d": image, "t": np.zeros(7168, uint8)},
            expect={"d": image.reshape(shape).swapaxes(1, 2)},
        )

# A matrix of 16 rows, each two blocks long, in two repeats.
for dtype in [float16, float32]:
    element, per_block = cpp_type(dtype), 32 // np.dtype(dtype).itemsize
    matrix = values(dtype, 32 * per_block)
    fill = f"for (int i = 0; i < 16; ++i) to[i] = d[i * {per_block}]@, from[i] = s[i * {2 * per_block}]@;"
    call = f"TransDataTo5HD<{element}>(to, from, {{false, false, 2, 16, 1}});"
    for code in [
        f"LocalTensor<{element}> to[16], from[16];" + fill.replace("@", ""),
        "uint64_t to[16], from[16];" + fill.replace("@", ".GetPhyAddr()"),
        "auto to = lists, from = lists[16];" + fill.replace("@", ".GetPhyAddr()").replace("[i]", "(i)"),
    ]:
        tensors = {"s": matrix, "d": matrix, "lists": np.zeros(32, uint64)}
        case(code + call, ub=tensors, expect={"d": matrix.reshape(16, -1).T})
narrow = values(int8, 512).reshape(16, 32)
case(
    """LocalTensor<int8_t> to[16], from[16];
    for (int i = 0; i < 16; ++i) to[i] = d[i * 32], from[i] = s[i * 32];
    TransDataTo5HD(to, from, {false, true, 1, 0, 0});""",
    ub={"s": narrow, "d": narrow},
    expect={"d": np.hstack([narrow[:, 16:].T, narrow[:, 16:]])},
)

main()
