from dataclasses import replace

import numpy as np
from kernel import UNTOUCHED, CubeTest, Kernel, Tensor, bits_of, product, round_up

# Numbered as `QuantMode_t`.
NO_QUANT, F322F16, F322BF16, REQ8, DEQF16, QF322B8_PRE, QF322F16_PRE = range(7)
VREQ8, VDEQF16, VQF322B8_PRE = range(11, 14)
GM, L0C = Tensor("GM", "f32"), Tensor("CO1", "f32")


def parameter(scale, offset=0, is_signed=True, shift=0):
    bits = int(np.float32(scale).view(np.uint32)) | (int(offset) & 0x1FF) << 37 | is_signed << 46
    return bits | ((shift - 1) << 32 | 1 << 36 if shift else 0)


def quantized(sums, scale, offset, kind):
    if kind == "f16":
        return sums * scale
    return np.clip(np.clip(np.rint(sums * scale), -256, 255) + offset, *((-128, 127) if kind == "i8" else (0, 255)))


def strips(matrix, width):
    return np.concatenate([matrix[:, first : first + width].ravel() for first in range(0, matrix.shape[1], width)])


class Fixpipe(CubeTest):
    def sums(self, m, n, factor="f16", scale=1):
        """Gives a kernel that has left them in L0C, the arguments that read them, and their values."""
        a, b = self.values(m, 32) * scale, self.values(32, n)
        kernel = Kernel()
        mmad = kernel.factors(a, b, factor)
        kernel.Mmad(**mmad)
        return kernel, {"src": mmad["dst"], "mSize": m, "nSize": n, "srcStride": round_up(m, 16)}, a @ b

    def test_a_window_goes_to_rows_with_gaps(self):
        kernel, source, sums = self.sums(40, 64, "i8")
        result = kernel.output(21 * 30, "i32")
        window = {"src": source["src"].at(48 * 64 + 3 * 64), "mSize": 21, "nSize": 19}
        kernel.Fixpipe(dst=result, **source | window, dstStride=30, reluEn=1)
        expected = np.full((21, 30), UNTOUCHED * 0x01010101)
        expected[:, :19] = np.maximum(sums[3:24, 16:35], 0)
        self.assert_result(kernel, result, expected)

    def test_several_matrices(self):
        for is_bare in False, True:
            kernel, source, sums = self.sums(16, 96)
            result = kernel.output(3 * 16 * 16, "f32")
            batch = {"ndNum": 3, "srcNdStride": 2, "dstNdStride": 256}
            copy = source | {"dst": result, "nSize": 16, "dstStride": 16}
            if is_bare:
                kernel.SetFixpipeNz2ndFlag(**batch)
                kernel.DataCopy(**copy, nz2ndEn=1)
            else:
                kernel.Fixpipe(**copy, **batch)
            self.assert_result(kernel, result, strips(sums[:, np.r_[0:16, 32:48, 64:80]], 16))

    def test_nz(self):
        forms = [
            ("f32", 48, 16, {}),
            ("f32", 40, 8, {"isChannelSplit": 1}),
            ("f16", 48, 16, {"quantPre": F322F16}),
            ("bf16", 48, 16, {"quantPre": F322BF16}),
            ("i8", 64, 32, {"quantPre": QF322B8_PRE, "deqScalar": parameter(1)}),
            # The last 16 columns have none to merge with.
            ("i8", 48, 32, {"quantPre": QF322B8_PRE, "deqScalar": parameter(1)}),
        ]
        for kind, n, width, more in forms:
            for is_to_l1 in {False, kind != "f32"}:
                with self.subTest(kind=kind, n=n, is_to_l1=is_to_l1):
                    # The narrow floats must round.
                    kernel, source, sums = self.sums(24, n, scale=1 if kind == "i8" else 37)
                    result = kernel.output(sums.size, kind)
                    dst = Tensor("C1", kind, 1 << 16) if is_to_l1 else result
                    kernel.Fixpipe(dst=dst, **source, dstStride=24 * width * bits_of(kind) // 256, isNz=1, **more)
                    if is_to_l1:
                        kernel.DataCopy(dst=result, src=dst, bytes=sums.size * bits_of(kind) // 8)
                    self.assert_result(
                        kernel, result, strips(np.clip(sums, -128, 127) if kind == "i8" else sums, width)
                    )

    def test_quantization(self):
        modes = [("i8", "f16", DEQF16, VDEQF16)]
        modes += [("i8", kind, REQ8, VREQ8) for kind in ("i8", "u8")]
        modes += [("f16", kind, QF322B8_PRE, VQF322B8_PRE) for kind in ("i8", "u8")]
        for factor, kind, scalar_mode, vector_mode in modes:
            for mode in scalar_mode, vector_mode:
                for is_bare in False, True:
                    with self.subTest(kind=kind, mode=mode, is_bare=is_bare):
                        self.check_quantization(factor, kind, mode, mode == vector_mode, is_bare)

    def check_quantization(self, factor, kind, mode, is_vector, is_bare):
        # `Fixpipe` takes more parameters than the fixpipe buffer holds.
        n = 40 if is_bare else 300
        kernel, copy, sums = self.sums(20, n, factor)
        count = n if is_vector else 1
        scales, offsets = self.random.integers(1, 24, count) / 16, self.random.integers(-20, 20, count)
        # Bits of a scale past ten of fraction do not count.
        words = [parameter(s, o, kind == "i8") | 0x1FFF for s, o in zip(scales, offsets, strict=True)]
        result = kernel.output(sums.size, kind)
        copy |= {"dst": result, "dstStride": n, "quantPre": mode}
        if not is_bare:
            given = {"cbufWorkspace": kernel.in_l1(words, "u64")} if is_vector else {"deqScalar": words[0]}
            kernel.Fixpipe(**copy, **given)
        else:
            if is_vector:
                kernel.SetFixPipeConfig(table=kernel.in_table("C2PIPE2GM", words, "u64", 256), withRelu=kind == "u8")
            else:
                kernel.SetFixpipePreQuantFlag(value=words[0])
            kernel.SetFixpipeNz2ndFlag(ndNum=1)
            kernel.DataCopy(**copy, nz2ndEn=1)
        self.assert_result(kernel, result, quantized(sums, scales, offsets, kind))

    def test_relu_comes_before_the_offset(self):
        kernel, source, sums = self.sums(16, 16)
        result = kernel.output(256, "i8")
        kernel.Fixpipe(dst=result, **source, dstStride=16, quantPre=QF322B8_PRE, deqScalar=parameter(0.5, -9), reluEn=1)
        self.assert_result(kernel, result, quantized(np.maximum(sums, 0), 0.5, -9, "i8"))

    def test_integer_sums_can_be_shifted_first(self):
        kernel, source, sums = self.sums(16, 16, "i8")
        result = kernel.output(256, "i8")
        kernel.Fixpipe(dst=result, **source, dstStride=16, quantPre=REQ8, deqScalar=parameter(3, shift=4))
        self.assert_result(kernel, result, quantized(sums >> 4, 3, 0, "i8"))

    def test_a_cast_follows_the_saturation_mode(self):
        for saturates, most in (True, 65504), (False, np.inf):
            kernel, source, sums = self.sums(16, 16, scale=1024)
            result = kernel.output(256, "f16")
            kernel.SetSaturationFlag(value=saturates)
            kernel.Fixpipe(dst=result, **source, dstStride=16, quantPre=F322F16)
            self.assertGreater(np.abs(sums).max(), 65536)
            self.assert_result(kernel, result, np.where(np.abs(sums) > 65504, np.copysign(most, sums), sums))

    def test_atomics(self):
        for setter, combine in ("SetAtomicAdd", np.add), ("SetAtomicMax", np.maximum):
            kernel, source, sums = self.sums(20, 24)
            before = self.values(20, 24)
            result = kernel.in_gm(before, "f32")
            kernel.add(setter)
            kernel.Fixpipe(dst=result, **source, dstStride=24)
            self.assert_result(kernel, result, combine(before, sums))

    def test_fixpipe_has_a_barrier_that_the_bare_copy_lacks(self):
        for api, status in ("Fixpipe", 0), ("DataCopy", 1):
            kernel, source, _ = self.sums(16, 16)
            result = kernel.output(256, "f32")
            for _ in range(2):
                kernel.add(api, dst=result, **source, dstStride=32, isNz=1, unsynced=1)
            found, findings = kernel.run()
            self.assertEqual((found, "[race]" in findings), (status, bool(status)), findings)

    def test_parameters_from_l1_overwrite_the_fixpipe_buffer(self):
        kernel, source, _ = self.sums(16, 16)
        words = [parameter(1)] * 16
        copy = source | {"dst": kernel.output(256, "i8"), "dstStride": 16, "quantPre": VQF322B8_PRE}
        kernel.SetFixPipeConfig(table=kernel.in_table("C2PIPE2GM", words, "u64"))
        kernel.Fixpipe(**copy, cbufWorkspace=kernel.in_l1(words, "u64"))
        kernel.DataCopy(**copy)
        self.assert_finding(kernel, "error: DataCopy reads bytes [0, 128) of fixpipe buffer as quantPre, which are")

    def test_storing_the_padding_of_a_product_is_a_warning(self):
        kernel = Kernel()
        kernel.in_l0("B2", self.values(16, 16), "f16")
        rows = Tensor("A1", "f16", 1024)
        kernel.Fill(dst=rows, repeatTimes=1, blockNum=10)
        kernel.LoadData(dst=Tensor("A2", "f16"), src=rows, repeatTimes=1)
        kernel.Mmad(**product("f16", 10, 16, 16))
        kernel.store(product("f16", 16, 16, 16))
        self.assert_finding(kernel, "warning: Fixpipe reads bytes [640, 1024) of L0C as src, which are the padding")

    def test_checks(self):
        def prepare(kernel):
            kernel.output(8192, "f32")
            kernel.Fill(dst=Tensor("A1", "f16"), repeatTimes=1, blockNum=16)
            for position in "A2", "B2":
                kernel.Fill(dst=Tensor(position, "f16"), repeatTimes=1, blockNum=8)
            kernel.Mmad(**product("f16", 32, 16, 64))

        error = "error: Fixpipe"
        nz = {"isNz": 1, "dstStride": 32}
        split = nz | {"isChannelSplit": 1}
        halves = {"dst": replace(GM, kind="f16"), "quantPre": F322F16}
        to_l1 = halves | nz | {"dst": Tensor("C1", "f16", 1024)}
        table = Tensor("C1", "u64")
        vector = {"dst": replace(GM, kind="i8"), "quantPre": VQF322B8_PRE, "cbufWorkspace": table}
        batch = {"ndNum": 2, "srcNdStride": 1, "dstNdStride": 512}
        arguments = {"dst": GM, "src": L0C, "mSize": 16, "nSize": 32, "srcStride": 32, "dstStride": 32}
        wide = {"mSize": 1, "srcStride": 0}
        self.assert_rules(
            "Fixpipe",
            arguments,
            [
                ({}, {"src": Tensor("A1", "f32")}, f"{error} needs src in CO1, but it is in A1"),
                ({"src": L0C.at(64)}, {"src": L0C.at(32)}, f"{error} needs src to start at a multiple of 64"),
                ({"dst": GM.at(4)}, nz | {"dst": GM.at(4)}, f"{error} needs an NZ dst to start at a multiple of 32"),
                (wide | {"nSize": 4095}, wide | {"nSize": 4096}, f"{error} needs nSize between 0 and 4095"),
                ({"nSize": 24}, nz | {"nSize": 24}, f"{error} needs nSize to be a multiple of 16 for NZ"),
                (split | {"nSize": 24}, split | {"nSize": 20}, f"{error} needs nSize to be a multiple of 8 for NZ"),
                ({}, {"mSize": 8193}, f"{error} needs mSize between 0 and 8192"),
                ({}, {"mSize": 0}, "warning: Fixpipe does nothing, since mSize is 0"),
                ({}, {"ndNum": 0}, "warning: Fixpipe does nothing, since ndNum is 0"),
                ({"mSize": 1, "dstStride": 1}, {"dstStride": 0}, f"{error} needs dstStride between 1 and"),
                ({}, {"dstStride": 31}, f"{error} writes rows of 128 bytes only 124 bytes apart"),
                (nz, nz | {"dstStride": 31}, f"{error} writes strips of 1024 bytes only 992 bytes apart"),
                (batch, batch | {"srcNdStride": 513}, f"{error} needs srcNdStride between 1 and 512"),
                (batch, batch | {"dstNdStride": 0}, f"{error} needs dstNdStride between 1 and 65535"),
                ({}, {"unitFlag": 4}, f"{error} needs unitFlag to be 0, 2 or 3"),
                (split, {"isChannelSplit": 1}, f"{error} can split channels only from float to float in NZ"),
                (split, split | halves, f"{error} can split channels only"),
                (split, split | {"unitFlag": 3}, f"{error} can split channels only"),
                (halves, halves | {"quantPre": NO_QUANT}, f"{error} needs quantPre to be F322F16 from float to half"),
                (halves, halves | {"quantPre": QF322F16_PRE}, f"{error} needs quantPre to be F322F16"),
                ({}, {"dst": replace(GM, kind="i32")}, f"{error} is not supported from float to int32_t"),
                (to_l1, to_l1 | {"isNz": 0}, f"{error} writes L1 only as NZ"),
                (to_l1, nz | {"dst": Tensor("C1", "f32")}, f"{error} is not supported from float to float in L1"),
                (to_l1, to_l1 | {"dst": Tensor("VECIN", "f16")}, f"{error} needs dst in A1 / B1 / C1"),
                (vector, vector | {"quantPre": QF322B8_PRE}, f"{error} needs quantPre to be VDEQF16, VQF322B8_PRE or"),
                (
                    vector,
                    vector | {"cbufWorkspace": table.at(8)},
                    f"{error} needs cbufWorkspace to start at a multiple",
                ),
            ],
            prepare,
        )
        error = "error: DataCopy"
        int8 = {"dst": replace(GM, kind="i8")}
        self.assert_rules(
            "DataCopy",
            arguments,
            [
                ({"reluPre": 1}, {"reluPre": 2}, f"{error} needs reluPre between 0 and 1"),
                ({}, {"clipReluPre": 1}, f"{error} is not supported with clipReluPre or eltWiseOp"),
                ({}, {"nz2ndEn": 1}, f"{error} needs a call of SetFixpipeNz2ndFlag first"),
                ({}, int8 | {"quantPre": QF322B8_PRE}, f"{error} needs a call of SetFixpipePreQuantFlag first"),
                ({}, int8 | {"quantPre": VQF322B8_PRE}, f"{error} needs a call of SetFixPipeConfig first"),
            ],
            prepare,
        )
        buffer = Tensor("C2PIPE2GM", "u64")
        rules = [
            ({"table": buffer}, {"table": table}, "error: SetFixPipeConfig needs quantPre in C2PIPE2GM"),
            ({"table": buffer.at(128)}, {"table": buffer.at(64)}, "error: SetFixPipeConfig needs quantPre to start"),
        ]
        self.assert_rules("SetFixPipeConfig", {}, rules)
