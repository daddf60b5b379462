# RUN: %python %s
"""A vendor's `.pto` kernel takes the place of a built-in operator, and `list` and `explain` say so."""

import unittest

import numpy as np
from harness import Case, Tensor, call, pipewright, write, zeros


class Override(Case):
    def test_a_vendor_overrides_mul(self):
        project, opp = self.folder / "mul", self.folder / "opp"
        write(opp / "vendors/config.ini", "load_priority=other\n")
        pipewright("op", "new", "Mul", "--kernel", "pto", "-o", project)
        pipewright("op", "build", project, "--vendor", "mine", "--install", opp, "--no-aclnn")
        self.assertEqual((opp / "vendors/config.ini").read_text(), "load_priority=mine,other\n")

        values = np.arange(5000, dtype=np.float32)
        x, out = Tensor(values), zeros(5000)
        call("Mul", x, x, out)
        np.testing.assert_array_equal(out.read(), values * values)
        # The kernel that `op new` writes adds.
        self.restart(ASCEND_OPP_PATH=opp)
        call("Mul", Tensor(values, strides=[2]), x, out)
        np.testing.assert_array_equal(out.read(), values + values)
        self.assert_fails(561002, "x1, x2 and y must have one shape", call, "Mul", x, zeros(1), out)

        listed = pipewright("op", "list")
        self.assertRegex(listed, r"\n  Mul +mine, 1 entry, overrides built-in\n")
        self.assertRegex(listed, r"\n  Add +built-in, 9 entries\n")
        self.assertRegex(pipewright("op", "list", "--soc", "Ascend950PR_9599"), r"\n  Mul +built-in, 9 entries\n")

        def explain(dtype, status):
            return pipewright("op", "explain", "Mul", *["--input", dtype] * 2, f"--output={dtype}", status=status)

        self.assertRegex(
            explain("float32:5000", 0),
            r"1\. mine .*: serves it, with .*mul.json\n  2\. built-in .*: has it too, but comes later\n\n"
            r"Wanted: \(float32 ND, float32 ND\) -> \(float32 ND\), high_precision\n"
            r"Entry:  binList\[0\] .*\nBinary: .*/vendors/mine/.*/Mul_\w+\.o\n  tiling key 0: Mul_\w+_0, AIV\n",
        )
        self.assertRegex(explain("int8", 1), r"wanted:  \(int8 ND.*\n  nearest: binList\[0\] \(float32 ND")

    def test_a_pto_kernel_must_have_the_types_of_its_definition(self):
        pipewright("op", "new", "Sum2", "--kernel=pto", "-o", self.folder)
        host = self.folder / "op_host/sum2.cpp"
        write(host, host.read_text().replace("DT_FLOAT", "DT_INT32"))
        message = "sum2.pto: the pointer for 'x1' is to float, but the definition lists int32"
        self.assertIn(message, pipewright("op", "build", self.folder, status=1))

    def test_nothing_of_the_user_is_replaced(self):
        write(self.folder / "notes.txt", "mine")
        write(self.folder / "op_host/a.cpp", "")
        self.assertIn("exists already", pipewright("op", "new", "Foo", "-o", self.folder, status=2))
        self.assertIn("is not replaced", pipewright("op", "build", self.folder, "-o", self.folder, status=2))
        self.assertEqual((self.folder / "notes.txt").read_text(), "mine")

    def test_wrong_words(self):
        for message, *words in (
            ("usage:", "frob"),
            ("'a;b' is not", "new", "a;b"),
            ("'xor' is a C++ keyword; try XorCustom", "new", "Xor", "-o", self.folder),
            ("'half' already has a meaning", "new", "Half", "-o", self.folder),
            ("'Input' already has a meaning", "new", "Input", "-o", self.folder),
            ("--kernel needs a value", "new", "Foo", "--kernel"),
            ("expected an operator project", "build", self.folder),
            ("no folder for the SoC 'X'", "list", "--soc", "X"),
            ("not 'float:3y4'", "explain", "Mul", "--input", "float:3y4"),
        ):
            self.assertIn(message, pipewright("op", *words, status=2))
        for given, nearest in (("Srot", "Sort"), ("aclnnAdd", "Add"), ("AddM", "Add"), ("Matmul", "BatchMatMulV3")):
            self.assertIn(f"the nearest operator is {nearest}\n", pipewright("op", "explain", given, status=1))


unittest.main()
