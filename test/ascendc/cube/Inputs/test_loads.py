from dataclasses import replace

import numpy as np
from kernel import CubeTest, Kernel, Tensor, bits_of, c0_of, nz, product, zn, zz

L1, L0A, L0B = (Tensor(position, "f16") for position in ("A1", "A2", "B2"))


def holding(kind, dst=L0A, src=L1):
    return {"dst": replace(dst, kind=kind), "src": replace(src, kind=kind)}


class Fractals(CubeTest):
    def test_strides_turn_nz_into_zz(self):
        for kind in "i4", "i8", "f16", "bf16", "f32":
            with self.subTest(kind):
                a = self.values(32, 3 * c0_of(kind))
                kernel = Kernel()
                src = kernel.in_l1(nz(a, kind), kind)
                for row in range(2):
                    dst = Tensor("A2", kind, row * 3 * 512)
                    kernel.LoadData(dst=dst, src=src, startIndex=row, repeatTimes=3, srcStride=2)
                self.assert_factor(kernel, "A2", kind, a)

    def test_gaps_and_transposing_turn_nz_into_zn(self):
        b = self.values(32, 48)
        kernel = Kernel()
        src = kernel.in_l1(nz(b, "f16"), "f16")
        for col in range(3):
            kernel.LoadData(
                dst=L0B.at(col * 512), src=src, startIndex=2 * col, repeatTimes=2, srcStride=1, dstGap=2, ifTranspose=1
            )
        self.assert_factor(kernel, "B2", "f16", b)

    def test_a_stride_of_zero_repeats_one_fractal(self):
        a = self.values(16, 16)
        kernel = Kernel()
        kernel.LoadData(dst=L0A, src=kernel.in_l1(a, "f16"), repeatTimes=3, srcStride=0)
        self.assert_factor(kernel, "A2", "f16", np.tile(a, 3))

    def test_from_gm_to_l0(self):
        for position, layout in ("A2", zz), ("B2", zn):
            matrix = self.values(32, 32)
            kernel = Kernel()
            src = kernel.in_gm(layout(matrix, "f32"), "f32")
            kernel.LoadData(dst=Tensor(position, "f32"), src=src, repeatTimes=8, srcStride=1)
            self.assert_factor(kernel, position, "f32", matrix)

    def test_addresses_descend_only_from_gm_to_l1(self):
        source = self.values(7, 256)
        kernel = Kernel()
        kernel.LoadData(dst=L1, src=kernel.in_gm(source, "f16"), startIndex=6, repeatTimes=4, srcStride=2, addrMode=1)
        result = kernel.output(1024, "f16")
        kernel.DataCopy(dst=result, src=L1, bytes=2048)
        self.assert_result(kernel, result, source[::-2])

        kernel = Kernel()
        kernel.LoadData(dst=L0A, src=kernel.in_l1(source, "f16"), startIndex=3, repeatTimes=2, srcStride=1, addrMode=1)
        self.assert_factor(kernel, "A2", "f16", source[3:5].reshape(32, 16), "LoadData ignores addrMode")

    def test_a_load_from_gm_is_on_mte2(self):
        kernel = Kernel()
        kernel.LoadData(dst=L1, src=kernel.output(256, "f16"), repeatTimes=1, unsynced=1)
        kernel.LoadData(dst=L0A, src=L1, repeatTimes=1)
        self.assert_finding(kernel, "error: LoadData on MTE1 reads bytes [0, 512) of L1 as src while LoadData on MTE2")

    def test_checks(self):
        gm = Tensor("GM", "f16")
        self.assert_rules(
            "LoadData",
            {"dst": L0A, "src": L1, "repeatTimes": 1},
            [
                ({"dst": L0B}, {"dst": L1}, "error: LoadData needs dst in A2 / B2, but it is in A1"),
                ({"src": Tensor("B1", "f16")}, {"src": L0B}, "error: LoadData needs src in A1 / B1"),
                ({"src": gm, "dst": L1}, {"src": gm, "dst": Tensor("CO1", "f16")}, "error: LoadData needs dst in A1"),
                ({"dst": L0A.at(512)}, {"dst": L0A.at(256)}, "error: LoadData needs dst to start at a multiple of 512"),
                ({"src": L1.at(32)}, {"src": L1.at(16)}, "error: LoadData needs src to start at a multiple of 32"),
                ({"sid": 15}, {"sid": 16}, "error: LoadData needs sid between 0 and 15, but it is 16"),
                ({"repeatTimes": 128}, {"repeatTimes": 129}, "error: LoadData writes bytes [0, 66048) of L0A"),
                ({}, {"repeatTimes": 0}, "warning: LoadData does nothing, since repeatTimes is 0"),
                (holding("i16"), holding("u64"), "error: LoadData is not supported for uint64_t"),
                (holding("i4"), holding("i4", src=gm), "error: LoadData is not supported for int4b_t"),
                ({"ifTranspose": 1}, holding("f32") | {"ifTranspose": 1}, "warning: LoadData can transpose only 2-"),
                ({"src": gm}, {"src": gm, "ifTranspose": 1}, "warning: LoadData ignores ifTranspose"),
                (
                    {"dst": replace(L0A, count=256)},
                    {"dst": replace(L0A, count=255)},
                    "error: LoadData writes bytes [0, 512) of dst, a tensor of 510 bytes",
                ),
            ],
        )


