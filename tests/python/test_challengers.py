"""The caller's own models, and what happens when Python code raises under the library."""

import signal
import sys
import threading

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import basecast
from basecast import BasecastError

PLAN = {"test": 12, "horizon": 3, "step": 2}


def last_value(history, steps):
    return np.full(steps, history[-1])


class Last:
    def fit(self, history):
        assert not hasattr(self, "last"), "fitted twice"
        self.last = history[-1]

    def predict(self, steps):
        return {"mean": [self.last] * steps}


def assert_same_as_naive(data, models, **settings):
    result = basecast.evaluate(data, "naive", models=models, **settings)
    scores = result.scores["rmse"]
    assert len(result.methods) == 2
    assert_allclose(scores[..., 1], scores[..., 0])
    assert np.isfinite(scores).any()
    return result


@pytest.mark.parametrize(
    ("models", "name"),
    [
        (last_value, "last_value"),
        ([Last()], "Last"),
        ({"mine, tuned": last_value}, "mine, tuned"),
        (basecast.Forecaster("lag:1"), "Forecaster"),
    ],
)
def test_kinds_of_model(panel, models, name):
    assert assert_same_as_naive(panel, models, threads=2, gap=1, **PLAN).models == [name]
    assert basecast.forecast(panel[0], [], models=models).forecasts[name] == panel[0, -1]


@pytest.mark.parametrize("window", [None, 2])
def test_a_function_cannot_change_the_history(window):
    def spoil(history, _steps):
        history[:] = -1

    with pytest.raises(ValueError, match="read-only"):
        basecast.evaluate(np.arange(5.0), [], models=spoil, test=2, window=window)


def histories_of(data, **settings):
    kept = []

    def keep(history, steps):
        kept.append(history)
        return last_value(history, steps)

    basecast.evaluate(data, [], models=keep, **settings)
    return kept


def test_a_functions_history_is_not_copied_at_each_origin():
    kept = histories_of(np.arange(2000.0), test=1999)
    assert len(kept) == 1999
    assert len({history.ctypes.data for history in kept}) < 20


@pytest.mark.parametrize("settings", [{}, {"window": 7}, {"levels": 80}, {"threads": 2}])
def test_a_function_may_keep_its_history(settings):
    data = np.arange(300.0).reshape(3, 100)
    kept = histories_of(data, test=90, **settings)
    data[:] = -1
    histories_of(data, test=90, **settings)
    ends = [int(history[-1]) + 1 for history in kept]
    assert set(ends) >= {100 * row + origin for row in range(3) for origin in range(10, 100)}
    for history, end in zip(kept, ends, strict=True):
        assert not history.flags.writeable
        assert_array_equal(history, np.arange(end - end % 100, end)[-settings.get("window", 0) :])


def test_a_models_own_quantiles(airline):
    result = basecast.forecast(
        airline, "drift", models=basecast.Forecaster("drift"), horizon=3, levels=80
    )
    assert_allclose(result.upper[80]["Forecaster"], result.upper[80]["drift"])


@pytest.mark.parametrize("kind", [ValueError, StopIteration, KeyboardInterrupt, SystemExit])
def test_an_exception_ends_the_call_and_reaches_the_caller(panel, kind):
    calls, error, hook = [], kind("mine"), sys.unraisablehook

    def fragile(history, steps):
        calls.append(1)
        if len(calls) == 3:
            raise error
        return last_value(history, steps)

    with pytest.raises(kind) as caught:
        basecast.evaluate(panel, "naive", models=fragile)
    assert caught.value is error
    assert caught.traceback[-1].name == "fragile"
    assert len(calls) == 3
    assert sys.unraisablehook is hook


@pytest.mark.parametrize(
    ("forecast", "message"), [(1.0, "1 values where 3"), (None, "None"), ("abc", "real numbers")]
)
def test_a_bad_forecast_is_refused(airline, forecast, message):
    with pytest.raises(BasecastError, match=message):
        basecast.evaluate(airline, "naive", models=lambda *_: forecast, horizon=3)


