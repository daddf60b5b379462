"""Builds lists of calls for calls.asc, whose program CUBE_CALLS names, and lays matrices out as documented."""

import os
import subprocess
import tempfile
import unittest
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

# In the order of `AnyType` in calls.asc. NumPy holds the bits of the two that it lacks.
TYPES = {
    "i4": np.uint8,
    "i8": np.int8,
    "u8": np.uint8,
    "i16": np.int16,
    "f16": np.float16,
    "bf16": np.uint16,
    "i32": np.int32,
    "u64": np.uint64,
    "f32": np.float32,
}
POSITIONS = {"GM": 0, "A1": 1, "A2": 2, "B1": 3, "B2": 4, "C1": 5, "C2": 6, "CO1": 7, "VECIN": 9, "C2PIPE2GM": 14}
# What global memory holds where nothing has been stored.
UNTOUCHED = 0x55


def bits_of(kind):
    return 4 if kind == "i4" else 8 * np.dtype(TYPES[kind]).itemsize


def c0_of(kind):
    return 256 // bits_of(kind)


def sum_of(kind):
    return "i32" if kind[0] in "iu" else "f32"


def round_up(count, unit):
    return -(-count // unit) * unit


def encoded(values, kind):
    values = np.ascontiguousarray(values).ravel()
    if kind == "i4":
        nibbles = values.astype(np.uint8) & 15
        return (nibbles[::2] | nibbles[1::2] << 4).tobytes()
    if kind == "bf16":
        bits = values.astype(np.float32).view(np.uint32)
        return ((bits + 0x7FFF + (bits >> 16 & 1)) >> 16).astype(np.uint16).tobytes()
    return values.astype(TYPES[kind]).tobytes()


def fractals(matrix, height, width):
    """Indexed by the row and column of a fractal, then by those within it. What fills them up must not count."""
    rows, cols = matrix.shape
    whole = np.pad(matrix, ((0, -rows % height), (0, -cols % width)), constant_values=5)
    return whole.reshape(-1, height, whole.shape[1] // width, width).swapaxes(1, 2)


def zz(matrix, kind):
    return fractals(matrix, 16, c0_of(kind))


def nz(matrix, kind):
    return zz(matrix, kind).swapaxes(0, 1)


def zn(matrix, kind):
    return fractals(matrix, c0_of(kind), 16).swapaxes(2, 3)


@dataclass(frozen=True)
class Tensor:
    position: str
    kind: str
    address: int = 0
    count: int = 1 << 20

    def at(self, address):
        return replace(self, address=self.address + address)


class Kernel:
    """`kernel.Mmad(dst=..., m=16)` adds a call, and a full barrier after it unless it is `unsynced`."""

    def __init__(self):
        self.lines = []
        self.memory = bytearray(512)
        self.l1_end = 0

    def __getattr__(self, api):
        return partial(self.add, api)

    def add(self, api, **arguments):
        values = {}
        for key, value in arguments.items():
            if isinstance(value, Tensor):
                values[f"{key}.position"] = POSITIONS[value.position]
                values[f"{key}.type"] = list(TYPES).index(value.kind)
                values[f"{key}.address"], values[f"{key}.bits"] = value.address, value.count * bits_of(value.kind)
            elif isinstance(value, tuple):
                values |= {f"{key}.{index}": each for index, each in enumerate(value)}
            else:
                values[key] = int(value)
        self.lines.append(" ".join([api, *(f"{key}={value}" for key, value in values.items())]))

    def in_gm(self, values, kind):
        data = encoded(values, kind)
        tensor = Tensor("GM", kind, len(self.memory), len(data) * 8 // bits_of(kind))
        self.memory += data.ljust(round_up(len(data), 512), bytes([UNTOUCHED]))
        return tensor

    def output(self, count, kind):
        room = self.in_gm(np.full(count * bits_of(kind) // 8, UNTOUCHED), "u8")
        return replace(room, kind=kind, count=count)

    def in_l1(self, values, kind):
        source = self.in_gm(values, kind)
        size = len(self.memory) - source.address
        tensor = Tensor("A1", kind, self.l1_end, size * 8 // bits_of(kind))
        self.DataCopy(dst=tensor, src=source, bytes=size)
        self.l1_end += size
        return tensor

    def in_l0(self, position, values, kind):
        tensor = Tensor(position, kind)
        count = values.size * bits_of(kind) // 8 // 512
        self.LoadData(dst=tensor, src=self.in_l1(values, kind), repeatTimes=count, srcStride=1)
        return tensor

    def in_table(self, position, values, kind, address=0):
        tensor = Tensor(position, kind, address)
        self.DataCopy(dst=tensor, src=self.in_l1(values, kind), bytes=round_up(len(encoded(values, kind)), 128))
        return tensor

    def factors(self, a, b, kind):
        """Puts them in L0A and L0B, and gives the arguments of their Mmad."""
        self.in_l0("A2", zz(a, kind), kind)
        self.in_l0("B2", zn(b, kind), kind)
        return product(kind, *a.shape, b.shape[1])

    def store(self, mmad, **more):
        m, n = mmad["m"], mmad["n"]
        result = self.output(m * n, mmad["dst"].kind)
        self.Fixpipe(dst=result, src=mmad["dst"], mSize=m, nSize=n, srcStride=round_up(m, 16), dstStride=n, **more)
        return result

    def run(self, **environment):
        """Gives the exit status and the findings."""
        with tempfile.NamedTemporaryFile() as file:
            file.write(self.memory)
            file.flush()
            command = [os.environ["CUBE_CALLS"], file.name]
            calls = "\n".join(self.lines)
            done = subprocess.run(command, input=calls, capture_output=True, text=True, env=os.environ | environment)
            file.seek(0)
            self.memory = file.read()
        return done.returncode, done.stderr


def product(kind, m, k, n):
    operands = {"dst": Tensor("CO1", sum_of(kind)), "fm": Tensor("A2", kind), "filter": Tensor("B2", kind)}
    return operands | {"m": m, "k": k, "n": n}


class CubeTest(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(0)

    def values(self, *shape):
        """Every type holds these, and sums their products, exactly."""
        return self.random.integers(-8, 8, shape)

    def assert_result(self, kernel, tensor, expected, warning=None):
        status, findings = kernel.run()
        self.assertEqual(status, 0, findings)
        if warning:
            self.assertIn(f"warning: {warning}", findings)
        else:
            self.assertEqual(findings, "")
        stored = TYPES[tensor.kind]
        found = np.frombuffer(kernel.memory, stored, tensor.count, tensor.address)
        np.testing.assert_array_equal(found, np.frombuffer(encoded(expected, tensor.kind), stored))

    def assert_product(self, kernel, mmad, expected, warning=None):
        kernel.Mmad(**mmad)
        self.assert_result(kernel, kernel.store(mmad), expected, warning)

    def assert_factor(self, kernel, position, kind, expected, warning=None, **more):
        """Reads the matrix at the start of L0A or L0B, as its product with an identity."""
        rows, cols = expected.shape
        if position == "A2":
            kernel.in_l0("B2", zn(np.eye(cols), kind), kind)
        else:
            kernel.in_l0("A2", zz(np.eye(rows), kind), kind)
        depth = cols if position == "A2" else rows
        self.assert_product(kernel, product(kind, rows, depth, cols) | more, expected, warning)

    def assert_finding(self, kernel, message):
        """`message` starts with its severity."""
        status, findings = kernel.run()
        self.assertRegex(findings, r"calls\.asc:\d+")
        self.assertIn(message, findings)
        self.assertEqual(status, int(message.startswith("error")), findings)

    def assert_rules(self, api, arguments, rules, prepare=lambda kernel: None):
        """Each rule is a change to the arguments that passes, one that does not, and the finding of the second."""
        for good, bad, message in rules:
            with self.subTest(api=api, bad=bad):
                passing, failing = Kernel(), Kernel()
                for kernel, change in (passing, good), (failing, bad):
                    prepare(kernel)
                    kernel.add(api, **arguments | change)
                self.assertEqual(passing.run(), (0, ""))
                self.assert_finding(failing, message)
