# RUN: cd %root && %python %s
"""The examples of docs/python.md run, in order."""

import re
from pathlib import Path

blocks = re.findall(r"^```python\n(.*?)^```", Path("docs/python.md").read_text(), re.DOTALL | re.MULTILINE)
assert blocks
exec("\n".join(blocks))
