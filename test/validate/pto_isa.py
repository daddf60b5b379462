# RUN: %python %s
"""The pin, its script, and --pto-isa, on small repositories that stand in for the library."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

from harness import ROOT, Scratch, kernel, scaling_kernel, write

HEADER = """#include "common/calls.hpp"
#ifdef __CPU_SIM
#include <pto/cpu/calls.hpp>
#endif
#define AICORE \\
  [aicore]
namespace pto {
enum class TileType { Vec, Mat };
enum class BLayout : int { RowMajor = 0 };
enum class SLayout { NoneBox };
enum class PadValue { Null };
enum class CompactMode { Null };
enum class Layout { ND };
enum class Op { TLOAD, TMULS };
template <int... N> struct Shape {};
template <int... N> struct Stride {};
template <typename T> class GlobalTensor;
template <typename T> using Tile = T;
}
"""
CALLS = """template <typename T> void TASSIGN(T &tile);
template <typename T> Event<T> TLOAD(T &tile);
template <typename T> Event &TSTORE(T &tile) { return TMULS(tile); }
// void TMULS(T &tile);
const char *text = "void TMULS(T &tile);";
"""


def git(folder, *words):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", "-C", folder, *identity, *words], text=True).strip()


def commit(folder, message="a change"):
    git(folder, "init", "--quiet")
    git(folder, "add", ".")
    git(folder, "commit", "--quiet", "--allow-empty", "-m", message)
    return git(folder, "rev-parse", "HEAD")


class Checkout(Scratch):
    def setUp(self):
        super().setUp()
        write("isa/include/pto/pto-inst.hpp", HEADER)
        write("isa/include/pto/common/calls.hpp", CALLS)
        write("isa/include/pto/cpu/calls.hpp", "void TMULS(Tile &tile);")
        write("isa/include/pto/unreached.hpp", "void TMULS(Tile &tile);")
        write("c/copies.pto", kernel())

    def test_a_missing_name_fails_its_kernel_before_any_runner(self):
        write("c/scales.pto", scaling_kernel())
        runner = '--runner=test -d "$PTO_ISA_ROOT/include" && cp arg0.bin arg1.out.bin'
        results = self.results("c", "--pto-isa=isa", runner, status=1)
        self.assert_ends(results["copies"], "OK", "runner-compare")
        self.assertEqual(
            (results["scales"]["stage"], results["scales"]["cause"]), ("pto-isa", "isa does not declare TMULS")
        )

    def test_an_enumerator_must_be_in_its_own_type(self):
        write("isa/include/pto/pto-inst.hpp", HEADER.replace("PadValue { Null }", "PadValue { Zero }"))
        self.assertIn("does not declare PadValue::Null", self.validate("c", "--pto-isa=isa", status=1))

    def test_says_when_it_is_not_the_pinned_revision(self):
        pinned = json.loads((ROOT / "pto-isa.pin").read_text())["commit"]
        commit(".")
        self.assertIn("git cannot tell its revision", self.validate("c", "--pto-isa=isa"))
        found = commit("isa")
        self.assertIn(f"it is at {found}, not at the pinned revision {pinned}", self.validate("c", "--pto-isa=isa"))
        self.assertIn("not a checkout of pto-isa", self.validate("c", "--pto-isa=c", status=2))


class Script(Scratch):
    def setUp(self):
        super().setUp()
        write("isa/file", "")
        self.commits = [commit("isa", str(number)) for number in range(3)]
        self.pin(self.commits[1])
        commit("project")

    def pin(self, revision):
        write("project/pto-isa.pin", json.dumps({"repository": str(Path("isa").resolve()), "commit": revision}))

    def script(self, *words, status=0):
        command = [sys.executable, ROOT / "scripts/update_pto_isa_pin.py", "--root=project", *words]
        done = subprocess.run(command, capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stderr

    def test_moves_only_forwards(self):
        pinned = lambda: json.loads(Path("project/pto-isa.pin").read_text())["commit"]  # noqa: E731
        self.assertIn("does not descend", self.script("--commit", self.commits[0][:10], status=1))
        self.script("--commit=absent", status=1)
        self.assertEqual(pinned(), self.commits[1])
        self.script()
        self.assertEqual(pinned(), self.commits[2])

    def test_the_check_finds_copies_and_needs_no_repository(self):
        Path("isa").rename("gone")
        self.script("--check")
        for line in (f"git checkout {self.commits[1][:8]}", "PTO_ISA_COMMIT=" + "1a" * 20, "pto-isa at `" + "2b" * 4):
            write("project/notes.md", f"first\n{line}\n")
            commit("project")
            self.assertIn("notes.md:2: error", self.script("--check", status=1))
        self.pin("main")
        self.assertIn("a full id", self.script("--check", status=1))


unittest.main()
