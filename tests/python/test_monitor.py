"""Monitors, and what a long-running process needs of a forecaster."""

import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from basecast import BasecastError, Forecaster, Monitor

SEASON = np.tile([0.0, 3, 1, 5], 200)
Y = SEASON + np.random.default_rng(6).normal(size=800)


def test_a_good_model_wins_and_then_begins_to_lose():
    monitor = Monitor("naive,seasonal_naive", Y[:40], period=4)
    assert monitor.verdict().outcome == "inconclusive"
    verdict = monitor.update(Y[40:600], SEASON[40:600]).verdict()
    assert (verdict.outcome, verdict.baseline) == ("beats", "seasonal_naive")
    assert str(monitor) == verdict.sentence != ""
    assert monitor.score() == pytest.approx(np.sqrt(np.mean((Y - SEASON)[40:600] ** 2)))
    assert monitor.score("mae", "naive") == pytest.approx(abs(np.diff(Y[39:600])).mean())
    state = monitor.update(Y[600:], SEASON[600:] + 3).describe()
    assert (state.has_won, state.seen, state.lately_loses_to) == (True, 800, "seasonal_naive")


def test_baselines_forecast_at_the_models_lead():
    monitor = Monitor("naive", Y[:10], lead=3).update(Y[10:], Y[7:-3])
    assert monitor.describe().lead == 3
    assert monitor.score() == monitor.score(method="naive")
    with pytest.raises(BasecastError, match="lead"):
        Monitor(lead=3, gap=1)


def test_a_pickled_monitor_continues_bit_for_bit():
    first = Monitor(period=4).update(Y[:300], SEASON[:300])
    second = pickle.loads(pickle.dumps(first))
    first.update([None, None, Y[302], *Y[303:]], [0, 0, np.nan, *SEASON[303:]])
    second.skip(2).observe(Y[302], None)
    for actual, forecast in zip(Y[303:], SEASON[303:], strict=True):
        second.observe(actual, forecast)
    assert first.methods == ["naive", "seasonal_naive", "auto", "model"]
    assert first.verdict().filled_count == 1
    assert first.to_bytes() == second.to_bytes()


def test_a_monitor_takes_nothing_of_bad_input():
    monitor = Monitor("naive")
    for actuals, forecasts in (([1, 2], [1]), ([1, np.inf], [1, 2])):
        with pytest.raises(BasecastError):
            monitor.update(actuals, forecasts)
    assert monitor.describe().seen == 0


def test_a_forecaster_says_what_it_is_and_how_far_it_got():
    stream = Forecaster("ses", "mae", period=4)
    assert not stream.is_fitted
    score = stream.fit(Y[:50]).update(Y[50:90]).score("mae")
    stream = pickle.loads(pickle.dumps(stream.refit(Y[:90])))
    assert (stream.method, stream.period, stream.seen, stream.is_fitted) == ("ses", 4, 90, True)
    assert stream.score("mae") == score
    assert_array_equal(stream.predict(4), Forecaster("ses", period=4).fit(Y[:90]).predict(4))


def test_a_forecaster_skips_and_scores_its_band():
    assert Forecaster("lag:3").fit([1, 2, 3]).skip(4).predict() == 2
    stream = Forecaster("ses", "coverage:80", period=4).fit(Y[:200]).update(Y[200:])
    assert stream.score("coverage:80") == pytest.approx(0.8, abs=0.05)


def test_series_with_times_are_observed_in_their_order(pd, airline):
    actuals = pd.Series(airline, pd.date_range("1949-01", periods=144, freq="MS"))
    made = actuals.shift(12).dropna()
    expected = Monitor("drift").update(airline, actuals.shift(12).to_numpy()).to_bytes()
    for forecasts in (made, actuals.shift(12).to_numpy()[::-1]):
        assert Monitor("drift").update(actuals[::-1], forecasts).to_bytes() == expected
