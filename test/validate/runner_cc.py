# RUN: %python %s
"""The exported sources, built by `pipewright cc` and run on the ACL runtime."""

import os
import unittest
from unittest import mock

import numpy as np
from harness import ROOT, Scratch, X, kernel, scaling_kernel, write, write_case

RUNNER = "--runner=pipewright cc --pto-arch $PIPEWRIGHT_ARCH *.cpp -o main && ./main"
# Adds an index and the block's number to each element.
ADD_BOTH = """%narrow = arith.index_cast %n : index to i32
  %sum = arith.addi %narrow, %__pypto_spmd_block_num : i32
  pto.tadds ins(%tile, %sum : !tile, i32) outs(%tile : !tile)"""


class Cc(Scratch):
    def test_scalars_and_names_reach_the_kernel(self):
        third = (X.astype("f2") * np.float16(-1 / 3)).astype("f2")
        write_case("c/half", scaling_kernel("f16", name="main"), X.astype("f2"), third, {"atol": 0}, [-1 / 3])
        text = kernel("i32", ADD_BOTH, ", %n: index, %__pypto_spmd_block_num: i32", attributes='pto.target_arch = "a5"')
        write_case("c/whole", text, X.astype("i4"), X.astype("i4") - 8, scalars=[-9])
        write_case("c/told", text, X.astype("i4"), X.astype("i4") - 4, scalars=[-9, 5])
        results = self.results("c", RUNNER)
        for name in ("half", "whole", "told"):
            self.assert_ends(results[name], "OK", "runner-compare")

    def test_both_kinds_of_core_agree_with_the_interpreter(self):
        result = self.results(str(ROOT / "examples/cases/attention"), RUNNER)["attention"]
        self.assertEqual((result["stage"], result["compared_with"]), ("runner-compare", "virtual-npu"))

    def test_a_device_that_will_not_open(self):
        for name in "abc":
            write(f"c/{name}.pto", kernel())
        with mock.patch.dict(os.environ, PIPEWRIGHT_DEVICES="unopenable"):
            printed = self.validate("c", RUNNER, status=2, totals=(0, 0, 0))
        self.assertEqual(printed.count("aclrtSetDevice failed with 507033"), 1)


unittest.main()
