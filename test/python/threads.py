# RUN: %python %s
import signal
import subprocess
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pipewright
from kernels import ATTENTION, SOFTMAX, ZERO_TRIP, normal, softmax_of

# The kernel never ends. Its first print fills the pipe's buffer enough to show that it has started.
ENDLESS = '''
import pipewright, sys, threading
kernel = """
func.func @endless(%n: index, %v: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %many = arith.constant 10000 : index
  scf.for %i = %c0 to %many step %c1 {
    pto.print ins("%f\\\\n", %v : f32)
  }
  scf.for %i = %c0 to %n step %c1 {
    pto.barrier <PIPE_ALL>
  }
  return
}
"""
threading.Thread(target=lambda: print("heard", sys.stdin.readline(), end="", file=sys.stderr, flush=True)).start()
try:
    pipewright.run(kernel, [2**62], step_limit=0)
except KeyboardInterrupt:
    print("interrupted", file=sys.stderr)
'''


def mixed_work(seed):
    x = normal((32, 256), seed=seed)
    y = pipewright.run(SOFTMAX, [x, None, 32], sync="auto")["y"]
    np.testing.assert_allclose(y, softmax_of(x), atol=1e-6)
    attention = pipewright.run(ATTENTION, {"keys": 128}, sync="auto", seed=seed)
    return (
        attention["out"].tobytes(),
        attention.timing,
        pipewright.compile(SOFTMAX, sync="auto", arch="a5" if seed % 2 else "a3"),
        pipewright.check(ZERO_TRIP),
        pipewright.run(ZERO_TRIP, {"n": seed % 8}).findings,
    )


class Threads(unittest.TestCase):
    def test_calls_at_once_give_what_they_give_in_turn(self):
        # First, so that whatever is set up on first use is set up by several threads.
        with ThreadPoolExecutor(8) as pool:
            at_once = list(pool.map(mixed_work, range(32)))
        self.assertEqual(at_once, [mixed_work(seed) for seed in range(32)])

    def test_python_goes_on_during_a_run_and_ctrl_c_ends_it(self):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        # A job in the background inherits a SIGINT that is ignored.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        with subprocess.Popen([sys.executable, "-c", ENDLESS], text=True, **pipes) as child:
            watchdog = threading.Timer(120, child.kill)
            watchdog.start()
            self.addCleanup(watchdog.cancel)
            for _ in range(9000):
                self.assertEqual(child.stdout.readline(), "1.000000\n")
            print("this", file=child.stdin, flush=True)
            self.assertEqual(child.stderr.readline(), "heard this\n")
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.communicate()[1], "interrupted\n")
            self.assertEqual(child.returncode, 0)


unittest.main()
