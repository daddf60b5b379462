# RUN: %python %s
import pickle
import subprocess
import tempfile
import unittest
from pathlib import Path

import pipewright
from kernels import ATTENTION, MATMUL, ROOT, SOFTMAX, ZERO_TRIP


def ptoas(*words):
    return subprocess.check_output(["ptoas", *words], text=True)


class Compile(unittest.TestCase):
    def test_each_option_is_a_flag_of_ptoas(self):
        kernels, texts = [SOFTMAX, MATMUL, ATTENTION], set()
        for options, flags in [
            ({}, ""),
            ({"sync": "auto"}, "--enable-insert-sync"),
            ({"sync": "barriers"}, "--enable-inject-barrier-all-sync"),
            ({"sync": "buffer-ids", "arch": "a5"}, "--enable-bufid_sync --pto-arch=a5"),
            ({"sync": "auto", "event_ids": 1}, "--enable-insert-sync --graph-sync-solver-event-id-max=1"),
            ({"sync": "auto", "trust_long_vector_ops": True}, "--enable-insert-sync --trust-long-vector-ops"),
            ({"largest_first": True}, "--plan-memory-order-by-size"),
            ({"emit": "ir"}, "--emit-pto-ir"),
        ]:
            with self.subTest(flags):
                text = tuple(pipewright.compile(kernel, **options) for kernel in kernels)
                self.assertEqual(text, tuple(ptoas(kernel, *flags.split()) for kernel in kernels))
                self.assertNotIn(text, texts)
                texts.add(text)

    def test_a_source_is_a_path_or_text(self):
        expected = ptoas(SOFTMAX)
        self.assertEqual(pipewright.compile(str(SOFTMAX)), expected)
        self.assertEqual(pipewright.compile(SOFTMAX.read_text() + "// from softmax.pto"), expected)
        with tempfile.TemporaryDirectory() as folder:
            saved = Path(folder, "核 \udcff.txt")
            saved.write_bytes(b"\xef\xbb\xbf" + SOFTMAX.read_bytes().replace(b"\n", b"\r\n"))
            self.assertEqual(pipewright.compile(saved), expected)
        self.assertRaises(FileNotFoundError, pipewright.compile, "missing.pto")

    def test_addresses_mean_level_3_unless_a_level_is_given(self):
        self.assertEqual(pipewright.compile(ZERO_TRIP), ptoas(ZERO_TRIP, "--pto-level=level3"))
        self.assertRaisesRegex(pipewright.KernelError, "takes 'addr' only", pipewright.compile, ZERO_TRIP, level=2)

    def test_an_error_is_located_and_survives_pickling(self):
        with self.assertRaises(pipewright.KernelError) as raised:
            pipewright.compile("func.func @f() {\n  pto.texpp\n}")
        [finding] = pickle.loads(pickle.dumps(raised.exception)).findings
        self.assertEqual((finding.kind, finding.severity), ("compile", "error"))
        self.assertEqual(finding.locations, (pipewright.Location("<string>", 2, 3),))
        self.assertRegex(str(raised.exception), r"^<string>:2:3: error: unknown op 'pto.texpp'.*\n  pto.texpp\n  \^")

    def test_what_is_not_a_kernel_is_an_error(self):
        for text, message in [("a\0b", "binary file"), ("{" * 100_000, "nested deeper")]:
            self.assertRaisesRegex(pipewright.KernelError, message, pipewright.compile, text)

    def test_a_warning_carries_its_finding(self):
        with self.assertWarns(pipewright.KernelWarning) as caught:
            pipewright.compile("")
        self.assertEqual(caught.warning.finding.message, "the file has no function")
        self.assertEqual(caught.filename, __file__)

    def test_wrong_options_are_named(self):
        for options, error, message in [
            ({"synk": "auto"}, TypeError, "unexpected keyword argument 'synk'"),
            ({"sync": True}, ValueError, 'sync is "as-written", "auto", "buffer-ids" or "barriers", not true'),
            ({"level": 4}, ValueError, "level is an integer from 1 to 3, not 4"),
            ({"event_ids": -1}, ValueError, "event_ids is an integer from 1 to 8, not -1"),
            ({"largest_first": "no"}, ValueError, "largest_first is True or False"),
            ({"arch": ROOT}, TypeError, "not a PosixPath"),
        ]:
            self.assertRaisesRegex(error, message, pipewright.compile, SOFTMAX, **options)

    def test_the_version_is_that_of_the_command(self):
        line = subprocess.check_output(["pipewright", "--version"], text=True)
        self.assertTrue(line.startswith(f"pipewright {pipewright.__version__} "))


class Check(unittest.TestCase):
    def test_automatic_sync_is_proved(self):
        result = pipewright.check(SOFTMAX, sync="auto")
        self.assertEqual((result.verdict, result.findings), ("proved", ()))
        result.raise_if_faulty()

    def test_a_witness_shows_the_race_in_a_run(self):
        result = pipewright.check(ZERO_TRIP)
        race = result.errors[0]
        self.assertEqual((result.verdict, race.kind), ("faulty", "race"))
        self.assertEqual([place.line for place in race.locations[:2]], [35, 23])
        self.assertIn(race, set(result.findings))
        self.assertRaisesRegex(pipewright.KernelError, r"\[race\]", result.raise_if_faulty)
        self.assertEqual(pipewright.run(ZERO_TRIP).verdict, "clean")
        self.assertEqual(pipewright.run(ZERO_TRIP, race.witness.arguments).errors[0].kind, "race")

    def test_a_kernel_that_does_not_compile_is_faulty(self):
        result = pipewright.check("func.func @f(")
        self.assertEqual((result.verdict, result.errors[0].kind), ("faulty", "compile"))


unittest.main()
