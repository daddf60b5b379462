"""Builds the C++ that ptoas prints with `pipewright cc`, and runs it. One program holds many kernels.

Each kernel's text is included as it is, in a namespace, beside a function that launches it.
"""

import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

HOST = Path(__file__).with_name("printed_host.cpp")
DEFINITION = re.compile(r"^(.*)AICORE void (\w+)\((.*)\) \{$", re.MULTILINE)
INSTRUCTION = re.compile(r"\s*T[A-Z_0-9]+[<(]")
REACHED = "the flag was here"
FOLLOWING_THE_CORE = {
    "__pypto_spmd_block_idx": "get_block_idx()",
    "__pypto_spmd_block_num": "get_block_num()",
    "__pypto_spmd_subblock_idx": "get_subblockid()",
}


def call(*command):
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)


@dataclass
class Subject:
    name: str
    source: Path
    flags: list
    scalars: list = field(default_factory=list)
    blocks: int = 1
    # The bytes of each pointer argument, by position.
    inputs: dict = field(default_factory=dict)
    text: str = ""

    @property
    def arch(self):
        return "a5" if "--pto-arch=a5" in self.flags else "a3"

    def print(self):
        """Says whether ptoas takes the kernel."""
        self.text = call("ptoas", self.source, *self.flags).stdout
        return bool(self.text)

    def roots(self):
        """The parameter types of each function that no other calls."""
        return {
            name: [each.rsplit(" ", 1)[0] for each in parameters.split(", ") if each]
            for head, name, parameters in DEFINITION.findall(self.text)
            if "static" not in head and not re.search(rf"^\s+{name}\(", self.text, re.MULTILINE)
        }

    def pointers(self):
        return {at: type for types in self.roots().values() for at, type in enumerate(types) if type.endswith("*")}

    def arguments(self, root, types):
        declared = re.search(rf"@{root}\((.*?)\)\s*(attributes|\{{)", self.source.read_text(), re.DOTALL)
        names = re.findall(r"%([\w.$]+)\s*:", declared[1])
        given = iter(self.scalars)
        for at, (name, type) in enumerate(zip(names, types, strict=True)):
            value = f"p{at}" if type.endswith("*") else next(given, "") or FOLLOWING_THE_CORE.get(name, "1")
            yield f"({type}){value}"

    def launcher(self):
        """A host function `launch`, which takes the pointers."""
        pointers = [f"p{at}" for at in sorted(self.pointers())]
        parameters = ", ".join(f"void *{name}" for name in pointers)
        calls = {root: ", ".join(self.arguments(root, types)) for root, types in self.roots().items()}
        (kernel, arguments), text = next(iter(calls.items())), ""
        if len(calls) > 1 or "__global__" not in self.text or "get_" in arguments:
            text = (
                f"__global__ void start({parameters}) {{ {''.join(f'{f}({given});' for f, given in calls.items())} }}\n"
            )
            kernel, arguments = "start", ", ".join(pointers)
        return f"{text}void launch({parameters}) {{ {kernel}<<<{self.blocks}, 0, nullptr>>>({arguments}); }}\n"

    def write_inputs(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for at, values in self.inputs.items():
            (folder / f"{at}.bin").write_bytes(values)

    def interpret(self, folder):
        """What `pipewright run` leaves in each buffer, or None if it has a finding."""
        self.write_inputs(folder)
        given = [f"--arg={at}={folder}/{at}.bin" for at in self.inputs]
        options = [f"--scalars={','.join(self.scalars)}", f"--block-dim={self.blocks}", f"--out={folder}"]
        done = call("pipewright", "run", self.source, *self.flags, *given, *options)
        if done.returncode != 0 or re.search(": (error|warning): ", done.stderr):
            return None
        return {at: np.load(folder / f"arg{at}.npy") for at in self.pointers()}

    def invent_inputs(self, shaped_like):
        """Integers may be indices, so all but bytes are zero."""
        rng = np.random.default_rng(len(self.text))
        for at, type in self.pointers().items():
            size, dtype = max(shaped_like[at].size, 1), shaped_like[at].dtype
            values = rng.random(size, np.float32) * 2 - 1
            if "bfloat16_t" in type:
                values = values.view(np.uint32) >> 16
            elif dtype.kind != "f":
                values = np.abs(values) * (100 if dtype.itemsize == 1 else 0)
            self.inputs[at] = values.astype(dtype).tobytes()


class Program:
    def __init__(self, subjects, folder, compiler):
        self.subjects, self.folder = subjects, folder
        folder.mkdir(parents=True, exist_ok=True)
        host = folder.parent / "host.o"
        if not host.exists():
            self.cc(compiler, "-c", HOST, "-o", host)
        for arch in {subject.arch for subject in subjects}:
            (folder / f"{arch}.cpp").write_text(self.unit(arch))
            self.cc(compiler, f"--pto-arch={arch}", folder / f"{arch}.cpp", host, "-o", folder / arch)

    @staticmethod
    def cc(compiler, *arguments):
        done = call("pipewright", "cc", "--compiler", compiler, *arguments)
        assert done.returncode == 0, done.stderr

    def unit(self, arch):
        kernels, launches = '#include "pto/pto-inst.hpp"\n', ""
        for number, subject in enumerate(self.subjects):
            if subject.arch != arch:
                continue
            (self.folder / f"k{number}.cpp").write_text(subject.text)
            # C linkage knows no namespaces.
            functions = [name for _, name, _ in DEFINITION.findall(subject.text)]
            kernels += "".join(f"#define {name} k{number}_{name}\n" for name in functions)
            kernels += f'namespace k{number} {{\n#include "k{number}.cpp"\n{subject.launcher()}}}\n'
            kernels += "".join(f"#undef {name}\n" for name in functions)
            buffers = ", ".join(f"buffers[{index}]" for index in range(len(subject.pointers())))
            launches += f"  if (kernel == {number}) k{number}::launch({buffers});\n"
        return f"{kernels}void launchKernel(int kernel, void *const *buffers) {{\n{launches}}}\n"

    def runs(self):
        """Each subject, how its process ended, and the bytes of its buffers."""
        for number, subject in enumerate(self.subjects):
            data = self.folder / "data"
            subject.write_inputs(data)
            files = {at: data / f"{at}.bin" for at in sorted(subject.pointers())}
            done = call(self.folder / subject.arch, number, *files.values())
            assert done.returncode >= 0, f"{subject.name}: signal {-done.returncode}\n{done.stderr}"
            yield subject, done, {at: Path(f"{path}.out").read_bytes() for at, path in files.items()}


def without_one_flag(subject):
    """The subject less the first flag between a load and its reader, and the lines of the two; None if it has none."""
    lines = subject.text.split("\n")
    for at, line in enumerate(lines[:-1]):
        load = re.match(r"(\s*)TLOAD\((v\d+),", line)
        flag = re.match(r"\s*set_flag(\(PIPE_MTE2, PIPE_(V|MTE1|MTE3), EVENT_ID\d\);)", lines[at + 1])
        if not load or not flag:
            continue
        wait = next(each for each in range(at, len(lines)) if lines[each].endswith(f"wait_flag{flag[1]}"))
        reader = next((each for each in range(wait, len(lines)) if is_work(lines[each])), wait)
        # Another flag or a branch in between might order the two after all.
        between = "\n".join(lines[at + 2 : wait] + lines[wait + 1 : reader])
        if re.search(rf"\b{load[2]}\b", lines[reader]) and not re.search(r"[{}]|PIPE_MTE2|PIPE_ALL", between):
            lines[at + 1], lines[wait] = f'puts("{REACHED}");', ""
            return Subject(**{**vars(subject), "text": "\n".join(lines)}), reader + 1, at + 1
    return None


def is_work(line):
    return INSTRUCTION.match(line) and not re.search("TASSIGN|TRESHAPE", line)


def check_against_run(subjects, expected, folder, compiler):
    """Gives the faults."""
    for (subject, done, outputs), wanted in zip(Program(subjects, folder, compiler).runs(), expected, strict=True):
        if done.returncode != 0 or done.stderr:
            yield f"{subject.name}: exit status {done.returncode}\n{done.stderr}"
        elif wrong := [at for at in wanted if outputs[at] != wanted[at].tobytes()]:
            yield f"{subject.name}: the arguments {wrong} differ from those of `run`"


def count_races(mutants, folder, compiler):
    """Where a run reaches the deleted flag, its first finding must be at the reader, and name a load up to the flag."""
    runs = Program([mutant for mutant, _, _ in mutants], folder, compiler).runs()
    count = 0
    for number, ((mutant, done, _), (_, reader, load)) in enumerate(zip(runs, mutants, strict=True)):
        if REACHED not in done.stdout:
            continue
        first = re.search(rf"k{number}\.cpp:(\d+):\d+: error: .*\[([\w-]+)\]$", done.stderr, re.MULTILINE)
        noted = re.search(rf"k{number}\.cpp:(\d+):\d+: note: ", done.stderr)
        fault = f"{mutant.name}: expected a race of line {reader} with line {load}\n{done.stderr}"
        assert done.returncode == 1 and first and first.groups() == (str(reader), "race"), fault
        assert int(noted[1]) <= load and "TLOAD" in mutant.text.split("\n")[int(noted[1]) - 1], fault
        count += 1
    return count


def forms_in(subject):
    """The chip, name, options and number of arguments of each call."""
    calls = re.findall(r"^\s*(?:\w.* = )?([\w:.]+)(<.*>)?\((.*)\);", subject.text, re.MULTILINE)
    return {
        (subject.arch, re.sub(r"^v\d+", "", name), *options_in(template), arguments.count(","))
        for name, template, arguments in calls
        if not re.search("Tile|GlobalTensor|Shape|Stride", name) and name not in subject.roots()
    }


def options_in(template):
    return re.findall(r"\w+::\w+\b(?!<)|true|false", re.sub(r"Tile<[^<>]*>|Layout::\w+", "", template))
