"""Builds many small Ascend C kernels into one program, and runs each against NumPy.

    case("Add(d, a, b, 8);", ub={"a": a, "b": b, "d": d}, expect={"d": a + b})
    case("Add(d, a, b, -1);", ub=..., finds=[error("api-check", "count between 0")])
    main()

The code sees a LocalTensor for each array of `ub`, from address 0 on and already loaded, and a GlobalTensor for each of
`gm`. A case must have exactly the findings that it lists, each on a line of its own code.
"""

import json
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

BF16 = np.dtype([("bf16", np.uint16)])
CPP_TYPES = {np.dtype(np.float16): "half", np.dtype(np.float32): "float", BF16: "bfloat16_t"}
rng = np.random.default_rng(8)


def cpp_type(dtype):
    dtype = np.dtype(dtype)
    return CPP_TYPES.get(dtype, f"{dtype.name}_t")


def values(dtype, count, low=-8, high=8):
    if np.dtype(dtype).kind == "f":
        return rng.uniform(low, high, count).astype(dtype)
    limits = np.iinfo(dtype)
    return rng.integers(limits.min, limits.max, count, dtype, endpoint=True)


def changed(array, places, new):
    result = array.copy()
    result[places] = new
    return result


def places(dtype, lanes, repeats, block=1, repeat=8):
    """The index of each of these lanes in each repeat, as the vendor's manual gives it."""
    per_block = 32 // np.dtype(dtype).itemsize
    lanes = np.asarray(lanes)
    return (np.arange(repeats)[:, None] * repeat + lanes // per_block * block) * per_block + lanes % per_block


def mask_words(lanes):
    bits = sum(1 << int(lane) for lane in lanes)
    return f"uint64_t mask[] = {{{bits % 2**64}ULL, {bits >> 64}ULL}};"


@dataclass
class Finding:
    severity: str
    kind: str
    text: str
    # Counted from 1 in the case's code; any by default.
    line: int | None = None


def error(kind, text="", line=None):
    return Finding("error", kind, text, line)


def warning(kind, text="", line=None):
    return Finding("warning", kind, text, line)


@dataclass
class Case:
    code: str
    ub: dict = field(default_factory=dict)
    gm: dict = field(default_factory=dict)
    expect: dict = field(default_factory=dict)
    finds: list = field(default_factory=list)
    prints: str = ""
    # Units in the last place by which a float may differ.
    ulps: int = 0
    blocks: int = 1
    cores: str = "vector"

    def layout(self):
        offset = 0
        for name, array in (self.ub | self.gm).items():
            room = -(-array.nbytes // 32) * 32
            yield name, array, offset, room
            offset += room

    def source(self, index):
        before, after = [], []
        for name, array, offset, room in self.layout():
            element = cpp_type(array.dtype)
            if name in self.gm:
                before.append(f"auto {name} = globalAt<{element}>(memory + {offset}, {array.size});")
                continue
            before.append(f"LocalTensor<{element}> {name}(TPosition::VECCALC, {offset}, {array.size});")
            before.append(f"load(memory, {offset}, {room});")
            if name in self.expect:
                after.append(f"store(memory, {offset}, {room});")
        fence = "PipeBarrier<PIPE_ALL>();"
        lines = [f"void case{index}(GM_ADDR memory) {{", *before, fence, "{", f'#line 1 "case{index}"', self.code]
        return "\n".join([*lines, '#line 1 "runner"', "}", fence, *after, "}"])

    def check_findings(self, index, found):
        assert len(found) == len(self.finds), "other findings than expected"
        for wanted, finding in zip(self.finds, found, strict=True):
            assert (finding["severity"], finding["kind"]) == (wanted.severity, wanted.kind), f"expected {wanted}"
            assert wanted.text in finding["message"], f"expected {wanted}"
            place = finding["locations"][0]
            assert place["file"] == f"case{index}" and wanted.line in (None, place["line"]), f"at {place}"

    def check_arrays(self, memory):
        assert self.expect.keys() <= (self.ub | self.gm).keys()
        for name, array, offset, _ in self.layout():
            if name not in self.expect:
                continue
            actual = np.frombuffer(memory, array.dtype, array.size, offset)
            wanted = np.asarray(self.expect[name]).ravel()
            assert wanted.dtype == array.dtype, f"the expected {name} is {wanted.dtype}"
            if self.ulps:
                np.testing.assert_array_max_ulp(actual, wanted, self.ulps)
            else:
                np.testing.assert_array_equal(actual, wanted, name)

    def run(self, program, index):
        data, report = program.with_suffix(".bin"), program.with_suffix(".json")
        data.write_bytes(b"".join(array.tobytes().ljust(room, b"\0") for _, array, _, room in self.layout()) or b"\0")
        report.unlink(missing_ok=True)
        command = [program, str(index), str(self.blocks), self.cores, data]
        settings = {"PIPEWRIGHT_JSON": str(report), "PIPEWRIGHT_STEP_LIMIT": "1000000"}
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=False)
        try:
            assert done.returncode == any(each.severity == "error" for each in self.finds), f"status {done.returncode}"
            self.check_findings(index, json.loads(report.read_text())["findings"])
            assert done.stdout == self.prints, f"printed {done.stdout!r}"
            self.check_arrays(data.read_bytes())
        except AssertionError as failure:
            print(f"FAILED case{index}: {self.code}\n{failure}\n{done.stderr}")
            return False
        return True


CASES = []


def case(code, **details):
    CASES.append(Case(code.strip("\n"), **details))


def main(declarations=""):
    """The command line has further flags for `pipewright cc`."""
    table = ", ".join(f"case{index}" for index in range(len(CASES)))
    parts = ['#include "runner.asc"', declarations, *(each.source(index) for index, each in enumerate(CASES))]
    parts.append(f"void (*const kCases[])(GM_ADDR) = {{{table}}};")
    parts.append("void runCase(int index, GM_ADDR memory) { kCases[index](memory); }\n")
    with tempfile.TemporaryDirectory() as folder:
        source, program = Path(folder, "cases.asc"), Path(folder, "cases")
        source.write_text("\n".join(parts))
        flags = ["-O0", "-I", Path(__file__).parent, *sys.argv[1:]]
        subprocess.run(["pipewright", "cc", *flags, source, "-o", program], check=True)
        passed = sum(each.run(program, index) for index, each in enumerate(CASES))
    print(f"{passed} of {len(CASES)} cases pass")
    sys.exit(passed != len(CASES))
