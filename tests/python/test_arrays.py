"""Data without times, the settings, and the arrays that come back."""

import array
import copy
import gc
import pickle
import sys
import tracemalloc
from decimal import Decimal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shell import run

import basecast
from basecast import BasecastError

DOUBLING = [1, 2, 4, 8, 16, 32, 64, 128]


def mean_of_three(data):
    return basecast.forecast(data, "rolling_mean:3").forecasts["rolling_mean:3"].tolist()


def test_scores_are_those_of_a_plain_loop(airline):
    result = basecast.evaluate(airline, ["rolling_mean:1..3", "lag:12"], ["rmse", "mae"], test=24)
    forecasts = [[airline[t - w : t].mean() for t in range(120, 144)] for w in (1, 2, 3)]
    errors = airline[120:] - np.array([*forecasts, airline[108:132]])
    assert result.methods == ["rolling_mean:1", "rolling_mean:2", "rolling_mean:3", "lag:12"]
    assert_allclose(result.scores["rmse"], np.sqrt((errors**2).mean(axis=1)))
    assert_allclose(result.scores["mae"], abs(errors).mean(axis=1))
    assert result.counts == 24
    assert result.rank() == [result.methods[at] for at in result.scores["rmse"].argsort()]


@pytest.mark.parametrize(
    "data",
    [
        [1, 2, 6],
        (1.0, 2.0, 6.0),
        range(2, 5),
        iter([1, 2, 6]),
        array.array("h", [1, 2, 6]),
        [Decimal(1), Decimal(2), Decimal(6)],
        np.array([1, 2, 6], np.float32),
        np.array([1, 2, 6], np.uint8),
        np.array([1, 2, 6], ">f8"),
        np.array([1.0, 9, 2, 9, 6])[::2],
        np.array([6.0, 2, 1, 9])[::-1],
        np.frombuffer(b"x" + np.array([1.0, 2, 6]).tobytes(), offset=1),
        [2, None, 4],
        [None, 2, 4],
        np.array([2, None, 4]),
        np.ma.array([2, 99, 4], mask=[False, True, False]),
    ],
    ids=lambda data: type(data).__name__,
)
def test_kinds_of_series(data):
    assert mean_of_three(data) == [3]


def test_large_int32_is_exact():
    assert mean_of_three(np.array([2000000001, 2000000003, 2000000005], np.int32)) == [2000000003]


@pytest.mark.parametrize("dtype", ["float64", "float32", "Int32", "Float64", "object", "category"])
def test_pandas_series(pd, dtype):
    assert mean_of_three(pd.Series([2, None, 4], index=[7, 3, 5], dtype=dtype)) == [3]
    assert mean_of_three([2, pd.NA, 4]) == [3]


def test_polars_and_arrow_series():
    pl, pa = pytest.importorskip("polars"), pytest.importorskip("pyarrow")
    for data in (
        pl.Series([2, None, 4]),
        pl.Series([2, None, 4], dtype=pl.Decimal),
        pa.array([2, None, 4]),
    ):
        assert mean_of_three(data) == [3]


def test_kinds_of_panel(panel):
    alone = [basecast.evaluate(row, "drift,ses", test=9).scores["rmse"] for row in panel]
    named = dict(zip("abcdef", panel, strict=True))
    for data in (panel, np.asfortranarray(panel), panel.tolist(), list(panel), iter(panel), named):
        assert_array_equal(basecast.evaluate(data, "drift,ses", test=9).scores["rmse"], alone)
    assert basecast.evaluate(named, "drift").ids == list("abcdef")


def test_a_mask_is_kept_in_any_container():
    rows = [np.ma.array([2, 99, 4], mask=[0, 1, 0]), np.ma.array([1, 3, 99], mask=[0, 0, 1])]
    for data in (rows, tuple(rows), np.ma.array(rows), dict(enumerate(rows))):
        assert mean_of_three(data) == [[3], [2]]
    assert basecast.mae(rows, np.zeros((2, 3))) == 2.5
    result = basecast.evaluate([[0] * 9] * 2, [], models=rows, test=3)
    assert result.statuses.tolist() == [["failed"], ["failed"]]


