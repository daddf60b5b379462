# RUN: %python %s
"""Finding, reading and choosing cases."""

import json
import os
import unittest
from pathlib import Path

import numpy as np
from harness import Scratch, X, kernel, scaling_kernel, write, write_case


class Reading(Scratch):
    def test_the_first_format_of_a_case(self):
        write_case("c/k", scaling_kernel(), expected=X * 3)
        stored = """{"kernel": "kernel.pto", "flags": ["--pto-arch=a3", "--pto-level=level2", "--enable-insert-sync"],
          "block_dim": 1, "args": [{"file": "x.npy"},
          {"file": "x.npy", "expected": "y.npy", "atol": 0.0, "rtol": 0.0, "dtype": "f32"}, {"value": 3}]}"""
        for text in (stored, "\ufeff" + stored.replace("\n", "\r\n")):
            write("c/k/case.json", text)
            self.assertEqual(self.results("c")["k"]["compared_with"], "expected-output")

    def test_scalars_arrive_exactly(self):
        exact = {"atol": 0}
        for name, value in [("third", 1 / 3), ("tiny", 1e-30), ("negative", -7), ("infinite", "-inf")]:
            expected = (X + 1) * np.float32(value)
            write_case(f"c/{name}", scaling_kernel(), X + 1, expected, exact, [value])
        self.validate("c", totals=(4, 0, 0))

    def test_a_fault_names_its_field(self):
        faults = {
            "": "the file is empty",
            "[]": "a case must be an object",
            "[" * 100_000: "nested more than 50 deep",
            '{"args": [{"value": NaN}]}': 'put NaN and Infinity in quotes, as "nan"',
            '{"kernel": 3}': "kernel must be a string",
            '{"kernel": "none.pto"}': "none.pto: error: No such file",
            '{"block_dim": 0}': "block_dim must be a whole number from 1 to 65535, not 0",
            '{"block_dim": 1.5}': "not 1.5",
            '{"blockdim": 2}': "did you mean 'block_dim'?",
            '{"flags": ["--jobs=2"]}': "Unknown command line argument '--jobs=2'",
            '{"flags": ["--help"]}': "Unknown command line argument '--help'",
            '{"flags": ["other.pto"]}': "'other.pto' is not a flag",
            '{"flags": ["--pto-arch=a7"]}': "--pto-arch is a2, a3 or a5",
            '{"entry": "none"}': "no function is named 'none'",
            '{"args": {}}': "args must be a list",
            '{"args": ["x.npy"]}': "args[0] must be an object",
            '{"args": [{}, {"expcted": "y.npy"}]}': "args[1].expcted is not a key of a case; did you mean 'expected'?",
            '{"args": [{}, {"expected": "y.npy", "expected": "x.npy"}]}': "the key 'expected' is there twice",
            '{"args": [{"atol": -1}]}': "args[0].atol must be a number, 0 or more",
            '{"args": [{"file": "x.txt"}]}': "must name a .npy or .bin file",
            '{"args": [{"file": "x.npy", "value": 1}]}': "exclude each other",
            '{"args": [{"value": 1}]}': "for a pointer, but found '1'",
            '{"args": [{}, {}, {}]}': "there is no parameter '2'",
            '{"scalars": [1]}': "scalars: expected at most 0",
            "{}".encode("utf-16"): "this is not UTF-8",
        }
        for number, text in enumerate(faults):
            write_case(f"c/{number}")
            write(f"c/{number}/case.json", text)
        write_case("c/good")
        results = self.results("c", status=1)
        self.assertEqual(results.pop("good")["status"], "OK")
        self.assertEqual({result["status"] for result in results.values()}, {"FAIL"})
        for number, cause in enumerate(faults.values()):
            self.assertIn(cause, results[str(number)]["cause"])

    def test_a_foreign_key_is_a_warning(self):
        write_case("c/k", owner="kernels team", description="fine", _note="fine")
        self.assertEqual(len(self.results("c")["k"]["warnings"]), 1)

    def test_a_case_file_that_is_no_file(self):
        Path("c/pipe").mkdir(parents=True)
        os.mkfifo("c/pipe/case.json")
        Path("c/link").mkdir()
        Path("c/link/case.json").symlink_to("nowhere")
        self.validate("c", status=1, totals=(0, 2, 0))


