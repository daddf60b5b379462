"""usage: examples.py EXAMPLES FOLDER COMPILER"""

import sys
from pathlib import Path

from printed import Subject, check_against_run, count_races, without_one_flag

examples, folder, compiler = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]
subjects, expected = [], []
launches = [("softmax", arch, "24", 1) for arch in ("a3", "a5")]
launches += [("matmul", arch, "256,256,192", 3) for arch in ("a3", "a5")] + [("attention", "a3", "384", 2)]
for name, arch, scalars, blocks in launches:
    flags = [f"--pto-arch={arch}", "--enable-insert-sync"]
    subject = Subject(f"{name} on {arch}", examples / f"{name}.pto", flags, scalars.split(","), blocks)
    assert subject.print()
    subject.invent_inputs(subject.interpret(folder / "run"))
    subjects.append(subject)
    expected.append(subject.interpret(folder / "run"))
    assert any(subject.inputs[at] != each.tobytes() for at, each in expected[-1].items()), subject.name
faults = list(check_against_run(subjects, expected, folder / "whole", compiler))
assert not faults, "\n".join(faults)
assert count_races(list(filter(None, map(without_one_flag, subjects))), folder / "mutated", compiler) >= 2
