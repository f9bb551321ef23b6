"""One method following one series."""

import ctypes
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arrays import Floats, address, as_number, as_series
from ._library import Saved, encode, lib
from ._options import ForecasterSettings, Names, Options, whole
from ._panel import read_series


class Forecaster(Saved):
    """A stream: give it observations as they come and ask for forecasts. It pickles.

    `metrics` turns running scores on. `levels`, `quantiles` or `intervals` let a method that has
    no formula learn intervals up to `horizon` steps ahead.
    """

    _kind = "forecaster"

    def __init__(
        self,
        method: str = "auto",
        metrics: Names | None = None,
        **settings: Unpack[ForecasterSettings],
    ) -> None:
        options = Options(None, metrics, settings, ForecasterSettings.__annotations__)
        self._create("create", encode(method), options.address)

    @property
    def method(self) -> str:
        """The name that it was created with."""
        return str(lib.forecaster_method(self._handle).decode())

    @property
    def period(self) -> int:
        """The points in a season."""
        return int(lib.forecaster_period(self._handle))

    @property
    def seen(self) -> int:
        """The points of the last fit() and all since, missing ones included."""
        with self._lock:
            return int(lib.forecaster_seen(self._handle))

    @property
    def is_fitted(self) -> bool:
        """False while it has parameters to estimate and has not been fitted."""
        with self._lock:
            return bool(lib.forecaster_is_fitted(self._handle))

    def fit(self, history: ArrayLike) -> Self:
        """Forgets everything, and learns from `history`."""
        return self._take(lib.forecaster_fit, read_series(history, "history"))

    def refit(self, history: ArrayLike) -> Self:
        """Learns again from a history that ends with the latest value, and keeps the scores."""
        return self._take(lib.forecaster_refit, read_series(history, "history"))

    def update(self, values: ArrayLike) -> Self:
        """Takes the next observation or observations. If one is infinite, it takes none."""
        return self._take(lib.forecaster_update, read_series(values, "values"))

    def _take(self, function: Any, values: Floats) -> Self:
        self._call(function, address(values), len(values))
        return self

    def skip(self, count: int) -> Self:
        """Passes `count` points that have no value."""
        self._call(lib.forecaster_skip, whole("count", count))
        return self

    def step(self, value: float | None) -> float:
        """Takes one observation and gives the next forecast; NaN while history is too short."""
        forecast = ctypes.c_double()
        self._call(lib.forecaster_step, as_number(value), ctypes.byref(forecast))
        return forecast.value

    def predict(self, steps: int = 1) -> Floats:
        """The next `steps` points."""
        points = np.empty(whole("steps", steps))
        self._call(lib.forecaster_predict, len(points), address(points))
        return points

    def quantiles(self, steps: int, probabilities: ArrayLike) -> Floats:
        """[probability, step]; a 95% interval is [0.025, 0.975]."""
        asked = as_series(probabilities, "probabilities")
        rows = np.empty((len(asked), whole("steps", steps)))
        count, steps = rows.shape
        self._call(lib.forecaster_quantiles, steps, address(asked), count, address(rows))
        return rows

    def score(self, metric: str = "rmse") -> float:
        """A running score of its one-step forecasts since the last fit."""
        score = ctypes.c_double()
        self._call(lib.forecaster_score, encode(metric), ctypes.byref(score), None)
        return score.value

    def describe(self) -> dict[str, float]:
        """What fit() estimated; for "auto", the methods that it averages and their weights."""
        found: dict[str, float] = {}
        visit = _abi.Visit(lambda _, name, value: found.setdefault(name.decode(), value))
        self._call(lib.forecaster_describe, visit, None)
        return found
