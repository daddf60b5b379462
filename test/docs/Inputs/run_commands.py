"""Runs the commands and the Python of some pages. docs/development.md has the rules."""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
BLOCK = re.compile(r"^( *<!-- not run: \S.* -->\n+)? *```(\w*)\n((?s:.*?))^ *```$", re.MULTILINE)
SHELLS = ("sh", "bash", "shell", "console")
# These would change the machine or the build.
UNSAFE = re.compile(r"(^|&& |; )(\S*/)?(sudo|apt|apt-get|pip|micromamba|make) ", re.MULTILINE)


def shell_of(language, text):
    if language == "console":
        text = "\n".join(re.findall(r"^\$ ((?:.*\\\n)*.*)", text, re.MULTILINE))
    expect = r'status=0; { \1; } || status=$?; test "$status" = \2'
    return re.sub(r"^(.*\S) +# exits (\d+)\b.*", expect, text.replace("\\\n", " "), flags=re.MULTILINE)


def scripts_of(page):
    """The page's shell commands and its Python, each as one script."""
    shell, python = [], []
    for exemption, language, text in BLOCK.findall(page.read_text("utf-8")):
        if not exemption and language in SHELLS:
            shell.append(shell_of(language, textwrap.dedent(text)))
        elif not exemption and language == "python":
            python.append(textwrap.dedent(text))
    return "\n".join(shell), "\n".join(python)


def imitate_checkout(folder, build):
    """Commands write beside the examples and into the build folder, so those two are its own."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "build").mkdir()
    for source, target in ((ROOT, folder), (build, folder / "build")):
        for entry in source.iterdir():
            if not (target / entry.name).exists() and (source == build or entry.is_dir()):
                (target / entry.name).symlink_to(entry)


def passes(page, build):
    shell, python = scripts_of(page)
    if unsafe := UNSAFE.search(shell):
        print(f"{page}: error: mark the block with `{unsafe[3]}` as <!-- not run: REASON -->")
        return False
    # The `python3` on the PATH may lack NumPy.
    prelude = f'python3() {{ {shlex.quote(sys.executable)} "$@"; }}\n'
    commands = [["bash", "-euxo", "pipefail", "-c", prelude + shell]] * bool(shell)
    commands += [[sys.executable, "-c", python]] * bool(python)
    if not commands:
        return True
    with tempfile.TemporaryDirectory() as folder:
        imitate_checkout(Path(folder), build)
        environment = {**os.environ, "HOME": folder, "PYTHONPATH": str(build / "python")}
        for command in commands:
            done = subprocess.run(
                command, cwd=folder, env=environment, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT
            )
            if done.returncode != 0:
                print(f"{done.stdout.decode(errors='replace')}{page}: error: exit status {done.returncode}")
                return False
    print(f"{page}: passed")
    return True


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("build", type=Path)
parser.add_argument("pages", type=Path, nargs="*", default=[ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))])
options = parser.parse_args()
failures = [page for page in options.pages if not passes(page, options.build.resolve())]
sys.exit(bool(failures))
