"""Panels of unlike series, which the tool hands to the library in batches."""

import functools
import re
from statistics import fmean

import pytest
from tool import rows, run

BATCH = 4096
KINDS = {
    "dense": "5 7 6 9 8 11 9 12",
    "sparse": "0 3 0 0 2 0 0 4 0 1",
    "single": "4",
    "short": "4 6 5",
    "constant": "2 2 2 2 2 2",
    "holey": "3 NA NA 5 4 NA 7 6 NA 8",
}
PANELS = {
    "sparse last": ["dense"] * (BATCH + 3) + ["sparse"],
    "sparse first": ["sparse"] + ["short"] * BATCH + ["dense"],
    "mixed": ["single"] * (BATCH - 4) + ["short", "constant", "holey", "dense", *KINDS],
}


def table(series):
    return "unique_id,ds,y\n" + "".join(
        f"s{index},{time},{value}\n"
        for index, values in enumerate(series)
        for time, value in enumerate(values.split())
    )


def csv_by_series(command, kinds, options):
    text = run(command, table(KINDS[kind] for kind in kinds), f"{options} --format csv").stdout
    found = {}
    for line in text.splitlines()[1:]:
        name, _, rest = line.partition(",")
        found.setdefault(name, []).append(rest)
    return list(found.values())


@functools.cache
def alone(command, kind, options):
    # One value gives no score, and a file without any result is an error.
    return csv_by_series(command, [kind, "dense"] if kind == "single" else [kind], options)[0]


def ranking(kinds):
    """The cells after each method's name."""
    text = run("evaluate", table(KINDS[kind] for kind in kinds), "--all").stdout
    lines = [line.split() for line in text.partition("\nrank")[2].splitlines()[1:]]
    return {cells[1]: cells[2:] for cells in lines}


@pytest.mark.parametrize("name", PANELS)
@pytest.mark.parametrize(
    ("command", "options"), [("evaluate", ""), ("forecast", "--horizon 4 --level 80")]
)
def test_a_series_gets_the_rows_that_it_gets_alone(name, command, options):
    kinds = PANELS[name]
    for kind, found in zip(kinds, csv_by_series(command, kinds, options), strict=True):
        assert found == alone(command, kind, options), kind


@pytest.mark.parametrize("name", PANELS)
def test_the_ranking_does_not_depend_on_the_batches(name):
    found = ranking(PANELS[name])
    assert "croston" in found
    assert found == ranking(sorted(PANELS[name], key=lambda kind: kind == "single")[::-1])


@pytest.mark.parametrize("kinds", [["dense"], ["single", "dense", "holey"]])
def test_a_method_that_suits_no_series_is_not_shown(tmp_path, kinds):
    listed = ranking(kinds)
    assert "croston" not in listed
    text, path = table(KINDS[kind] for kind in kinds), tmp_path / "report.html"
    hidden = re.search(r"(\d+) more methods", run("evaluate", text, ["--report", path]).stdout)
    assert len(listed) - 12 <= int(hidden[1]) <= len(listed) - 10
    assert "croston" not in path.read_text()
    assert "not_suited" not in run("forecast", text, "--method standard --horizon 1").stdout


def test_a_mean_takes_the_same_series_at_each_lag():
    weekly = [" ".join(str(10 * (t % 7) + t * t % k) for t in range(70)) for k in (3, 4, 5)]
    text = table([*weekly, "100 300 200 500"])
    scores = {}
    for row in rows("evaluate", text, "--period 7 --metric mdae"):
        scores.setdefault(row["series"], {})[row["method"]] = row["mdae"]
    ranked = run("evaluate", text, "--period 7 --metric mdae --all").stdout
    shown = re.findall(r"((?:lag|rolling_mean):\d+) +[\d.]+ +([\d.]+)", ranked)
    assert len(shown) > 40
    for method, score in shown:
        expected = fmean(float(one[method] or one["naive"]) for one in scores.values())
        assert float(score) == pytest.approx(expected, abs=1e-3), method
