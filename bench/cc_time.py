"""Measures how long `pipewright cc` takes to build a three-op kernel with its host program."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).parents[1] / "examples/cpp/add.cpp"
RUNS = 5
FLAGS: list[list[str]] = [[], ["-O2"], ["--compiler", "g++"], ["--compiler", "g++", "-O2"]]


def seconds_of(command: list[str | Path]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipewright", type=Path)
    pipewright = parser.parse_args().pipewright
    with tempfile.TemporaryDirectory() as scratch:
        for flags in FLAGS:
            command = [pipewright, "cc", SOURCE, *flags, "-o", Path(scratch, "add")]
            least = min(seconds_of(command) for _ in range(RUNS))
            print(f"{' '.join(['cc', SOURCE.name, *flags]):<32} {least:.2f} s")


if __name__ == "__main__":
    main()
