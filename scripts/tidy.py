"""Runs clang-tidy on each source file of a finished build, unless it has passed before with the same inputs.

The inputs are the tool, its configuration, the compile command and every file that the compiler read.
"""

import argparse
import functools
import hashlib
import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

TIDY = "clang-tidy-22"
BUILD = Path("build").resolve()


@dataclass
class Unit:
    source: Path
    command: str
    inputs: list[Path]


@functools.cache
def digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).digest()


def inputs_by_object() -> dict[str, list[Path]]:
    """What each compile read, as Ninja recorded it. A precompiled header is there as the headers that it holds."""
    log = subprocess.check_output(["ninja", "-C", BUILD, "-t", "deps"], text=True)
    records = (record.splitlines() for record in log.split("\n\n") if record)
    return {
        head.partition(": #deps")[0]: [BUILD / line.strip() for line in lines if not line.endswith(".pch")]
        for head, *lines in records
    }


def units_under(paths: list[Path]) -> list[Unit]:
    inputs = inputs_by_object()
    return [
        Unit(Path(entry["file"]), entry["command"], inputs[entry["command"].partition(" -o ")[2].split()[0]])
        for entry in json.loads((BUILD / "compile_commands.json").read_text())
        if BUILD not in (source := Path(entry["file"]).resolve()).parents
        and any(source.is_relative_to(path.resolve()) for path in paths)
    ]


def key_of(unit: Unit, version: bytes) -> str:
    configs = [config for folder in unit.source.parents if (config := folder / ".clang-tidy").exists()]
    contents = b"".join(map(digest, [Path(__file__), *configs, *unit.inputs]))
    return hashlib.sha256(version + unit.command.encode() + contents).hexdigest()


def lint(unit: Unit, stamp: Path) -> bool:
    done = subprocess.run([TIDY, "--quiet", "-p", BUILD, unit.source], capture_output=True, text=True)
    if done.returncode == 0:
        stamp.touch()
    else:
        print(done.stdout + done.stderr, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, required=True, help="the folder that remembers passes")
    parser.add_argument("paths", type=Path, nargs="*", default=[Path()], help="lint only these files and folders")
    options = parser.parse_args()
    options.cache.mkdir(parents=True, exist_ok=True)

    version = subprocess.check_output([TIDY, "--version"])
    chosen = units_under(options.paths)
    if not chosen:
        parser.error("the build compiles no such file")
    stamps = [(unit, options.cache / key_of(unit, version)) for unit in chosen]
    pending = [(unit, stamp) for unit, stamp in stamps if not stamp.exists()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = list(pool.map(lambda job: lint(*job), pending)).count(False)
    print(f"clang-tidy: {len(chosen)} files, {len(chosen) - len(pending)} unchanged, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
