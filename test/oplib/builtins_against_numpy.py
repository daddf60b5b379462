# RUN: env PIPEWRIGHT_JSON=%t.json %python %s && FileCheck %s --input-file=%t.json
# RUN: env PIPEWRIGHT_JSON=%t.json PIPEWRIGHT_SOC=Ascend950PR_9599 PIPEWRIGHT_CORES=2,4 FIRST_SEED=1000 %python %s
# RUN: FileCheck %s --input-file=%t.json
# CHECK: "findings":[]
"""Each built-in operator on seeded random shapes, types and views. SEEDS says how many of each."""

import ctypes as c
import os
import unittest

import numpy as np
from harness import Case, Tensor, call, rounded, scalar, tensor_list, zeros

FIRST = int(os.environ.get("FIRST_SEED", "0"))
SEEDS = range(FIRST, FIRST + int(os.environ.get("SEEDS", "40")))
FLOATS = ["float32", "float16", "bfloat16"]
INTEGERS = ["int64", "int32", "int16", "int8", "uint8"]
# One unit in the last place.
EPSILON = {"float32": 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}


def pick(rng, items):
    return items[rng.integers(len(items))]


def shape_of(rng, most, ranks=(0, 1, 2, 2, 3, 3, 4, 6, 8)):
    sides = [0] + [1, 1, 2, 2, 3, 3, 5, 7, 16, 31, 33, 64, 65, 129, 300, 2049, 5000] * 2
    rank = pick(rng, ranks)
    while True:
        shape = tuple(pick(rng, sides if rank < 5 else [1, 2, 3]) for _ in range(rank))
        if np.prod([max(side, 1) for side in shape]) <= most:
            return shape


