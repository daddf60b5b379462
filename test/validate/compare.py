# RUN: %python %s
"""The kernels copy their input, so each case chooses both sides of the comparison."""

import json
import unittest
from pathlib import Path

import numpy as np
from harness import ROOT, SHAPE, Scratch, X, changed, kernel, write, write_case


def bf16(array):
    return (array.astype(np.float32).view(np.uint32) >> 16).astype(np.uint16)


class Compare(Scratch):
    def causes(self, status=1):
        return {name: result["cause"] for name, result in self.results("c", status=status).items()}

    def test_agrees_with_numpy(self):
        random = np.random.default_rng(7)
        wanted = {}
        for number in range(12):
            x = random.normal(size=SHAPE).astype(np.float32)
            expected = x + random.normal(scale=10.0 ** -random.integers(2, 5), size=SHAPE).astype(np.float32)
            atol, rtol = random.choice([0, 1e-3, 1e-2], 2)
            write_case(f"c/{number}", x=x, expected=expected, output={"atol": atol, "rtol": rtol})
            x, expected = x.astype(float), expected.astype(float)
            excess = abs(x - expected) - atol - rtol * abs(expected)
            wanted[str(number)] = (~np.isclose(x, expected, rtol, atol)).sum(), divmod(int(excess.argmax()), SHAPE[1])
        causes = self.causes()
        self.assertTrue(0 < sum(count == 0 for count, _ in wanted.values()) < len(wanted))
        for name, (count, worst) in wanted.items():
            if count == 0:
                self.assertEqual(causes[name], "")
            else:
                self.assertIn(f"in {count} of 128 elements; the worst is at {list(worst)}", causes[name])

    def test_special_values(self):
        def case(name, found, expected):
            loose = {"atol": 1e30, "rtol": 1}
            write_case(f"c/{name}", x=changed(X, (1, 1), found), expected=changed(X, (1, 1), expected), output=loose)

        case("both_nan", np.nan, -np.nan)
        case("both_infinite", np.inf, np.inf)
        case("zeros", 0.0, -0.0)
        case("got_nan", np.nan, 1)
        case("wanted_nan", 1, np.nan)
        case("wanted_infinite", 1, np.inf)
        case("signs", -np.inf, np.inf)
        worst = {name: cause.partition("[1, 1]: ")[2] for name, cause in self.causes().items() if cause}
        self.assertEqual(
            worst,
            {
                "got_nan": "got nan, expected 1 within 1e+30",
                "wanted_nan": "got 1, expected nan",
                "wanted_infinite": "got 1, expected inf",
                "signs": "got -inf, expected inf",
            },
        )

    def test_the_default_tolerances_are_those_of_the_boards(self):
        ones = np.ones(SHAPE)
        for name, element, x, near, far in [
            ("f32", "f32", ones.astype("f4"), (ones + 1.9e-4).astype("f4"), (ones + 2.1e-4).astype("f4")),
            ("f16", "f16", ones.astype("f2"), (ones + 0.019).astype("f2"), (ones + 0.022).astype("f2")),
            ("bf16", "bf16", bf16(X), bf16(X) + 1, bf16(X) + 2),
            ("i64", "i64", np.full(SHAPE, 2**62), np.full(SHAPE, 2**62), np.full(SHAPE, 2**62 + 1)),
        ]:
            write_case(f"c/{name}_near", kernel(element), x, near)
            write_case(f"c/{name}_far", kernel(element), x, far)
        causes = self.causes()
        self.assertEqual(sorted(name for name in causes if causes[name]), ["bf16_far", "f16_far", "f32_far", "i64_far"])
        self.assertIn("got 4611686018427387904, expected 4611686018427387905", causes["i64_far"])

    def test_references_as_people_save_them(self):
        write_case("c/wider", kernel("f16"), X.astype("f2"), X.astype("f8"))
        write_case("c/bf16_as_floats", kernel("bf16"), bf16(X), X, output={"dtype": "bfloat16"})
        write_case("c/longs", kernel("i32"), X.astype("i4"), X.astype("i8"))
        write_case("c/fortran", expected=np.asfortranarray(X))
        write_case("c/flat", expected=X.ravel())
        write_case("c/raw", output={"expected": "y.bin"})
        X.tofile("c/raw/y.bin")
        self.validate("c", totals=(6, 0, 0))

    def test_references_that_cannot_be_right(self):
        write_case("c/longer", expected=np.zeros(129, "f4"), output={"file": "x.npy"})
        write_case("c/empty", expected=np.zeros(0, "f4"))
        write_case("c/integers", expected=X.astype("i4"))
        write_case("c/absent", output={"expected": "none.npy"})
        write_case("c/dtype", output={"dtype": "bf16"})
        causes = self.causes()
        self.assertIn("has 128 elements of f32, but 129 are expected", causes["longer"])
        self.assertIn("has no elements", causes["empty"])
        self.assertIn("expected elements of float32, but found int32", causes["integers"])
        self.assertIn("c/absent/none.npy: No such file", causes["absent"])
        self.assertIn("its dtype is bf16, but it points to f32", causes["dtype"])

    def test_each_rank_is_compared(self):
        x = np.arange(2 * 2 * 256, dtype=np.float32).reshape(2, 2, 256)
        arguments = [{"file": "x{rank}.npy", "expected": "y{rank}.npy"}, {"name": "rows", "value": 2}]
        write(
            "c/k/case.json",
            json.dumps({"kernel": str(ROOT / "examples/all_reduce.pto"), "ranks": 2, "args": arguments}),
        )
        for rank in range(2):
            np.save(f"c/k/x{rank}.npy", x[rank])
            np.save(f"c/k/y{rank}.npy", x.sum(axis=0))
        self.validate("c", totals=(1, 0, 0))
        Path("c/k/y1.npy").write_bytes(Path("c/k/x1.npy").read_bytes())
        self.assertIn("of rank 1 differs", self.causes()["k"])


unittest.main()
