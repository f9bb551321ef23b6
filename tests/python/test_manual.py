"""Runs the Python samples of each page in order, and checks the output that the page shows."""

import os
import re

import manual
import pytest
from header import ROOT

PAGES = [page for page in manual.PAGES if "```python" in page.read_text("utf-8")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_samples_of(page, tmp_path, monkeypatch, capsys):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(os.environ, "MPLBACKEND", "agg")
    names, output = {}, None
    for sample in manual.samples(page):
        if sample.label == "output" and output is not None:
            assert manual.missing_lines(sample.code, output) == [], f"{sample.place}\n{output}"
        output = None
        if sample.language == "python" and sample.label != "fragment":
            for module in re.findall(r"(?m)^(?:import|from) ([\w.]+)", sample.code):
                pytest.importorskip(module)
            exec(compile(sample.code, sample.place, "exec"), names)
            output = capsys.readouterr().out
