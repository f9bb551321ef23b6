"""Backtests with cutoffs, in the layouts that people have."""

import os

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from shell import run

import basecast
from basecast import BasecastError
from test_frames import plain

pd = pytest.importorskip("pandas")

RETAIL = {"id_col": ["store", "item"], "time_col": "date", "target_col": "sales", "absent": "zero"}


@pytest.fixture(scope="module")
def retail(shared):
    return [pd.read_csv(shared / "data" / f"online-retail{end}.csv") for end in ("", "-backtest")]


@pytest.fixture(scope="module")
def by_pandas(retail):
    """The backtest's rows with their actuals and the forecasts of two baselines."""
    history, rows = retail
    sales = history.assign(date=pd.to_datetime(history.date)).set_index(["store", "item", "date"])
    date, cutoff = pd.to_datetime(rows.date), pd.to_datetime(rows.cutoff)
    step = (date - cutoff).dt.days

    def sold(days):
        wanted = pd.MultiIndex.from_arrays([rows.store, rows["item"], days])
        return sales["sales"].reindex(wanted, fill_value=0).to_numpy()

    weeks_back = pd.to_timedelta(7 * ((step + 6) // 7), "D")
    return rows.assign(
        step=step, y=sold(date), naive=sold(cutoff), seasonal_naive=sold(date - weeks_back)
    )


def test_retail_scores_are_those_of_pandas(in_package, retail, by_pandas):
    methods, metrics = ["naive", "seasonal_naive"], "rmse,wape,coverage:80"
    result = basecast.compare(*map(in_package, retail), methods, metrics, **RETAIL)
    assert result.methods == [*methods, "AutoETS"]
    errors = by_pandas[result.methods].rsub(by_pandas.y, axis=0)
    pooled = result.summary().pooled
    assert_allclose(pooled["rmse"], np.sqrt((errors**2).mean()))
    assert_allclose(pooled["wape"], 100 * errors.abs().sum() / by_pandas.y.sum())
    covered = by_pandas.y.between(by_pandas["AutoETS-lo-80"], by_pandas["AutoETS-hi-80"])
    assert pooled["coverage:80"][2] == pytest.approx(covered.mean())
    assert [one[2] for one in pooled.values()] == pytest.approx([26.055, 107.6, 0.911], rel=5e-4)
    each = np.sqrt((errors**2).groupby([by_pandas.store, by_pandas["item"]]).mean())
    assert_allclose(result.scores["rmse"], each.reindex(result.ids))


def test_retail_by_step_and_by_volume(retail, by_pandas):
    result = basecast.compare(*retail, "naive", weights="volume", **RETAIL)
    squares = by_pandas[["AutoETS", "naive"]].rsub(by_pandas.y, axis=0) ** 2
    rmse = np.sqrt(squares.groupby(by_pandas.step).mean())
    assert_allclose(result.breakdown("step")["skill"], 1 - rmse.AutoETS / rmse.naive)
    assert "335 of 699 series" in result.verdict().sentence


def test_retail_bounds_get_a_verdict(retail, by_pandas):
    verdict = basecast.compare(
        *retail, "naive", loss="pinball", weights="volume", **RETAIL
    ).verdict()
    low, high = (by_pandas.y - by_pandas[f"AutoETS-{side}-80"] for side in ("lo", "hi"))
    losses = [np.maximum(0.1 * low, -0.9 * low), np.maximum(0.9 * high, -0.1 * high)]
    assert verdict.score == pytest.approx(np.mean(losses))
    assert verdict.p_value < 1


def test_the_tool_prints_the_same(shared, retail):
    if not (tool := os.environ.get("BASECAST_TOOL")):
        pytest.skip("needs the tool")
    history, backtest = (shared / "data" / f"online-retail{end}.csv" for end in ("", "-backtest"))
    printed = run(tool, "compare", history, "--backtest", backtest, "--absent", "zero")
    result = basecast.compare(*retail, **RETAIL)
    assert result.verdict().sentence in " ".join(printed.split())
    assert result.metrics == ["rmse", "coverage:80"]


def test_prophets_frame(shared):
    names = ("cv-history.csv", "cv-prophet-style.csv")
    result = basecast.compare(*(pd.read_csv(shared / "cases" / name) for name in names))
    assert (result.models, result.counts) == (["yhat"], 12)
    assert result.scores["rmse"][-1] == pytest.approx(0.5)
    assert result.summary().standing("yhat").own_intervals


@pytest.fixture
def history(panel):
    months = pd.date_range("2020-01-01", periods=60, freq="MS")
    parts = [
        pd.DataFrame({"unique_id": at, "ds": months, "y": row}) for at, row in enumerate(panel)
    ]
    return pd.concat(parts, ignore_index=True)


@pytest.fixture
def folds(history):
    """Forecasts of naive at uneven cutoffs, some past the last actual, and none for series 0."""
    seen = history[
        history.index.to_series().mod(60).isin([40, 41, 47, 58]) & (history.unique_id > 0)
    ]
    rows = seen.rename(columns={"ds": "cutoff", "y": "mine"})
    return pd.concat(
        rows.assign(lag=lag, ds=rows.cutoff + pd.DateOffset(months=lag)) for lag in (1, 2)
    )


def assert_is_naive(history, backtest, **settings):
    result = basecast.compare(history, backtest, "naive", **settings)
    assert result.counts.tolist() == [0, 7, 7, 7, 7, 7]
    for scores in result.scores["rmse"].T:
        assert_array_equal(scores, result.scores["rmse"][:, 0])
    return result


def test_a_planners_table(in_package, history, folds):
    for table, settings in [
        (folds.drop(columns="cutoff"), {}),
        (folds.drop(columns="cutoff").assign(lag=folds.lag - 1), {"lead_from": 0}),
        (folds.drop(columns="cutoff").rename(columns={"lag": "n"}), {"lead_col": "n"}),
        (folds.drop(columns="lag").rename(columns={"cutoff": "made"}), {"cutoff_col": "made"}),
        (folds.assign(cost=1.5), {"forecast_col": "mine"}),
        (folds.assign(unique_id=folds.unique_id.astype(str), ds=folds.ds.astype(str)), {}),
        (
            folds.rename(columns={"unique_id": "what", "ds": "for"}),
            {"backtest_id_col": "what", "backtest_time_col": "for"},
        ),
    ]:
        assert assert_is_naive(history, in_package(table), **settings).models == ["mine"]


def test_other_models_follow_the_backtests_plan(history, folds):
    models = {
        "a": folds,
        "b": folds.set_index(["unique_id", "ds"])[::-1],
        "c": lambda y, steps: [y[-1]] * steps,
    }
    assert assert_is_naive(history, models).models == ["a", "b", "c"]
    with pytest.raises(BasecastError, match="differ in their rows"):
        basecast.compare(history, {"a": folds, "b": folds[1:]})


def test_the_kept_forecasts_are_the_backtests_rows(in_package, history, folds):
    result = assert_is_naive(in_package(history), in_package(folds[::-1]), keep="forecasts")
    found = plain(result.forecast_frame()).merge(
        folds, on=["unique_id", "cutoff", "ds"], how="left"
    )
    assert len(found) == 2 * 35
    assert_array_equal(found.forecast, found.mine)
    assert_array_equal(found.step, found.lag)


def test_a_backtest_that_disagrees_is_refused(history, folds):
    with pytest.raises(BasecastError, match="row 1 "):
        basecast.compare(history, folds.assign(y=-1.0))
    with pytest.raises(BasecastError, match="horizon is 1"):
        basecast.compare(history, folds, horizon=1)
    with pytest.raises(BasecastError, match="needs times"):
        basecast.compare(np.arange(60), folds)


def test_the_period_is_found_before_the_first_cutoff():
    values = np.random.default_rng(2).normal(size=600)
    values[100:] += np.tile([0, 9, 0, 0, 20], 100)
    history = pd.DataFrame({"ds": range(600), "y": values})
    for cutoff, period in ((99, 1), (590, 5)):
        backtest = pd.DataFrame({"cutoff": [cutoff], "ds": cutoff + 1, "mine": 0.0})
        assert basecast.compare(history, backtest, "naive", period="auto").period == period


def test_blanks_are_filled_and_counted(history, folds):
    folds = folds.assign(mine=folds.mine.where(folds.unique_id != 1))
    verdict = basecast.compare(history, folds, "naive").verdict()
    assert (verdict.filled_count, verdict.forecast_count) == (7, 35)


def test_bounds_beside_a_column_of_forecasts(history):
    mine = history.y.where(history.index % 60 >= 50) + np.tile([0.5, 3], 180)
    frame = history.assign(mine=mine, **{"mine-lo-90": mine - 1, "mine-hi-90": mine + 1})
    assert basecast.compare(frame, "mine", "naive", "coverage").scores["coverage"][0, 1] == 0.5


@pytest.mark.parametrize("hours", [1440, 1422, 1428])
def test_a_series_of_forecasts_has_the_runs_of_a_column(hours):
    times = pd.date_range("2024-01-01", periods=hours, freq="h")
    actuals = pd.Series(np.random.default_rng(1).normal(size=hours).cumsum(), times)
    naive = actuals.shift().groupby(times.date).transform("first")[720:]
    result = basecast.compare(actuals, naive, "naive", horizon=24, step=24)
    assert result.counts == hours - 720
    assert result.scores["rmse"][0] == pytest.approx(result.scores["rmse"][1], rel=1e-12)


def test_series_with_bounds_beside_a_column(history):
    mine = history.y.where(history.index % 60 >= 50) + np.tile([0.5, 3], 180)
    frame = history.assign(mine=mine, **{"mine-lo-90": mine - 1, "mine-hi-90": mine + 1})
    timed = frame.set_index(["unique_id", "ds"]).mine.dropna()[::-1]
    models = {"a": "mine", "y": basecast.Forecasts(timed, {90: timed - 1}, {90: timed + 1})}
    result = basecast.compare(frame, models, "naive", "coverage", horizon=3)
    assert result.counts.tolist() == [10] * 6
    assert_array_equal(result.scores["coverage"][:, 1:], 0.5)


@pytest.mark.parametrize("names", [("y", "y_"), ("y_", "y")])
def test_series_named_alike_keep_their_own_forecasts(history, names):
    actuals = history[history.index % 60 >= 50].set_index(["unique_id", "ds"]).y
    models = dict(zip(names, (actuals + 1, actuals + 2), strict=True))
    result = basecast.compare(history, models, "naive", "mae", horizon=3)
    assert result.scores["mae"][:, 1:] == pytest.approx(np.tile([1, 2], (6, 1)))


@pytest.mark.parametrize("first", ["2024-02-15", "2024-09-15"])
@pytest.mark.parametrize("form", ["column", "text", "series", "text and series"])
def test_runs_of_a_day_follow_the_clock(first, form):
    times = pd.date_range(first, periods=2000, freq="h", tz="Europe/Berlin")
    actuals = pd.Series(np.random.default_rng(1).normal(size=2000).cumsum(), times)
    naive = actuals.shift().groupby(times.date).transform("first")[240:]
    frame = pd.DataFrame({"ds": times, "y": actuals, "f": naive}).reset_index(drop=True)
    data, model = {
        "column": (frame[::-1], "f"),
        "text": (frame.astype({"ds": str}), "f"),
        "series": (actuals, naive),
        "text and series": (frame.astype({"ds": str}), naive),
    }[form]
    result = basecast.compare(data, model, "naive", horizon=24, step=24)
    assert result.counts == len(naive) - (first == "2024-09-15")  # the 25th hour
    assert result.scores["rmse"][0] == pytest.approx(result.scores["rmse"][1], rel=1e-12)