class Squares(CubeTest):
    def test_transposing_into_l0b(self):
        for kind in "i4", "i8", "f16":
            with self.subTest(kind):
                side = c0_of(kind)
                parts = side // 16
                b = self.values(2 * side, 3 * side)
                kernel = Kernel()
                src = kernel.in_l1(nz(b, kind), kind)
                for row in range(2):
                    dst = Tensor("B2", kind, row * 3 * parts * 512)
                    kernel.LoadDataWithTranspose(
                        dst=dst, src=src, startIndex=row, repeatTimes=3, srcStride=2, dstGap=parts - 1
                    )
                self.assert_factor(kernel, "B2", kind, b)

    def test_the_fractals_of_a_square_go_apart(self):
        # Those of bytes are two bands of rows in L0A, and those of floats two steps along k in L0B.
        for kind, position, side in ("i8", "A2", 32), ("f32", "B2", 16):
            with self.subTest(kind):
                matrix = self.values(side, 3 * side)
                kernel = Kernel()
                src = kernel.in_l1(matrix.T if position == "A2" else zz(matrix, kind), kind)
                kernel.LoadDataWithTranspose(
                    dst=Tensor(position, kind), src=src, repeatTimes=3, srcStride=1, dstFracGap=2
                )
                self.assert_factor(kernel, position, kind, matrix)

    def test_floats_need_k_aligned(self):
        a = self.values(32, 20)
        kernel = Kernel()
        src = kernel.in_l1(zz(a.T, "f32"), "f32")
        for row in range(2):
            dst = Tensor("A2", "f32", row * 4 * 512)
            kernel.LoadDataWithTranspose(dst=dst, src=src, startIndex=row, repeatTimes=2, srcStride=2, dstGap=1)
        self.assert_factor(kernel, "A2", "f32", a, kDirectionAlign=1)

    def test_checks(self):
        error = "error: LoadDataWithTranspose"
        self.assert_rules(
            "LoadDataWithTranspose",
            holding("i8") | {"repeatTimes": 2, "dstGap": 1},
            [
                (holding("i4", L0B) | {"dstGap": 3}, holding("i4"), f"{error} is not supported for int4b_t"),
                (holding("bf16"), holding("i16"), f"{error} is not supported for int16_t"),
                ({}, holding("i8", L1), f"{error} needs dst in A2 / B2"),
                ({}, holding("i8", L0A.at(32)), f"{error} needs dst to start at a multiple of 512"),
                ({"dstGap": 0, "dstFracGap": 1}, {"dstGap": 0}, f"{error} writes two fractals to byte 512 of dst"),
                ({}, {"repeatTimes": 0}, "warning: LoadDataWithTranspose does nothing, since repeatTimes is 0"),
            ],
        )


class Fill(CubeTest):
    def test_l1_in_blocks(self):
        for kind in "i16", "f16", "bf16", "i32", "f32":
            with self.subTest(kind):
                expected = self.values(16, c0_of(kind))
                kernel = Kernel()
                dst = kernel.in_l1(expected, kind)
                kernel.Fill(dst=dst.at(32), repeatTimes=3, blockNum=2, dstGap=3, initValue=9, isOld=bits_of(kind) == 32)
                result = kernel.output(expected.size, kind)
                kernel.DataCopy(dst=result, src=dst, bytes=512)
                expected[[1, 2, 6, 7, 11, 12]] = 9
                self.assert_result(kernel, result, expected)

    def test_l0_in_fractals(self):
        for position, layout in ("A2", zz), ("B2", zn):
            matrix = self.values(32, 48)
            kernel = Kernel()
            dst = kernel.in_l0(position, layout(matrix, "f16"), "f16")
            kernel.Fill(dst=dst, repeatTimes=2, blockNum=2, dstGap=1, initValue=3)
            matrix[:, :32] = 3
            self.assert_factor(kernel, position, "f16", matrix)

    def test_pipes(self):
        kernel = Kernel()
        kernel.Fill(dst=L1, repeatTimes=1, blockNum=16, unsynced=1)
        kernel.LoadData(dst=L0A, src=L1, repeatTimes=1)
        self.assert_finding(kernel, "error: LoadData on MTE1 reads bytes [0, 512) of L1 as src while Fill on MTE2")
        kernel = Kernel()
        kernel.Fill(dst=L0A, repeatTimes=1, blockNum=1, unsynced=1)
        kernel.Mmad(**product("f16", 16, 16, 16))
        self.assert_finding(kernel, "error: Mmad on M reads bytes [0, 512) of L0A as fm while Fill on MTE1")

    def test_checks(self):
        self.assert_rules(
            "Fill",
            {"dst": L1, "repeatTimes": 1, "blockNum": 1},
            [
                ({"dstGap": 32767}, {"dstGap": 32768}, "error: Fill needs dstGap between 0 and 32767"),
                ({}, {"blockNum": 32768}, "error: Fill needs blockNum between 0 and 32767"),
                ({}, {"repeatTimes": 32768}, "error: Fill needs repeatTimes between 0 and 32767"),
                ({}, {"blockNum": 0}, "warning: Fill does nothing, since blockNum is 0"),
                ({"dst": L1.at(32)}, {"dst": L0B.at(32)}, "error: Fill needs dst to start at a multiple of 512"),
                ({}, {"dst": Tensor("CO1", "f32")}, "error: Fill needs dst in A1 / A2 / B1 / B2"),
                ({}, {"dst": Tensor("A1", "i8")}, "error: Fill is not supported for int8_t"),
            ],
        )
