from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[3]
SOFTMAX = ROOT / "examples/softmax.pto"
MATMUL = ROOT / "examples/matmul.pto"
ATTENTION = ROOT / "examples/attention.pto"
ALL_REDUCE = ROOT / "examples/all_reduce.pto"
# Line 35 races with line 23 when parameter 3 is zero.
ZERO_TRIP = ROOT / "test/run/faulty/race_on_zero_trip.pto"

SCALE = """
func.func @scale(%x: !pto.ptr<TYPE>, %by: TYPE) {
  %c0 = arith.constant 0 : index
  %old = pto.load_scalar %x[%c0] : !pto.ptr<TYPE> -> TYPE
  %new = arith.mulf %old, %by : TYPE
  pto.store_scalar %new, %x[%c0] : !pto.ptr<TYPE>, TYPE
  return
}
"""

SPIN = """
func.func @spin(%x: !pto.ptr<i32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    %v = arith.index_cast %i : index to i32
    pto.store_scalar %v, %x[%c0] : !pto.ptr<i32>, i32
  }
  return
}
"""


def softmax_of(x):
    weights = np.exp(x.astype(float) - x.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


def normal(shape, dtype=np.float32, seed=0):
    return np.random.default_rng(seed).normal(size=shape).astype(dtype)
