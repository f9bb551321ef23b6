"""Forecasters, summaries, metrics, tests and plots."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import basecast
from basecast import BasecastError, Forecaster


def test_a_stream():
    stream = Forecaster("rolling_mean:2", "mae")
    assert math.isnan(stream.step(1))
    assert [stream.step(value) for value in (3, 7, None)] == [2, 5, 7]
    assert stream.update(9).update([11]).predict(2).tolist() == [10, 10]
    assert stream.score("mae") == pytest.approx((5 + 2 + 2) / 3)
    with pytest.raises(BasecastError) as caught:
        stream.update([1, math.inf])
    assert (caught.value.status, stream.predict().tolist()) == ("infinite", [10])


@pytest.mark.parametrize("method", ["rolling_median:5", "expanding_median", "theta", "auto"])
@pytest.mark.parametrize("duplicate", [copy.copy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_pickled_forecaster_continues_bit_for_bit(airline, method, duplicate):
    first = Forecaster(method, period=12).fit(airline[:100])
    second = duplicate(first)
    assert [first.step(y) for y in airline[100:]] == [second.step(y) for y in airline[100:]]


def test_a_damaged_snapshot_is_refused():
    with pytest.raises(BasecastError) as caught:
        Forecaster.from_bytes(Forecaster("naive").to_bytes()[:-1])
    assert caught.value.status == "bad_snapshot"


def test_a_forecaster_agrees_with_forecast(airline):
    fitted = Forecaster("ses").fit(airline)
    result = basecast.forecast(airline, "ses", horizon=3, levels=80)
    assert_allclose(fitted.predict(3), result.forecasts["ses"])
    assert_allclose(
        fitted.quantiles(3, [0.1, 0.9]), [result.lower[80]["ses"], result.upper[80]["ses"]]
    )
    assert 0 < fitted.describe()["alpha"] <= 1


def test_threads_may_share_a_forecaster():
    stream = Forecaster("expanding_median")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(stream.update, np.arange(200_000.0).reshape(40, -1)))
    assert stream.predict().tolist() == [99_999.5]


def summary_of(panel):
    return basecast.evaluate(panel, "naive,drift,expanding_mean", "mae,rmse", test=12).summary()


def test_a_summary(panel):
    scores = basecast.evaluate(panel, "naive,drift,expanding_mean", "mae", test=12).scores["mae"]
    summary = summary_of(panel)
    assert (summary.series_count, summary.reference) == (6, "naive")
    assert_allclose(summary.means["mae"], scores.mean(axis=0))
    assert summary.counts["rmse"].tolist() == [6, 6, 6]
    scaled = (scores / abs(np.diff(panel[:, :-12])).mean(axis=1, keepdims=True)).mean(axis=0)
    assert summary.rank() == [summary.methods[at] for at in scaled.argsort()]
    standing = summary.standing("drift")
    assert standing.win_rate == (scores[:, 1] < scores[:, 0]).mean()
    assert standing.skill == pytest.approx(1 - standing.score / summary.standing("naive").score)
    with pytest.raises(BasecastError, match="verdict"):
        summary.verdict()


def test_summaries_merge_and_pickle(panel):
    first, *rest = (
        pickle.loads(pickle.dumps(summary_of(part))) for part in np.split(panel, [2, 2, 5])
    )
    assert first.merge(*rest).to_bytes() == summary_of(panel).to_bytes()
    assert first.series_count == 2
    with pytest.raises(BasecastError):
        first.merge(basecast.evaluate(panel, "drift").summary())


@pytest.mark.usefixtures("pd")
def test_the_frame_of_a_summary(panel):
    summary = summary_of(panel)
    found = summary.to_frame().set_index("method")
    assert_array_equal(found["rmse"], summary.means["rmse"])
    assert found.loc["drift", "skill"] == summary.standing("drift").skill


def test_metrics():
    actual, forecast = [0, 10, 20, None], [3, 8, 25, 1]
    assert basecast.rmse(actual, forecast) == pytest.approx(math.sqrt(38 / 3))
    assert basecast.me(actual, forecast) == -2
    assert basecast.wape(actual, forecast) == pytest.approx(100 / 3)
    assert basecast.reason(basecast.mape(actual, forecast)) == "zero_actual"
    assert basecast.mase([6], [4], history=[1, 2, 5, 6], period=2) == 0.5
    assert basecast.mae([[1], [2]], [2, 4]) == 1.5
    assert basecast.score("coverage", [1, 5], [0, 0], upper=[2, 2]) == 0.5
    assert basecast.score("crps", [1], [[0], [3]], probabilities=[0.25, 0.75]) == 0.75


@pytest.mark.parametrize(
    "call",
    [
        lambda: basecast.rmse([1, 2], [1]),
        lambda: basecast.score("coverage", [1, 2], [1, 2], upper=[3]),
        lambda: basecast.score("crps", [1, 2], [1, 2], probabilities=[0.1, 0.9]),
        lambda: basecast.diebold_mariano(range(24), range(12)),
        lambda: basecast.pesaran_timmermann([1, 2], [1]),
        lambda: basecast.diagnose([1, 2], [1, 2], [1]),
        lambda: basecast.confidence_set([1, 2]),
    ],
)
def test_shapes_that_do_not_match_are_refused(call):
    with pytest.raises(BasecastError, match=r"shape|lengths"):
        call()


def test_statistical_tests():
    small, large = np.random.default_rng(7).normal(size=(2, 80)) * [[1], [3]]
    gain = abs(small) - abs(large)
    test = basecast.diebold_mariano(small, large, loss="absolute")
    assert test.statistic == pytest.approx(gain.mean() / gain.std(ddof=1) * math.sqrt(80))
    assert test.p_less < 0.001

    centred = small - small.mean()
    correlations = np.array([centred[lag:] @ centred[:-lag] for lag in (1, 2)]) / (
        centred @ centred
    )
    assert_allclose(basecast.autocorrelations(small, 2), correlations)
    expected = 80 * 82 * (correlations**2 / [79, 78]).sum()
    assert basecast.ljung_box(small, lags=2).statistic == pytest.approx(expected)

    assert basecast.pesaran_timmermann(small, small * 2).p_greater < 0.001
    assert (basecast.confidence_set([large, small], seed=1) > 0.05).tolist() == [False, True]
    walk = small.cumsum()
    diagnosis = basecast.diagnose(walk[1:], walk[:-1], walk[:-1])
    assert diagnosis.copies_last_value is True
    assert diagnosis.bias == pytest.approx(small[1:].mean())


@pytest.fixture
def ax():
    return pytest.importorskip("matplotlib.figure").Figure().subplots()


@pytest.mark.parametrize("series", [None, 1])
def test_the_plot_of_scores(ax, panel, series):
    result = basecast.evaluate(panel, "simple", models={r"$\bad$": lambda *_: 0}, test=12)
    result.plot(series, ax, most=3).figure.draw_without_rendering()
    scores = result.scores["rmse"][1]
    if series is None:
        scores = [result.summary().standing(name).score for name in result.methods]
    assert_allclose([bar.get_width() for bar in ax.patches], [*np.sort(scores)[:3], scores[-1]])
    assert ax.get_yticklabels()[-1].get_text() == r"$\bad$"


def test_the_plot_of_a_forecast(ax, pd, airline):
    series = pd.Series(airline, pd.date_range("1949-01", periods=144, freq="MS"))
    result = basecast.forecast(series, "drift", horizon=12, levels=[80, 95])
    result.plot(ax=ax).figure.draw_without_rendering()
    assert_array_equal(ax.lines[1].get_ydata(), result.forecasts["drift"])
    assert ax.lines[1].get_xdata()[-1] == np.datetime64("1961-12-01")
    assert len(ax.collections) == 2


def test_a_plot_keeps_the_zone_of_the_times(ax, pd):
    days = pd.date_range("2024-01-01", periods=4, tz="Asia/Tokyo")
    basecast.forecast(pd.Series([1, 2, 3], days[:3]), "naive").plot(ax=ax)
    assert ax.lines[1].get_xdata()[0].isoformat() == "2024-01-04T00:00:00+09:00"
    ax.figure.draw_without_rendering()
