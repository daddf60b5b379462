"""usage: printed_cpp.py SHARED FOLDER COMPILER

Takes the goldens, and corpus kernels that between them have every form of call that is printed for those that run
clean, with a few from each family.
"""

import csv
import json
import sys
from pathlib import Path

import numpy as np
from printed import Subject, check_against_run, count_races, forms_in, without_one_flag

MOST_BYTES = 16 << 20
FROM_EACH_FAMILY = 3

shared, folder, compiler = Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3]


def goldens():
    for path in sorted(shared.glob("golden/*/case.json")):
        case = json.loads(path.read_text())
        subject = Subject(path.parent.name, path.with_name(case["kernel"]), case["flags"], blocks=case["block_dim"])
        for at, argument in enumerate(case["args"]):
            if "file" in argument:
                subject.inputs[at] = np.load(path.with_name(argument["file"])).tobytes()
            else:
                subject.scalars.append(str(argument["value"]))
        assert subject.print(), subject.name
        wanted = subject.interpret(folder / "run")
        assert wanted, subject.name
        yield subject, wanted


def corpus():
    scalars = dict(line.split("\t") for line in (shared / "corpus/scalars.tsv").read_text().splitlines())
    rows = list(csv.DictReader((shared / "corpus/kernels.tsv").read_text().splitlines(), delimiter="\t"))
    covered, families = set(), []
    for row in sorted(rows, key=lambda row: (shared / "corpus" / row["file"]).stat().st_size):
        name = row["file"]
        subject = Subject(name, shared / "corpus" / name, row["flags"].split(), scalars.get(name, "").split(","))
        if row["verdict"] != "accept" or not subject.print() or not subject.pointers():
            continue
        family = Path(name).parent if name.startswith("models") else Path(name).parts[0]
        forms = forms_in(subject)
        if forms <= covered and families.count(family) >= FROM_EACH_FAMILY:
            continue
        shaped_like = subject.interpret(folder / "run")
        if not shaped_like or sum(each.nbytes for each in shaped_like.values()) > MOST_BYTES:
            continue
        subject.invent_inputs(shaped_like)
        wanted = subject.interpret(folder / "run")
        if wanted and any(subject.inputs[at] != each.tobytes() for at, each in wanted.items()):
            covered |= forms
            families.append(family)
            yield subject, wanted
    assert len(families) >= 100 and len(set(families)) == 11, families


subjects, expected = zip(*goldens(), *corpus(), strict=True)
faults = list(check_against_run(subjects, expected, folder / "whole", compiler))
assert not faults, "\n".join(faults)
races = count_races(list(filter(None, map(without_one_flag, subjects))), folder / "mutated", compiler)
print(f"{len(subjects)} kernels gave the bytes of `run`, and {races} of them the race without one flag")
assert races >= 100
