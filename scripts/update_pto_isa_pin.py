"""Moves pto-isa.pin to a later commit, by default the head of its repository; or checks the pin, with no network."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

PIN_NAME = "pto-isa.pin"
# Such as "pto-isa at `<id>`" or "PTO_ISA_COMMIT=<id>".
NAMED_REVISION = re.compile(
    r"pto.isa(?:\W|_)+(?:(?:at|commit|revision|rev|ref|sha|pin)(?:\W|_)+)*(?=[a-f]*[0-9])[0-9a-f]{7,40}\b",
    re.IGNORECASE,
)


def git(folder: Path | str, *words: str) -> str:
    done = subprocess.run(["git", "-C", str(folder), *words], capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        sys.exit(f"error: git {words[0]} failed: {done.stderr.strip()}")
    return done.stdout.strip()


def read_pin(path: Path) -> dict[str, str]:
    try:
        pin = json.loads(path.read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        sys.exit(f"{path}: error: {error}")
    if not isinstance(pin, dict) or not isinstance(pin.get("repository"), str):
        sys.exit(f'{path}: error: expected an object with a "repository" and a "commit"')
    if not re.fullmatch("[0-9a-f]{40}", str(pin.get("commit"))):
        sys.exit(f"{path}: error: the commit must be a full id of 40 digits, not {pin.get('commit')!r}")
    return pin


def copies(root: Path, commit: str) -> Iterator[str]:
    """The places beside the pin that name a revision of pto-isa, and so would go stale."""
    for name in git(root, "ls-files", "-z").split("\0"):
        path = root / name
        if name == PIN_NAME or not path.is_file():
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8", errors="replace").split("\n"), 1):
            if commit[:7] in line or NAMED_REVISION.search(line):
                yield f"{name}:{number}"


def later_commit(source: str, wanted: str, pinned: str) -> str:
    with tempfile.TemporaryDirectory() as clone:
        git(".", "clone", "--quiet", "--bare", "--filter=tree:0", "--", source, clone)
        commit = git(clone, "rev-parse", "--verify", "--end-of-options", f"{wanted}^{{commit}}")
        if pinned not in git(clone, "rev-list", commit).split():
            sys.exit(f"error: {commit} does not descend from the pinned {pinned}")
        return commit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="fail if the pin is malformed or another file repeats it")
    mode.add_argument("--commit", default="HEAD", help="an id, a branch or a tag")
    parser.add_argument("--source", help="a clone or a mirror to ask, in place of the pin's repository")
    parser.add_argument("--root", type=Path, default=Path(__file__).resolve().parents[1], help="the checkout")
    options = parser.parse_args()
    path = options.root / PIN_NAME
    pin = read_pin(path)
    if places := list(copies(options.root, pin["commit"])):
        sys.exit("\n".join(f"{place}: error: names a revision of pto-isa; refer to {PIN_NAME}" for place in places))
    if not options.check:
        pin["commit"] = later_commit(options.source or pin["repository"], options.commit, pin["commit"])
        draft = path.with_suffix(".tmp")
        draft.write_text(json.dumps(pin, indent=2) + "\n", encoding="utf-8")
        draft.replace(path)
    print(pin["commit"])


if __name__ == "__main__":
    main()
