"""Long frames: ids, calendars, and the frames that come back."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import basecast
from basecast import BasecastError

pd = pytest.importorskip("pandas")
offsets = pd.offsets

CALENDARS = {
    "seconds": ("2024-01-01", offsets.Second(15), None),
    "hours": ("1969-12-31", offsets.Hour(), None),
    "days": ("2024-02-10", offsets.Day(), None),
    "days at noon": ("2024-02-10 12:00", offsets.Day(), None),
    "business days": ("2024-01-04", offsets.BDay(), None),
    "closed on Sundays": ("2024-01-04", offsets.CDay(weekmask="Mon Tue Wed Thu Fri Sat"), None),
    "three days a week": ("2024-01-01", offsets.CDay(weekmask="Mon Wed Fri"), None),
    "weeks": ("2024-01-01", offsets.Week(weekday=4), None),
    "four weeks": ("2023-02-01", offsets.Day(28), None),
    "month starts": ("1968-01-01", offsets.MonthBegin(), None),
    "month ends": ("2023-01-31", offsets.MonthEnd(), None),
    "mid-months": ("2023-01-15 09:30", pd.DateOffset(months=1), None),
    "business month starts": ("2023-01-01", offsets.BMonthBegin(), None),
    "business month ends": ("2023-01-01", offsets.BMonthEnd(), None),
    "quarter starts": ("2020-01-01", offsets.QuarterBegin(startingMonth=1), None),
    "quarter ends": ("2020-03-31", offsets.QuarterEnd(), None),
    "years": ("1990-01-01", offsets.YearBegin(), None),
    "year ends": ("1990-12-31", offsets.YearEnd(), None),
    "hours as clocks go forward": ("2024-03-30 20:00", offsets.Hour(), "Europe/Paris"),
    "hours as clocks go back": ("2024-10-26 20:00", offsets.Hour(), "Europe/Paris"),
    "hours before clocks go back": ("2024-10-26 04:00", offsets.Hour(), "Europe/Paris"),
    "hours before clocks go forward": ("2024-03-30 04:00", offsets.Hour(), "Europe/Paris"),
    "days over a clock change": ("2024-03-01", offsets.Day(), "America/New_York"),
    "days before a clock change": ("2024-02-17", offsets.Day(), "America/New_York"),
    "24 hours over a clock change": ("2024-03-01", offsets.Hour(24), "America/New_York"),
    "months in a zone": ("2023-01-01", offsets.MonthBegin(), "Australia/Sydney"),
}


def long(ids, times, values):
    return pd.DataFrame({"unique_id": ids, "ds": times, "y": values})


def plain(frame):
    """Any package's frame as pandas."""
    return frame if isinstance(frame, pd.DataFrame) else frame.to_pandas()


def drift(data, horizon=1, **settings):
    return plain(basecast.forecast(data, "drift", horizon=horizon, **settings).to_frame())


@pytest.mark.parametrize("layout", ["aligned", "ragged", "shuffled with holes"])
@pytest.mark.parametrize("calendar", CALENDARS)
def test_the_calendar_is_followed_and_continued(in_package, calendar, layout):
    start, step, zone = CALENDARS[calendar]
    times = pd.date_range(start, periods=32, freq=step, tz=zone)
    kept = {"a": range(20), "b": range(20)}
    if layout != "aligned":
        kept["b"] = range(3, 18) if layout == "ragged" else [3, 4, 5, 6, 8, 9, 10, 11, 14, 15, 17]
    frame = pd.concat(long(name, times[list(rows)], list(rows)) for name, rows in kept.items())
    if layout == "shuffled with holes":
        frame = frame.sample(frac=1, random_state=1)
    found = drift(in_package(frame), 8, absent="missing")
    rows = sorted(
        zip(*(found[name].to_list() for name in ("unique_id", "forecast", "ds")), strict=True)
    )
    expected = [(name, at) for name in "ab" for at in range(kept[name][-1] + 1, kept[name][-1] + 9)]
    assert [(name, round(value, 9)) for name, value, _ in rows] == expected
    assert [time.isoformat() for *_, time in rows] == [times[at].isoformat() for _, at in expected]


def test_each_series_keeps_its_day_of_the_month(in_package):
    days = ["2023-01-15", "2023-02-15", "2023-03-15", "2022-12-30", "2023-01-30", "2023-02-28"]
    found = drift(in_package(long(list("aaabbb"), pd.to_datetime(days), 1.0)))
    assert [str(day)[:10] for day in found["ds"]] == ["2023-04-15", "2023-03-30"]


def test_a_holiday_may_move_the_last_working_day():
    days = pd.to_datetime(["2021-03-31", "2021-04-30", "2021-05-28", "2021-06-30"])
    found = drift(long("a", days, [1, 2, 3, 4]))
    assert (found["forecast"][0], found["ds"][0]) == (5, pd.Timestamp("2021-07-30"))


