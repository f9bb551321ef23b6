"""Times: their spellings, the step and period that they give, and how a forecast continues them."""

import re
from datetime import date, datetime, timedelta, timezone

import pytest
from tool import last_values, parsed, refusal, run


def table(times, header="date"):
    return f"{header};y\n" + "".join(f"{time};{i}\n" for i, time in enumerate(times))


def spelled(pattern, count=4, start="2020-01-29", **step):
    first = datetime.fromisoformat(start)
    return [(first + i * timedelta(**step)).strftime(pattern) for i in range(count)]


def months(pattern, first_year, count):
    return [date(first_year + i // 12, i % 12 + 1, 1).strftime(pattern) for i in range(count)]


def open_days(count, closed):
    days = (date(2024, 1, 1) + timedelta(days=i) for i in range(count))
    return [day for day in days if day.weekday() not in closed]


DAILY = ["%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%m/%d/%y"]
DAILY += ["%d %b %Y", "%d-%b-%y", "%B %d, %Y", "%a, %d %b %Y"]
MONTHLY = ["%Y-%m", "%Y%m", "%YM%m", "%b %Y", "%B %Y", "%m/%Y", "%Y %b", "%b-%y"]

# The times of a file, its period, and the two times that come next.
CALENDARS = [
    *((spelled(form, days=1), 7, "2020-02-02 2020-02-03") for form in DAILY),
    *((months(form, 1960, 14), 12, "1961-03 1961-04") for form in MONTHLY),
    (months("%b-%y", 1995, 72), 12, "2001-01 2001-02"),
    (months("%m/%d/%Y", 1960, 14), 12, "1961-03-01 1961-04-01"),
    (months("%d/%m/%Y", 1960, 14), 12, "1961-03-01 1961-04-01"),
    (["2023-09-30"], 7, "2023-10-01 2023-10-02"),
    ([-10, -5, 0], 1, "5 10"),
    (["1998.0", "1999.0"], 1, "2000 2001"),
    (["1-11", "1-12", "2-01"], 12, "0002-02 0002-03"),
    (["1960Q3", "1960-Q4", "Q1 1961"], 4, "1961-04 1961-07"),
    ([19603, 19604, 19611], 4, "1961-04 1961-07"),
    (["2020-W52", "2020-W53", "2021-W01"], 52, "2021-01-11 2021-01-18"),
    (spelled("%F", days=7), 52, "2020-02-26 2020-03-04"),
    (spelled("%F", days=28), 13, "2020-05-20 2020-06-17"),
    (["2023-11-30", "2023-12-31", "2024-01-31"], 12, "2024-02-29 2024-03-31"),
    (["2023-03-31", "2023-06-30", "2023-09-30"], 4, "2023-12-31 2024-03-31"),
    (["2022-12-30", "2023-01-30", "2023-02-28"], 12, "2023-03-30 2023-04-30"),
    (["2023-03-31", "2023-04-28", "2023-05-31"], 12, "2023-06-30 2023-07-31"),
    (["2019-01-01", "2020-01-01", "2021-01-01"], 1, "2022-01-01 2023-01-01"),
    (open_days(11, {5, 6}), 5, "2024-01-12 2024-01-15"),
    (open_days(28, {6}), 6, "2024-01-29 2024-01-30"),
    (spelled("%y%m%d", 300, "2019-01-01", days=1), 7, "2019-10-28 2019-10-29"),
    (spelled("%y%m%d", 40, "2024-01-01", days=1), 7, "2024-02-10 2024-02-11"),
    (spelled("%y%m%d", 9, "1999-12-06", days=7), 52, "2000-02-07 2000-02-14"),
    (months("%y%m%d", 2019, 14), 12, "2020-03-01 2020-04-01"),
    (months("%Y%m", 2010, 14), 12, "2011-03 2011-04"),
    (spelled("%G%V", 60, "2001-01-01", days=7), 52, "2002-02-25 2002-03-04"),
    ([f"{y}-{(y + 1) % 100:02}" for y in range(2001, 2012)], 1, "2012 2013"),
    ([f"{y}/{(y + 1) % 100:02}" for y in range(1997, 2020)], 1, "2020 2021"),
    (["2001-2002", "2002-2003"], 1, "2003 2004"),
    (["2001-02", "2001-03"], 12, "2001-04 2001-05"),
    ([43860, 43861], 7, "2020-02-01 2020-02-02"),
    (spelled("%F %H:%M", hours=1), 24, "2020-01-29T04:00:00 2020-01-29T05:00:00"),
    (spelled("%m/%d/%Y %I:%M %p", 26, minutes=30), 48, "2020-01-29T13:00:00 2020-01-29T13:30:00"),
    (spelled("%FT%T.%f", 3, seconds=0.25), 4, "2020-01-29T00:00:00.750000 2020-01-29T00:00:01"),
    ([1580256000, 1580259600], 24, "2020-01-29T02:00:00+00:00 2020-01-29T03:00:00+00:00"),
    (
        ["2021-10-31T01:00+02:00", "2021-10-31T02:00+0200", "2021-10-31T02:00+01"],
        24,
        "2021-10-31T03:00:00+01:00 2021-10-31T04:00:00+01:00",
    ),
    (
        ["2021-03-13 00:00-05:00", "2021-03-14 00:00-05:00", "2021-03-15 00:00-04:00"],
        7,
        "2021-03-16T00:00:00-04:00 2021-03-17T00:00:00-04:00",
    ),
]


@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize(("times", "period", "following"), CALENDARS)
def test_the_calendar_goes_on(times, period, following, newest_first):
    header, *lines = table(times).splitlines()
    text = "\n".join([header, *(reversed(lines) if newest_first else lines)])
    done = run("forecast", text, "--method naive --horizon 2 --format csv")
    assert [row["time"] for row in parsed(done)] == following.split()
    assert parsed(done)[0]["forecast"] == str(len(times) - 1)
    assert re.search(rf"{len(times)} point.*period {period}\b", done.stderr)


@pytest.mark.parametrize(
    ("text", "following"),
    [
        ("Year,Quarter,y\n2020,3,1\n2020,4,2\n", "2021-01"),
        ("year,month,y\n2020,Nov,1\n2020,Dec,2\n", "2021-01"),
        ("day,month,year,y\n27,2,2020,1\n28,2,2020,2\n", "2020-02-29"),
        ("date,time,y\n2020-01-01,22:00,1\n2020-01-01,23:00,2\n", "2020-01-02T00:00:00"),
        ("date,hour,y\n2020-01-01,23,1\n2020-01-01,24,2\n", "2020-01-02T01:00:00"),
    ],
)
def test_a_time_in_several_columns(text, following):
    done = run("forecast", text, "--method naive --horizon 1 --format csv")
    assert [row["time"] for row in parsed(done)] == [following]


def test_a_holiday_among_weekdays_is_missing():
    days = open_days(19, {5, 6})
    text = table(days).replace(f"{days[12]};12\n", "")
    assert last_values(text, 5) == {"y": [10, 11, 7, 13, 14]}


def test_weekly_series_may_fall_on_different_days():
    text = "id,date,y\n" + "".join(
        f"{name},{day},1\n"
        for name, start in (("a", "2024-01-01"), ("b", "2024-01-03"))
        for day in spelled("%F", 6, start, days=7)
    )
    done = run("forecast", text.replace("id", "unique_id"), "--method naive --horizon 1")
    assert "2 series, 12 points, weekly, period 52" in done.stderr


@pytest.mark.parametrize(
    ("order", "following"), [("dmy", "2020-04-01"), ("mdy", "2020-01-04"), ("ymd", "2001-04-20")]
)
def test_an_option_settles_the_order(order, following):
    text = table(["01/01/20", "01/02/20", "01/03/20"])
    assert "--dates dmy or --dates mdy" in refusal(text)
    done = run("forecast", text, f"--method naive --horizon 1 --dates {order} --format csv")
    assert parsed(done)[0]["time"] == following


@pytest.mark.parametrize(
    ("times", "cause"),
    [
        (
            ["2023-05-02", "2023-05-03", "2023-05-04", "2023-05-03"],
            "line 3 and line 5 have the same",
        ),
        (["13/01/2020", "01/14/2020"], "line 2 has the day first and line 3 the month first"),
        (range(200101, 200131), "200101 a date as yymmdd? If so, give --dates ymd"),
        (spelled("%d%m%y", 90, "2019-01-01", days=1), "010119 a date as yymmdd?"),
        (["2012-11", "2012-12", "2012-13"], "line 4: there is no day 1 in month 13"),
        (["20-01-30", "20-01-31"], "--dates dmy, mdy or ymd"),
        (["2023-02-28", "2023-02-29"], "line 3: there is no day 29 in month 2 of 2023"),
        (["2020-01", "2020-02", "7"], "another kind of time"),
        (["2020-01-01T00:00Z", "2020-01-01T01:00"], "UTC offset"),
        (["Jan-30", "Jan-31", "Feb-01", "Feb-02", "Feb-03"], "no year"),
        ([0, 10, 20, 21, 30, 40], "line 4 and line 5"),
        (["1920-01-01T00:00:00", "1920-01-01T00:00:01", "2020-01-01T00:00:00"], "over the limit"),
        ([-(2**63) + 1, 0, 1, 2**63 - 1], "over the limit"),
    ],
)
def test_is_refused_with_its_cause(times, cause):
    assert cause in refusal(table(times))


def test_a_remark_does_not_hide_a_repeated_date():
    days = [1, 2, 3, 3, 4, 5, 6, 7]
    text = "date,y,by\n" + "".join(f"2023-05-0{d},1,{'ab'[i % 2]}\n" for i, d in enumerate(days))
    assert "line 4 and line 5" in refusal(text)


def test_row_order_takes_irregular_times():
    text = table([0, 7, 9, 30, 31])
    assert "--row-order" in refusal(text)
    assert last_values(text, 5, "--row-order") == {"y": [0, 1, 2, 3, 4]}
    backwards = run("forecast", table([31, 30, 9, 7]), "--method naive --horizon 1 --row-order")
    assert "run backwards" in backwards.stderr


def test_an_option_settles_six_digits():
    options = "--method naive --horizon 1 --format csv"
    days = run("forecast", table(range(200101, 200113)), f"{options} --dates ymd")
    assert parsed(days)[0]["time"] == "2020-01-13"
    named = run("forecast", table(range(200101, 200113), "month"), options)
    assert parsed(named)[0]["time"] == "2002-01"


def test_a_message_shows_a_time_in_its_own_offset(tmp_path):
    times = [f"2021-10-31T0{hour}:00+02:00" for hour in range(3)]
    times += [f"2021-10-31T0{hour}:00+01:00" for hour in range(2, 6)]
    path = tmp_path / "backtest.csv"
    path.write_text(f"cutoff,date,m\n{times[2]},{times[1]},1\n")
    done = run("compare", table(times), ["--backtest", path], status=2)
    assert "at 2021-10-31T01:00:00+02:00" in done.stderr
    assert times[1].replace("+", ":00+") in refusal(table([times[1], *times]))
    wide = "date,a,b\n" + "".join(f"{time},{i},{i or ''}\n" for i, time in enumerate(times))
    path.write_text(f"unique_id,cutoff,date,m\nb,{times[4]},{times[3]},1\n")
    done = run("compare", wide, ["--backtest", path], status=2)
    assert '"b" at 2021-10-31T02:00:00+01:00' in done.stderr


def serial(day):
    return (day - date(1899, 12, 30)).days


@pytest.mark.parametrize(
    ("header", "times", "following", "note"),
    [
        ("OrderDate", range(45343, 45353), "2024-03-02", "read as a spreadsheet's serial days"),
        ("hours", range(30000, 30200), "30200", "in steps of 1, period 1"),
        ("week", range(30000, 30200), "30200", "in steps of 1, period 1"),
        ("sample", range(40000, 40005), "40005", 'serial days, name it "date"'),
        ("minute", range(40000, 40300, 15), "40300", "in steps of 15, period 1"),
        ("t", range(45343, 45400, 7), "2024-04-24", "read as a spreadsheet's serial days"),
        ("booked", map(serial, open_days(12, {5, 6})), "2024-01-15", "period 5"),
        ("due", [serial(date(2023, month, 15)) for month in range(1, 9)], "2023-09-15", "monthly"),
        ("ds", range(45343, 45400, 7), "2024-04-24", "period 52"),
        ("ds", range(45343, 45353), "45353", 'serial days, name it "date"'),
        ("booked", range(20000, 20010), "20010", "in steps of 1"),
    ],
)
def test_serial_days_under_any_heading(header, times, following, note):
    text = table(times, header).replace(";y", ";sold")
    done = run("forecast", text, "--method naive --horizon 1 --format csv")
    assert [row["time"] for row in parsed(done)] == [following]
    assert note in done.stderr


def test_a_serial_time_of_day_is_named():
    assert "spreadsheet's serial time" in refusal(table([45355, 45355.25, 45355.5]))


@pytest.mark.parametrize("hours", [-8, 0, 5.5, 9])
def test_markets_in_several_zones_keep_their_weekdays_in_any_one(hours):
    zone = timezone(timedelta(hours=hours))

    def stamp(day, own):
        return datetime.fromisoformat(f"{day}T00:00{own}").astimezone(zone).isoformat()

    markets = ["+09:00", "+01:00", "-05:00"]
    lines = [f"m{own},{stamp(day, own)},1\n" for own in markets for day in open_days(33, {5, 6})]
    text = "unique_id,ds,y\n" + "".join(lines)
    done = run("forecast", text, "--method naive --horizon 1 --format csv")
    assert "75 points" in done.stderr
    assert "period 5" in done.stderr
    assert [row["time"] for row in parsed(done)] == [stamp("2024-02-05", own) for own in markets]


@pytest.mark.parametrize(
    "days",
    [
        open_days(40, {5, 6}),
        spelled("%F", 9, days=14),
        months("%F", 2020, 20)[::3],
        [*months("%F", 2020, 20), *months("%Y-%m-15", 2020, 20)],
    ],
)
def test_dates_have_the_calendar_of_their_midnights(days):
    """Times with no clock take a shorter way through the library."""
    options = "--method naive --horizon 5 --format csv"
    dates = run("forecast", table(days[:2] + days[3:]), options)
    midnights = run("forecast", table(f"{day}T00:00" for day in days[:2] + days[3:]), options)
    assert midnights.stdout.replace("T00:00:00", "") == dates.stdout
    assert midnights.stderr == dates.stderr


def test_days_may_cross_the_clock_changes_of_two_zones():
    """Midnight in Sydney is 13:00, 14:00 or 15:00 in London."""
    clocks = ["13:00+00:00"] * 10 + ["14:00+01:00"] * 7 + ["15:00+01:00"] * 10
    times = map("T".join, zip(spelled("%F", 27, "2023-03-15", days=1), clocks, strict=True))
    assert "27 points, daily" in run("forecast", table(times), "--method naive --horizon 1").stderr


def test_months_with_no_year_are_refused_in_any_layout():
    by_time = "".join(f"{name},{month},1\n" for month in (11, 12, 1, 2) for name in "ab")
    assert "line 6: the times start over" in refusal("unique_id,month,y\n" + by_time)
    twice = table([11, 11, 12, 12, 1, 1, 2], "month")
    assert "line 6: the times start over" in refusal(twice, "--repeats sum")
    shuffled = [7, 2, 11, 4, 9, 1, 12, 5, 10, 3, 8, 6]
    text = "month,y\n" + "".join(f"{month},{month}\n" for month in shuffled)
    assert last_values(text, 12) == {"y": sorted(shuffled)}
