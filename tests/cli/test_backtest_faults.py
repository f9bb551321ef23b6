"""Backtests as they come out of joins, planning systems and quantile models."""

import datetime
import random

import pytest
from tool import parsed, run

START = datetime.date(2024, 1, 1)  # a Monday
NOISE = random.Random(1)
SALES = {item: [NOISE.randint(5, 15) for _ in range(200)] for item in "abc"}


def day(number):
    return START + datetime.timedelta(number)


HISTORY = "item,date,sales\n" + "".join(
    f"{item},{day(at)},{sold}\n" for item, own in SALES.items() for at, sold in enumerate(own)
)
RUNS = [
    (item, cutoff, cutoff + lead)
    for item in SALES
    for cutoff in range(97, 180, 7)
    for lead in range(1, 15)
]


@pytest.fixture
def compare(tmp_path):
    def with_rows(heading, lines, options="", status=0):
        path = tmp_path / "backtest.csv"
        path.write_text("\n".join([heading, *(",".join(map(str, line)) for line in lines)]))
        words = ["--backtest", path, "--method", "naive", "--format", "csv", *options.split()]
        return run("compare", HISTORY, words, status)

    return with_rows


def lines_of(runs, *numbers):
    return [(item, day(cutoff), day(at), *numbers) for item, cutoff, at in runs]


def test_a_deleted_row_is_a_blank(compare):
    gone = [(item, cutoff, at) for item, cutoff, at in RUNS if SALES[item][at] > 12]
    gone = [one for one in gone if 98 < one[2] < 181]
    kept = lines_of([one for one in RUNS if one not in gone], 9)
    deleted = compare("item,cutoff,date,m", kept)
    assert parsed(deleted) == parsed(compare("item,cutoff,date,m", kept + lines_of(gone, "")))
    assert f"lack {len(gone)} of their rows" in deleted.stderr
    compare("item,cutoff,date,m", kept, "--require beats", 1)