def test_a_forecast_left_out_is_a_failure(airline):
    result = basecast.evaluate(airline, "naive", models=lambda *_: np.nan)
    assert result.statuses.tolist() == ["ok", "failed"]


def test_a_model_may_call_the_library(panel):
    def nested(history, steps):
        return basecast.forecast(history, [], models=last_value, horizon=steps).forecasts[
            "last_value"
        ]

    assert_same_as_naive(panel, nested, **PLAN)


def long_job(**settings):
    data = np.random.default_rng(1).random((400, 2000))
    return basecast.evaluate(data, "damped,holt", refit=1, **settings)


def test_progress_can_end_a_call():
    shares = []

    def give_up(done):
        shares.append(done)
        raise TimeoutError

    with pytest.raises(TimeoutError):
        long_job(progress=give_up)
    assert len(shares) == 1
    assert 0 <= shares[0] < 1


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_a_call_while_other_threads_run(threads, monkeypatch):
    """The timer's thread can send the signal only because the call has released the GIL."""
    lost, shares = [], []
    monkeypatch.setattr(sys, "unraisablehook", lost.append)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            long_job(threads=threads, progress=shares.append)
    finally:
        signal.signal(signal.SIGINT, before)
    assert lost == []
    assert max(shares, default=0) < 1


def naive_forecasts(series):
    return [last_value(series[:origin], 3) for origin in basecast.plan(len(series), **PLAN).origins]


def test_forecasts_from_elsewhere(panel):
    ragged = {"a": panel[0], "b": panel[1, :5], "c": panel[2, :41]}
    by_id = {"c": naive_forecasts(ragged["c"]), "a": naive_forecasts(ragged["a"])}
    assert_same_as_naive(panel[0], naive_forecasts(panel[0]), **PLAN)
    assert_same_as_naive(panel[0], panel[0, -13:-1].tolist(), test=12)
    assert_same_as_naive(panel, np.array([naive_forecasts(row) for row in panel]), **PLAN)
    assert_same_as_naive(ragged, {"mine": by_id}, **PLAN)
    assert_same_as_naive(ragged, {"mine": [by_id["a"], [], by_id["c"]]}, **PLAN)


def test_forecasts_that_do_not_fit_the_plan_are_refused(panel):
    with pytest.raises(BasecastError, match="5 origins of 3 steps"):
        basecast.evaluate(panel[0], models=np.ones((3, 5)), **PLAN)
    with pytest.raises(BasecastError, match="cover 2 series"):
        basecast.evaluate(panel, models=np.ones((2, 5, 3)), **PLAN)
    with pytest.raises(BasecastError, match="`methods`"):
        basecast.evaluate(panel, models="drift")


@pytest.fixture
def frame(pd, panel):
    months = pd.date_range("2020-01-01", periods=60, freq="MS", tz="Europe/Paris")
    parts = [
        pd.DataFrame({"unique_id": f"s{at}", "ds": months, "y": row, "mine": np.roll(row, 1)})[at:]
        for at, row in enumerate(panel)
    ]
    return pd.concat(parts).sample(frac=1, random_state=2)


def test_a_column_of_forecasts(in_package, frame):
    assert assert_same_as_naive(in_package(frame), "mine", test=12).models == ["mine"]
    with pytest.raises(BasecastError, match="overlap"):
        basecast.evaluate(in_package(frame), models="mine", **PLAN)


def test_a_series_of_forecasts_is_matched_by_time(frame):
    one = frame[frame["unique_id"] == "s1"].set_index("ds")
    assert_same_as_naive(one["y"], one["mine"][::-1], test=12)


def test_a_cross_validation_frame(in_package, frame, pd):
    result = basecast.evaluate(frame, "naive", keep="forecasts", **PLAN)
    folds = result.forecast_frame()[["unique_id", "cutoff", "ds", "forecast"]][::-1]
    data = in_package(frame)
    assert_same_as_naive(data, in_package(folds), **PLAN)
    assert_same_as_naive(data, in_package(folds))
    assert basecast.evaluate(data, "naive", models=folds[1:]).counts.tolist() == [15] * 5 + [14]
    with pytest.raises(BasecastError, match="row 91 of the backtest"):
        basecast.evaluate(
            data, "naive", models=pd.concat([folds, folds[:1].assign(forecast=0.0)]), **PLAN
        )


