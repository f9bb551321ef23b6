"""The columns of a frame are found as the tool finds those of a file."""

import csv
import os

import numpy as np
import pytest
from shell import run

import basecast
from basecast import BasecastError, BasecastWarning
from test_frames import drift, plain

pd = pytest.importorskip("pandas")

DAYS = ["2024-01-01", "2024-01-02", "2024-01-03"]
SHOPS = pd.DataFrame({"shop": list("aaabbb"), "day": DAYS * 2, "sold": [1, 2, 3, 10, 30, 50]})


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("data/online-retail.csv", {"absent": "zero"}),
        ("data/airline-passengers.csv", {}),
        ("data/daily-min-temperatures.csv", {}),
        ("data/monthly-car-sales.csv", {}),
        ("cases/orders.csv", {"repeats": "sum"}),
        ("cases/sold-days-only.csv", {"absent": "zero"}),
        ("cases/opening-hours.csv", {}),
        ("cases/decimal-years.csv", {}),
    ],
)
def test_the_tool_finds_the_same(in_package, shared, tmp_path, name, options):
    if not (tool := os.environ.get("BASECAST_TOOL")):
        pytest.skip("needs the tool")
    flags = [f"--{key}={value}" for key, value in options.items()]
    command = [tool, "forecast", shared / name, "--horizon=1", "--method=expanding_mean", *flags]
    printed = run("sh", "-c", '"$@" 2>"$0"', tmp_path / "notes", *command, "--format=csv")
    result = basecast.forecast(in_package(pd.read_csv(shared / name)), "expanding_mean", **options)
    assert f"note: {result.notes[0]}\n" in (tmp_path / "notes").read_text()
    assert result.notes[0].startswith("values from")
    expected = [float(row["forecast"]) for row in csv.DictReader(printed.splitlines())]
    assert result.forecasts["expanding_mean"].ravel().tolist() == expected


def test_a_backtest_needs_no_names(shared):
    frames = [pd.read_csv(shared / "data" / f"online-retail{end}.csv") for end in ("", "-backtest")]
    result = basecast.compare(*frames, "naive", absent="zero", by="store")
    assert result.summary().pooled["rmse"][1] == pytest.approx(26.055, abs=5e-4)
    assert list(result.extremes())[:2] == ["store", "item"]


@pytest.mark.parametrize(
    "named",
    [{}, {"id_col": "shop"}, {"time_col": "day"}, {"time_col": "day", "target_col": "sold"}],
)
def test_what_is_not_named_is_found(in_package, named):
    found = drift(in_package(SHOPS), **named)
    assert [found[name].to_list() for name in ("shop", "forecast")] == [["a", "b"], [4, 70]]
    assert set(found["day"]) == {pd.Timestamp("2024-01-04")}


def test_the_keys_and_the_sales_of_retail_are_found(in_package):
    frame = SHOPS.assign(item_id="tea", price=2.5, item_name=list("xxyxxy"))
    result = basecast.forecast(in_package(frame), "drift")
    assert result.notes[0] == 'values from "sold"; times from "day"; series from "shop", "item_id"'
    assert result.forecasts["drift"].ravel().tolist() == [4, 70]


def test_melted_days_are_counted(in_package):
    frame = SHOPS.drop(columns="day").assign(d=["d_11", "d_10", "d_9"] * 2)
    found = drift(in_package(frame))
    assert [found[name].to_list() for name in ("d", "forecast")] == [[12, 12], [0, -10]]


def test_a_dash_may_be_zero(in_package):
    frame = in_package(SHOPS.assign(sold=["1", " - ", "5", "-", "3", "6"]))
    with pytest.raises(BasecastError, match=r'give absent="zero"; .* give missing=\["-"\]'):
        basecast.forecast(frame, "expanding_mean")
    for missing, means in [(None, [2, 3]), ("-", [3, 4.5])]:
        result = basecast.forecast(frame, "expanding_mean", absent="zero", missing=missing)
        assert result.forecasts["expanding_mean"].ravel().tolist() == means


def test_an_index_holds_some_of_them():
    timed = SHOPS.assign(day=pd.to_datetime(SHOPS.day))
    for levels in ("day", "shop", ["day", "shop"]):
        assert drift(timed.set_index(levels))["forecast"].to_list() == [4, 70]
    assert basecast.Forecaster("drift").fit(SHOPS[2::-1]).predict() == 4


