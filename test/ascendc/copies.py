# RUN: %python %s
import numpy as np
from cases import case, changed, cpp_type, error, main, rng, values, warning
from numpy import float16, float32, int8, int16, int32, int64, uint8


def runs(count, length, gap, first=0):
    return (first + np.arange(count)[:, None] * (length + gap) + np.arange(length)).ravel()


for dtype in [int8, float16, int64]:
    block = 32 // np.dtype(dtype).itemsize
    g, u, v = (values(dtype, 24 * block) for _ in range(3))
    TENSORS = {"ub": {"u": u, "v": v}, "gm": {"g": g}}
    to, source = runs(3, 2 * block, 4 * block), runs(3, 2 * block, block)
    for (dst, old), (src, new) in [(("u", u), ("g", g)), (("g", g), ("u", u)), (("v", v), ("u", u))]:
        whole = changed(old, range(5 * block), new[: 5 * block])
        case(f"DataCopy({dst}, {src}, {5 * block});", **TENSORS, expect={dst: whole})
        case(f"DataCopy({dst}, {src}, {{3, 2, 1, 4}});", **TENSORS, expect={dst: changed(old, to, new[source])})

    size, element = np.dtype(dtype).itemsize, cpp_type(dtype)
    length, pad = block + 1, 0 if dtype is int64 else 9
    rows = np.pad(g[runs(3, length, 2, 1)].reshape(3, -1), ((0, 0), (1, block - 2)), constant_values=pad)
    padded = {"u": changed(u, runs(3, 2 * block, block), rows.ravel())}
    params = f"DataCopyExtParams(3, {length * size}, {2 * size}, 1, 0)"
    case(f"DataCopyPad(u, g[1], {params}, {{true, 1, 1, {element}({pad})}});", **TENSORS, expect=padded)
    case(
        f"SetPadValue({element}({pad})); DataCopyPad(u, g[1], {params}, {{false, 1, 1, 0}});", **TENSORS, expect=padded
    )
    stored = {"g": changed(g, runs(3, length, 2, 1), u[runs(3, length, 2 * block - 1)])}
    case(f"DataCopyPad(g[1], u, DataCopyExtParams(3, {length * size}, 1, {2 * size}, 0));", **TENSORS, expect=stored)
    case(f"DataCopyPad(g[1], u, DataCopyParams(3, {length * size}, 1, {2 * size}));", **TENSORS, expect=stored)

g, u = values(float16, 1024), values(float16, 1024)
TENSORS = {"ub": {"u": u}, "gm": {"g": g}}
case(
    "DataCopy(u, g, 17);",
    **TENSORS,
    expect={"u": changed(u, range(16), g[:16])},
    finds=[warning("api-check", "only 32 of 34 bytes")],
)
case(
    "DataCopyPad(u, g, DataCopyParams(1, 28, 0, 0), DataCopyPadParams(true, 0, 2, 0x3c00));",
    **TENSORS,
    expect={"u": changed(u, range(16), [*g[:14], 1, 1])},
)
case("DataCopy(u, g, {1, 64, 0, 0}, DataCopyEnhancedParams());", **TENSORS, expect={"u": g})
case("DataCopy(u, g[1008], 16);", **TENSORS)
case("DataCopy(u, g, {2, 1, 999, 0});", **TENSORS, finds=[error("out-of-bounds", "GM buffer")])
case("DataCopy(u[1024], g, 16);", **TENSORS, finds=[error("out-of-bounds", "of dst, a tensor of 0 bytes")])

# The manual's examples of both directions between ND and NZ, and of slices.
wanted = u.copy()
for matrix, row in np.ndindex(2, 2):
    line = np.pad(g[matrix * 144 + row * 48 :][:24], (0, 8))
    wanted[runs(2, 16, 10 * 16, matrix * 96 + row * 32)] = line
case("DataCopy(u, g, Nd2NzParams(2, 2, 24, 144, 48, 11, 2, 96));", **TENSORS, expect={"u": wanted})
wanted = g.copy()
for matrix, row in np.ndindex(2, 4):
    wanted[matrix * 48 + row * 160 :][:32] = u[runs(2, 16, 48, matrix * 256 + row * 16)]
