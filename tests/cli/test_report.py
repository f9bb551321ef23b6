"""The HTML report."""

import os
import random
import re
import resource
from html.parser import HTMLParser

import pytest
from tool import AIRLINE, run, shared


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.elements = []
        self.text = ""
        self.source = path.read_text("utf-8")
        self.feed(self.source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data + " "


@pytest.fixture
def report(tmp_path):
    def write(data, options="", command="evaluate"):
        run(command, data, [*options.split(), "--report", tmp_path / "report.html"])
        page = Page(tmp_path / "report.html")
        assert not re.search(r"(?i)\b(nan|inf)\b", page.source)
        return page

    return write


def test_is_one_page_with_every_figure(report):
    page = report(AIRLINE)
    for words in ("airline-passengers.csv", "core to beat", "The ranking", "1960"):
        assert words in page.text
    assert not re.search(r"<script|<link|src=|href=|url\(", page.source)


def test_shows_the_best_of_each_sweep(report):
    page = report(shared("data/monthly-car-sales.csv"), "--test 24")
    assert re.search(r"lag +Best at 12", page.text)
    assert re.search(r"rolling_mean +Best at 13", page.text)


def test_a_panel_has_a_summary_and_names_stay_text(report):
    names = ["<script>alert(1)</script>", "' onload='x", "c&d", "fourth"]
    text = "unique_id,ds,y,<b onclick=x>\n" + "".join(
        f"{name},{t},{t * t % 11},{t if t > 20 else ''}\n" for name in names for t in range(40)
    )
    page = report(text, "--forecast 4", "compare")
    assert "Across the series" in page.text
    assert [name in page.text for name in names] == [True] * 4
    assert "<b onclick=x>" in page.text
    assert not [
        tag
        for tag, attributes in page.elements
        if tag == "script" or {"onload", "onclick"} & set(attributes)
    ]


def test_a_long_series_is_thinned(report):
    text = "y\n" + "0\n1\n" * 100_000 + "1000\n" + "0\n1\n" * 100_000
    page = report(text, "--method naive")
    assert len(page.source) < 200_000


def test_a_forecast_has_its_numbers(report):
    page = report(AIRLINE, "--method seasonal_naive --horizon 2", "forecast")
    assert re.search(r"1961-01 +417", page.text)


def test_a_backtest_has_its_breakdowns_and_notes(report):
    backtest = AIRLINE.with_name("bakery-backtest.csv")
    page = report(
        AIRLINE.with_name("bakery-sales.csv"), f"--backtest {backtest} --by store", "compare"
    )
    for words in (
        "mine beats",
        "By lead time",
        "By segment",
        "Calibration",
        "scoring 601 forecasts",
    ):
        assert words in page.text


@pytest.mark.parametrize(
    "values", ["0 0 0 0 0 0", "1 2", "1e300 -1e300 1e300 2 3", "1e-310 0 2e-310 0", "1 NA 2 NA 3"]
)
def test_odd_series_are_drawn(report, values):
    assert "The series" in report("y\n" + values.replace(" ", "\n")).text


def test_a_failure_leaves_the_old_report(tmp_path):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    path = tmp_path / "report.html"
    path.write_text("old")
    run("evaluate", "y\noops\n1\n", ["--report", path], status=2)
    done = run("evaluate", AIRLINE, ["--report", path], status=2, preexec_fn=limit_files)
    assert "cannot write the report" in done.stderr
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [
        ("report.html", "old")
    ]
    run("evaluate", AIRLINE, ["--report", tmp_path / "no" / "report.html"], status=2)


def test_never_overwrites_the_data(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(AIRLINE.read_text())
    assert "overwrite" in run("evaluate", path, ["--report", path], status=2).stderr
    assert path.read_text() == AIRLINE.read_text()


@pytest.mark.parametrize("name", ["no/report.html", "folder", "file/report.html", "x" * 300])
def test_a_bad_path_is_refused_before_the_run(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").write_text("old")
    done = run("evaluate", AIRLINE, ["--report", name], status=2, cwd=tmp_path)
    assert done.stdout == ""
    assert done.stderr.startswith("basecast: cannot write the report")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "folder"]


def memory_cap(megabytes):
    """Settings for run(). A sanitizer maps terabytes, so there the cap is on each allocation."""
    if os.environ.get("BASECAST_SANITIZERS", "none") != "none":
        options = f"{os.environ.get('ASAN_OPTIONS', '')}:max_allocation_size_mb={megabytes}"
        return {"env": {**os.environ, "ASAN_OPTIONS": options}}
    size = megabytes * 10**6
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_AS, (size, size))}


def random_walk(length):
    draw, level, lines = random.Random(1), 0, ["y"]
    for _ in range(length):
        level += draw.randint(-9, 9)
        lines.append(str(level))
    return "\n".join(lines)


@pytest.mark.parametrize("span", ["", "--test 2870"])
def test_a_day_ahead_on_300_days_of_minutes_fits_in_50_mb(tmp_path, span):
    path = tmp_path / "report.html"
    options = f"--period 1440 --horizon 1440 --method naive,seasonal_mean:1440:2 {span}"
    run("evaluate", random_walk(300 * 1440), [*options.split(), "--report", path], **memory_cap(50))
    assert "The whole series" in Page(path).text