@pytest.mark.parametrize(
    ("calendar", "period"),
    [
        ("seconds", 4),
        ("hours", 24),
        ("days", 7),
        ("days over a clock change", 7),
        ("business days", 5),
        ("closed on Sundays", 6),
        ("weeks", 52),
        ("month ends", 12),
        ("quarter starts", 4),
        ("years", 1),
    ],
)
def test_the_dates_give_the_period(in_package, calendar, period):
    start, step, zone = CALENDARS[calendar]
    frame = in_package(long("a", pd.date_range(start, periods=60, freq=step, tz=zone), range(60)))
    result = basecast.forecast(frame, "seasonal_naive")
    assert (result.period, result.forecasts["seasonal_naive"][0, 0]) == (period, 60 - period)
    assert basecast.forecast(frame, "naive", period=3).period == 3


def test_the_period_of_other_times():
    for times, period in ((pd.period_range("2020", periods=9, freq="M"), 12), (range(9), 1)):
        assert basecast.forecast(long("a", times, 1), "naive").period == period


def test_one_working_week_is_daily():
    found = drift(long("a", pd.date_range("2024-01-01", "2024-01-05"), 1.0))
    assert found["ds"].to_list() == [pd.Timestamp("2024-01-06")]


def test_a_lone_date_has_no_next_one():
    frame = long(["a"], pd.to_datetime(["2024-01-01"]), 1.0)
    assert basecast.forecast(frame, "naive").to_frame()["ds"].isna().all()


def test_a_day_absent(in_package):
    days = pd.to_datetime([f"2024-05-0{day}" for day in (1, 2, 3, 4, 6, 7)])
    result = basecast.forecast(
        in_package(long("a", days, [10, 20, 30, 10, 30, 10])), "lag:3", horizon=3
    )
    assert result.forecasts["lag:3"].tolist() == [[20, 30, 10]]
    assert result.absent == 1


@pytest.mark.parametrize(
    ("times", "following"),
    [
        ([30, 10, 40, 20], 50),
        ([2003.0, 2001.0, 2004.0, 2002.0], 2005),
        ([202401, 202311, 202402, 202312], 202403),
        (pd.Series([3, 1, 4, 2], dtype=object), 5),
        (pd.Categorical(pd.to_datetime([3, 1, 4, 2], unit="D")), pd.Timestamp("1970-01-06")),
        (pd.array([3, 1, 4, 2], "Int16"), 5),
        (pd.Categorical([3, 1, 4, 2]), 5),
        (pd.to_timedelta([3, 1, 4, 2], "h"), pd.Timedelta(hours=5)),
        (["1949-03", "1949-01", "1949-04", "1949-02"], pd.Timestamp("1949-05-01")),
        (pd.to_datetime([3, 1, 4, 2], unit="D").date, pd.Timestamp("1970-01-06")),
        (pd.PeriodIndex(["2020Q3", "2020Q1", "2020Q4", "2020Q2"], freq="Q"), pd.Period("2021Q1")),
    ],
)
def test_kinds_of_time(times, following):
    found = drift(long("a", times, [30, 10, 40, 20]))
    assert (found["forecast"][0], found["ds"][0]) == (50, following)


@pytest.mark.parametrize("dtype", ["object", "str", "string", "category", "int64", "Int32"])
def test_kinds_of_id(in_package, dtype):
    ids = pd.Series([f"{number}" for number in (77, 77, 11, 77, 11, 11)])
    ids = (ids.astype(int) if "nt" in dtype else ids).astype(dtype)
    frame = in_package(long(ids, [1, 2, 1, 3, 2, 3], [1, 2, 10, 3, 20, 30]))
    found = basecast.forecast(frame, "drift").to_frame()
    assert type(found) is type(frame)
    kind = "type" if hasattr(frame, "column_names") else "dtype"
    assert getattr(found["unique_id"], kind) == getattr(frame["unique_id"], kind)
    assert [str(one) for one in plain(found)["unique_id"]] == ["77", "11"]
    assert plain(found)["forecast"].to_list() == [4, 40]


def test_a_frame_gives_the_bits_of_its_array(in_package, panel):
    ids, times = np.indices(panel.shape).reshape(2, -1)
    frame = in_package(long(ids, times, panel.ravel()).sort_values(["ds", "unique_id"]))
    found = basecast.evaluate(frame, "drift,ses,lag:99", "rmse,mase", test=9)
    expected = basecast.evaluate(panel, "drift,ses,lag:99", "rmse,mase", test=9)
    table = plain(found.to_frame())
    assert list(table.columns) == ["unique_id", "method", "status", "n", "rmse", "mase"]
    assert_array_equal(table["mase"], expected.scores["mase"].ravel())
    assert table["status"].to_list() == ["ok", "ok", "too_short"] * 6
    assert table["n"].to_list() == [9, 9, 0] * 6


