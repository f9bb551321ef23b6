"""Metrics and statistical tests on arrays."""

import ctypes
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arrays import Floats, address, as_floats, as_series, paired
from ._library import BasecastError, ask, call, encode, lib, record
from ._options import InstructionSet, Loss, fill, host_address, whole


@dataclass(frozen=True)
class Significance:
    """A test's outcome. Where it is undefined the numbers are NaN, and reason() says why."""

    count: int
    statistic: float
    p_value: float
    p_less: float
    p_greater: float


@dataclass(frozen=True)
class Diagnosis:
    """Checks of one method's forecasts for one step."""

    count: int
    bias: float
    bias_p_value: float
    autocorrelation: float
    ljung_box_p_value: float
    direction_accuracy: float
    direction_p_value: float
    copy_distance: float
    copies_last_value: bool


def _test_options(**settings: Any) -> Any:
    return ctypes.byref(fill(_abi.TestOptions(), settings))


def _test(function: Any, *arguments: Any) -> Significance:
    return record(Significance, ask(_abi.Test(), function, *arguments))


def score(
    metric: str,
    actual: ArrayLike,
    forecast: ArrayLike,
    *,
    upper: ArrayLike | None = None,
    probabilities: ArrayLike | None = None,
    history: ArrayLike | None = None,
    period: int = 1,
    instruction_set: InstructionSet = "best",
) -> float:
    """One metric, such as "rmse", "winkler:80" or "pinball:0.9". A missing actual is skipped.

    For an interval, `forecast` is the lower bound. With `probabilities`, it has a row for each.
    Scaled metrics need `history`, the training data.
    """
    options = _abi.ScoreOptions(period=whole("period", period), host=host_address(instruction_set))
    actuals, forecasts = as_floats(actual, "actual"), as_floats(forecast, "forecast")
    shape = actuals.shape
    if probabilities is not None:
        asked = as_series(probabilities, "probabilities")
        options.set(probabilities=asked, probability_count=len(asked))
        shape = shape if len(asked) == 1 and forecasts.shape == shape else (len(asked), *shape)
    _expect_shape("forecast", forecasts, shape)
    if upper is not None:
        options.set(upper=as_floats(upper, "upper"))
        _expect_shape("upper", options.held["upper"], actuals.shape)
    if history is not None:
        past = as_series(history, "history")
        options.set(history=past, history_length=len(past))
    pairs = address(actuals), address(forecasts), actuals.size
    return ask(ctypes.c_double(), lib.score, encode(metric), *pairs, options.address).value


def _expect_shape(name: str, array: Floats, shape: tuple[int, ...]) -> None:
    if array.shape != shape and array.squeeze().shape != tuple(n for n in shape if n != 1):
        raise BasecastError(f"{name} has the shape {array.shape}, but the actuals need {shape}")


me = partial(score, "me")
mae = partial(score, "mae")
mse = partial(score, "mse")
rmse = partial(score, "rmse")
mdae = partial(score, "mdae")
mpe = partial(score, "mpe")
mape = partial(score, "mape")
smape = partial(score, "smape")
wape = partial(score, "wape")
mase = partial(score, "mase")
rmsse = partial(score, "rmsse")
r2 = partial(score, "r2")
theil_u = partial(score, "theil_u")


def diebold_mariano(
    errors: ArrayLike,
    other_errors: ArrayLike,
    *,
    horizon: int = 1,
    loss: Loss = "squared",
    variance: Literal["acf", "bartlett"] = "acf",
) -> Significance:
    """Do two methods differ in accuracy? `p_less` is small when the first is the better."""
    ours, theirs = paired(errors=errors, other_errors=other_errors)
    options = _test_options(horizon=horizon, loss=loss, variance=variance)
    both = address(ours), len(ours), address(theirs), len(theirs)
    return _test(lib.diebold_mariano, *both, options, None)


def ljung_box(
    errors: ArrayLike, *, lags: int | None = None, fitted_parameters: int = 0
) -> Significance:
    """Are the errors autocorrelated? `lags` defaults to 10, and at most a fifth of the points."""
    values = as_series(errors, "errors")
    options = _test_options(lags=lags, fitted_parameters=fitted_parameters)
    return _test(lib.ljung_box, address(values), len(values), options, None)


def pesaran_timmermann(actual_changes: ArrayLike, predicted_changes: ArrayLike) -> Significance:
    """`p_greater` is small when the predicted changes have the sign of the actual ones."""
    actual, predicted = paired(actual_changes=actual_changes, predicted_changes=predicted_changes)
    return _test(lib.pesaran_timmermann, address(actual), address(predicted), len(actual))


def autocorrelations(values: ArrayLike, lags: int) -> Floats:
    """The autocorrelations at lags 1 to `lags`."""
    series, found = as_series(values, "values"), np.empty(whole("lags", lags))
    call(lib.autocorrelations, address(series), len(series), len(found), None, address(found))
    return found


def confidence_set(
    errors: ArrayLike,
    *,
    loss: Loss = "squared",
    statistic: Literal["range", "max"] = "range",
    resamples: int | None = None,
    block_length: int | None = None,
    seed: int = 0,
) -> Floats:
    """A Model Confidence Set p-value for each row of [method, point] errors."""
    rows = as_floats(errors, "errors")
    if rows.ndim != 2:
        raise BasecastError(f"errors needs a row for each method, but its shape is {rows.shape}")
    options = _test_options(
        loss=loss, statistic=statistic, resamples=resamples, block_length=block_length, seed=seed
    )
    found = np.empty(len(rows))
    call(lib.confidence_set, address(rows), *rows.shape, options, None, address(found))
    return found


def diagnose(
    actual: ArrayLike,
    forecast: ArrayLike,
    last: ArrayLike,
    *,
    horizon: int = 1,
    lags: int | None = None,
) -> Diagnosis:
    """Checks forecasts for bias, pattern and copying. `last` is the value at each origin."""
    arrays = paired(actual=actual, forecast=forecast, last=last)
    options = _test_options(horizon=horizon, lags=lags)
    given = *map(address, arrays), len(arrays[0]), options, None
    found = ask(_abi.Diagnosis(), lib.diagnose, *given)
    return record(Diagnosis, found, copies_last_value=bool(found.copies_last_value))
