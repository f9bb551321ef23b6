"""Compiles and runs the samples of the README and the manual; support/manual.py has the rules."""

import os
import re
import shutil
from pathlib import Path

import manual
import pytest
from header import ROOT
from shell import run

BUILD = Path(os.environ["BASECAST_BUILD"])
AS_IF_INSTALLED = {
    "PATH": f"{BUILD / 'examples' / 'cli'}:{os.environ['PATH']}",
    "PKG_CONFIG_PATH": BUILD / "meson-uninstalled",
    "LD_LIBRARY_PATH": BUILD / "lib",
}
COMPILERS = {"c": "cc -std=c11", "cpp": "c++ -std=c++11"}
USUAL_HEADERS = "".join(
    f"#include <{name}.h>\n" for name in ("basecast", "math", "stdio", "stdlib")
)
CHANGES_THE_SYSTEM = re.compile(r"\b(sudo|apt|apt-get|pip|git|meson|micromamba)\s|\.ci/|/run\b")


def shell(script, folder):
    return run("bash", "-eo", "pipefail", "-c", script, cwd=folder, **AS_IF_INSTALLED)


def check_program(sample, folder):
    source = folder / f"sample.{sample.language}"
    compiler = f"{COMPILERS[sample.language]} -Wall -Werror $(pkg-config --cflags basecast)"
    if re.search(r"\bmain\(", sample.code):
        source.write_text(sample.code)
        return shell(
            f"{compiler} {source.name} $(pkg-config --libs basecast) -lm && ./a.out", folder
        )
    is_top_level = re.search(r"(?m)^(#|static |typedef )", sample.code)
    source.write_text(sample.code if is_top_level else f"int main(void) {{\n{sample.code}}}\n")
    (folder / "usual.h").write_text(USUAL_HEADERS)
    return shell(f"{compiler} -Wno-unused -fsyntax-only -include usual.h {source.name}", folder)


def check_commands(script, folder):
    assert not CHANGES_THE_SYSTEM.search(script), "mark this sample `sh setup`"
    return shell(script, folder)


def check(sample, folder, earlier_output):
    """Returns what the sample printed, or None if it is not run here."""
    if "." in sample.label:
        (folder / sample.label).write_text(sample.code, "utf-8")
    if sample.label == "output" and earlier_output is not None:
        assert manual.missing_lines(sample.code, earlier_output) == [], earlier_output
    elif sample.label == "setup":
        run("bash", "-n", "-c", sample.code)
    elif sample.language in COMPILERS and sample.label != "fragment":
        return check_program(sample, folder)
    elif sample.language == "sh":
        return check_commands(sample.code, folder)
    elif sample.language == "console":
        for command, expected in re.findall(
            r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", sample.code
        ):
            output = check_commands(command, folder)
            assert manual.missing_lines(expected, output) == [], output
    return None


@pytest.mark.parametrize("page", manual.PAGES, ids=lambda page: page.name)
def test_the_samples_of(page, tmp_path):
    shutil.copytree(ROOT / "examples" / "data", tmp_path / "examples" / "data")
    output = None
    for sample in manual.samples(page):
        print("checking", sample.place)
        output = check(sample, tmp_path, output)


def test_wrong_or_reordered_output_is_noticed():
    assert manual.missing_lines("a ... 1\n...\nc\n", "a is 1\nb\nc\n") == []
    assert manual.missing_lines("a ... 2\n", "a is 1\n") == ["a ... 2"]
    assert manual.missing_lines("c\nb\n", "b\nc\n") == ["b"]
