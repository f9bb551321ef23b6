"""Comparisons of a backtest file, and of a column of forecasts at a stated lead."""

import csv
import datetime
import math
import random
import re
from collections import defaultdict

import pytest
from tool import AIRLINE, parsed, rows, run, shared

BAKERY = AIRLINE.with_name("bakery-sales.csv")
BAKERY_BACKTEST = AIRLINE.with_name("bakery-backtest.csv")


def table_row(text, method):
    """The cells of a method's row in the ranking, by their headings."""
    headings = re.split(r"  +", re.search(r"(?m)^rank .*", text)[0])
    cells = re.search(rf"(?m)^ *\d+ +{re.escape(method)} .*", text)[0].split()
    return dict(zip(headings, cells, strict=False))


def retail(options):
    backtest = shared("data/online-retail-backtest.csv")
    words = ["--backtest", backtest, "--absent", "zero", *options.split()]
    return run("compare", shared("data/online-retail.csv"), words)


def retail_errors():
    with shared("data/online-retail.csv").open() as file:
        sold = {(r["store"], r["item"], r["date"]): float(r["sales"]) for r in csv.DictReader(file)}
    errors = defaultdict(list)
    with shared("data/online-retail-backtest.csv").open() as file:
        for row in csv.DictReader(file):
            day, cutoff = (datetime.date.fromisoformat(row[key]) for key in ("date", "cutoff"))
            weeks = datetime.timedelta(weeks=math.ceil((day - cutoff).days / 7))
            actual, last, seasonal = (
                sold.get((row["store"], row["item"], str(time)), 0)
                for time in (day, cutoff, day - weeks)
            )
            errors["AutoETS"].append(actual - float(row["AutoETS"]))
            errors["naive"].append(actual - last)
            errors["seasonal_naive"].append(actual - seasonal)
    return errors


def test_the_retail_backtest_has_the_scores_of_its_rows():
    done = retail("--all --metric rmse,wape,coverage:80 --method naive,seasonal_naive")
    for method, errors in retail_errors().items():
        rmse = math.sqrt(sum(error**2 for error in errors) / len(errors))
        assert table_row(done.stdout, method)["pooled rmse"] == f"{rmse:.3f}"
    model = table_row(done.stdout, "AutoETS")
    assert (model["pooled rmse"], model["pooled coverage:80"]) == ("26.055", "0.911")
    assert float(model["pooled wape"]) == pytest.approx(107.60, abs=0.005)
    assert re.search(
        r"lead times 1 to 14 .* 335 of 699 series with [\d.]+% of the vol", done.stdout
    )
    assert "no result" not in done.stderr


def test_the_retail_backtest_by_step_by_store_and_by_its_bounds():
    steps = parsed(retail("--by step --weights volume --format csv"))
    assert [row["step"] for row in steps] == [str(step) for step in range(1, 15)]
    assert sum(int(row["n"]) for row in steps) == 48594
    stores = parsed(retail("--by store --loss pinball --format csv"))
    assert [(row["store"], row["n"]) for row in stores] == [("Export", "0"), ("UK", "48594")]
    assert stores[1]["verdict"] == "loses"  # its bounds are symmetric, and go below zero


def test_a_breakdown_by_a_columns_number_is_headed_by_its_name():
    stores = parsed(retail("--by 1 --format csv"))
    assert [row["store"] for row in stores] == ["Export", "UK"]


def test_a_prophet_frame_has_one_model():
    backtest = shared("cases/cv-prophet-style.csv")
    done = run("compare", shared("cases/cv-history.csv"), ["--backtest", backtest])
    assert done.stdout.count("your model") == 1
    assert table_row(done.stdout, "yhat")["rmse"] == "0.500"
    assert "12 forecasts" in done.stdout
    assert "coverage:80" in done.stdout
    words = ["--backtest", backtest, "--level", "95"]
    assert "coverage:95" in run("compare", shared("cases/cv-history.csv"), words).stdout


def test_small_items_do_not_hide_a_loss_on_the_top_sellers():
    path = shared("cases/top-sellers.csv")
    assert "total loss" in run("compare", path, "--forecast model --require beats", 1).stdout
    text = run("compare", path, "--forecast model --weights volume --require beats", 1).stdout
    assert re.search(r"skill against .* is -2\d\d% in pooled rmse", text)
    assert int(table_row(text, "model")["rank"]) > 10
    assert re.search(r"loses most on s0 .* s1 ", text)


