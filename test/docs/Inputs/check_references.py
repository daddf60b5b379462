"""Each link between pages leads somewhere, and each kind of finding has its section."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def prose_of(page):
    return re.sub(r"^ *```.*?^ *```$", "", page.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors_of(page):
    titles = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


faults = []
for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose_of(page))):
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            faults.append(f"{page}: error: there is no {path}#{anchor}")

names = re.search(r"kNames\{(.*?)\}", (ROOT / "src/report/Finding.cpp").read_text(), re.DOTALL)[1]
undescribed = set(re.findall(r'"(.*?)"', names)) - anchors_of(ROOT / "docs/findings.md")
faults += [f"docs/findings.md: error: there is no section for {kind}" for kind in sorted(undescribed)]
sys.exit("\n".join(faults) or None)
