"""A model's own intervals and quantiles are the ones that are scored."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import basecast
from basecast import BasecastError, Forecasts


def with_level(history, steps, level=()):
    points = np.full(steps, history[-1])
    sides = {"lo": -1, "hi": 1}
    return {"mean": points} | {f"{s}-{x}": points + sides[s] * x / 4 for x in level for s in sides}


def always_bounded(history, steps):
    return with_level(history, steps, [80])


def as_forecasts(history, steps):
    points = np.full(steps, history[-1])
    return Forecasts(points, quantiles={0.1: points - 20, 0.9: points + 20})


class Bounded:
    def fit(self, history):
        self.history = history

    def predict(self, h, level=None):
        return with_level(self.history, h, level or ())


@pytest.mark.parametrize("model", [with_level, always_bounded, as_forecasts, Bounded(), "array"])
def test_own_bounds_are_scored(airline, model):
    last = airline[95:-1]
    if model == "array":
        model = Forecasts(last, lower={80: last - 20}, upper={80: last + 20})
    result = basecast.compare(airline, {"mine": model}, "naive", "coverage:80", test=48)
    assert result.scores["coverage:80"][1] == np.mean(abs(airline[96:] - last) <= 20)
    assert result.summary().standing("mine").own_intervals
    assert "own" in next(line for line in str(result).splitlines() if " mine  " in line)


def test_a_model_without_bounds_is_said_to_have_none(airline):
    class Unbounded(Bounded):
        def predict(self, h, level=None):
            if level:
                raise ValueError("You must pass `prediction_intervals` to compute them.")
            return super().predict(h)

    models = {"function": lambda history, _: history[-1], "object": Unbounded()}
    result = basecast.compare(airline, models, "naive", "winkler:80")
    assert result.scores["winkler:80"][1] == result.scores["winkler:80"][2] > 0
    assert [result.summary().standing(name).own_intervals for name in models] == [False, False]
    assert "from errors" in str(result)


def test_a_level_that_a_model_lacks_is_refused(airline):
    with pytest.raises(BasecastError, match=r"quantiles at \[0.1, 0.9\]"):
        basecast.evaluate(airline, "naive", "coverage:95", models=always_bounded)


def test_statsforecasts_own_intervals(airline):
    models = pytest.importorskip("statsforecast.models")
    mean = models.HistoricAverage()
    result = basecast.evaluate(
        airline,
        [],
        "coverage",
        models=[mean, models.WindowAverage(3)],
        test=24,
        levels=[80, 95],
        keep="forecasts",
    )
    expected = [mean.forecast(airline[:t], 1, level=[95])["hi-95"] for t in range(120, 144)]
    assert_allclose(result.upper[95]["HistoricAverage"], expected)
    assert [result.summary().standing(name).own_intervals for name in result.models] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    "asked", [{"loss": "pinball"}, {"metrics": "pinball"}, {"metrics": "crps"}]
)
def test_quantiles_get_the_verdict(asked):
    """The points are the same in both; only the model that knows the volatility wins."""
    spread = np.tile([0.1] * 6 + [10], (8, 60))
    panel = spread * np.random.default_rng(4).normal(size=spread.shape)
    points, known = np.zeros((8, 210)), 1.28 * spread[:, 210:]
    models = {
        "knows": Forecasts(points, quantiles={0.1: -known, 0.9: known}),
        "wide": Forecasts(points, quantiles={0.1: points - 50, 0.9: points + 50}),
    }
    result = basecast.compare(panel, models, "expanding_mean", test=210, **asked)
    assert [result.verdict(name).outcome for name in models] == ["beats", "loses"]
    errors = panel[0, 210:] - [-known[0], known[0]]
    loss = np.maximum([[0.1], [0.9]] * errors, [[-0.9], [-0.1]] * errors).mean()
    assert result.verdict("knows", series=0).score == pytest.approx(loss)