def test_other_column_names(in_package):
    frame = in_package(
        pd.DataFrame({"shop": list("abab"), "t": [9, 9, 7, 7], "sold": [1, 5, 2, 7]})
    )
    names = {"id_col": "shop", "target_col": "sold"}
    found = drift(frame, time_col="t", **names)
    assert [found[name].to_list() for name in ("shop", "t", "forecast")] == [
        ["a", "b"],
        [11, 11],
        [0, 3],
    ]
    assert drift(frame, time_col=None, **names)["forecast"].to_list() == [3, 9]


def test_an_empty_frame(in_package):
    frame = in_package(long(["a"], pd.to_datetime(["2024-01-01"]), [1.0])[:0])
    assert len(drift(frame)) == len(basecast.evaluate(frame, "naive").to_frame()) == 0


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (long(list("aabb"), [1, 2, 5, 5], 1), 'row 3 and row 4 .* 5 of "b"; give repeats="sum"'),
        (long("a", ["2024-05-03", "2024-05-04", "2024-05-03"], 1), "row 1 and row 3 .* 2024-05-03"),
        (pd.DataFrame({"ds": [1, 1], "y": 1}), "id_col"),
        (long("a", [10, 20, 31, 40, 50], 1), "irregular: row 3 and row 4"),
        (long(["a", "a", None], [1, 2, 3], 1), '"unique_id" is missing in row 3'),
        (long([1, 1, None], [1, 2, 3], 1), '"unique_id" is missing in row 3'),
        (long("a", pd.to_datetime(["2024-01-01", None]), 1), '"ds" is missing in row 2'),
        (long("a", [1, None], 1), '"ds" is missing in row 2'),
        (long("a", [1, 1.5], 1), "1.5"),
        (long("a", ["01/02/2024", "01/03/2024"], 1), 'dates="dmy"'),
        (long("a", ["2023-02-28", "2023-02-29"], 1), "no day 29"),
        (long("a", [1, 2], ["x", "1"]), '"x" is not a number'),
    ],
)
def test_bad_frames_are_refused(in_package, frame, message):
    with pytest.raises(BasecastError, match=message):
        drift(in_package(frame))


def test_forecast_columns():
    result = basecast.forecast(
        [[1, 3, 2], []], "naive,drift", horizon=2, levels=[80], quantiles=0.5
    )
    found = result.to_frame()
    assert list(found) == [
        "unique_id",
        "method",
        "status",
        "step",
        "ds",
        "forecast",
        "lo80",
        "hi80",
        "q0.5",
    ]
    assert found["method"].to_list() == ["naive", "naive", "drift", "drift"] * 2
    assert found["status"].to_list() == ["ok"] * 4 + ["empty"] * 4
    assert found["forecast"].to_list()[:4] == [2, 2, 2.5, 3]
    assert found["ds"].to_list()[:4] == [3, 4, 3, 4]
    assert found["hi80"].to_list()[2:4] == result.upper[80]["drift"][0].tolist()


def test_forecast_frame(in_package):
    frame = in_package(long(list("abbbbbb"), [1, *range(11, 17)], [0, 1, 2, 4, 8, 16, 32]))
    result = basecast.evaluate(frame, "naive", test=4, horizon=2, gap=1, keep="forecasts")
    found = plain(result.forecast_frame())
    assert [
        found[name].to_list() for name in ("unique_id", "cutoff", "ds", "actual", "forecast")
    ] == [
        ["b"] * 4,
        [12, 12, 13, 13],
        [14, 15, 15, 16],
        [8, 16, 16, 32],
        [2, 2, 4, 4],
    ]


@pytest.mark.usefixtures("pd")
def test_a_method_that_suits_no_series_is_not_shown(panel):
    dense = basecast.evaluate([*panel, [1.0]], keep="forecasts")
    mixed = basecast.evaluate([*panel, np.arange(60) % 3 // 2])
    assert dense.methods == mixed.methods
    assert len(mixed.to_frame()) == 7 * len(mixed.methods)
    shown = [*dense.methods[: dense.methods.index("croston")], "constant:0"]
    assert f"{len(shown)} methods" in repr(dense)
    assert sorted(dense.rank(0)) == sorted(shown)
    assert list(dense.to_frame()["method"]) == shown * 7
    assert set(dense.forecast_frame()["method"]) == set(shown)
    assert list(basecast.forecast(panel[0], "standard").to_frame()["method"]) == shown[:-1]