class Finding(Scratch):
    def names(self, *words):
        return self.validate("--list", *words).splitlines()

    def test_names_are_paths_and_never_the_same(self):
        write_case("c/add")
        for path in ("c/add.pto", "c/sub/add.pto", "c/.hidden/k.pto", "c/a\tb.pto", "c/a\\x09b.pto", "d/add.pto"):
            write(path, kernel())
        Path("c/sub/circle").symlink_to("..")
        self.assertEqual(self.names("c"), ["a\\x09b", "a\\x09b.pto", "add", "add.pto", "sub/add"])
        self.assertEqual(self.names("c/sub/add.pto", "d", "d/"), ["c/sub/add", "d/add"])
        for root in ("c/add", "c/add/", "c/add/case.json", "c/add.pto"):
            self.assertEqual(self.names(root), ["add"])

    def test_a_kernel_of_a_case_is_not_a_case_too(self):
        write("c/kernels/shared.pto", kernel())
        write("c/kernels/alone.pto", kernel())
        write("c/small/case.json", json.dumps({"kernel": "../kernels/shared.pto"}))
        self.assertEqual(self.names("c"), ["kernels/alone", "small"])

    def test_nothing_to_run_is_an_error(self):
        write("c/notes.txt", "")
        self.assertIn("there is no case.json and no .pto file", self.validate("c", status=2))
        self.assertIn("No such file", self.validate("d", status=2))
        self.assertIn("is not a folder", self.validate("c/notes.txt", status=2))
        self.assertIn("name a folder", self.validate(status=2))


class Choosing(Scratch):
    NAMES = ("Qwen/add", "Qwen/norm", "deep/add", "deep/rope", "top")

    def setUp(self):
        super().setUp()
        for name in self.NAMES:
            write(f"c/{name}.pto", kernel())

    def skipped(self, *words):
        return {name: each["cause"] for name, each in self.results("c", *words).items() if each["status"] == "SKIP"}

    def test_filters(self):
        listed = self.validate("c", "--list", "--filter=add$", "--filter", "^top", "--exclude=^deep/")
        self.assertEqual(listed.split(), ["Qwen/add", "top"])
        self.assertIn("no case is left", self.validate("c", "--filter=absent", status=2))
        self.assertIn("not a regular expression", self.validate("c", "--filter=(", status=2))

    def test_shards_share_out_every_case_once(self):
        for count in (1, 2, 7):
            parts = [self.validate("c", "--list", f"--shard={own + 1}/{count}").split() for own in range(count)]
            self.assertCountEqual([name for part in parts for name in part], self.NAMES)
            self.assertLessEqual(max(map(len, parts)) - min(map(len, parts)), 1)
        self.validate("c", "--shard=7/7", totals=(0, 0, 0))
        for shard in ("0/2", "3/2", "1", "1/0", "a/b"):
            self.assertIn("I from 1 to N", self.validate("c", f"--shard={shard}", status=2))

    def test_skips_by_sample_case_and_glob(self):
        self.assertEqual(list(self.skipped("--skip=Qwen,top")), ["Qwen/add", "Qwen/norm", "top"])
        self.assertEqual(list(self.skipped("--skip=add")), ["Qwen/add", "deep/add"])
        self.assertEqual(list(self.skipped("--skip=*/r*")), ["deep/rope"])
        self.assertIn("no case is named 'ad'", self.validate("c", "--skip=ad", totals=(5, 0, 0)))

    def test_a_skip_list_gives_reasons(self):
        write("c/own/case.json", json.dumps({"skip": "not written yet"}))
        write("skips.txt", "\ufeff# known\r\n\r\n  deep/rope\u00a0# needs two cards\r\n./top.pto")
        reasons = {"deep/rope": "needs two cards", "own": "not written yet", "top": "listed at skips.txt:4"}
        self.assertEqual(self.skipped("--skip-list=skips.txt"), reasons)
        self.assertIn("none.txt: error", self.validate("c", "--skip-list=none.txt", status=2))


unittest.main()
