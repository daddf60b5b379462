"""Times `pipewright validate` on the goldens, and on the corpus's models as cases with their flags and scalars."""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def read_table(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def write_model_cases(corpus: Path, folder: Path) -> dict[str, list[str]]:
    """Gives, by the name of each case, the words for `pipewright run`."""
    scalars = {row["file"]: row["scalars"] for row in read_table(corpus / "scalars.tsv")}
    words = {}
    for row in read_table(corpus / "kernels.tsv"):
        if not row["file"].startswith("models/") or row["verdict"] != "accept":
            continue
        name = row["file"].removeprefix("models/").removesuffix(".pto")
        kernel, flags, own = str(corpus / row["file"]), row["flags"].split(), scalars.get(row["file"], "")
        (folder / name).mkdir(parents=True)
        (folder / name / "case.json").write_text(json.dumps({"kernel": kernel, "flags": flags, "scalars": own}))
        words[name] = [kernel, *flags, f"--scalars={own}"]
    return words


def measure(label: str, *command: str | Path) -> None:
    started, before = time.monotonic(), os.times()
    totals = subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.splitlines()[-1]
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"{label}: {totals} in {time.monotonic() - started:.2f} s, {cpu:.2f} s of CPU time")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipewright", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--against-run", action="store_true", help="fail unless just the models that run clean are OK")
    options = parser.parse_args()
    measure("goldens", options.pipewright, "validate", options.shared / "golden")
    with tempfile.TemporaryDirectory() as scratch:
        words = write_model_cases(options.shared.resolve() / "corpus", Path(scratch))
        table = Path(scratch, "results.tsv")
        measure("models", options.pipewright, "validate", scratch, "--tsv", table)
        passed = {row["testcase"] for row in read_table(table) if row["status"] == "OK"}
    if options.against_run:
        runs = {
            name: subprocess.run([options.pipewright, "run", *own], capture_output=True) for name, own in words.items()
        }
        if differing := passed ^ {name for name, done in runs.items() if done.returncode == 0}:
            sys.exit(f"validate and run disagree on {', '.join(sorted(differing))}")


if __name__ == "__main__":
    main()
