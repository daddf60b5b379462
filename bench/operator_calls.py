"""Times aclnn calls on the host, and lists the package files that a program opens up to its first aclnnAdd."""

import argparse
import ctypes
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

IN_OPEN = 0x20
EVENT = struct.Struct("iIII")


def files_opened(program: Path, opp: Path) -> list[Path]:
    libc = ctypes.CDLL(None)
    watcher = libc.inotify_init1(os.O_NONBLOCK)
    folders = {libc.inotify_add_watch(watcher, bytes(path), IN_OPEN): path for path in opp.glob("**/")}
    environment = {**os.environ, "ASCEND_OPP_PATH": str(opp), "ONLY_START": "1"}
    subprocess.run([program], env=environment, check=True, capture_output=True)
    events, opened = os.read(watcher, 1 << 20), set()
    while events:
        folder, _, _, length = EVENT.unpack_from(events)
        opened.add(folders[folder] / os.fsdecode(events[EVENT.size : EVENT.size + length].rstrip(b"\0")))
        events = events[EVENT.size + length :]
    return sorted(path for path in opened if path.is_file())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pipewright", type=Path)
    pipewright = parser.parse_args().pipewright.resolve()
    with tempfile.TemporaryDirectory() as scratch:
        program = Path(scratch, "operator_calls")
        source = Path(__file__).with_suffix(".cpp")
        subprocess.run([pipewright, "cc", source, "-O2", "-fno-sanitize=all", "-o", program], check=True)
        subprocess.run([program], check=True)
        # A copy, which no other process opens.
        opp = shutil.copytree(pipewright.parents[1] / "lib/pipewright/opp", Path(scratch, "opp"))
        names = [path.name for path in files_opened(program, opp)]
        print(f"opened, of {sum(path.is_file() for path in opp.rglob('*'))} package files: {', '.join(names)}")


if __name__ == "__main__":
    main()
