"""The compiled programs of 1.0.0 give with this library what they give with their own."""

import csv
import math
import re

import pytest
from releases import AIRLINE, NEW, OLD, environment
from shell import run

EXAMPLES = OLD.build / "examples"
NAMED = "naive,seasonal_naive,drift,trend,lag:2..4,rolling_median:5,ewma:0.3,ses,holt,damped,theta"
COMMANDS = {
    "sweep": "evaluate {airline} --method simple --metric rmse,mase,smape",
    "steps": f"evaluate {{airline}} --method {NAMED} --horizon 3 --test 24 --refit 1",
    "panel": f"evaluate {{panel}} --method {NAMED} --period 4 --threads 2 --refit 1",
    "intervals": "forecast {airline} --method naive,lag:12,drift,ses --horizon 6 --level 80",
    "panel ahead": f"forecast {{panel}} --method {NAMED} --period 4 --horizon 2",
}


@pytest.fixture(scope="module")
def panel(tmp_path_factory):
    values = [line.split(",")[1] for line in AIRLINE.read_text().splitlines()[1:]]
    rows = [f"s{t // 48},{t % 48},{value}\n" for t, value in enumerate(values)]
    path = tmp_path_factory.mktemp("data") / "panel.csv"
    path.write_text("unique_id,ds,y\n" + "".join(rows))
    return path


def table(command, hosts, library):
    script = f"basecast {command} --format csv 2>/dev/null"
    rows = list(csv.DictReader(run("sh", "-c", script, **environment(hosts, library)).splitlines()))
    assert rows
    return rows


def parsed(cell):
    return float(cell) if re.fullmatch(r"-?[\d.]+(e[-+]\d+)?", cell) else cell


def test_the_programs_load_the_library_under_test():
    for program in ("sweep", "stream", "challenger", "challenger_cpp", "cli/basecast"):
        assert f"=> {NEW.build}/lib/" in run("ldd", EXAMPLES / program, **environment(OLD, NEW))


@pytest.mark.parametrize("program", ["sweep", "stream"])
def test_the_example(program):
    arguments = [AIRLINE] * (program == "sweep")
    old, new = (run(EXAMPLES / program, *arguments, **environment(OLD, lib)) for lib in (OLD, NEW))
    assert old
    assert new == old


@pytest.mark.parametrize("program", ["challenger", "challenger_cpp"])
def test_the_example_of_a_verdict(program):
    """Stronger baselines may change the verdict; the program must still reach and report one."""
    output = run("sh", "-c", f"{EXAMPLES / program}; echo exit $?", **environment(OLD, NEW))
    outcome = re.match(r"\w+: (beats|loses|inconclusive)", output)[1]
    assert output.endswith("exit 0\n" if outcome == "beats" else "exit 1\n")


@pytest.mark.parametrize("hosts", [OLD, NEW], ids=["old tool", "new tool"])
@pytest.mark.parametrize("name", COMMANDS)
def test_named_methods_keep_their_results(name, hosts, panel):
    command = COMMANDS[name].format(airline=AIRLINE, panel=panel)
    for old, new in zip(table(command, OLD, OLD), table(command, hosts, NEW), strict=True):
        expected = {column: parsed(cell) for column, cell in old.items()}
        assert {column: parsed(new[column]) for column in old} == pytest.approx(expected, rel=1e-7)


def test_the_old_tool_with_the_default_methods():
    rows = table(f"evaluate {AIRLINE}", OLD, NEW)
    scores = {row["method"]: float(row["rmse"]) for row in rows if row["status"] == "ok"}
    assert all(map(math.isfinite, scores.values()))
    assert scores["auto"] < scores["seasonal_naive"]
    for row in table(f"forecast {AIRLINE} --horizon 12 --level 80", OLD, NEW):
        assert 300 < float(row["lo80"]) < float(row["forecast"]) < float(row["hi80"]) < 800


def test_the_old_tool_writes_its_report(tmp_path):
    run("basecast", "evaluate", AIRLINE, "--report", tmp_path / "a.html", **environment(OLD, NEW))
    assert "seasonal_naive" in (tmp_path / "a.html").read_text()