def test_lists_of_arrow_and_polars_keep_their_nulls(pd):
    pl, pa = pytest.importorskip("polars"), pytest.importorskip("pyarrow")
    rows = [[9], None, [2, None, 4], [1, 2, 3]]
    for data in (
        pa.array(rows),
        pa.chunked_array([rows[:3], rows[3:]], pa.large_list(pa.int8())),
        pl.Series(rows),
        pd.Series(rows, dtype=pd.ArrowDtype(pa.list_(pa.float64()))),
    ):
        assert_array_equal(mean_of_three(data[1:]), [[np.nan], [3], [2]])


def test_bad_series_get_a_status_and_spare_the_others():
    result = basecast.evaluate([DOUBLING, [], [1], [None] * 8, [1, np.inf, 2, 3]], "naive", test=2)
    assert result.statuses[:, 0].tolist() == ["ok", "empty", "too_short", "empty", "infinite"]
    assert result.scores["rmse"][0] == pytest.approx(np.sqrt((32**2 + 64**2) / 2))
    assert basecast.reason(result.scores["rmse"][4, 0]) == "infinite"
    assert "2" in result.explain("naive", 4)


def test_no_series():
    assert basecast.evaluate(np.empty((0, 9)), "naive,drift").scores["rmse"].shape == (0, 2)


def test_a_test_for_each_series():
    result = basecast.evaluate([DOUBLING, DOUBLING], "naive", "mae", test=[1, 2])
    assert result.scores["mae"].tolist() == [[64], [48]]
    assert [result.plan(series).test for series in (0, 1)] == [1, 2]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (["1", "2"], "real numbers"),
        ([1, None, "x"], "real numbers"),
        ([1j, 2j], "complex"),
        (np.arange(3).astype("M8[D]"), "datetime64"),
        ("sales.csv", "real numbers"),
        (None, "shape"),
        (np.ones((9, 1)), "a row for each series"),
        (np.ones((2, 2, 9)), "shape"),
        ([[1, 2], [[1], [2]]], "series 2"),
        ([1, np.inf, 2, 4, 6], "2"),
    ],
)
def test_bad_data_is_refused(data, message):
    with pytest.raises(BasecastError, match=message):
        basecast.evaluate(data, "naive")


@pytest.mark.parametrize(
    ("settings", "kind", "message"),
    [
        ({"horizn": 2}, TypeError, "horizn"),
        ({"level": 80}, TypeError, "backtest"),
        ({"by": "shop"}, TypeError, "compare"),
        ({"test": 0.2}, TypeError, "whole number"),
        ({"test": 0}, BasecastError, "at least 1"),
        ({"test": [0]}, BasecastError, "at least 1"),
        ({"test": [1.5]}, TypeError, "whole number"),
        ({"test": [1, 2]}, BasecastError, "2 values for 1 series"),
        ({"horizon": 2**64 + 1}, BasecastError, "too large"),
        ({"keep": "all"}, BasecastError, "choose from forecasts"),
        ({"significance": 0}, BasecastError, "between"),
        ({"methods": "naive\0x"}, BasecastError, "NUL"),
        ({"methods": "niave"}, BasecastError, "niave"),
        ({"methods": [len]}, TypeError, "models"),
    ],
)
def test_bad_settings_are_refused(settings, kind, message):
    with pytest.raises(kind, match=message):
        basecast.evaluate(DOUBLING, **settings)


def test_an_error_has_a_status_and_pickles():
    with pytest.raises(BasecastError) as caught:
        basecast.evaluate(DOUBLING, "naive", test=99)
    assert pickle.loads(pickle.dumps(caught.value)).status == "too_short"


def test_kept_columns_follow_the_plan():
    settings = {"test": 6, "horizon": 2, "step": 2}
    result = basecast.evaluate(
        DOUBLING, "naive", "mae", keep="forecasts,errors,step_scores", **settings
    )
    assert result.plan() == basecast.plan(8, **settings)
    assert list(result.plan().origins) == [2, 4, 6]
    assert result.errors["naive"].tolist() == [[2, 6], [8, 24], [32, 96]]
    assert result.forecasts["naive"].tolist() == [[2, 2], [8, 8], [32, 32]]
    assert result.step_scores["mae"].tolist() == [[14, 42]]


