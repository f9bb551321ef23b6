"""The vtable of a model that runs in Python: a function, or an object with fit and predict."""

import copy
import ctypes
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _abi
from ._arrays import Floats, address, as_floats, view
from ._callbacks import Callbacks
from ._elsewhere import forecasts_of
from ._library import BasecastError


class RestartError(Exception):
    """A model's first answer showed whether it has intervals, and its flags have changed."""


def has_fit(model: object) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict")


def _takes_level(function: Any) -> bool:
    try:
        return "level" in inspect.signature(function).parameters
    except (TypeError, ValueError):
        return False


def _read(start: int, count: int) -> Floats:
    return view(start, (count,), np.float64, None).copy()


class _Function:
    """A function from history and steps to forecasts, for one series.

    The function may keep its history, and the library reuses and frees its own. So the function
    sees a buffer of ours, in which a value never changes once it is written.
    """

    def __init__(self, function: Callable[..., Any], *, windowed: bool) -> None:
        self._function, self._windowed = function, windowed
        self._buffer: Floats = np.empty(0)
        self._address = self._filled = self._length = 0

    def fit(self, start: int, length: int) -> None:
        # Without a window, every history starts at the first point, and only its end is new.
        if self._windowed or length > len(self._buffer):
            self._buffer, self._filled = np.empty(length if self._windowed else 2 * length), 0
            self._address = address(self._buffer)
        if length > self._filled:
            known = self._filled * self._buffer.itemsize
            size = length * self._buffer.itemsize
            ctypes.memmove(self._address + known, start + known, size - known)
            self._filled = length
        self._length = length

    def predict(self, steps: int, **level: Any) -> Any:
        history = view(self._address, (self._length,), np.float64, self._buffer)
        return self._function(history, steps, **level)


class Live:
    """Fills a basecast_model with callbacks to its own methods."""

    def __init__(self, model: Any, struct: _abi.Model, callbacks: Callbacks, window: int) -> None:
        self._model, self._struct, self._windowed = model, struct, window > 0
        self._name, self._has_answered = struct.name.decode(), False
        self._fitted: Any = None
        self._has_quantiles = has_fit(model) and callable(getattr(model, "quantiles", None))
        self._takes_level = _takes_level(model.predict if has_fit(model) else model)
        struct.flags = _abi.MODEL_GIVES_QUANTILES * (self._has_quantiles or self._takes_level)
        struct.fit = callbacks.make(_abi.Learn, self._fit)
        struct.predict = callbacks.make(_abi.Predict, self._predict)
        if not has_fit(model):
            struct.create = callbacks.make(_abi.Create, self._start_series)
        elif callable(getattr(model, "update", None)):
            struct.update = callbacks.make(_abi.Learn, self._update)

    def _start_series(self, _state: int, _error: int) -> None:
        self._fitted = _Function(self._model, windowed=self._windowed)

    def _fit(self, history: int, length: int, _error: int) -> None:
        if isinstance(self._fitted, _Function):
            self._fitted.fit(history, length)
            return
        # A fresh copy cannot remember another series or later data, and spares the original.
        fresh = copy.deepcopy(self._model)
        returned = fresh.fit(_read(history, length))
        self._fitted = returned if hasattr(returned, "predict") else fresh

    def _update(self, values: int, count: int, _error: int) -> None:
        self._fitted.update(_read(values, count))

    def _predict(self, steps: int, points: int, *rest: int) -> None:
        probabilities, count, quantiles, _error = rest
        asked = _read(probabilities, count) if count else None
        if asked is not None and self._takes_level and not self._has_quantiles:
            answer = self._predict_with_levels(steps, asked)
        else:
            answer = self._fitted.predict(steps)
        if type(answer) is not np.ndarray or count:
            given = forecasts_of(answer)
            answer, own = given.points, given.by_probability()
            if not (self._has_answered or self._has_quantiles):
                self._check_flags(gives_quantiles=bool(own), was_asked=bool(count))
        self._write(points, answer, steps)
        if asked is not None and self._has_quantiles:
            self._write(quantiles, self._fitted.quantiles(steps, asked), count * steps)
        elif asked is not None:
            rows = [{0.5: answer, **own}.get(round(one, 9)) for one in asked.tolist()]
            if any(row is None for row in rows):
                message = f"{self._name!r} has quantiles at {sorted(own)}, not at all of {asked}"
                raise BasecastError(f"{message}; choose them with levels or quantiles")
            self._write(quantiles, rows, count * steps)

    def _predict_with_levels(self, steps: int, asked: Floats) -> Any:
        levels = sorted({round(100 * abs(2 * one - 1), 7) for one in asked.tolist()} - {0}) or [80]
        try:
            return self._fitted.predict(steps, level=[x if x % 1 else int(x) for x in levels])
        except Exception:
            # Some of statsforecast's models take a level, and then say that they have no intervals.
            if self._has_answered:
                raise
            return self._fitted.predict(steps)

    def _check_flags(self, *, gives_quantiles: bool, was_asked: bool) -> None:
        self._has_answered = gives_quantiles or was_asked
        if self._has_answered and gives_quantiles != bool(self._struct.flags):
            self._struct.flags ^= _abi.MODEL_GIVES_QUANTILES
            raise RestartError

    def _write(self, target: int, given: Any, count: int) -> None:
        if given is None:
            raise BasecastError(f"{self._name!r} returned None in place of a forecast")
        values = as_floats(given, f"the forecast of {self._name!r}")
        if values.size != count:
            message = f"{self._name!r} returned {values.size} values where {count} were asked for"
            raise BasecastError(message)
        ctypes.memmove(target, address(values), values.nbytes)
