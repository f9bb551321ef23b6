"""One method following one series."""

import ctypes
import math
import threading
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arrays import Floats, address, as_series
from ._library import Handle, call, encode, lib
from ._options import ForecasterSettings, Names, Options, whole
from ._panel import read_series


class Forecaster:
    """A stream: give it observations as they come and ask for forecasts. It pickles.

    `metrics` turns running scores on. `levels`, `quantiles` or `intervals` let a method that has
    no formula learn intervals up to `horizon` steps ahead.
    """

    def __init__(
        self,
        method: str = "auto",
        metrics: Names | None = None,
        **settings: Unpack[ForecasterSettings],
    ) -> None:
        options = Options(None, metrics, settings, ForecasterSettings.__annotations__)
        self._create(lib.forecaster_create, encode(method), ctypes.byref(options))

    def _create(self, *arguments: Any) -> None:
        self._handle = Handle(lib.forecaster_destroy).fill(*arguments)
        # Calls release the GIL, and the library's forecaster serves one thread at a time.
        self._lock = threading.Lock()

    def _call(self, function: Any, *arguments: Any) -> None:
        with self._lock:
            call(function, self._handle, *arguments)

    @classmethod
    def from_bytes(cls, snapshot: bytes) -> Self:
        """Restores a snapshot, which continues bit for bit."""
        snapshot = memoryview(snapshot).tobytes()
        restored = cls.__new__(cls)
        restored._create(lib.forecaster_load, snapshot, len(snapshot), None)
        return restored

    def to_bytes(self) -> bytes:
        """A snapshot that any host of the library can load."""
        with self._lock:
            return self._handle.save(lib.forecaster_save)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)

    def fit(self, history: ArrayLike) -> Self:
        """Forgets everything, and learns from `history`."""
        values = read_series(history, "history")
        self._call(lib.forecaster_fit, address(values), len(values))
        return self

    def update(self, values: ArrayLike) -> Self:
        """Takes the next observation or observations. If one is infinite, it takes none."""
        taken = read_series(values, "values")
        self._call(lib.forecaster_update, address(taken), len(taken))
        return self

    def step(self, value: float | None) -> float:
        """Takes one observation and gives the next forecast; NaN while history is too short."""
        forecast = ctypes.c_double()
        observed = math.nan if value is None else float(value)
        self._call(lib.forecaster_step, observed, ctypes.byref(forecast))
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