def test_history_after_the_last_scored_time_changes_nothing():
    words = ["--backtest", BAKERY_BACKTEST, "--format", "csv"]
    longer = BAKERY.read_text() + "north,rye,2024-07-01,9000\nwest,pie,2024-07-01,1\n"
    assert parsed(run("compare", longer, words))[:-1] == parsed(run("compare", BAKERY, words))


def test_a_planners_table_gives_the_verdicts_of_the_cutoffs(tmp_path):
    lines = ["Item;Lag;Store;Date;Price;Forecast"]
    with BAKERY_BACKTEST.open() as file:
        for row in sorted(csv.DictReader(file), key=lambda row: row["mine"]):
            day, cutoff = (datetime.date.fromisoformat(row[key]) for key in ("date", "cutoff"))
            cells = [row["item"], (day - cutoff).days - 1, row["store"], f"{day:%d.%m.%Y}", 2]
            lines.append(";".join([*map(str, cells), row["mine"].replace(".", ",")]))
    path = tmp_path / "plan.csv"
    path.write_text("\n".join(lines))
    found, expected = (
        parsed(run("compare", BAKERY, ["--backtest", file, "--format", "csv"]))
        for file in (path, BAKERY_BACKTEST)
    )
    assert [row | {"model": "mine"} for row in found] == expected


@pytest.mark.parametrize(
    ("backtest", "options", "cause"),
    [
        ("id,t,cutoff,y,m\n007,3,2,4,1", "", 'line 2 of the backtest: "y" is 4 for "007" at 3'),
        ("id,t,cutoff,m\n007,3,2,1", "--horizon 2", "its cutoffs set the plan"),
        ("id,t,made,m\n007,3,2,1", "", "--cutoff or --lead"),
        ("id,t,made,m\n007,3,2,1", "--cutoff made --forecast n", 'no column "n"'),
        ("id,t,lag,a,b\n007,3,1,1,1", "", "--forecast"),
        ("id,t,lag,m\n7,3,1,1", "", 'such as "7"; it has "007"'),
    ],
)
def test_refusals(tmp_path, backtest, options, cause):
    path = tmp_path / "backtest.csv"
    path.write_text(backtest)
    history = "id,t,y\n007,1,1\n007,2,2\n007,3,3\n008,1,1\n008,2,1\n"
    done = run("compare", history, ["--backtest", path, *options.split()], 2)
    assert cause in done.stderr.splitlines()[-1]


def day_ahead():
    """A drifting level, and a model that knows it as it was at the end of the day before."""
    noise, level, known, lines = random.Random(3), 0.0, 0.0, ["load,mine,mine-lo-80,mine-hi-80"]
    for hour in range(24 * 90):
        known = level if hour % 24 == 0 else known
        level += noise.gauss(0, 0.3)
        guess = known + 10 * math.sin(hour * math.pi / 12) + (planned := noise.gauss(0, 1))
        actual = level + 10 * math.sin(hour * math.pi / 12) + planned
        cells = [guess, guess - 1.3, guess + 1.3] if hour >= 24 * 30 else [""] * 3
        lines.append(",".join(map(str, [actual, *cells])))
    return "\n".join(lines)


def test_a_column_is_judged_at_its_stated_lead():
    options = "--forecast mine --period 24 --method naive,seasonal_naive,ses"
    (one_step,) = rows("compare", day_ahead(), options)
    done = run("compare", day_ahead(), f"{options} --horizon 24 --step 24 --require beats")
    assert "lead times 1 to 24 from 60 origins" in done.stdout
    assert 0.7 < float(table_row(done.stdout, "mine")["coverage:80"]) < 0.9
    (gap,) = rows("compare", day_ahead(), f"{options} --gap 23")
    assert float(gap["skill"]) > float(one_step["skill"]) + 0.1


def test_weights_and_segments_reach_every_batch():
    count = 4100
    text = "unique_id,ds,y,m,price,region\n" + "".join(
        f"s{s},{t},{t * 2},{t * 2 + (1 if s < count - 1 else 10) if t > 2 else ''},"
        f"{int(s >= count - 2)},{'late' if s >= count - 2 else 'early'}\n"
        for s in range(count)
        for t in range(6)
    )
    options = "--forecast m --method naive --loss absolute"
    done = run("compare", text, f"{options} --weights price")
    assert f"{100 * (1 - 5.5 / 2):.0f}%" in done.stdout.splitlines()[0]
    assert f"loses most on s{count - 1} " in done.stdout
    found = rows("compare", text, f"{options} --weights volume --by region")
    assert {row["region"]: float(row["skill"]) for row in found} == {"early": 0.5, "late": -1.75}
