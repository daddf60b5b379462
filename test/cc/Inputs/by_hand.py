"""usage: by_hand.py PROGRAM

Each case gives the inputs and the results of the kernel of its name in by_hand.cpp.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

rng = np.random.default_rng(7)
f16, f32, i32, u32 = np.float16, np.float32, np.int32, np.uint32


def whole(dtype, *shape, limit=9):
    return rng.integers(-limit, limit, shape).astype(dtype)


def nz(matrix):
    return matrix.reshape(len(matrix), -1, 8).swapaxes(0, 1)


def fused():
    x, y, z = rng.uniform(-12, 12, (3, 4, 32)).astype(f16)
    i, j = whole(i32, 2, 4, 32, limit=9000)
    first = z + x * y
    second = first * x + y
    narrowed = [np.rint(np.maximum(x.astype(f32) + each, 0)).astype(np.int8) for each in (y, -y)]
    results = [first, second, np.maximum(second * x + y, 0), np.maximum(x - y, 0), *narrowed, x[:, ::2] + x[:, 1::2]]
    return [x, y, z, i, j], [
        *results,
        x.view(np.uint16) & y.view(np.uint16),
        i * 0,
        (np.maximum(i + j, 0) / 4).astype(f16),
    ]


def nibbles():
    x = rng.uniform(-10, 10, (2, 64)).astype(f16)
    values = np.clip(np.floor(x), -8, 7).astype(np.int8)
    return [x], [values[:, ::2] & 15 | values[:, 1::2] << 4, values.astype(f16)]


def searches():
    x, limits = whole(f32, 8, 64, limit=99), whole(i32, 8, limit=99)
    extremes = [x.min(1), x.argmin(1).astype(u32), x.max(0), x.argmax(0).astype(u32)]
    mask = np.packbits(x < x[:, 0].max(), axis=1, bitorder="little")
    return [x, limits], [*extremes, mask, (x > limits[:, None]).sum(1).astype(u32)]


def joins():
    x, y, z = whole(f32, 3, 2, 16)
    joined = [np.r_[x[0, :3], y[0, :5], z[0, 8:]], np.r_[x[1, :10], y[1, :6]]]
    lists = f32([[9, 0, 7, 0, 2, 0, 1, 0], [8, 0, 6, 0, 5, 0, 4, 0]])
    return [x, y, z, i32([3, 10]) * 4, i32([5, 9]) * 4, lists], [*joined, i32([8, 16]) * 4, i32([2, 4])]


def pads():
    x, y = whole(f32, 2, 2, 5)

    def bf16(values):
        return (values.view(u32) >> 16).astype(np.uint16)

    def padded(values, count, value):
        return np.pad(values, ((0, 0), (0, count)), constant_values=value)

    return [x, bf16(y)], [padded(x, 3, -3), bf16(padded(y, 27, 1.5))]


def fractals():
    x, before = whole(f32, 32, 32), whole(f32, 16, 16)
    one, two = np.c_[x[1:17, 3:14], before[:, 11:]], x[16:, 8:24]
    return [x, nz(before)], [nz(one), nz(two), nz(np.c_[one[:, :8], two[:, :3], one[:, 11:]])]


def intrinsics():
    x = whole(i32, 4, 24)
    result = x[:, :8].copy()
    result[0, :3], result[1:3, :2] = -1, -2
    return [x], [result]


def layouts():
    x = whole(f32, 256, limit=999)
    volumes = np.pad(x[:208].reshape(2, 13, 2, 4), ((0, 0), (0, 3), (0, 0), (0, 0))).reshape(2, 2, 8, 2, 4)
    turned = x.reshape(4, 8, 8).swapaxes(1, 2)
    return [x], [turned, turned, x.reshape(2, 16, 8).swapaxes(0, 1), volumes.transpose(3, 1, 4, 0, 2)]


def convolution():
    image, filters = whole(f16, 2, 7, 8, 16), whole(f16, 2, 3, 2, 16, 16)
    framed = np.pad(image.astype(f32), ((0, 0), (1, 1), (2, 0), (0, 0)), constant_values=1)
    taps = [(framed[:, i : i + 7 : 2, 2 * j : 2 * j + 8], filters[:, i, j]) for i in range(3) for j in range(2)]
    return [image, filters], [sum(np.einsum("bhwc,bnc->hwn", *tap, dtype=f32) for tap in taps)]


def modes():
    # Each element of x lies halfway between two numbers with 11 bits of fraction.
    units = rng.integers(2048, 4096, (32, 16)) + 0.5
    x, y = f32(units / 2048), whole(f32, 16, 16, limit=3)
    products = [f32((each / 2048)[:, :8] @ y[:8]) for each in (np.rint(units), np.ceil(units), units)]
    scales = np.full(16, 1 << 46 | int(f32(2).view(u32)), np.uint64)
    return [x, y, scales], [*products, np.rint(products[-1] * 2).astype(np.int8)]


def blocks():
    line, x, y = whole(f32, 5), whole(f16, 16, 16), whole(f16, 16, 9)
    return [line, x, y], [np.pad(line, (0, 3)), np.pad(x @ y, ((0, 0), (0, 7)))]


def steering():
    x = whole(f32, 2, 2, 4, 16)
    return [x], [x.swapaxes(0, 1)] * 2


def mismatch():
    x = whole(f32, 4, 8)
    return [x], [x[:, :3]]


cases = [fused, nibbles, searches, joins, pads, fractals, intrinsics, layouts]
cases += [convolution, modes, blocks, steering, mismatch]
program = Path(sys.argv[1])
given, gotten = program.with_name("in.bin"), program.with_name("out.bin")
for number, case in enumerate(cases):
    inputs, results = case()
    given.write_bytes(b"".join(each.tobytes() for each in inputs))
    gotten.write_bytes(bytes(sum(each.nbytes for each in results)))
    done = subprocess.run([program, str(number), given, gotten], capture_output=True, text=True, check=False)
    if case is mismatch:
        assert "tstore moves 4x3 elements, but src is a tile of 2x8" in done.stderr and done.returncode == 1
    else:
        assert done.returncode == 0 and not done.stderr, f"{case.__name__}: {done.returncode}\n{done.stderr}"
    rest = Path(f"{gotten}.out").read_bytes()
    for at, wanted in enumerate(results):
        found, rest = np.frombuffer(rest[: wanted.nbytes], wanted.dtype), rest[wanted.nbytes :]
        np.testing.assert_array_equal(found, wanted.ravel(), f"{case.__name__}, result {at}")
