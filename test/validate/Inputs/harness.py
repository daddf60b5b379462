"""Writes small cases into a scratch folder, and runs `pipewright validate` there."""

import csv
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
SHAPE = (4, 32)
X = np.arange(128, dtype=np.float32).reshape(SHAPE)
WAIT = "pto.wait_flag[<PIPE_MTE2>, <PIPE_V>, <EVENT_ID0>]"
# Each trip loads again, and there are 2**62.
ENDLESS = """%many = arith.constant 4611686018427387904 : index
  scf.for %i = %c0 to %many step %c1 { pto.tload ins(%from : !window) outs(%tile : !tile) }"""


def kernel(element="f32", body="", scalars="", name="k", address="", attributes=""):
    """Loads %x into %tile, runs the body, and stores %tile to %y."""
    return f"""!view = !pto.tensor_view<4x32x{element}>
!window = !pto.partition_tensor_view<4x32x{element}>
!tile = !pto.tile_buf<vec, 4x32x{element}>
module attributes {{{attributes}}} {{
func.func @{name}(%x: !pto.ptr<{element}>, %y: !pto.ptr<{element}>{scalars}) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c32 = arith.constant 32 : index
  %start = arith.constant 0 : i64
  %x_view = pto.make_tensor_view %x, shape = [%c4, %c32], strides = [%c32, %c1] : !view
  %y_view = pto.make_tensor_view %y, shape = [%c4, %c32], strides = [%c32, %c1] : !view
  %from = pto.partition_view %x_view, offsets = [%c0, %c0], sizes = [%c4, %c32] : !view -> !window
  %to = pto.partition_view %y_view, offsets = [%c0, %c0], sizes = [%c4, %c32] : !view -> !window
  %tile = pto.alloc_tile {address} : !tile
  pto.tload ins(%from : !window) outs(%tile : !tile)
  {body}
  pto.tstore ins(%tile : !tile) outs(%to : !window)
  return
}}
}}
"""


def scaling_kernel(element="f32", **more):
    body = f"pto.tmuls ins(%tile, %factor : !tile, {element}) outs(%tile : !tile)"
    return kernel(element, body, f", %factor: {element}", **more)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text if isinstance(text, bytes) else os.fsencode(text))


def write_case(folder, text=None, x=X, expected=X, output=None, scalars=(), **fields):
    write(f"{folder}/kernel.pto", text or kernel())
    np.save(f"{folder}/x.npy", x)
    np.save(f"{folder}/y.npy", expected)
    args = [{"file": "x.npy"}, {"expected": "y.npy", **(output or {})}, *({"value": each} for each in scalars)]
    case = {"kernel": "kernel.pto", "flags": ["--enable-insert-sync"], "block_dim": 1, "args": args, **fields}
    write(f"{folder}/case.json", json.dumps(case, indent=1))


def changed(array, index, value):
    array = array.copy()
    array[index] = value
    return array


def rows(path):
    with Path(path).open(encoding="utf-8", newline="") as table:
        return {row["testcase"]: row for row in csv.DictReader(table, delimiter="\t")}


class Scratch(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(folder)

    def validate(self, *words, status=0, totals=None):
        """Returns all that it printed."""
        done = subprocess.run(["pipewright", "validate", *words], capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        if totals:
            self.assertEqual(done.stdout.splitlines()[-1], "OK {} / FAIL {} / SKIP {}".format(*totals), done.stdout)
        return done.stdout + done.stderr

    def results(self, *words, status=0):
        """By name, as --json gives them."""
        self.validate(*words, "--json=results.json", status=status)
        return {case["name"]: case for case in json.loads(Path("results.json").read_text("utf-8"))["cases"]}

    def assert_ends(self, result, status, stage, cause=""):
        self.assertEqual((result["status"], result["stage"]), (status, stage), result)
        self.assertIn(cause, result["cause"])