@pytest.mark.parametrize("name", ["forecasts", "errors", "step_scores", "picks"])
def test_a_column_that_was_not_kept_says_how_to_keep_it(name):
    with pytest.raises(BasecastError, match=f"keep='{name}'"):
        getattr(basecast.evaluate(DOUBLING, "naive"), name)


def test_the_period_may_be_found(airline, panel):
    found = basecast.evaluate(airline, "seasonal_naive", period="auto")
    assert found.period == 12
    assert (
        found.scores["rmse"]
        == basecast.evaluate(airline, "seasonal_naive", period=12).scores["rmse"]
    )
    assert basecast.forecast([airline, airline[5:]], "naive", period="auto").period == 12
    assert basecast.forecast(panel, "naive", period="auto").period == 1
    with pytest.raises(TypeError, match="whole number"):
        basecast.plan(144, period="auto")


def test_a_doubted_last_value_is_warned_of(airline):
    data = {"whole": airline, "unfinished": np.append(airline[:-1], 100)}
    with pytest.warns(basecast.BasecastWarning, match="1 of 2 series.*'unfinished'") as caught:
        result = basecast.forecast(data, period=12)
    assert caught[0].filename == __file__
    assert result.doubts.tolist() == [0, -1]
    assert basecast.forecast(data, "naive").doubts.tolist() == [0, 0]


def test_picks():
    line = np.arange(40.0)
    assert basecast.evaluate(line, "naive,drift", keep="picks").picks == "drift"
    assert basecast.evaluate([line, []], "naive,drift", keep="picks").picks.tolist() == [
        "drift",
        None,
    ]


def test_intervals_and_quantiles():
    result = basecast.forecast([2, 5, 4, 9, 10], "drift", horizon=2, levels=95, quantiles=[0.975])
    half = 1.959963984540054 * np.array([2.886751, 4.472136])
    assert_allclose(result.lower[95]["drift"], [12, 14] - half, rtol=1e-6)
    assert_allclose(result.upper[95]["drift"], half + np.array([12, 14]), rtol=1e-6)
    assert_allclose(result.quantiles[0.975]["drift"], result.upper[95]["drift"])


def test_nothing_is_copied():
    data = np.ones((2000, 200))
    data.flags.writeable = False
    tracemalloc.start()
    forecasts = basecast.forecast(data, "naive", horizon=200).forecasts["naive"]
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert forecasts.shape == data.shape
    assert peak < data.nbytes / 20


def test_a_view_keeps_its_result_alive(panel):
    scores = basecast.evaluate(panel, "simple").scores["rmse"][2:]
    before = scores.copy()
    gc.collect()
    for _ in range(20):
        basecast.evaluate(panel * 7, "simple")
    assert_array_equal(scores, before)
    assert not scores.flags.writeable


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.deepcopy])
def test_a_result_is_never_owned_twice(duplicate):
    with pytest.raises(TypeError, match="to_frame"):
        duplicate(basecast.evaluate(DOUBLING, "naive"))


def test_threads_and_instruction_sets_agree(panel):
    expected = basecast.evaluate(panel, "simple").scores["rmse"]
    assert_array_equal(basecast.evaluate(panel, "simple", threads=3).scores["rmse"], expected)
    narrow = basecast.evaluate(panel, "simple", instruction_set="baseline")
    assert_allclose(narrow.scores["rmse"], expected, rtol=1e-10)
    assert basecast.instruction_set("baseline") == "baseline"


def test_catalog():
    assert basecast.catalog()["rolling_mean:W"]


def test_numpy_is_the_only_import():
    script = "import basecast, sys; basecast.evaluate(range(40)).scores; print(*sys.modules)"
    assert not {"pandas", "polars", "matplotlib"} & set(run(sys.executable, "-c", script).split())


def test_an_absent_library_is_explained(tmp_path):
    script = "try: import basecast\nexcept ImportError as error: print(error)"
    assert "BASECAST_LIBRARY" in run(sys.executable, "-c", script, BASECAST_LIBRARY=tmp_path / "no")
