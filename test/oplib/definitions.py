# RUN: pipewright op build %S/Inputs/project -o %t 2>&1 | FileCheck %s
# CHECK: warning: Pick is not built for 'ascend310b'
# RUN: env PACKAGE=%t %python %s
"""Each part of an operator's definition, through the `aclnn` functions that `op build` writes."""

import ctypes as c
import os
import re
import shutil
import unittest
from pathlib import Path

import numpy as np
from harness import (
    INPUTS,
    TBE,
    Case,
    Tensor,
    call,
    check,
    int_array,
    lib,
    pipewright,
    scalar,
    tensor_list,
    write,
    zeros,
)

PACKAGE = Path(os.environ["PACKAGE"])
FUNCTIONS = c.CDLL(str(PACKAGE / "op_api/lib/libcust_opapi.so"))


class Definitions(Case):
    def setUp(self):
        super().setUp()
        self.restart(ASCEND_CUSTOM_OPP_PATH=PACKAGE)

    def keep(self, x, bias, closed=False, word=b""):
        y, counts = zeros(10), zeros(2, "int64")
        call("KeepBetween", x, bias, int_array([2, 5]), closed, c.c_double(0.5), word, y, counts, library=FUNCTIONS)
        sides, rank = c.POINTER(c.c_int64)(), c.c_uint64()
        check(lib.aclGetViewShape(y, c.byref(sides), c.byref(rank)))
        self.assertEqual(rank.value, 1)
        return y.read()[: sides[0]].tolist(), counts.read().tolist()

    def test_optional_and_host_inputs_shaped_and_filled_outputs(self):
        floats, integers = Tensor(np.arange(10), "float32", strides=[2]), Tensor(np.arange(10), "int32")
        self.assertEqual(self.keep(floats, None, word=None), ([1, 1.5, 2], [103, 100]))
        self.assertEqual(self.keep(floats, Tensor([0.25], "float32")), ([1.25, 1.75, 2.25], [103, 100]))
        self.assertEqual(self.keep(floats, Tensor([7], "int32"), word=b"neg"), ([-8, -8.5, -9], [103, 100]))
        self.assertEqual(self.keep(integers, None, closed=True), ([1, 1.5, 2, 2.5], [104, 101]))

    def test_misses_say_what_there_is(self):
        x = zeros(10)
        self.assert_fails(161001, "x is null", self.keep, None, None)
        self.assert_fails(561000, ["wanted:  (float32 ND, int8 ND", "nearest"], self.keep, x, zeros(1, "int8"))
        self.assert_fails(561003, "tiling key 2; the nearest keys are [3, 0]", self.keep, x, None, word=b"no")

    def test_a_list_and_a_scalar(self):
        members, y = (
            [Tensor(np.full(shape, 10 * len(shape)), "int32") for shape in ((2,), (), (1, 3))],
            zeros(2, "int32"),
        )
        call("Pick", tensor_list(members), scalar(5, "int32"), int_array([2, 0]), y, library=FUNCTIONS)
        self.assertEqual(y.read().tolist(), [25, 15])

    def test_a_template_kernel_in_place(self):
        for dtype, times in (("float32", 10), ("int8", 2)):
            x = Tensor(np.arange(6).reshape(2, 3), dtype, strides=[1, 2])
            call("Repeat", x, c.c_int64(times), library=FUNCTIONS)
            np.testing.assert_array_equal(x.read(), np.arange(6).reshape(2, 3) * times)

    def test_each_damaged_file_is_named(self):
        files = [path.relative_to(PACKAGE) for path in PACKAGE.rglob("*") if path.is_file()]
        files = [path for path in files if "op_api" not in path.parts and not re.search("keep_between|pick", str(path))]
        self.assertEqual(len(files), 6)
        for number, file in enumerate(files):
            whole = (PACKAGE / file).read_bytes()
            for kind, content in enumerate((b"", whole[: len(whole) // 3], b"[1, 2]")):
                with self.subTest(file=str(file), content=content[:10]):
                    copy = shutil.copytree(PACKAGE, self.folder / f"{number}-{kind}")
                    write(copy / file, content)
                    self.restart(ASCEND_CUSTOM_OPP_PATH=copy)
                    x = zeros(3)
                    with self.assertRaisesRegex(Exception, f"^561[0-9]+: .*{copy / file}: "):
                        call("Repeat", x, c.c_int64(2), library=FUNCTIONS)

    def test_files_as_windows_saves_them(self):
        package = shutil.copytree(PACKAGE, self.folder / "vendors/mine")
        for path in package.rglob("*.json"):
            write(path, "\ufeff" + path.read_text().replace("\n", "\r\n").replace('":', '" :'))
        write(self.folder / "vendors/config.ini", "\ufeffload_priority = other , mine\r\n")
        self.restart(ASCEND_OPP_PATH=self.folder)
        self.assertEqual(self.keep(Tensor(np.arange(10), "float32"), None)[0], [1, 1.5, 2])

    def test_combinations_share_a_binary_unless_their_macros_differ(self):
        kernels = PACKAGE / TBE / "kernel/ascend910b"
        self.assertEqual(len({path.read_bytes() for path in kernels.glob("keep_between/*.o")}), 3)
        self.assertEqual(len(list(kernels.glob("repeat/*.o"))), 1)

    def test_a_faulty_project_leaves_the_package_as_it_was(self):
        package = shutil.copytree(PACKAGE, self.folder / "package")
        host, kernel = "op_host/operators.cpp", "op_kernel/keep_between.cpp"
        for number, (file, old, new, message) in enumerate(
            (
                (host, "DT_INT32, ge::DT_INT32}", "DT_INT32}", "gives 'bias' 2 types; it needs one, or 3"),
                (host, '"counts"', '"a b"', "has the name 'a b'"),
                (kernel, "void *ends, ", "", "has 7 parameters; it needs one for each of the 6 tensors"),
                (kernel, "IS(0)", "IS(kept)", "keep_between.cpp:8: error: TILING_KEY_IS takes a number"),
                (kernel, "void keep_between", "void keep", "expected a kernel named keep_between; there is only keep"),
            )
        ):
            project = shutil.copytree(INPUTS / "project", self.folder / str(number))
            write(project / file, (project / file).read_text().replace(old, new))
            self.assertIn(message, pipewright("op", "build", project, "-o", package, status=1))
        self.assertEqual([path.name for path in self.folder.glob(".*")], [])
        self.restart(ASCEND_CUSTOM_OPP_PATH=package)
        self.assertEqual(self.keep(Tensor(np.arange(10), "float32"), None)[0], [1, 1.5, 2])


unittest.main()
