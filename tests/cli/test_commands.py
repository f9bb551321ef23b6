"""The three commands, their options and their exit statuses."""

import csv
import math
import random
import re
import subprocess
from pathlib import Path

import pytest
from tool import AIRLINE, TOOL, parsed, rows, run, shared

DOUBLING = "y\n1\n2\n4\n8\n16\n32\n64\n128\n"


def test_the_tutorial_sweep():
    names = {"persistence": "lag"}
    with shared("reference/tutorial_rmse.csv").open() as file:
        expected = {
            ":".join(
                filter(None, [names.get(row["method"], row["method"]), row["parameter"]])
            ): float(row["rmse"])
            for row in csv.DictReader(file)
        }
    cars = shared("data/monthly-car-sales.csv")
    found = rows("evaluate", cars, "--method simple --test 24")
    assert len(found) == 74
    assert {row["method"]: float(row["rmse"]) for row in found} == pytest.approx(expected, abs=5e-4)
    first_line = run("evaluate", cars, "--method simple --test 24").stdout.splitlines()[0]
    assert re.match(r"Score to beat +rmse 1997.732 +lag:12", first_line)


@pytest.mark.parametrize(
    ("name", "found"),
    [
        ("airline-passengers", "1 series, 144 points, monthly, period 12"),
        ("monthly-car-sales", "1 series, 108 points, monthly, period 12"),
        ("monthly-shampoo-sales", "1 series, 36 points, monthly, period 12"),
        ("daily-min-temperatures", "1 series, 3652 points, daily, period 7"),
        ("daily-total-female-births", "1 series, 365 points, daily, period 7"),
        ("m1-yearly", "181 series"),
        ("m1-quarterly", "203 series"),
        ("m1-monthly", "617 series"),
        ("m4-hourly", "414 series"),
    ],
)
def test_public_files_are_read_unaided(name, found):
    options = "--method simple" if name in ("m1-monthly", "m4-hourly") else ""  # for a quick test
    done = run("evaluate", shared(f"data/{name}.csv"), options)
    assert found in done.stderr
    assert re.search(r"(?m)^Honest pick +(scaled )?rmse \d", done.stdout)


def test_the_plan_reaches_the_library():
    options = "--method naive --metric mae --metric me,rmse --test 6 --horizon 2 --step 2"
    (row,) = rows("evaluate", DOUBLING, options)
    assert list(row) == ["series", "method", "status", "n", "mae", "me", "rmse"]
    assert (row["status"], row["n"], row["mae"]) == ("ok", "6", "28")
    (row,) = rows("evaluate", DOUBLING, "--method expanding_mean --test 2 --gap 1 --window 2")
    assert row["rmse"] == "104"


def test_the_table_is_short_but_keeps_the_honest_pick():
    text = (
        "y\n"
        + "".join(f"{i % 20}\n" for i in range(200))
        + "".join(f"{i}\n" for i in range(100, 300))
    )
    table = run("evaluate", text, "--method lag:1..20 --test 200").stdout
    assert re.search(r"(?m)^ +20 +lag:20 .* honest pick$", table)
    assert "lag:15" not in table
    assert "lag:15" in run("evaluate", text, "--method lag:1..20 --test 200 --all").stdout


def test_an_undefined_score_is_empty_and_explained():
    options = "--method naive --test 2 --metric mase"
    assert rows("evaluate", "y\n5\n5\n5\n5\n6\n8\n", options)[0]["mase"] == ""
    assert "zero" in run("evaluate", "y\n5\n5\n5\n5\n6\n8\n", options).stdout


def test_bad_series_do_not_stop_the_others():
    series = {"short": "1", "good": "1 2 4 7", "empty": "NA NA NA NA", "wild": "1 inf 2 3"}
    text = "unique_id,ds,y\n" + "".join(
        f"{name},{t},{y}\n" for name, values in series.items() for t, y in enumerate(values.split())
    )
    found = rows("evaluate", text, "--method naive --test 1")
    assert [row["status"] for row in found] == ["too_short", "ok", "empty", "infinite"]
    assert [row["rmse"] for row in found] == ["", "3", "", ""]
    done = run("evaluate", text, "--method naive --test 1")
    assert "Score to beat  rmse 3.000" in done.stdout
    assert "3 of 4 series" in done.stderr