def test_none_says_that_there_is_no_such_column(in_package):
    assert drift(in_package(SHOPS), id_col=None, repeats="sum")["forecast"].to_list() == [74]
    assert drift(in_package(SHOPS[::-1]), time_col=None)["forecast"].to_list() == [-10, 0]


def test_what_reads_as_one_series_is_one(in_package):
    frame = pd.DataFrame({"region": list("aaabbb"), "ds": range(6), "y": range(6)})
    result = basecast.forecast(in_package(frame), "drift")
    assert (result.forecasts["drift"].tolist(), result.notes) == ([6], [])


def test_models_weights_and_segments_are_not_the_values(in_package):
    frame = SHOPS.assign(value=[None, 2, 3, None, 30, 50], price=2.5, floor=[1, 1, 1, 7, 7, 7])
    result = basecast.compare(in_package(frame), "value", "naive", weights="price", by="floor")
    assert result.scores["rmse"].tolist() == [[1, 0], [20, 0]]
    assert plain(result.breakdown("floor"))["floor"].to_list() == ["1", "7"]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (SHOPS.assign(qty=2.5), r"\['sold', 'qty'\] could each hold the values.*target_col"),
        (SHOPS.assign(value=2.5), r"\['sold', 'value'\] could each hold the values"),
        (SHOPS.assign(sold="$1,200", qty=0), r"\['sold', 'qty'\] could each hold the values"),
        (
            SHOPS.assign(sold="$1,200", promo=0),
            r'of "sold": "\$1,200" is not a number; convert the',
        ),
        (SHOPS.assign(sold=[*"----", "3", "4"], price=2), r'of "sold": "-" is not a number'),
        (SHOPS.assign(sent=DAYS[::-1] * 2), r"\['day', 'sent'\] could each hold the times"),
        (SHOPS.assign(sold="none"), "no column of numbers.*target_col"),
        (SHOPS.drop(columns="day"), "no times.*time_col=None"),
        (pd.DataFrame({"year": 2020, "month": [1, 2], "y": 1}), r"\['year', 'month'\].*time_col"),
        (SHOPS.assign(shop=[f"order {n}" for n in range(6)]).loc[[*range(6)] * 2], "repeats="),
    ],
)
def test_what_is_ambiguous_is_asked(in_package, frame, message):
    with pytest.raises(BasecastError, match=message):
        drift(in_package(frame))


def test_a_name_that_is_given_must_be_there(in_package):
    with pytest.raises(BasecastError, match="no column 'sales'"):
        drift(in_package(SHOPS), target_col="sales")


def test_the_parts_of_a_table_need_the_names():
    with pytest.raises(BasecastError, match="time_col"):
        basecast.calendar(SHOPS)
    whole = basecast.calendar(SHOPS, id_col="shop", time_col="day", target_col="sold")
    with pytest.raises(BasecastError, match="time_col"):
        drift(SHOPS, calendar=whole)


def test_ids_that_are_a_string_for_each_row():
    frame = SHOPS.assign(shop=np.array(["née"] * 3 + ["other"] * 3).astype(object))
    assert drift(frame)[["shop", "forecast"]].to_numpy().tolist() == [["née", 4], ["other", 70]]
    with pytest.raises(BasecastError, match='"shop" is missing in row 6'):
        drift(frame.assign(shop=frame.shop.where(frame.sold < 50)), id_col="shop")


@pytest.mark.parametrize(
    "other", ["N\xe9e\xa0Shop", "Ne\u0301e Shop", "N\xe9e Shop ", "\ufeffN\xe9e Shop"]
)
def test_ids_that_look_the_same_do_not_split_a_series_unseen(in_package, other):
    frame = in_package(SHOPS.assign(shop=["N\xe9e Shop", "N\xe9e Shop", other, *"bbb"]))
    with pytest.raises(BasecastError, match="look the same; spell them alike"):
        drift(frame)
    with pytest.warns(BasecastWarning, match="kept apart"):
        assert basecast.forecast(frame, "naive", id_col="shop").ids == ["N\xe9e Shop", other, "b"]


def test_an_odd_spelling_that_is_kept_to_is_an_id(in_package):
    frame = in_package(SHOPS.assign(shop=["a\xa0a "] * 3 + ["b"] * 3))
    assert basecast.forecast(frame, "naive").ids == ["a\xa0a ", "b"]


def test_a_count_of_hours_has_no_week(in_package):
    frame = in_package(pd.DataFrame({"hours": range(30000, 30200), "load": np.arange(200) / 2}))
    assert basecast.forecast(frame, "naive").period == 1
