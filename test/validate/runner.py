# RUN: %python %s
"""--export and --runner, with shell commands in place of a board."""

import json
import os
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from harness import ROOT, Scratch, X, kernel, rows, scaling_kernel, write, write_case

# All that the kernels here do.
COPY = "cp arg0.bin arg1.out.bin"


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class Export(Scratch):
    def test_writes_sources_and_data(self):
        write_case("c/S/k", scaling_kernel(), expected=X * 2, scalars=[2])
        self.validate("c", "--export=e")
        files = sorted(path.name for path in Path("e/S/k").iterdir())
        data = ["arg0.bin", "arg1.bin", "arg1.expected.npy", "export.json"]
        self.assertEqual(files, [*data, "kernel.cpp", "launch.cpp", "main.cpp"])
        self.assertEqual(Path("e/S/k/arg0.bin").read_bytes(), X.tobytes())
        self.assertEqual(Path("e/S/k/arg1.bin").read_bytes(), bytes(X.nbytes))
        np.testing.assert_array_equal(np.load("e/S/k/arg1.expected.npy"), X * 2)
        pin = json.loads((ROOT / "pto-isa.pin").read_text())
        self.assertEqual(json.loads(Path("e/S/k/export.json").read_text())["pto_isa_commit"], pin["commit"])

    def test_a_faulty_case_is_exported_but_not_run(self):
        write_case("c/race", flags=[])
        self.assert_ends(self.results("c", "--export=e", "--runner=touch ran", status=1)["race"], "FAIL", "check")
        self.assertTrue(Path("e/race/main.cpp").exists())
        self.assertFalse(Path("e/race/ran").exists())

    def test_leaves_nothing_stale_and_replaces_nothing_foreign(self):
        write_case("c/k")
        self.assertIn("files that no export wrote", self.validate("c", "--export=c", status=2))
        write("mine/k/main.cpp", "mine")
        self.assertIn("files that no export wrote", self.validate("c", "--export=mine", status=2))
        self.assertEqual(Path("mine/k/main.cpp").read_text(), "mine")

        self.validate("c", "--export=e")
        write_case("c/k", args=[{"file": "../../e/k/arg0.bin"}])
        self.assertIn("the export would replace this file", self.validate("c", "--export=e", status=2))
        write("e/k/build.sh", "mine")
        write_case("c/k", "nonsense")
        self.validate("c", "--export=e", status=1)
        self.assertEqual(sorted(path.name for path in Path("e/k").iterdir()), ["build.sh", "export.json"])

    def test_several_devices_are_not_exported(self):
        results = self.results(str(ROOT / "examples/cases/all_reduce"), "--runner=false")
        self.assert_ends(results["all_reduce"], "SKIP", "export", "needs several devices")


class Runner(Scratch):
    def assert_ends_soon(self, process):
        deadline = time.monotonic() + 60
        while is_running(process):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def test_compares_what_the_runner_leaves(self):
        write_case("c/copies")
        write_case("c/doubles", scaling_kernel(), expected=X * 2, scalars=[2])
        write("c/bare_copies.pto", kernel())
        write("c/bare_negates.pto", kernel(body="pto.tneg ins(%tile : !tile) outs(%tile : !tile)"))
        results = self.results("c", f"--runner={COPY}", "--tsv=r.tsv", status=1)
        self.assert_ends(results["copies"], "OK", "runner-compare")
        self.assert_ends(results["doubles"], "FAIL", "runner-compare", "at [3, 31]: got 127, expected 254")
        self.assertEqual(rows("r.tsv")["bare_copies"]["info"], "validation=simulator-golden")
        self.assert_ends(results["bare_negates"], "FAIL", "runner-compare", "differs in 128 of 128")

    def test_an_earlier_output_does_not_count(self):
        write_case("c/k")
        self.validate("c", "--export=e", f"--runner={COPY}")
        results = self.results("c", "--export=e", "--runner=true", status=1)
        self.assert_ends(results["k"], "FAIL", "runner-compare", "left no arg1.out.bin")
        results = self.results("c", "--export=e", "--runner=head -c 8 arg0.bin > arg1.out.bin", status=1)
        self.assert_ends(results["k"], "FAIL", "runner-compare", "has 2 elements")

    def test_a_failure_keeps_its_status_and_its_log(self):
        write_case("c/k")
        runner = f"--runner={COPY}; echo building; echo 'x.cpp: error: no 1507033' >&2; exit 7"
        results = self.results("c", "--export=e", runner, "--tsv=r.tsv", status=1)
        self.assert_ends(results["k"], "FAIL", "runner", "exit status 7: x.cpp: error: no 1507033")
        self.assertRegex(rows("r.tsv")["k"]["info"], "^exit=7 ")
        self.assertEqual(Path("e/k/runner.log").read_text(), "building\nx.cpp: error: no 1507033\n")
        self.assertIn("needs a command", self.validate("c", "--runner=", status=2))

    def test_the_case_reaches_the_command_as_text(self):
        name = "$(touch hit); 'k'"
        write_case(f"c/{name}", flags=["--enable-insert-sync", "--pto-arch=a5"])
        runner = f'--runner=echo "$PIPEWRIGHT_CASE $PIPEWRIGHT_ARCH $PIPEWRIGHT_KERNEL_KIND $PIPEWRIGHT_SLOT"; {COPY}'
        self.validate("c", "--export=e", runner)
        self.assertEqual(Path(f"e/{name}/runner.log").read_text(), f"{name} a5 vector 0\n")
        self.assertEqual(list(Path().rglob("hit")), [])

    def test_one_runner_at_a_time(self):
        for name in "abc":
            write_case(f"c/{name}")
        self.validate("c", "-j3", "--export=e", f"--runner=mkdir ../busy && sleep 0.1 && rmdir ../busy && {COPY}")

    def test_a_runner_that_hangs_ends_with_all_that_it_started(self):
        write_case("c/k", timeout=60)
        runner = "--runner=sleep 600 & echo $! > child; while :; do head -c 100000 /dev/zero; sleep 0.05; done"
        results = self.results("c", "--export=e", "--timeout=2", runner, status=1)
        self.assert_ends(results["k"], "FAIL", "runner", "timed out after 2 s")
        self.assertLess(Path("e/k/runner.log").stat().st_size, 1 << 20)
        self.assert_ends_soon(int(Path("e/k/child").read_text()))

    def test_a_runner_ends_with_validate(self):
        write_case("c/k")
        os.mkfifo("child")
        command = ["pipewright", "validate", "c", "--export=e", "--runner=sleep 600 & echo $! > ../../child; wait"]
        with subprocess.Popen(command) as process:
            child = int(Path("child").read_text())
            process.kill()
        self.assert_ends_soon(child)

    def test_a_device_that_will_not_open_stops_the_run(self):
        for name in "abcd":
            write_case(f"c/{name}")
        for failure in ("echo aclrtSetDevice failed: 507033; exit 1", "exit 69", "echo 'ret=507033.'"):
            runner = f'--runner=echo >> ../runs; if [ "$PIPEWRIGHT_CASE" = a ]; then {COPY}; else {failure}; fi'
            write("e/runs", "")
            printed = self.validate("c", "--export=e", runner, "--tsv=r.tsv", status=2, totals=(1, 0, 0))
            self.assertRegex(printed, "Stopped: the device would not open.*3 of 4 cases did not finish")
            self.assertEqual((list(rows("r.tsv")), Path("e/runs").read_text()), (["a"], "\n\n"))


unittest.main()