def test_verdicts(panel):
    truth = panel[:, -30:] + np.random.default_rng(3).normal(0, 0.01, (6, 30))
    models = {"good": truth, "bad": truth + 50}
    result = basecast.compare(panel, models, "naive,drift", test=30, keep="confidence_set")
    good = result.verdict("good", series=2)
    scores = dict(zip(result.methods, result.scores["rmse"][2], strict=True))
    assert (good.outcome, good.count, good.reason) == ("beats", 30, "ok")
    assert good.skill == pytest.approx(1 - scores["good"] / scores[good.baseline])
    assert result.verdict("bad", series=2).outcome == "loses"
    assert result.verdict("good").count == 6
    assert result.verdict("good").skill > 0.9 > 0 > result.verdict("bad").skill
    assert_array_equal(result.confidence_set.argmax(axis=1), 2)


def test_the_frame_of_verdicts(in_package, frame):
    result = basecast.compare(in_package(frame), ["mine", lambda *_: np.nan], "drift", test=30)
    found = result.to_frame()
    found = found if isinstance(found, type(frame)) else found.to_pandas()
    assert found["model"].to_list() == ["mine", "lambda"] * 6
    assert found["verdict"].to_list()[1::2] == ["failed"] * 6
    assert found["skill"].to_list()[::2] == [
        result.verdict("mine", one).skill for one in result.ids
    ]
    assert len(result.score_frame()) == 18


def test_a_statsforecast_model_gets_a_verdict(airline):
    models = pytest.importorskip("statsforecast.models")
    arima = models.ARIMA(order=(0, 1, 1), seasonal_order=(0, 1, 1), season_length=12)
    result = basecast.compare(
        airline, [arima, models.HistoricAverage()], "simple", period=12, test=48
    )
    errors = [airline[t] - arima.forecast(airline[:t], 1)["mean"][0] for t in range(96, 144)]
    assert result.scores["rmse"][-2] == pytest.approx(np.sqrt(np.mean(np.square(errors))))
    assert result.verdict("ARIMA").outcome == "beats"
    assert result.verdict("HistoricAverage").outcome == "loses"


def test_statsforecasts_cross_validation(frame):
    package, models = (
        pytest.importorskip("statsforecast"),
        pytest.importorskip("statsforecast.models"),
    )
    data = frame.drop(columns="mine")
    runner = package.StatsForecast([models.Naive()], freq="MS")
    folds = runner.cross_validation(df=data, h=3, n_windows=5, step_size=2, level=[80])
    assert assert_same_as_naive(data, folds, **PLAN).models == ["Naive"]


def test_a_column_sets_the_test_span_where_it_starts():
    pd = pytest.importorskip("pandas")
    y = np.arange(40.0) ** 2
    frame = pd.DataFrame({"unique_id": np.repeat(["a", "b"], 20), "ds": np.arange(40) % 20, "y": y})
    frame["mine"] = np.where(frame.ds >= np.repeat([13, 14], 20), y, np.nan)
    assert basecast.compare(frame, "mine", "naive").counts.tolist() == [7, 6]
    alone = basecast.compare(frame[:20].drop(columns="unique_id"), "mine", "naive")
    assert alone.verdict().count == 7
    assert f"mine {alone.verdict().outcome}" in repr(alone)


def test_a_model_can_say_that_a_series_is_too_short():
    def yearly(history, steps):
        if len(history) < 12:
            raise basecast.BasecastError("it needs a year", "too_short")
        return history[-12:][:steps]

    result = basecast.evaluate([np.arange(9.0), np.arange(30.0)], [], models=yearly, test=3)
    assert np.isnan(result.scores["rmse"][0, 0])
    assert result.scores["rmse"][1, 0] == 12