def shrunk(rng, shape):
    """A shape that broadcasts to this one."""
    if rng.random() < 0.4:
        return shape
    return tuple(1 if rng.random() < 0.4 else side for side in shape[rng.integers(len(shape) + 1) // 2 :])


def values_of(rng, shape, dtype):
    if dtype in FLOATS:
        return rounded(rng.normal(0, 3, shape), dtype)
    if dtype == "bool":
        return np.asarray(rng.random(shape) < 0.5)
    return np.asarray(rng.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, shape, dtype, endpoint=True))


def placed(rng, values, dtype):
    return Tensor(values, dtype, rng if rng.random() < 0.5 else None)


def promoted(types):
    """PyTorch's rule: a float of any size beats every integer."""
    floats = set(types) & set(FLOATS)
    if floats:
        return floats.pop() if len(floats) == 1 else "float32"
    return np.result_type(*types).name


class BuiltIns(Case):
    def each_seed(self, check):
        for seed in SEEDS:
            with self.subTest(seed=seed), np.errstate(all="ignore"):
                check(np.random.default_rng(seed))

    def check_elementwise(self, rng, count, run, formula):
        shape = shape_of(rng, 30_000)
        usual = pick(rng, [*FLOATS, *FLOATS, *INTEGERS, "bool"])
        types = [usual if rng.random() < 0.7 else pick(rng, [*FLOATS, *INTEGERS, "bool"]) for _ in range(count)]
        inputs = [values_of(rng, shrunk(rng, shape), dtype) for dtype in types]
        dtype = promoted(types)
        wide = [rounded(each, dtype).astype("float32" if dtype in FLOATS else dtype) for each in inputs]
        expected = rounded(formula(dtype, *wide), dtype)
        out_type = dtype if rng.random() < 0.7 else pick(rng, FLOATS if dtype in FLOATS else [*FLOATS, *INTEGERS])
        out = placed(rng, np.zeros(expected.shape), out_type)
        run([placed(rng, each, kind) for each, kind in zip(inputs, types, strict=True)], out, dtype)
        np.testing.assert_array_equal(out.read(), rounded(expected, out_type))

    def test_add(self):
        def check(rng):
            real, whole = pick(rng, [1, -0.5, 13.37]), pick(rng, [1, -3, 2**24 + 1])

            def run(inputs, out, dtype):
                call("Add", *inputs, scalar(real) if dtype in FLOATS else scalar(whole, "int64"), out)

            def formula(dtype, a, b):
                return a + np.array(real if dtype in FLOATS else whole).astype(a.dtype) * b

            self.check_elementwise(rng, 2, run, formula)

        self.each_seed(check)

    def test_mul(self):
        self.each_seed(
            lambda rng: self.check_elementwise(rng, 2, lambda xs, out, _: call("Mul", *xs, out), lambda _, a, b: a * b)
        )

    def test_sum(self):
        def run(inputs, out, _):
            call("Sum", tensor_list(inputs), out)

        def formula(_, first, *others):
            return sum(others, first)

        self.each_seed(lambda rng: self.check_elementwise(rng, pick(rng, [1, 2, 3, 7]), run, formula))

    def test_softmax(self):
        def check(rng):
            dtype, shape = pick(rng, FLOATS), shape_of(rng, 30_000)
            # Without the maximum taken off, exp would overflow.
            x = rounded(values_of(rng, shape, dtype) + pick(rng, [0, 200]), dtype)
            dim = int(rng.integers(-max(x.ndim, 1), max(x.ndim, 1)))
            out = placed(rng, np.zeros(shape), dtype)
            call("Softmax", placed(rng, x, dtype), c.c_int64(dim), out)
            wide = np.atleast_1d(x).astype(np.float64)
            powers = np.exp(wide - wide.max(dim, keepdims=True, initial=-np.inf))
            expected = (powers / powers.sum(dim, keepdims=True)).reshape(shape)
            np.testing.assert_allclose(out.read(), expected, rtol=max(EPSILON[dtype], 1e-5), atol=1e-7)

        self.each_seed(check)

    def check_sort(self, rng, shape, dim, dtype, descending):
        x = values_of(rng, shape, dtype)
        if dtype in FLOATS:
            special = rng.choice([np.nan, np.inf, -np.inf, 0.0, -0.0, 1.0], shape)
            x = np.where(rng.random(shape) < 0.1, special, x).astype(x.dtype)
        elif dtype in ("int32", "int64"):
            # Ties, and neighbours that no float tells apart.
            least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
            x = np.where(rng.random(shape) < 0.3, rng.choice([least, least + 1, most - 1, most], shape), x)
        values, indices = placed(rng, np.zeros(shape), dtype), placed(rng, np.zeros(shape), "int64")
        call("Sort", placed(rng, x, dtype), True, c.c_int64(dim), descending, values, indices)
        x = np.atleast_1d(x)
        order = np.argsort(x, dim, kind="stable")
        if descending:
            # NaN first, and equal elements still in their order.
            turned = -np.where(np.isnan(x), 0, x) if dtype in FLOATS else ~x
            order = np.lexsort((turned, ~np.isnan(x)), axis=dim)
        np.testing.assert_array_equal(indices.read(), order.reshape(shape))
        np.testing.assert_array_equal(values.read(), np.take_along_axis(x, order, dim).reshape(shape))

    def test_sort(self):
        def check(rng):
            shape = shape_of(rng, 6_000)
            dim = int(rng.integers(-max(len(shape), 1), max(len(shape), 1)))
            self.check_sort(rng, shape, dim, pick(rng, [*FLOATS, *INTEGERS]), rng.random() < 0.5)

        self.each_seed(check)

    def test_sort_of_rows_that_need_merging(self):
        rng = np.random.default_rng(FIRST)
        on_vector_unit = ((2048, "float16"), (2049, "float32"), (4096, "int8"), (11_003, "bfloat16"))
        for length, dtype in (*on_vector_unit, (2048, "int64"), (2049, "int32"), (4096, "int32"), (8_195, "int64")):
            for descending in (False, True):
                with self.subTest(length=length, descending=descending):
                    self.check_sort(rng, (2, length), -1, dtype, descending)

    def factor_shapes(self, rng):
        m, k, n = (pick(rng, [0] + [1, 2, 15, 16, 17, 40, 64, 127, 128, 129, 300] * 2) for _ in range(3))
        batch = pick(rng, [(), (), (2,), (3,), (2, 3)])
        return (*shrunk(rng, batch), m, k), (*shrunk(rng, batch), k, n)

    def test_matmul(self):
        def factor(rng, values, dtype):
            if values.ndim < 2 or rng.random() < 0.6:
                return placed(rng, values, dtype)
            turned = np.ascontiguousarray(values.swapaxes(-1, -2)).swapaxes(-1, -2)
            return Tensor(values, dtype, strides=[step // turned.itemsize for step in turned.strides])

        def check(rng):
            left, right = self.factor_shapes(rng)
            left = left[-1:] if rng.random() < 0.15 else left
            right = right[-2:-1] if rng.random() < 0.15 else right
            types = [pick(rng, FLOATS)] * 2 if rng.random() < 0.8 else [pick(rng, FLOATS), pick(rng, FLOATS)]
            a, b, math = values_of(rng, left, types[0]), values_of(rng, right, types[1]), int(rng.integers(4))
            out_type = promoted(types)
            dtype = "float16" if out_type == "float32" and math == 2 else out_type
            wide_a, wide_b = (rounded(each, dtype).astype(np.float64) for each in (a, b))
            expected = wide_a @ wide_b
            out = placed(rng, np.ones(expected.shape), out_type)
            call("Matmul", factor(rng, a, types[0]), factor(rng, b, types[1]), out, c.c_int8(math))
            bound = 1e-6 * (np.abs(wide_a) @ np.abs(wide_b)) + EPSILON[dtype] * np.abs(expected) + 1e-7
            np.testing.assert_array_less(np.abs(out.read() - expected), bound)

        self.each_seed(check)

    def test_quantized_matmul(self):
        def check(rng):
            a, b = (values_of(rng, shape, "int8") for shape in self.factor_shapes(rng))
            sums = a.astype(np.int32) @ b.astype(np.int32)
            n, out_type = sums.shape[-1], pick(rng, ["float16", "bfloat16", "int8", "int32"])
            scale_type = pick(rng, ["float32", "bfloat16", "uint64", "int64"])
            bias_type = pick(rng, [None, "int32"] + ([] if out_type == "int32" else ["float32", "bfloat16"]))
            bias = None
            if bias_type:
                bias = rounded(rng.integers(-99, 99, pick(rng, [(n,), (*sums.shape[:-2], 1, n)])), bias_type)
            offset = (
                values_of(rng, (pick(rng, [1, n]),), "float32") if out_type == "int8" and rng.random() < 0.5 else None
            )
            scale = stored = rounded(
                rng.uniform(-2e-3, 2e-3, pick(rng, [1, n])), scale_type if scale_type in FLOATS else "float32"
            )
            packed_offset = np.zeros(scale.shape, np.int64)
            if scale_type not in FLOATS:
                packed_offset = rng.integers(-20, 20, scale.shape)
                stored = scale.view(np.uint32).astype(np.int64) | (packed_offset & 0x1FF) << 37 | 1 << 46
                scale = (scale.view(np.uint32) & 0xFFFFE000).view(np.float32)

            expected = sums + bias if bias_type == "int32" else sums
            if out_type != "int32":
                expected = expected.astype(np.float32) * scale
                terms = (packed_offset if out_type == "int8" else None, offset, None if bias_type == "int32" else bias)
                for term in terms:
                    expected = expected if term is None else expected + term.astype(np.float32)
            expected = np.clip(np.rint(expected), -128, 127) if out_type == "int8" else expected

            turns = [rng.random() < 0.4, rng.random() < 0.4]
            factors = [
                placed(rng, x.swapaxes(-1, -2) if turn else x, "int8") for x, turn in zip((a, b), turns, strict=True)
            ]
            given = ((stored, scale_type), (offset, "float32"), (bias, bias_type))
            optional = [None if values is None else placed(rng, values, dtype) for values, dtype in given]
            out = placed(rng, np.ones(sums.shape), out_type)
            call("QuantMatmulV3", *factors, *optional, *turns, out)
            np.testing.assert_array_equal(out.read(), rounded(expected, out_type))

        self.each_seed(check)

    def test_in_place_on_a_view(self):
        rng = np.random.default_rng(FIRST)
        a, b = values_of(rng, (70, 90), "float32"), values_of(rng, (90,), "float32")
        for target in (Tensor(a), Tensor(a, strides=[1, 71], offset=3)):
            call("InplaceAdd", target, Tensor(b), scalar(2))
            call("InplaceMul", target, Tensor(b))
            np.testing.assert_array_equal(target.read(), (a + 2 * b) * b)

    def test_an_output_that_overlaps_an_input(self):
        side = 160
        x = np.random.default_rng(FIRST).integers(-4, 5, (side + 1, side)).astype(np.float32)
        head, powers = x[:-1], np.exp(x[:-1])
        last = c.c_int64(-1)
        for name, expected, arguments in (
            ("Mul", head * head, lambda a, out: (a, a, out)),
            ("Add", head + head[0], lambda a, out: (a, a.part((side,)), scalar(1), out)),
            ("Softmax", powers / powers.sum(1, keepdims=True), lambda a, out: (a, last, out)),
            ("Sort", np.sort(head), lambda a, out: (a, True, last, False, out, zeros(head.shape, "int64"))),
            ("Matmul", head @ head, lambda a, out: (a, a, out, c.c_int8(0))),
        ):
            # The call on separate tensors comes first, and the others must not take its plan from the cache.
            for offset, overlaps in ((side, False), (0, False), (side, True), (0, True)):
                with self.subTest(name=name, offset=offset, overlaps=overlaps):
                    storage = Tensor(x)
                    out = (storage if overlaps else Tensor(x)).part(head.shape, offset)
                    call(name, *arguments(storage.part(head.shape), out))
                    np.testing.assert_allclose(out.read(), expected, rtol=1e-5)

    def test_expanded_input(self):
        row = np.arange(5, dtype=np.int32)
        expanded, out = Tensor(np.broadcast_to(row, (4, 5)), strides=[0, 1]), zeros((4, 5), "int32")
        call("Mul", expanded, expanded, out)
        np.testing.assert_array_equal(out.read(), np.tile(row * row, (4, 1)))


unittest.main()
