"""The fenced samples of the README and the manual.

A fence names its language and, optionally, one more word:

    c, cpp         compiled; and run, if it has a main function
    sh             run, in a folder that the samples of one page share
    console        each line that starts with "$ " is run, and prints the lines below it
    python         run by tests/python, with the names that earlier samples defined
    text output    what the sample before it prints
    LANGUAGE FILE  also saved in that folder as FILE, a name with a dot in it
    sh setup       installs or builds something, so only its syntax is checked
    c fragment     cannot stand alone, and is not checked

Expected output may leave lines out; "..." stands for any text.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from header import ROOT

PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^( *)```(\S*) *(\S*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)


@dataclass
class Sample:
    language: str
    label: str
    code: str
    place: str


def samples(page: Path) -> list[Sample]:
    text = page.read_text(encoding="utf-8")
    found = []
    for fence in FENCE.finditer(text):
        line = text.count("\n", 0, fence.start()) + 1
        code = re.sub(f"(?m)^{fence[1]}", "", fence[4])
        found.append(Sample(fence[2], fence[3], code, f"{page.name}:{line}"))
    return found


def missing_lines(expected: str, output: str) -> list[str]:
    """The expected lines that the output lacks, or has in another order."""
    rest = iter(output.splitlines())
    missing = []
    for line in expected.splitlines():
        pattern = ".*".join(map(re.escape, line.strip().split("...")))
        if line.strip(" .") and not any(re.fullmatch(pattern, got.strip()) for got in rest):
            missing.append(line)
    return missing
