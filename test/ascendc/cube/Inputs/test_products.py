import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from kernel import CubeTest, Kernel, Tensor, c0_of, product, round_up, sum_of, zn, zz

KINDS = "i4", "i8", "f16", "bf16", "f32"


class Products(CubeTest):
    def test_types_and_ragged_shapes(self):
        for kind in KINDS:
            for m, k, n in (32, 128, 48), (30, 70, 40), (2, 2, 1):
                with self.subTest(kind=kind, m=m):
                    a, b = self.values(m, k), self.values(k, n)
                    kernel = Kernel()
                    self.assert_product(kernel, kernel.factors(a, b, kind), a @ b)

    def test_one_row_lies_with_no_gaps(self):
        for kind in KINDS:
            with self.subTest(kind):
                a, b = self.values(1, 150), self.values(150, 40)
                kernel = Kernel()
                kernel.in_l0("A2", np.resize(a, round_up(150, 16 * c0_of(kind))), kind)
                kernel.in_l0("B2", zn(b, kind), kind)
                mmad = product(kind, 1, 150, 40)
                kernel.Mmad(**mmad)
                self.assert_product(kernel, mmad | {"cmatrixInitVal": 0}, 2 * a @ b)

    def test_what_the_product_is_added_to(self):
        for kind in "i8", "f16":
            a, b, first, second = self.values(20, 40), self.values(40, 24), self.values(24), self.values(24)
            table, l0c = Tensor("C2", sum_of(kind), 128), Tensor("CO1", sum_of(kind))
            starts = [
                ({}, 0, None),
                ({"cmatrixInitVal": 0}, a @ b, None),
                ({"isBias": 1}, a @ b, None),
                ({"cmatrixInitVal": 0, "cmatrixSource": 1}, first, None),
                ({"cmatrixSource": 1}, 0, None),
                ({"cmatrixInitVal": 0, "bias": table}, second, None),
                ({"bias": table}, 0, "Mmad ignores bias, since cmatrixInitVal is true"),
                ({"cmatrixInitVal": 0, "cmatrixSource": 1, "bias": l0c}, a @ b, None),
                ({"cmatrixInitVal": 0, "bias": l0c.at(8192)}, a @ b, "Mmad adds to dst, at byte 0 of L0C, and never"),
            ]
            for change, start, warning in starts:
                with self.subTest(kind=kind, change=change):
                    kernel = Kernel()
                    kernel.in_table("C2", first, table.kind)
                    kernel.in_table("C2", second, table.kind, table.address)
                    mmad = kernel.factors(a, b, kind)
                    kernel.Mmad(**mmad)
                    self.assert_product(kernel, mmad | change, start + a @ b, warning)

    def test_hf32_keeps_eleven_bits_of_fraction(self):
        steps = np.array([0.25, 0.5, 0.75, 1.5, 2.5])
        modes = (0, 1, steps), (1, 1, np.array([0, 0, 1, 2, 2])), (1, 0, np.array([0, 1, 1, 2, 3]))
        for is_on, is_even, expected in modes:
            kernel = Kernel()
            kernel.SetHF32Mode(value=is_on)
            kernel.SetHF32TransMode(isEven=is_even)
            mmad = kernel.factors((1 + steps / 2048)[:, None], np.array([[1, -1]]), "f32")
            self.assert_product(kernel, mmad, np.outer(1 + expected / 2048, [1, -1]))

    def test_sparse(self):
        m, k, n = 20, 128, 32
        a, weights = self.values(m, k), 16 * self.values(k // 2, n)
        places = np.sort(self.random.random((k // 4, 4, n)).argsort(axis=1)[:, :2], axis=1)
        b = np.zeros((k // 4, 4, n), int)
        np.put_along_axis(b, places, weights.reshape(k // 4, 2, n), axis=1)
        indices = zn((places - [[0], [1]]).reshape(k // 2, n), "i8").reshape(-1, 4) @ [1, 4, 16, 64]

        kernel = Kernel()
        kernel.in_l0("A2", zz(a, "i8"), "i8")
        # Neither the source nor the destination starts at its first fractal.
        src = kernel.in_l1(np.r_[np.zeros(512), zn(weights, "i8").ravel()], "i8")
        idx = kernel.in_l1(np.r_[np.zeros(128), indices], "u8")
        mmad = product("i8", m, k, n) | {"filter": Tensor("B2", "i8", 1024)}
        kernel.LoadDataWithSparse(dst=mmad["filter"], src=src, idx=idx, startIndex=1, repeatTimes=4)
        kernel.MmadWithSparse(**mmad)
        self.assert_result(kernel, kernel.store(mmad), a @ b.reshape(k, n))

    def test_sparse_weights_need_their_indices(self):
        kernel = Kernel()
        mmad = kernel.factors(self.values(16, 64), self.values(32, 16), "i8")
        kernel.MmadWithSparse(**mmad)
        kernel.store(mmad)
        self.assert_finding(kernel, "error: Fixpipe reads bytes [0, 1024) of L0C as src, which are undefined")

    def test_sums_onto_nothing_are_undefined(self):
        kernel = Kernel()
        mmad = kernel.factors(self.values(16, 16), self.values(16, 16), "f16")
        kernel.Mmad(**mmad, cmatrixInitVal=0)
        kernel.store(mmad)
        self.assert_finding(kernel, "error: Fixpipe reads bytes [0, 1024) of L0C as src, which are undefined")

    def test_only_a_small_product_needs_a_barrier_before_the_next(self):
        for n in 144, 160:
            a, b = self.values(16, 16), self.values(16, n)
            kernel = Kernel()
            mmad = kernel.factors(a, b, "f16")
            kernel.Mmad(**mmad, unsynced=1)
            if n == 160:
                self.assert_product(kernel, mmad | {"cmatrixInitVal": 0}, 2 * a @ b)
            else:
                kernel.Mmad(**mmad, cmatrixInitVal=0)
                self.assert_finding(kernel, "error: Mmad on M updates bytes [0, 9216) of L0C as dst while Mmad on M")

    def test_modelled_cycles_follow_the_depth_of_a_step(self):
        def cycles(api, kind, is_hf32, k):
            kernel = Kernel()
            kernel.SetHF32Mode(value=is_hf32)
            kernel.add(api, **product(kind, 64, k, 48))
            with tempfile.NamedTemporaryFile() as report:
                self.assertEqual(kernel.run(PIPEWRIGHT_JSON=report.name), (0, ""))
                return json.loads(Path(report.name).read_text())["launches"][0]["cycles"]

        steps = [("Mmad", "f16", 0, 16), ("Mmad", "bf16", 1, 16), ("Mmad", "i8", 0, 32), ("Mmad", "i4", 0, 64)]
        steps += [("Mmad", "f32", 0, 4), ("Mmad", "f32", 1, 8), ("MmadWithSparse", "i8", 0, 64)]
        for *form, depth in steps:
            self.assertEqual(cycles(*form, 256) - cycles(*form, 128), 4 * 3 * 128 // depth, form)

    def test_checks(self):
        def operand(name, **change):
            return {name: replace(product("f16", 0, 0, 0)[name], **change)}

        error = "error: Mmad needs"
        bias = {"bias": Tensor("C2", "f32", 64), "cmatrixInitVal": 0}
        nibbles = product("i4", 16, 16, 16)
        self.assert_rules(
            "Mmad",
            product("f16", 16, 16, 16),
            [
                ({"m": 2048}, {"m": 4096}, f"{error} m between 0 and 4095, but it is 4096"),
                ({"n": 2048}, {"n": 4096}, f"{error} n between 0 and 4095"),
                (product("i8", 1, 4095, 16), {"k": 4096}, f"{error} k between 0 and 4095"),
                ({}, {"k": 0}, "warning: Mmad does nothing, since k is 0"),
                ({"unitFlag": 2}, {"unitFlag": 1}, f"{error} unitFlag to be 0, 2 or 3, but it is 1"),
                ({}, operand("dst", position="A1"), f"{error} dst in CO1, but it is in A1"),
                ({}, operand("fm", position="B2"), f"{error} fm in A2, but it is in B2"),
                ({}, operand("filter", position="A2"), f"{error} filter in B2, but it is in A2"),
                (operand("dst", address=1024), operand("dst", address=512), f"{error} dst to start at a multiple"),
                (operand("fm", address=512), operand("fm", address=256), f"{error} fm to start at a multiple of 512"),
                (bias, {"bias": Tensor("C2", "f32", 32)}, f"{error} bias to start at a multiple of 64"),
                (bias, {"bias": Tensor("C1", "f32")}, f"{error} bias in C2 / CO1, but it is in C1"),
                ({}, operand("dst", kind="i32"), f"{error} dst to hold float when fm holds half, but it holds int32_t"),
                ({}, operand("filter", kind="bf16"), f"{error} filter to hold half when fm holds half"),
                ({}, product("u8", 16, 16, 16), "error: Mmad is not supported for uint8_t"),
                (nibbles, nibbles | {"k": 15}, f"{error} k to be a multiple of 2 for int4b_t"),
                (nibbles, nibbles | {"bias": Tensor("C2", "i32")}, "error: Mmad is not supported for int4b_t"),
                (operand("dst", count=256), operand("dst", count=255), "error: Mmad writes bytes [0, 1024) of dst, a"),
            ],
        )


class UnitFlag(CubeTest):
    def products(self, *flags, unsynced=True):
        """Two large products and a store, with these unit flags and no other sync between them."""
        a, b = self.values(40, 16), self.values(16, 80)
        kernel = Kernel()
        mmad = kernel.factors(a, b, "f16")
        kernel.Mmad(**mmad, unitFlag=flags[0], unsynced=1)
        kernel.Mmad(**mmad, unitFlag=flags[1], cmatrixInitVal=0, unsynced=1)
        return kernel, mmad, kernel.store(mmad, unitFlag=flags[2], unsynced=unsynced), 2 * a @ b

    def test_it_replaces_the_flags_between_the_pipes(self):
        kernel, _, result, expected = self.products(2, 3, 3)
        self.assert_result(kernel, result, expected)

    def test_it_orders_a_product_after_those_of_the_last_tile(self):
        kernel, mmad, _, expected = self.products(2, 3, 3)
        kernel.Mmad(**mmad, unitFlag=3, unsynced=1)
        self.assert_result(kernel, kernel.store(mmad, unitFlag=3), expected // 2)

    def test_it_does_not_order_the_products_of_one_tile(self):
        kernel = Kernel()
        mmad = kernel.factors(self.values(16, 16), self.values(16, 16), "f16")
        kernel.Mmad(**mmad, unitFlag=2, unsynced=1)
        kernel.Mmad(**mmad, unitFlag=3, cmatrixInitVal=0)
        self.assert_finding(kernel, "error: Mmad on M updates bytes [0, 1024) of L0C as dst while Mmad on M")

    def test_both_sides_need_it(self):
        kernel, *_ = self.products(2, 3, 0)
        self.assert_finding(kernel, "error: Fixpipe on FIX reads")

    def test_the_last_product_must_set_it(self):
        kernel, *_ = self.products(2, 2, 3)
        self.assert_finding(kernel, "error: Fixpipe waits for the unit flag at byte 0 of L0C to be set")

    def test_only_the_last_product_may_set_it(self):
        kernel, *_ = self.products(3, 3, 3)
        self.assert_finding(kernel, "error: Mmad waits for the unit flag at byte 0 of L0C to be cleared")

    def test_it_must_be_cleared_for_the_next_product(self):
        for store_flag, resets in (3, False), (2, True), (2, False):
            kernel, mmad, result, expected = self.products(2, 3, store_flag, unsynced=False)
            kernel.SetFixPipeConfig(table=Tensor("CO1", "u64"), isUnitFlag=resets)
            kernel.Mmad(**mmad, unitFlag=3)
            if store_flag == 3 or resets:
                self.assert_result(kernel, result, expected)
            else:
                self.assert_finding(kernel, "error: Mmad waits for the unit flag at byte 0 of L0C to be cleared")