def test_a_panel_of_several_batches():
    count = 4097
    text = "unique_id,ds,y\n" + "".join(
        f"s{s},{t},{s * t}\n" for s in range(count) for t in range(6)
    )
    found = rows("evaluate", text, "--method naive --test 2 --threads 2")
    assert [(row["series"], row["rmse"]) for row in found] == [
        (f"s{s}", str(s)) for s in range(count)
    ]
    done = run("evaluate", text, "--method naive --test 2 --metric mae --weights volume")
    assert "pooled mae 2048.000" in done.stdout
    found = rows("forecast", text, "--method naive --horizon 5")
    assert [row["forecast"] for row in found[::5]] == [str(5 * s) for s in range(count)]


def test_forecast_with_intervals():
    found = rows("forecast", "y\n2\n5\n4\n9\n10\n", "--method drift --horizon 2 --level 80,95")
    assert list(found[0])[3:] == ["step", "time", "forecast", "lo80", "hi80", "lo95", "hi95"]
    assert [row["forecast"] for row in found] == ["12", "14"]
    assert float(found[1]["hi95"]) == pytest.approx(14 + 1.959964 * 4.472136)
    assert float(found[0]["lo80"]) == pytest.approx(12 - 1.281552 * 2.886751)


def test_forecast_defaults_to_auto_and_names_what_is_too_short():
    assert "passengers by auto" in run("forecast", AIRLINE, "--horizon 3").stdout
    (row,) = rows("forecast", "y\n7\n8\n9\n", "--method lag:5 --horizon 1")
    assert (row["status"], row["forecast"]) == ("too_short", "")


def backtest(names=("",)):
    """Random walks with a model that is nearly right, one that is far off, and a copier."""
    noise = random.Random(5)
    lines = ["unique_id,t,actual,good,bad,copy"]
    for name in names:
        level = 100.0
        for t in range(200):
            last, level = level, level + noise.gauss(0, 1)
            models = [
                level + noise.gauss(0, 0.1),
                level + noise.gauss(0, 9),
                last + noise.gauss(0, 0.01),
            ]
            lines.append(
                ",".join(map(str, [f"s{name}", t, level, *(models if t >= 120 else [""] * 3)]))
            )
    return "\n".join(lines) + "\n"


def test_verdicts():
    found = rows("compare", backtest(), "--forecast good --forecast bad --forecast copy")
    assert list(found[0])[:7] == ["series", "model", "verdict", "baseline", "n", "skill", "p_value"]
    assert [row["verdict"] for row in found] == ["beats", "loses", "inconclusive"]
    assert found[0]["n"] == "80"
    assert math.isclose(float(found[0]["skill"]), 0.9, abs_tol=0.05)
    assert "copies the last value" in run("compare", backtest(), "--forecast copy").stderr


@pytest.mark.parametrize("names", [[""], "abcdefghijkl"])
def test_require_is_a_gate(names):
    done = run("compare", backtest(names), "--forecast good --require beats")
    assert done.stdout.startswith("good beats every baseline")
    run("compare", backtest(names), "--forecast good --forecast bad --require beats", status=1)
    run("compare", backtest(names), "--forecast bad --require beats --format csv", status=1)


def test_a_hole_in_the_forecasts_names_its_series_and_time():
    text = re.sub(r"(?m)^(s,150,[^,]*),[^,]*", r"\1,", backtest())
    done = run("compare", text, "--forecast good", 2)
    assert '"good" has no forecast for "s" at 150' in done.stderr


def test_forecasts_of_the_future_and_absent_rows_are_not_scored():
    text = re.sub(r"(?m)^s,150,.*\n", "", backtest()) + "s,200,,1,1,1\n"
    assert rows("compare", text, "--forecast good")[0]["n"] == "79"


def test_baselines_need_history_before_the_forecasts():
    lines = [f"{t * t % 17},{t * t % 17 + 0.01}\n" for t in range(60)]
    assert "no history" in run("compare", "y,f\n" + "".join(lines), "--forecast f", 2).stderr
    text = "y,f\n1,\n" + "".join(lines)
    done = run("compare", text, "--forecast f --method naive --method seasonal_naive --period 40")
    assert "inconclusive: the baselines that matter had too little history" in done.stdout
    done = run("compare", text, "--forecast f --method lag:1..3 --method lag:70")
    assert "f beats every baseline" in done.stdout
    assert "1 baseline had too little history" in done.stderr