case("DataCopy(g, u, Nz2NdParamsFull(2, 4, 32, 1, 4, 160, 48));", **TENSORS, expect={"g": wanted})
wide, dense = values(float32, 3 * 87), values(float32, 96)
sliced = np.concatenate([runs(2, 24, 7, 16), runs(2, 24, 7, 2 * 87 + 16)])
SLICES = "SliceInfo apart[] = {{16, 70, 7, 3, 87}, {0, 2, 1, 1, 3}}, close[] = {{0, 47, 0, 3, 48}, {0, 1, 0, 1, 2}};"
SLICED = {"ub": {"u": dense}, "gm": {"g": wide}}
case(SLICES + "DataCopy(u, g, close, apart, 2);", **SLICED, expect={"u": wide[sliced]})
case(SLICES + "DataCopy(g, u, apart, close, 2);", **SLICED, expect={"g": changed(wide, sliced, dense)})

case(
    """LocalTensor<half> l1(TPosition::A1, 0, 64);
    DataCopy(l1, g, 64); PipeBarrier<PIPE_ALL>(); DataCopy(g[64], l1, 64);""",
    gm={"g": g},
    cores="cube",
    expect={"g": changed(g, range(64, 128), g[:64])},
)

for dtype in [int8, int16, int32, float16, float32]:
    parts, start = rng.integers(-9, 9, (4, 32)).astype(dtype), rng.integers(-9, 9, 32).astype(dtype)
    for mode, combine in [("Add", np.add), ("Max", np.maximum), ("Min", np.minimum)]:
        case(
            f"SetAtomic{mode}<{cpp_type(dtype)}>(); DataCopy(g, u[32 * GetBlockIdx()], 32); DisableDmaAtomic();",
            ub={"u": parts},
            gm={"g": start},
            blocks=4,
            expect={"g": combine(start, combine.reduce(parts, dtype=dtype))},
        )
case("SetAtomicAdd<half>(); SetAtomicNone(); DataCopy(g, u, 1024);", **TENSORS, expect={"g": u})
case("DataCopy(g, u[16 * GetBlockIdx()], 16);", **TENSORS, blocks=2, finds=[error("race", "block 1")])
case("DataCopy(g, u, 16);", **TENSORS, blocks=2, finds=[warning("race", "both store the same bytes")])
case(
    "DataCopy(g, u[GetBlockIdx() / 2 * 16], 16);",
    **TENSORS,
    blocks=3,
    finds=[warning("race", "block 1"), error("race", "block 2")],
)
case(
    "TPipe pipe; Fill(g[3], 9000, uint16_t(7));",
    gm={"g": np.zeros(9010, np.uint16)},
    expect={"g": np.pad(np.full(9000, 7, np.uint16), (3, 7))},
)

# Bytes that nothing has written: those that fill up a block are expected.
FRESH = "LocalTensor<half> fresh(TPosition::VECOUT, 4096, 64); Duplicate(fresh, half(1), {}); PipeBarrier<PIPE_ALL>();"
case(FRESH.format(17) + "DataCopy(g, fresh, 32);", **TENSORS)
case(FRESH.format(16) + "DataCopy(g, fresh, 32);", **TENSORS, finds=[warning("uninitialized", "[32, 64)")])
case(FRESH.format(16) + "DataCopy(g, fresh[16], 16);", **TENSORS, finds=[error("uninitialized")])
case(
    FRESH.format(15) + "DataCopyPad(g, fresh, DataCopyParams(1, 32, 0, 0));",
    **TENSORS,
    finds=[warning("uninitialized", "[30, 32)")],
)
case(
    """DataCopyPad(u, g, DataCopyExtParams(1, 30, 0, 0, 0), {}); PipeBarrier<PIPE_ALL>();
    ReduceSum(u[16], u, u[32], 15); u.GetValue(16);
    ReduceSum(u[16], u, u[32], 16); u.GetValue(16);""",
    **TENSORS,
    finds=[error("uninitialized", line=3)],
)

packed = values(uint8, 32)
case(
    "auto n = u.ReinterpretCast<int4b_t>(); n.SetValue(3, n.GetValue(0)); u(5) += u(6);",
    ub={"u": packed},
    expect={"u": changed(packed, [1, 5], [packed[1] & 15 | (packed[0] & 15) << 4, (int(packed[5]) + packed[6]) % 256])},
)

main()
