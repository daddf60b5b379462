"""usage: press_tab.py SHELL

Types lines and a tab into the real shell, and compares what they become.
"""

import os
import pty
import re
import select
import sys
import tempfile
from pathlib import Path

COMPLETIONS = {
    "pipewright ru": "pipewright run",
    "pipewright completion z": "pipewright completion zsh",
    "pipewright run --block": "pipewright run --block-dim",
    "pipewright check kernel.pto --req": "pipewright check kernel.pto --require-proof",
    "pipewright run --plan-memory-impl=m": "pipewright run --plan-memory-impl=modern",
    "pipewright run --plan-memory-impl l": "pipewright run --plan-memory-impl legacy",
    "pipewright run ker": "pipewright run kernel.pto",
    "pipewright run --json=ker": "pipewright run --json=kernel.pto",
    "pipewright run two": "pipewright run two words.pto",
    "pipewright --vers": "pipewright --version",
    "pipewright cc --cores v": "pipewright cc --cores vector",
    "ptoas --enable-ins": "ptoas --enable-insert-sync",
    "ptoas -o ker": "ptoas -o kernel.pto",
    # These belong to other commands.
    "ptoas --block": "ptoas --block",
    "pipewright run lsp": "pipewright run lsp",
}
SHELLS = {
    "bash": (["bash", "--norc"], 'eval "$(pipewright completion bash)"'),
    "zsh": (["zsh", "-f"], 'bindkey -e; autoload compinit; compinit -u; eval "$(pipewright completion zsh)"'),
    "fish": (["fish", "--no-config"], "set fish_autosuggestion_enabled 0; pipewright completion fish | source"),
}


def outcome_of(terminal, keys):
    # Ctrl-A and Ctrl-E go to the ends of the line, which then prints its words in brackets.
    os.write(terminal, f"{keys}\x01printf '[%s]' \x05 END\r".encode())
    shown = b""
    while not (found := re.search(rb"((\[[-\w =.]+\])*)\[END\]", shown)):
        assert select.select([terminal], [], [], 120)[0], shown
        shown += os.read(terminal, 4096)
    return found[1].decode().strip("[]").replace("][", " ")


command, setup = SHELLS[sys.argv[1]]
with tempfile.TemporaryDirectory() as folder:
    for name in ["kernel.pto", "two words.pto"]:
        Path(folder, name).touch()
    Path(folder, "home").mkdir()
    child, terminal = pty.fork()
    if child == 0:
        os.chdir(folder)
        os.execvpe(command[0], command, {"PATH": os.environ["PATH"], "HOME": f"{folder}/home", "TERM": "dumb"})
    os.write(terminal, f"{setup}\r".encode())
    outcome_of(terminal, "")
    for typed, expected in COMPLETIONS.items():
        outcome = outcome_of(terminal, typed + "\t")
        assert outcome == expected, f"{typed!r} became {outcome!r}"
    os.close(terminal)
    os.waitpid(child, 0)
