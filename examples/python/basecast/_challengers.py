"""Turns the caller's own models into basecast_model structs."""

import copy
import ctypes
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from . import _abi, _elsewhere
from ._arrays import Floats, address, as_floats, offsets_of, view
from ._callbacks import Callbacks
from ._frames import frames_of
from ._library import BasecastError, encode
from ._options import Options
from ._panel import Panel, rows_of
from ._plan import Origins
from ._table import Rows


class _Function:
    """A function from history and steps to forecasts, for one series.

    The function may keep its history, and the library reuses and frees its own. So the function
    sees a buffer of ours, in which a value never changes once it is written.
    """

    def __init__(self, function: Callable[[Floats, int], Any], *, windowed: bool) -> None:
        self._function, self._windowed = function, windowed
        self._buffer: Floats = np.empty(0)
        self._filled = self._length = 0

    def fit(self, start: int, length: int) -> None:
        # Without a window, every history starts at the first point, and only its end is new.
        if self._windowed or length > len(self._buffer):
            self._buffer, self._filled = np.empty(length if self._windowed else 2 * length), 0
        if length > self._filled:
            known = self._filled * self._buffer.itemsize
            size = length * self._buffer.itemsize
            ctypes.memmove(address(self._buffer) + known, start + known, size - known)
            self._filled = length
        self._length = length

    def predict(self, steps: int) -> Any:
        history = view(address(self._buffer), (self._length,), np.float64, self._buffer)
        return self._function(history, steps)


class _Live:
    """The vtable over a model that runs in Python."""

    def __init__(self, name: str, model: Any, *, windowed: bool) -> None:
        self._name, self._model, self._windowed = name, model, windowed
        self._fitted: Any = None

    def start_series(self, _state: int, _error: int) -> None:
        self._fitted = _Function(self._model, windowed=self._windowed)

    def fit(self, history: int, length: int, _error: int) -> None:
        if isinstance(self._fitted, _Function):
            self._fitted.fit(history, length)
            return
        # A fresh copy cannot remember another series or later data, and spares the original.
        fresh = copy.deepcopy(self._model)
        returned = fresh.fit(_read(history, length))
        self._fitted = returned if hasattr(returned, "predict") else fresh

    def update(self, values: int, count: int, _error: int) -> None:
        self._fitted.update(_read(values, count))

    def predict(self, steps: int, points: int, *rest: int) -> None:
        probabilities, count, quantiles, _error = rest
        forecast = self._fitted.predict(steps)
        self._write(points, forecast["mean"] if isinstance(forecast, Mapping) else forecast, steps)
        if count:
            rows = self._fitted.quantiles(steps, _read(probabilities, count))
            self._write(quantiles, rows, count * steps)

    def _write(self, target: int, given: Any, count: int) -> None:
        if given is None:
            raise BasecastError(f"{self._name!r} returned None in place of a forecast")
        values = as_floats(given, f"the forecast of {self._name!r}")
        if values.size != count:
            message = f"{self._name!r} returned {values.size} values where {count} were asked for"
            raise BasecastError(message)
        ctypes.memmove(target, address(values), values.nbytes)


def _read(start: int, count: int) -> Floats:
    return view(start, (count,), np.float64, None).copy()


def _fits(model: object) -> bool:
    return hasattr(model, "fit") and hasattr(model, "predict")


def _runs_here(model: object) -> bool:
    return _fits(model) or callable(model)


def _name_of(model: Any) -> str:
    if isinstance(model, str):
        return model
    if not _runs_here(model):
        return "model"
    name = getattr(model, "alias", None) or getattr(model, "__name__", type(model).__name__)
    return str(name).strip("<>")


class Challengers:
    """Points `options` at the models, and holds what the structs point to."""

    def __init__(self, data: Any, panel: Panel, options: Options, callbacks: Callbacks) -> None:
        self._data, self._panel, self._options, self._callbacks = data, panel, options, callbacks
        self._held: list[object] = []

    def add(self, models: Any, *, walks: bool) -> None:
        structs = [self._struct(name, model, walks=walks) for name, model in self._named(models)]
        pointers = (ctypes.c_void_p * len(structs))(*map(ctypes.addressof, structs))
        self._held += [structs, pointers]
        self._options.models, self._options.model_count = ctypes.addressof(pointers), len(structs)

    def _named(self, models: Any) -> Iterator[tuple[str, Any]]:
        if isinstance(models, Mapping):
            yield from models.items()
        elif frames_of(models):
            yield from ((str(name), (models, name)) for name in self._forecast_columns(models))
        elif isinstance(models, list | tuple) and all(
            isinstance(one, str) or _runs_here(one) for one in models
        ):
            yield from ((_name_of(one), one) for one in models)
        else:
            yield _name_of(models), models

    def _forecast_columns(self, frame: Any) -> list[str]:
        keys = {*self._panel.columns, _elsewhere.CUTOFF}
        bounds = ("-lo-", "-hi-")
        return [
            name
            for name in frame.columns
            if name not in keys and not any(part in str(name) for part in bounds)
        ]

    def _struct(self, name: str, model: Any, *, walks: bool) -> _abi.Model:
        struct = _abi.Model()
        struct.name = encode(name)
        if isinstance(model, type):
            raise TypeError(f"{name!r} is a class; pass an instance of it")
        if _runs_here(model):
            live = _Live(name, model, windowed=self._options.window > 0)
            if not _fits(model):
                struct.create = self._callbacks.make(_abi.Create, live.start_series)
            struct.fit = self._callbacks.make(_abi.Learn, live.fit)
            struct.predict = self._callbacks.make(_abi.Predict, live.predict)
            if _fits(model) and callable(getattr(model, "update", None)):
                struct.update = self._callbacks.make(_abi.Learn, live.update)
            if _fits(model) and callable(getattr(model, "quantiles", None)):
                struct.flags = _abi.MODEL_GIVES_QUANTILES
        elif walks:
            forecasts = self._laid_out(name, model)
            offsets = offsets_of(self._origins.counts * self._options.steps)
            self._held += [forecasts, offsets]
            struct.forecasts, struct.forecast_count = address(forecasts), len(forecasts)
            if self._panel.offsets is not None:
                struct.forecast_offsets = address(offsets)
        else:
            raise TypeError(f"to forecast, {name!r} must be a function or have fit and predict")
        return struct

    @cached_property
    def _origins(self) -> Origins:
        return Origins(self._panel, self._options)

    def _laid_out(self, name: str, model: Any) -> Floats:
        panel, origins = self._panel, self._origins
        if isinstance(model, str):
            if not frames_of(self._data):
                message = f"the model {model!r} names a column, but the data is not a frame"
                raise BasecastError(f"{message}; built-in methods go in `methods`")
            model = (self._data, model)
        elif frames_of(model):
            columns = self._forecast_columns(model)
            model = (model, columns[0] if len(columns) == 1 else name)
        if isinstance(model, tuple) and model and (frames := frames_of(model[0])):
            rows = Rows(frames, model[0], panel.columns)
            return _elsewhere.from_rows(rows, model[1], panel, origins)
        if panel.table and (timed := rows_of(model, panel.columns)):
            return _elsewhere.from_rows(timed, timed.names.target_col, panel, origins)
        return _elsewhere.from_arrays(model, name, panel, origins.counts, self._options.steps)
