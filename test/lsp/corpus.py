# REQUIRES: shared
# RUN: %python %s %shared/corpus
"""A public kernel that compiles with the flags that it is listed with shows no error, and has an outline."""

import csv
import subprocess
import sys
from pathlib import Path

from editor import URI, Editor

corpus = Path(sys.argv[1])
every = int(sys.argv[2]) if len(sys.argv) > 2 else 5
with (corpus / "kernels.tsv").open() as table:
    rows = list(csv.DictReader(table, delimiter="\t"))[::every]

accepted, wrong = 0, []
with Editor() as editor:
    for row in rows:
        path = corpus / row["file"]
        errors = [each["message"] for each in editor.open(path.read_text()) if each["severity"] == 1]
        outline = editor.request("textDocument/documentSymbol", {"textDocument": {"uri": URI}})
        if subprocess.run(["ptoas", path, *row["flags"].split()], capture_output=True).returncode == 0:
            accepted += 1
            if errors or not outline:
                wrong.append(f"{path}: {errors or 'no outline'}")
print(f"{accepted} of {len(rows)} compile, and {len(wrong)} of those look wrong", *wrong, sep="\n")
sys.exit(bool(wrong) or accepted < len(rows) / 2)
