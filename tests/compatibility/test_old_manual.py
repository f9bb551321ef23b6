"""The samples of the 1.0.0 manual run with this library, through 1.0.0's hosts and through ours."""

import re
import shutil
import sys

import manual
import pytest
from releases import NEW, OLD, environment
from shell import run

LANGUAGES = ("c", "sh", "console", "python")
PAGES = [
    page
    for page in sorted([OLD.source / "README.md", *OLD.source.glob("docs/*.md")])
    if page.name != "api.md"
    and any(one.language in LANGUAGES and one.label != "setup" for one in manual.samples(page))
]

# Output that a release may improve: `auto`, the list of `standard`, intervals from past errors, the
# spacing of refits and the evidence for a verdict. By page, each pattern's matches may be any text.
MAY_CHANGE = {
    "README.md": r"rmse \d+\.\d+ +\w+",
    "auto.md": r"0\.\d\d \w+",
    "intervals.md": r" +\d+\.\d{3}",
    "python.md": r"(?<=51\.8 50\.  )20\. |(?<=, p )[\d.]+|(?<=\.\d)  [34]\d\d\.\d  4\d\d\.\d$",
    "verdict.md": r"(?<=beats )lag:9",
    "tool.md": r"(?<=\(p = )[\d.]+|(?<=95% interval )[^)]+",
}
END_OF_SAMPLE = "end of sample"


def assert_shown(page, expected, output):
    if page.name in MAY_CHANGE:
        expected = re.sub(MAY_CHANGE[page.name], "...", expected, flags=re.MULTILINE)
    assert manual.missing_lines(expected, output) == [], output


def python_outputs(samples, folder, variables):
    """What each Python sample prints; they share one interpreter."""
    script = "".join(
        f"{sample.code}print({END_OF_SAMPLE!r})\n"
        for sample in samples
        if sample.language == "python"
    )
    output = run(sys.executable, "-c", script, cwd=folder, **variables)
    return iter(output.split(END_OF_SAMPLE))


def check_session(sample, page, shell, compares_text):
    """The new tool may word its text differently; test_old_programs.py compares its CSV."""
    for command, expected in re.findall(
        r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", sample.code
    ):
        output = shell(command)
        if compares_text:
            assert_shown(page, expected, output)


@pytest.mark.parametrize("hosts", [OLD, NEW], ids=["old hosts", "new hosts"])
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_samples_of(page, hosts, tmp_path):
    variables = environment(hosts, NEW)

    def shell(script):
        return run("bash", "-eo", "pipefail", "-c", script, cwd=tmp_path, **variables)

    shutil.copytree(OLD.source / "examples" / "data", tmp_path / "examples" / "data")
    samples = [sample for sample in manual.samples(page) if sample.label != "setup"]
    from_python = python_outputs(samples, tmp_path, variables)
    output = ""
    for sample in samples:
        if "." in sample.label:
            (tmp_path / sample.label).write_text(sample.code)
        if sample.label == "output":
            assert_shown(page, sample.code, output)
        elif sample.language == "python":
            output = next(from_python)
        elif sample.language == "c" and " main(" in sample.code:
            (tmp_path / "sample.c").write_text(sample.code)
            output = shell("cc sample.c $(pkg-config --cflags --libs basecast) -lm && ./a.out")
        elif sample.language == "sh":
            output = shell(sample.code)
        elif sample.language == "console":
            check_session(sample, page, shell, compares_text=hosts is OLD)
