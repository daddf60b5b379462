# RUN: %python %s
"""Each way to fail names its stage and its cause, and costs one case."""

import shlex
import subprocess
import unittest

from harness import ENDLESS, ROOT, WAIT, Scratch, X, changed, kernel, scaling_kernel, write, write_case


class Stages(Scratch):
    def test_each_failure_stands_alone(self):
        write_case("c/good", scaling_kernel(), expected=X * 2.5, scalars=[2.5])
        write_case("c/wrong", expected=changed(X, (2, 5), 1))
        write_case("c/hangs", kernel(body=ENDLESS), timeout=1)
        write_case("c/deadlock", kernel(body=WAIT))
        write_case("c/race", flags=[])
        write_case("c/short", x=X[:3])
        write_case("c/invalid", kernel(body="pto.nonsense"))
        write_case("c/malformed")
        write("c/malformed/case.json", '{"kernel": "kernel.pto",\n "args": [}')
        results = self.results("c", "--step-limit=0", status=1)
        self.assertEqual(len(results), 8)
        self.assert_ends(results["good"], "OK", "compare")
        self.assert_ends(results["wrong"], "FAIL", "compare", "arg1 (%y) differs in 1 of 128 elements")
        self.assertIn("at [2, 5]: got 69, expected 1 within 0.0002", results["wrong"]["cause"])
        self.assert_ends(results["hangs"], "FAIL", "run", "timed out after 1 s")
        self.assert_ends(results["deadlock"], "FAIL", "check")
        self.assertIn("deadlock", [finding["kind"] for finding in results["deadlock"]["findings"]])
        self.assert_ends(results["race"], "FAIL", "check", "[race]")
        self.assert_ends(results["short"], "FAIL", "run", "[out-of-bounds]")
        self.assert_ends(results["invalid"], "FAIL", "compile", "c/invalid/kernel.pto:17:")
        self.assert_ends(results["malformed"], "FAIL", "case", "c/malformed/case.json:2:")

    def test_the_step_limit_ends_a_loop(self):
        write("k.pto", kernel(body=ENDLESS))
        self.assert_ends(self.results(".", "--step-limit=1000", status=1)["k"], "FAIL", "run", "[step-limit]")

    def test_says_whether_an_output_was_compared(self):
        write_case("c/with")
        write("c/without.pto", kernel())
        printed = self.validate("c", totals=(2, 0, 0))
        self.assertRegex(printed, r"OK +with +compared with the expected output")
        self.assertRegex(printed, r"OK +without +not compared: no expected output")
        self.assertIn("1 compared with an expected output, 1 without one", printed)

    def test_warnings_are_counted_and_kept(self):
        write("k.pto", kernel().replace("], strides", "] strides"))
        self.assertRegex(self.validate("."), "OK +k .*; 1 warning")
        self.assertIn("older spelling", self.results(".")["k"]["details"])

    def test_a_failure_comes_with_the_command_that_shows_it(self):
        write_case("c/it's", x=X[:3])
        command = self.validate("c", status=1).split("To see it again: ")[1].splitlines()[0]
        again = subprocess.run(shlex.split(command), capture_output=True, text=True)
        self.assertEqual(again.returncode, 1)
        self.assertIn("[out-of-bounds]", again.stderr)

    def test_a_bare_kernel_gets_sync_its_level_and_its_chip(self):
        write("c/planned.pto", kernel())
        write("c/placed.pto", kernel(address="addr = %start"))
        # Only A5 multiplies bf16.
        write("c/says_a5.pto", scaling_kernel("bf16", attributes='pto.target_arch = "a5"'))
        write("c/needs_a5.pto", scaling_kernel("bf16"))
        statuses = {name: result["status"] for name, result in self.results("c", status=1).items()}
        self.assertEqual(statuses, {"planned": "OK", "placed": "OK", "says_a5": "OK", "needs_a5": "FAIL"})
        self.validate("--pto-arch", "a5", "c", totals=(4, 0, 0))
        as_written = self.results("c/planned.pto", "--enable-insert-sync=false", status=1)
        self.assert_ends(as_written["planned"], "FAIL", "check", "[race]")

    def test_the_flags_of_a_case_come_last(self):
        write_case("c/k", scaling_kernel("bf16"), flags="--pto-arch=a5 --enable-insert-sync", args=[])
        self.validate("c", "--pto-arch=a3", totals=(1, 0, 0))

    def test_all_kernels_of_a_bare_file_run(self):
        trap = "func.func @z() {\n  pto.trap\n  return\n}\n"
        write("c/two.pto", "func.func @a() {\n  return\n}\n" + trap)
        write("c/helper.pto", "func.func @f(%t: !pto.tile_buf<vec, 4x32xf32>) {\n  return\n}\n")
        write("c/empty.pto", "")
        results = self.results("c", status=1)
        self.assert_ends(results["two"], "FAIL", "run", "two.pto:5:")
        self.assertIn("--entry=z", results["two"]["details"])
        self.assert_ends(results["helper"], "SKIP", "run", "only pointers and scalars")
        self.assert_ends(results["empty"], "FAIL", "compile", "no function")

    def test_a_proof_can_be_required(self):
        body = "func.call @elsewhere() : () -> ()"
        never = f"%no = arith.cmpi eq, %n, %c0 : index\n scf.if %no {{ {body} }}"
        text = kernel(body=never, scalars=", %n: index")
        write("k.pto", text.replace("func.func @k", "func.func private @elsewhere()\nfunc.func @k"))
        self.assertIn("warning: the checker could not prove", self.validate(".", totals=(1, 0, 0)))
        self.assert_ends(self.results(".", "--require-proof", status=1)["k"], "FAIL", "check", "could not prove")

    def test_the_examples(self):
        self.validate(str(ROOT / "examples/cases"), totals=(4, 0, 0))


unittest.main()