@pytest.mark.parametrize(
    "runs",
    [
        [("a", cutoff, cutoff + lead) for cutoff in range(97, 180) for lead in (1, 3, 6)],
        [("a", cutoff, at) for cutoff in range(97, 180) for at in range(cutoff + 1, cutoff + 8)
         if at % 7 < 5],
        [one for one in RUNS if 110 < one[2] < (150 if one[0] == "a" else 170)],
        [one for one in RUNS if one[0] != "a" or one[2] - one[1] <= 5],
        [("a", at - day(at).day, at) for at in range(31, 182)],
        [one for one in RUNS if one[2] - one[1] == {"a": 1, "b": 8, "c": 14}[one[0]]],
        [one for one in RUNS if day(one[2]).month == day(one[1] + 1).month],
        [("a", cutoff, at) for cutoff in range(97, 180) for at in range(cutoff + 1, cutoff + 15)
         if at // 7 <= (cutoff + 1) // 7 + 1],
        [one for one in RUNS if one[1] > 120 or one[2] - one[1] <= 10],
    ],
    ids=["some lags", "weekdays", "ends", "a shorter horizon", "a run for each month",
         "a lead time for each item", "to the end of the month", "to the end of next week",
         "a horizon that was raised"],
)  # fmt: skip
def test_rows_that_the_plan_never_had_are_not_blanks(compare, runs):
    done = compare("item,cutoff,date,m", lines_of(runs, 9))
    assert f"scoring {len(runs)} forecasts" in done.stderr


@pytest.mark.parametrize("step", [1, 7])
def test_runs_that_are_cut_off_before_a_bad_day_have_blanks(compare, step):
    planned = [
        (item, cutoff, cutoff + lead)
        for item in SALES
        for cutoff in range(97, 180, step)
        for lead in range(1, 15)
    ]
    gone = [one for one in planned if any(one[1] + 1 < bad <= one[2] for bad in (115, 143, 164))]
    kept = lines_of([one for one in planned if one not in gone], 9)
    cut = compare("item,cutoff,date,m", kept)
    assert f"lack {len(gone)} of their rows" in cut.stderr
    assert parsed(cut) == parsed(compare("item,cutoff,date,m", kept + lines_of(gone, "")))


def test_zeros_that_the_plan_never_covered_are_no_join(tmp_path):
    def check(heading, history, lines):
        path = tmp_path / "backtest.csv"
        path.write_text("item,cutoff,date,m\n" + "".join(f"{line},9\n" for line in lines))
        done = run("compare", heading + "".join(history), ["--backtest", path])
        assert f"scoring {len(lines)} forecasts" in done.stderr

    days = [(shop, at, at % 7 != shop) for shop in range(7) for at in range(200)]
    check(
        "item,date,sales\n",
        [f"{shop},{day(at)},{SALES['a'][at] * is_open}\n" for shop, at, is_open in days],
        [f"{shop},{day(at - 1)},{day(at)}" for shop, at, is_open in days if is_open and at > 20],
    )
    months = [(i, y, m) for i in "abc" for y in range(2010, 2020) for m in range(1, 13)]
    check(
        "item,date,sales\n",
        [f"{i},{y}-{m:02},{SALES[i][y % 10 * m] * (3 < m < 10)}\n" for i, y, m in months],
        [f"{i},{y}-03,{y}-{m:02}" for i, y, m in months if y > 2012 and 3 < m < 10],
    )


@pytest.mark.parametrize(
    ("is_zero", "status"),
    [
        (lambda at: SALES["a"][at] < 11, 2),
        (lambda at: at % 7 == 6, 0),
        (lambda at: 80 < at < 140, 0),
    ],
    ids=["no sale", "a closed weekday", "a closed season"],
)
def test_forecasts_of_one_step_that_were_joined_to_sales_are_refused(tmp_path, is_zero, status):
    sold = [0 if is_zero(at) else units for at, units in enumerate(SALES["a"])]
    history = "date,sales\n" + "".join(f"{day(at)},{units}\n" for at, units in enumerate(sold))
    path = tmp_path / "backtest.csv"
    rows = [f"{day(at - 1)},{day(at)},13\n" for at in range(20, 200) if sold[at]]
    path.write_text("cutoff,date,m\n" + "".join(rows))
    done = run("compare", history, ["--backtest", path], status)
    assert ("times whose actual is zero" in done.stderr) == (status == 2)
    done = run("compare", history, ["--backtest", path, "--missing", "0"])
    assert f"scoring {len(rows)} forecasts" in done.stderr


@pytest.mark.parametrize("name", ["cutoff", "Issue Time", "issued", "forecast_date", "run_time"])
def test_runs_that_start_at_their_cutoff(compare, name):
    done = compare(f"item,{name},date,m", lines_of([(i, c + 1, at) for i, c, at in RUNS], 9))
    assert parsed(done) == parsed(compare("item,cutoff,date,m", lines_of(RUNS, 9)))
    assert "the first time that the model had not seen" in done.stderr


def test_only_some_runs_start_at_their_cutoff(compare):
    lines = lines_of([(item, cutoff + (cutoff < 140), at) for item, cutoff, at in RUNS], 9)
    assert "make each cutoff the last time" in compare("item,cutoff,date,m", lines, "", 2).stderr


@pytest.mark.parametrize(
    ("heading", "numbers", "options", "status", "words"),
    [
        ("P10,P50,P90", (12, 9, 6), "", 2, '"P10" is above "P50" in most rows'),
        ("m,m-lo-80,m-hi-80", (9, 12, 6), "", 2, '"m-lo-80" is above "m-hi-80" in most rows'),
        ("P10,P50,P90", (6, 9, 12), "", 0, "with the loss pinball, the quantiles"),
        ("forecast,on_hand", (9, 5), "", 0, 'unless --forecast names them: "on_hand"'),
        ("m,__index_level_0__", (9, 5), "", 0, 'names them: "__index_level_0__"'),
        ("P90", (12,), "--loss pinball", 0, "scoring 504"),
        ("m_p90", (12,), "--loss pinball", 0, "scoring 504"),
    ],
)
def test_columns(compare, heading, numbers, options, status, words):
    done = compare(f"item,cutoff,date,{heading}", lines_of(RUNS, *numbers), options, status)
    assert words in done.stderr


def test_a_few_crossings_get_a_note(compare):
    lines = lines_of(RUNS[:3], 10, 9) + lines_of(RUNS[3:], 6, 9)
    assert '"p10" is above "p50" in 3 of' in compare("item,cutoff,date,p10,p50", lines).stderr


@pytest.mark.parametrize("options", ["", "--repeats mean"])
def test_quantiles_in_rows_are_not_averaged(compare, options):
    lines = lines_of(RUNS, 0.1, 6) + lines_of(RUNS, 0.9, 12)
    done = compare("item,cutoff,date,quantile,forecast", lines, options, 2)
    assert 'give each "quantile" a column of its own, named like p10' in done.stderr


def test_leads_in_names_and_in_text(compare):
    wide = [("a", day(at), 900, 900) for at in range(100, 200)]
    for options in ("", "--lead fcst_lag1"):
        assert "reshape" in compare("item,date,fcst_lag1,fcst_lag2", wide, options, 2).stderr
    assert "cannot be lead times" in compare("item,date,a,b", wide, "--lead a", 2).stderr
    expected = parsed(compare("item,cutoff,date,m", lines_of(RUNS, 9)))
    for form, status in (("Lag {}", 0), ("t+{}", 0), ("Week {}", 2), ("Lag -{}", 2)):
        lines = [(item, form.format(at - cutoff), day(at), 9) for item, cutoff, at in RUNS]
        done = compare("item,lag,date,m", lines, "", status)
        assert "whole number of steps" in done.stderr if status else parsed(done) == expected


def test_weekly_totals_get_a_note(compare):
    mondays = [one for one in RUNS if one[2] % 7 == 0]
    for runs, forecast, is_noted in ((mondays, 70, True), (mondays, 10, False), (RUNS, 70, False)):
        done = compare("item,cutoff,date,m", lines_of(runs, forecast))
        assert ("if they are totals" in done.stderr) == is_noted


def test_runs_of_a_day_follow_the_clock():
    lines = ["ds,y,f"]
    for at in range(40 * 24):
        date, hour = divmod(at, 24)
        if at != 20 * 24 + 2:  # the hour that the clocks skip
            time = f"{day(date)} {hour:02}:00+0{1 + (at > 20 * 24 + 2)}:00"
            lines.append(f"{time},{at},{24 * date - 1 if date > 9 else ''}")
    options = "--forecast f --horizon 24 --step 24 --method naive --format csv"
    (row,) = parsed(run("compare", "\n".join(lines), options))
    assert float(row["skill"]) == 0


def test_a_row_of_totals_is_left_out(compare):
    lines = lines_of(RUNS, 10)
    done = compare("item,cutoff,date,m", [*lines, ("Total", "", "", 10 * len(lines))])
    assert done.stdout == compare("item,cutoff,date,m", lines).stdout
    assert "below the table" in done.stderr


def test_opening_hours_of_a_backtest_follow_the_clock(tmp_path):
    """Forecasts for 9:00 to 11:00 local time lack no row, and one that is deleted is a blank."""

    def time(at):  # the clocks go forward on the 21st day
        date, hour = divmod(at + (at >= 20 * 24), 24)
        return f"{day(date)} {hour:02}:00+0{1 + (at >= 20 * 24)}:00"

    history = "ds,y\n" + "".join(f"{time(at)},{at % 7}\n" for at in range(40 * 24))
    cutoffs = [at for at in range(5 * 24, 38 * 24) if " 00:" in time(at)]
    lines = [
        f"{time(cutoff)},{time(at)},3\n"
        for cutoff in [cutoff - i % 3 for i, cutoff in enumerate(cutoffs)]
        for at in range(cutoff + 1, cutoff + 18)
        if " 09" <= time(at)[10:13] <= " 11"
    ]
    path = tmp_path / "backtest.csv"
    for kept, lacks in ((lines, False), (lines[:10] + lines[11:], True)):
        path.write_text("cutoff,ds,m\n" + "".join(kept))
        done = run("compare", history, ["--backtest", path, "--method", "naive"])
        assert f"scoring {len(lines)} forecasts" in done.stderr
        assert ("the runs lack 1 of" in done.stderr) == lacks


def test_a_bad_time_is_cited_by_its_line(compare):
    lines = lines_of(RUNS, 10)
    lines[300] = ("b", day(104), "2024-04-31", 10)
    assert "line 302: there is no day 31" in compare("item,cutoff,date,m", lines, status=2).stderr


def test_numbered_weeks_may_go_back_from_run_to_run(tmp_path):
    history = "week,y\n" + "".join(f"{week},{week % 5}\n" for week in range(1, 31))
    lines = [f"{cutoff},{cutoff + lead},2\n" for cutoff in range(20, 27) for lead in (1, 2, 3)]
    path = tmp_path / "backtest.csv"
    path.write_text("cutoff,week,m\n" + "".join(lines))
    done = run("compare", history, ["--backtest", path, "--method", "naive"])
    assert "scoring 21 forecasts" in done.stderr
