"""Runs a program that is built from one of these examples on random data, and compares its result with NumPy's."""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


@dataclass
class Case:
    inputs: list[Array]
    # The program gives it as float32.
    expected: Array
    tolerance: float


def halves(random: np.random.Generator, rows: int, cols: int, scale: float = 1) -> Array:
    return random.normal(scale=scale, size=(rows, cols)).astype(np.float16)


def add(random: np.random.Generator, sizes: list[int]) -> Case:
    (count,) = sizes
    x, y = random.normal(size=(2, count)).astype(np.float32)
    return Case([x, y], x + y, 0)


def norm(random: np.random.Generator, sizes: list[int]) -> Case:
    (count,) = sizes
    x = halves(random, 1, count, count**-0.5)
    return Case([x], np.linalg.norm(x.astype(float), axis=1), 1e-6)


def matmul(random: np.random.Generator, sizes: list[int]) -> Case:
    m, k, n = sizes
    a, b = halves(random, m, k), halves(random, k, n, k**-0.5)
    return Case([a, b], a.astype(float) @ b.astype(float), 1e-4)


def swiglu(random: np.random.Generator, sizes: list[int]) -> Case:
    m, k, n = sizes
    x, gate, up = halves(random, m, k), halves(random, k, n, k**-0.5), halves(random, k, n, k**-0.5)
    gated = x.astype(float) @ gate.astype(float)
    return Case([x, gate, up], gated / (1 + np.exp(-gated)) * (x.astype(float) @ up.astype(float)), 1e-4)


def run(program: Path, sizes: list[int], case: Case) -> Array:
    with tempfile.TemporaryDirectory() as folder:
        files = [f"{folder}/{index}.bin" for index in range(len(case.inputs) + 1)]
        for values, file in zip(case.inputs, files, strict=False):
            values.tofile(file)
        if status := subprocess.run([program.resolve(), *map(str, sizes), *files]).returncode:
            sys.exit(status)
        return np.fromfile(files[-1], np.float32).reshape(case.expected.shape)


def main() -> None:
    cases = {make.__name__: make for make in (add, norm, matmul, swiglu)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help=f"named after one of: {', '.join(cases)}")
    parser.add_argument("sizes", type=int, nargs="+", help="as the program takes them")
    options = parser.parse_args()
    if options.program.name not in cases or not options.program.is_file():
        parser.error(f"{options.program} is not a program that is named after an example")
    try:
        case = cases[options.program.name](np.random.default_rng(0), options.sizes)
    except (ValueError, ZeroDivisionError) as error:
        parser.error(f"{options.program.name} does not take these sizes: {error}")

    result = run(options.program, options.sizes, case)
    largest = np.abs(result - case.expected).max()
    if not largest <= case.tolerance:
        sys.exit(f"{options.program} differs from NumPy by {largest:.1e}, more than {case.tolerance:.0e}")
    print(f"{options.program} matches NumPy: the largest of {result.size} errors is {largest:.1e}")


if __name__ == "__main__":
    main()
