"""Frames and indexes as people have them, and the options that settle what they mean."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import basecast
from basecast import BasecastError, _zones
from test_frames import drift, long, plain

pd = pytest.importorskip("pandas")

DAYS = pd.to_datetime(["2024-01-04", "2024-01-02", "2024-01-01"])
NEWEST_FIRST = {
    "timestamps": DAYS,
    "zoned": DAYS.tz_localize("Asia/Tokyo"),
    "periods": DAYS.to_period("D"),
    "dates": DAYS.date,
    "objects": DAYS.astype(object),
    "text": DAYS.strftime("%Y-%m-%d"),
    "words": DAYS.strftime("%d %b %Y"),
    "categories": pd.CategoricalIndex(DAYS.strftime("%Y-%m-%d")),
    "years as text": ["2004", "2002", "2001"],
    "years": pd.Index([2004, 2002, 2001], name="year"),
}


@pytest.mark.parametrize("kind", NEWEST_FIRST)
def test_an_index_of_times_gives_the_order(kind):
    series = pd.Series([4, 2, 1], NEWEST_FIRST[kind])
    for data in (series, [series], {"a": series}, pd.concat({"a": series})):
        assert drift(data)["forecast"][0] == 5
    if not kind.startswith("years"):
        assert drift(series.to_frame("y"))["forecast"][0] == 5
    assert basecast.Forecaster("drift").fit(series).predict() == 5


@pytest.mark.parametrize("index", [[7, 5, 3], list("cba"), ["item 2004", "item 2002", "item 2001"]])
def test_any_other_index_is_not_read(index):
    assert drift(pd.Series([1, 2, 3], index))["forecast"][0] == 4


@pytest.mark.parametrize("names", [("unique_id", "ds"), ("shop", "day"), (None, None)])
@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_the_levels_of_an_index_may_come_in_any_order(names, order):
    frame = long(list("aaabbb"), [*DAYS, *DAYS], [4, 2, 1, 40, 20, 10])
    frame = frame.set_index(["unique_id", "ds"]).rename_axis(names).reorder_levels(order)
    for data in (frame, frame["y"]):
        found = drift(data)
        assert found[["unique_id", "forecast"]].to_numpy().tolist() == [["a", 5], ["b", 50]]
        assert set(found["ds"]) == {pd.Timestamp("2024-01-05")}


def test_levels_of_numbers_are_told_apart_by_name():
    frame = long([7, 7, 8, 8], [1, 2, 1, 2], [1, 2, 10, 20])
    series = frame.set_index(["ds", "unique_id"])["y"]
    assert drift(series)["forecast"].to_list() == [3, 30]
    with pytest.raises(BasecastError, match="time_col"):
        drift(series.rename_axis(["week", "shop"]))
    found = drift(series.rename_axis(["week", "shop"]), time_col="week")
    assert found["forecast"].to_list() == [3, 30]


def test_several_columns_name_a_series(in_package):
    frame = pd.DataFrame({"shop": list("aaaabb"), "item": [1, 2, 1, 2, 1, 1], "y": range(6)})
    frame["ds"] = DAYS[[2, 2, 1, 1, 2, 1]]
    by_columns = basecast.forecast(in_package(frame), "drift", id_col=["shop", "item"])
    by_levels = basecast.forecast(frame.set_index(["shop", "ds", "item"])["y"], "drift")
    for result in (by_columns, by_levels):
        assert result.ids == [("a", 1), ("a", 2), ("b", 1)]
        found = plain(result.to_frame())
        assert [found[name].to_list() for name in ("item", "forecast")] == [[1, 2, 1], [4, 5, 6]]


@pytest.mark.parametrize(("repeats", "last"), [("sum", 8), ("mean", 4), ("last", 5)])
def test_repeats(in_package, repeats, last):
    frame = in_package(long("a", [2, 1, 2], [3, 0, 5]))
    assert drift(frame, repeats=repeats)["forecast"][0] == 2 * last


def test_absent_times_are_asked_about(in_package):
    days = np.flatnonzero(np.random.default_rng(1).random(200) < 0.6)
    frame = in_package(long("a", pd.to_datetime(days, unit="D"), 4))
    with pytest.raises(BasecastError, match='absent="zero"'):
        drift(frame)
    for absent, mean in (("missing", 4), ("zero", 4 * len(days) / (np.ptp(days) + 1))):
        result = basecast.forecast(frame, "expanding_mean", absent=absent)
        assert result.forecasts["expanding_mean"][0, 0] == pytest.approx(mean)
        assert f"note: {result.absent} absent times" in str(result)


def test_marks_for_no_value(in_package):
    values = [*np.arange(30.0) + 400, -99.99]
    frame = in_package(long("a", range(31), values))
    with pytest.raises(BasecastError, match=r'missing=\["-99.99"\]'):
        drift(frame)
    for data in (frame, values, [values]):
        for marks in (["-99.99"], [-99.99, "n/a"], -99.99):
            assert drift(data, missing=marks)["forecast"][0] == 431
    assert drift(frame, missing="none")["forecast"][0] < 0
    words = in_package(long("a", range(3), ["1", "2", "shut"]))
    assert drift(words, missing=["shut"])["forecast"][0] == 4


@pytest.mark.parametrize("dtype", ["float32", "Int8", "Float64", "object", "category", "string"])
def test_kinds_of_value(in_package, dtype):
    frame = long("a", range(4), pd.Series([1, None, 3, None]).astype(dtype))
    assert drift(in_package(frame))["forecast"][0] == 5


def test_a_slice_of_a_frame(in_package):
    frame = in_package(
        long(list("zzzaaabbb"), [0, 1, 2] * 3, [7, None, 7, 1, None, 3, 10, 20, None])
    )
    found = drift(frame[3:])
    assert [found[name].to_list() for name in ("unique_id", "forecast")] == [["a", "b"], [4, 40]]


def test_ordered_values_are_not_copied(in_package):
    frame = in_package(long(np.arange(1000).repeat(400), np.arange(400_000) % 400, 0.5))
    first, second = (basecast.evaluate(frame, "naive")._panel.values for _ in range(2))
    assert np.shares_memory(first, second)


def test_a_result_outlives_its_frame(in_package):
    frame = long(np.repeat(list("ab"), 5000), np.arange(10_000), np.arange(10_000.0))
    result = basecast.evaluate(in_package(frame), "naive", test=1, keep="forecasts")
    del frame
    gc.collect()
    _overwrite = [np.full(10_000, -1.0) for _ in range(20)]
    assert plain(result.forecast_frame())["actual"].to_list() == [4999, 9999]


def test_hours_with_offsets_come_back_in_utc(in_package):
    hours = ["2024-10-27T01:00+02:00", "2024-10-27T02:00+02:00", "2024-10-27T02:00+01:00"]
    assert drift(in_package(long("a", hours, 1)))["ds"][0] == pd.Timestamp("2024-10-27T03:00+01:00")


def test_times_come_back_in_a_zone_with_an_odd_offset():
    days = pd.date_range("1890-01-01", periods=6, tz="Europe/Paris")
    assert drift(long("a", days[:5], 1))["ds"][0] == days[5]


def test_a_column_of_times_may_have_any_name():
    found = drift(pd.DataFrame({"forecast": [1, 2], "y": [5, 6]}), time_col="forecast")
    assert (found["ds"][0], found["forecast"][0]) == (3, 7)


def test_a_future_time_that_the_clock_skips(in_package):
    days = pd.date_range("2018-10-25", "2018-11-03", tz="America/Sao_Paulo")
    found = drift(in_package(long("a", days, 1.0)), 2)["ds"].to_list()
    assert [one.isoformat() for one in found] == [
        "2018-11-04T01:00:00-02:00",
        "2018-11-05T00:00:00-02:00",
    ]


@pytest.mark.parametrize("zone", ["Europe/London", "Australia/Lord_Howe", "UTC"])
def test_the_offsets_of_a_zone_are_those_of_pandas(zone):
    seconds = np.random.default_rng(2).integers(0, 2 * 10**9, 20_000) // 1800 * 1800
    local = pd.to_datetime(seconds, unit="s", utc=True).tz_convert(zone).tz_localize(None)
    expected = local.to_numpy().astype("M8[s]").astype(np.int64) - seconds
    assert_array_equal(_zones.utc_offsets(_zones.zone_named(zone), seconds), expected)


def test_numpy_columns():
    columns = {
        "unique_id": np.array(["é", "b", "é", "b"]),
        "ds": np.array(["2024-02", "2024-01", "2024-01", "2024-02"], "M8[M]"),
        "y": np.ma.array([2, 10, 1, 99], ">i4", mask=[0, 0, 0, 1]),
    }
    records = np.rec.fromarrays(
        [columns["unique_id"], columns["ds"], [2, 10, 1, np.nan]], names=[*columns]
    )
    for data in (columns, records, {name: one.tolist() for name, one in columns.items()}):
        result = basecast.forecast(data, "naive")
        assert (result.ids, result.forecasts["naive"].tolist()) == (["é", "b"], [[2], [10]])
        assert set(result.to_frame()["ds"]) == {pd.Timestamp("2024-03-01")}


def test_marks_may_be_any_collection():
    for data in (
        [1, 2, 9],
        pd.DataFrame({"shop": list("aaabbb"), "ds": [1, 2, 3] * 2, "y": [1, 2, 9] * 2}),
    ):
        for marks in ({9, 8}, iter([9, 8]), np.array([9, 8])):
            assert drift(data, missing=marks)["forecast"][0] == 4
