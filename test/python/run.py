# RUN: %python %s
import ctypes
import ctypes.util
import json
import pickle
import platform
import subprocess
import unittest

import numpy as np
import pipewright
from kernels import ALL_REDUCE, MATMUL, SCALE, SOFTMAX, SPIN, normal, softmax_of
from numpy.testing import assert_allclose, assert_array_equal


def softmax(arguments, **options):
    return pipewright.run(SOFTMAX, arguments, sync="auto", **options)


class Data(unittest.TestCase):
    def test_arguments_go_in_order_by_name_or_by_position(self):
        x = normal((16, 256))
        for arguments in [[x, None, 16], {"x": x, "rows": np.int32(16)}, {0: x, "%rows": np.array(16)}]:
            result = softmax(arguments)
            self.assertEqual((result.verdict, list(result)), ("clean", ["x", "y"]))
            assert_allclose(result["y"], softmax_of(x), atol=1e-6)
            self.assertIs(result[1], result["%y"])

    def test_the_callers_arrays_do_not_change(self):
        y = np.full((2, 8, 256), 7, np.float32)
        result = softmax([normal((8, 256)), y, 8])
        assert_array_equal(y, 7)
        self.assertEqual(result["y"].shape, y.shape)
        assert_allclose(result["y"].sum(axis=2), [[1] * 8, [7 * 256] * 8], rtol=1e-5)

    def test_the_kernel_sees_c_order_however_the_array_is_stored(self):
        x = normal((8, 256))
        frozen = np.frombuffer(x.tobytes(), np.float32)
        for stored in [np.asfortranarray(x), x.astype(">f4"), np.repeat(x, 2, axis=1)[:, ::2], frozen]:
            assert_allclose(softmax([stored, None, 8])["y"], softmax_of(x), atol=1e-6)

    def test_floats_that_numpy_lacks_keep_the_dtype_that_they_came_in(self):
        # In bf16, 1.5 is 0x3FC0 and 3 is 0x4040.
        for dtype in ["u2", "V2"]:
            result = pipewright.run(SCALE.replace("TYPE", "bf16"), [np.array([0x3FC0], "u2").view(dtype), 2.0])["x"]
            self.assertEqual((result.dtype, result.view("u2")[0]), (dtype, 0x4040))

    def test_a_float_scalar_keeps_every_bit(self):
        for by in [0.1, np.float32(1 / 3), 1e-40, -np.inf]:
            result = pipewright.run(SCALE.replace("TYPE", "f32"), [np.ones(1, np.float32), by])
            self.assertEqual(result["x"][0], np.float32(by))

    def test_the_seed_chooses_what_is_not_given(self):
        first, again, other = (softmax({"rows": 8}, seed=seed) for seed in (1, 1, 2**64 - 1))
        assert_array_equal(first["x"], again["x"])
        self.assertFalse(np.array_equal(first["x"], other["x"]))
        assert_allclose(first["y"], softmax_of(first["x"]), atol=1e-6)

    def test_blocks(self):
        a, b = normal((256, 128), np.float16), normal((128, 256), np.float16, seed=1)
        result = pipewright.run(MATMUL, [a, b, None, 256, 256, 128], block_dim=4, sync="auto", outputs=["c"])
        assert_allclose(result["c"], a.astype(float) @ b.astype(float), atol=1e-3)
        self.assertRaisesRegex(KeyError, "no output 'a'; the run has c", lambda: result["a"])

    def test_ranks(self):
        x = normal((3, 6, 256))
        arguments = {"rows": 6, **{f"x@{rank}": x[rank] for rank in range(3)}}
        result = pipewright.run(ALL_REDUCE, arguments, ranks=3, sync="auto")
        for key in ["x@0", "x@1", "0@2"]:
            assert_allclose(result[key], x.sum(axis=0), atol=1e-5)
        self.assertIsNone(result.timing)

    def test_the_callers_rounding_mode_does_not_reach_the_kernel(self):
        libm = ctypes.CDLL(ctypes.util.find_library("m"))
        upward = {"x86_64": 0x800, "aarch64": 0x400000}[platform.machine()]
        x = normal((8, 256))
        expected = softmax([x, None, 8])["y"]
        self.assertEqual(libm.fesetround(upward), 0)
        self.addCleanup(libm.fesetround, 0)
        assert_array_equal(softmax([x, None, 8])["y"], expected)


class Reports(unittest.TestCase):
    def test_timing_is_that_of_the_command(self):
        command = ["pipewright", "run", SOFTMAX, "--enable-insert-sync", "--scalars=16", "--json=-"]
        expected = json.loads(subprocess.check_output(command))
        result = pickle.loads(pickle.dumps(softmax({"rows": 16}, profile=True)))
        self.assertEqual(result.timing.cycles, expected["cycles"])
        self.assertEqual([vars(wait) for wait in result.timing.waits], expected["waits"])
        self.assertEqual([vars(use) for use in result.timing.pipes], expected["pipes"])
        self.assertIn("texp", str(json.loads(result.profile.trace)["traceEvents"]))
        self.assertIn("Softmax over each row", result.profile.page)

    def test_faults_of_the_run_are_findings(self):
        self.assertEqual(pipewright.run(SOFTMAX, {"rows": 8}).errors[0].kind, "race")
        self.assertEqual(pipewright.run(SOFTMAX, {"rows": 8}, sanitize=False).verdict, "clean")
        self.assertEqual(pipewright.run(SPIN, {"n": 1000}, step_limit=1e2).errors[0].kind, "step-limit")
        for rows in [0, 8]:
            short = softmax([normal((rows, 256)), None, 16])
            self.assertEqual((short.verdict, short.errors[0].kind, short.timing), ("faulty", "out-of-bounds", None))

    def test_a_kernel_that_does_not_compile_raises(self):
        self.assertRaisesRegex(pipewright.KernelError, "<string>:1:", pipewright.run, "func.func @f(")

    def test_what_does_not_fit_is_named(self):
        x = normal((8, 256))
        for arguments, options, message in [
            ([x.astype(float)], {}, "argument 0: expected elements of float32, but found float64"),
            ([np.array([None])], {}, "argument 0: expected elements of float32, but found the dtype"),
            ({"z": x}, {}, r"no parameter 'z'; the kernel has 0 \(%x\), 1 \(%y\), 2 \(%rows\)"),
            ({"x": x, 0: x}, {}, "parameter 0 is given twice"),
            ({"rows": x}, {}, "argument rows: parameter 2 is not a pointer"),
            ({"rows": 1.5}, {}, "expected an integer"),
            ([], {"block_dim": 0}, "block_dim is an integer from 1 to 65535, not 0"),
            ([], {"outputs": ["rows"]}, "parameter rows has no buffer"),
            ([], {"entry": "other"}, "other"),
            ([], {"ranks": 2, "profile": True}, "knows one device"),
        ]:
            self.assertRaisesRegex(ValueError, message, softmax, arguments, **options)
        self.assertRaisesRegex(TypeError, "a list or a dict, not a ndarray", softmax, x)


unittest.main()
