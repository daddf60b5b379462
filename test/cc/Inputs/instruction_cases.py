"""usage: instruction_cases.py FOLDER COMPILER

Takes cases of test/isa that between them have every form of call, and holds their printed C++ to NumPy's results.
"""

import runpy
import sys
import zlib
from pathlib import Path

import harness
import numpy as np
from elements import to_file
from kernel import Kernel
from printed import Program, Subject, forms_in

folder, compiler = Path(sys.argv[1]), sys.argv[2]


def kernels():
    harness.main = lambda: None
    for family in sorted((Path(__file__).parents[2] / "isa").glob("*.py")):
        if family.name != "every_op.py":
            runpy.run_path(family)
    for (name, arch), (build, element) in {(n, a): (b, e) for n, b, a, e in reversed(harness.cases)}.items():
        title = f"{name} on {arch} with {element}"
        kernel = Kernel(arch, seed=zlib.crc32(title.encode()))
        build(kernel, element)
        # That offset leads to the same bytes on a board alone.
        if (
            not kernel.findings
            and "cache_policy" not in kernel.text()
            and all(buffer.before is not None for buffer in kernel.buffers)
        ):
            yield title, kernel


np.seterr(all="ignore")
folder.mkdir()
covered, chosen = set(), {}
for number, (title, kernel) in enumerate(kernels()):
    source = folder / f"{number}.pto"
    source.write_text(kernel.text())
    flags, _, blocks = " ".join(kernel.flags).partition("--block-dim")
    flags = [f"--pto-arch={kernel.arch}", "--enable-insert-sync", *flags.split()]
    subject = Subject(title, source, flags, blocks=int(blocks[1:] or 1))
    assert subject.print(), title
    if not forms_in(subject) <= covered:
        covered |= forms_in(subject)
        subject.inputs = {at: to_file(each.before, each.element).tobytes() for at, each in enumerate(kernel.buffers)}
        chosen[title] = subject, kernel

failures = 0
for subject, done, outputs in Program([subject for subject, _ in chosen.values()], folder / "built", compiler).runs():
    kernel = chosen[subject.name][1]
    try:
        assert done.returncode == 0 and not done.stderr, done.stderr
        assert set(kernel.printed) <= set(done.stdout.splitlines()), done.stdout
        for at, buffer in enumerate(kernel.buffers):
            if buffer.after is not None:
                harness.compare(np.frombuffer(outputs[at], to_file(buffer.before, buffer.element).dtype), buffer)
    except AssertionError as failure:
        failures += 1
        print(f"FAILED: {subject.name}: {failure}")
print(f"{len(chosen) - failures} of {len(chosen)} cases passed, with {len(covered)} forms of call")
assert len(covered) > 250
sys.exit(failures > 0)