def test_a_series_with_no_forecasts_fails_alone():
    text = backtest("ab") + "".join(f"sc,{t},{t},,,\n" for t in range(50))
    done = run("compare", text, "--forecast good --format csv")
    assert [row["verdict"] for row in parsed(done)] == ["beats", "beats", "failed"]


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        ("guess", "", "unknown command"),
        ("evaluate", "--tset 3", "unknown option --tset"),
        ("evaluate", "--test", "--test needs a value"),
        ("evaluate", "--test=0", "--test needs a whole number"),
        ("evaluate", "--horizon 2x", "--horizon needs a whole number"),
        ("evaluate", "--test 99999999999999999999", "--test needs a whole number"),
        ("evaluate", "--test 1000", "1000"),
        ("evaluate", "--method nave", "nave"),
        ("evaluate", "--metric rsme", "rsme"),
        ("evaluate", "--format json", "table|csv"),
        ("evaluate", "other.csv", "one file"),
        ("forecast", "", "--horizon"),
        ("forecast", "--horizon 1 --level 0.95", "--level needs percentages"),
        ("forecast", "--horizon 1 --test 3", "no option of forecast"),
        ("forecast", "--horizon 9000000000000", "horizon"),
        ("compare", "", "--forecast"),
    ],
)
def test_bad_usage(command, options, cause):
    done = run(command, AIRLINE, options, status=2)
    assert cause in done.stderr.splitlines()[-1]
    assert done.stdout == ""


def test_files_that_cannot_be_read_or_written(tmp_path):
    assert "cannot open" in run("evaluate", tmp_path / "none.csv", status=2).stderr
    assert "cannot read" in run("evaluate", tmp_path, status=2).stderr
    with AIRLINE.open() as unwritable:
        done = subprocess.run(
            [TOOL, "evaluate", AIRLINE], stdout=unwritable, stderr=subprocess.PIPE, check=False
        )
    assert done.returncode == 2
    assert b"cannot write" in done.stderr


def printed(word):
    return subprocess.run([TOOL, word], capture_output=True, check=True, text=True).stdout


def test_version_and_methods():
    assert re.fullmatch(r"basecast \d+\.\d+\.\d+\n", printed("--version"))
    assert "rolling_mean:W" in printed("methods")


def test_every_option_is_in_the_help_and_the_manuals():
    root = Path(__file__).parents[2]
    names = re.findall(r'\{"([a-z-]+)", [A-Z]', (root / "examples/cli/arguments.c").read_text())
    options = [f"--{name}" for name in names]
    assert {"--method", "--separator", "--absent"} <= set(options)
    man_page = (root / "examples/cli/basecast.1").read_text().replace("\\-", "-")
    for text in (printed("--help"), man_page, (root / "docs/tool.md").read_text("utf-8")):
        assert [option for option in options if option not in text] == []


def test_the_period_is_found_before_the_test_span():
    values = [line.split(",")[1] for line in AIRLINE.read_text().splitlines()]
    done = run("forecast", "\n".join(values), "--period auto --horizon 1 --method seasonal_naive")
    assert "period 12 (found in the values)" in done.stderr
    assert "417.000" in done.stdout
    noise = random.Random(2)
    late = [noise.gauss(0, 1) + (20 * (t % 6) if t >= 60 else 0) for t in range(180)]
    text = "y\n" + "\n".join(map(str, late))
    assert "no season" in run("evaluate", text, "--period auto --test 120 --method naive").stderr
    assert "period 6 " in run("evaluate", text, "--period auto --test 12 --method naive").stderr


def test_a_doubted_last_value_gets_a_warning():
    assert "warning" not in run("forecast", AIRLINE, "--horizon 3").stderr
    unfinished = AIRLINE.read_text().replace("1960-12,432", "1960-12,150")
    done = run("forecast", unfinished, "--horizon 3 --format csv")
    assert 'warning: the last value of "passengers" is unusually low' in done.stderr


def test_a_second_breakdown_is_not_dropped_in_silence():
    assert "--by once" in run("compare", "", "--forecast m --by step --by aisle", status=2).stderr
