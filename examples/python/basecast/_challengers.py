"""Turns the caller's own models into basecast_model structs."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from . import _abi
from ._arrays import Floats, is_a, listed
from ._backtest import Backtest
from ._callbacks import Callbacks
from ._elsewhere import Forecasts, from_arrays, from_timed, timed_parts, with_timed
from ._frames import Frame, frame_of
from ._layout import ID, layout_of
from ._library import BasecastError, encode
from ._live import Live, has_fit
from ._options import Options
from ._panel import Panel
from ._plan import Origins, origins_of
from ._table import Layout

Named = list[tuple[str | None, Any]]


def runs_here(model: object) -> bool:
    return has_fit(model) or callable(model)


def named_models(models: Any) -> Named:
    """Each model, with the name that the caller gave it, if any."""
    if isinstance(models, Mapping):
        return list(models.items())
    is_list = isinstance(models, list | tuple) and all(
        isinstance(one, str) or runs_here(one) or frame_of(one) for one in models
    )
    return [(None, one) for one in (models if is_list else [models])]


def _name_of(model: Any) -> str:
    if isinstance(model, _abi.Model):
        return str(model.name.decode(errors="replace"))
    if not runs_here(model):
        return model if isinstance(model, str) else "model"
    name = getattr(model, "alias", None) or getattr(model, "__name__", type(model).__name__)
    return str(name).strip("<>")


class Challengers:
    """Points `options` at the models, and holds what the structs point to."""

    def __init__(self, panel: Panel, options: Options, callbacks: Callbacks, walks: bool) -> None:
        self._panel, self._options, self._callbacks, self._walks = panel, options, callbacks, walks
        self.backtests: list[Backtest] = []
        self.notes = b""

    def read_backtests(self, named: Named) -> Named:
        """Lets frames of forecasts, or else columns and Series, set the plan, and gives structs."""
        options, table, settings = self._options, self._panel.table, self._panel.settings
        frames = [frame_of(model) if self._walks else None for _, model in named]
        if any(frames):
            read: Named = []
            for (name, model), frame in zip(named, frames, strict=True):
                structs = self._read_frame(name, frame) if frame else [model]
                read += [(name if len(structs) == 1 else None, one) for one in structs]
            return read
        if not (table and self._walks and settings.get("test") is None):
            return named
        labels = {at: one for at, (_, one) in enumerate(named) if isinstance(one, str)}
        labels = {at: one for at, one in labels.items() if table.frame.has(one)}
        timed: dict[str, Layout] = {}
        for at, (name, model) in enumerate(named):
            if parts := timed_parts(model, settings):
                labels[at] = "model" if name is None else str(name)
                while table.frame.has(labels[at]) or labels[at] in (ID, *timed):
                    labels[at] += "_"
                timed |= {labels[at] + ending: one for ending, one in parts.items()}
        if not labels:
            return named
        columns = list(dict.fromkeys(labels.values()))
        table = with_timed(table, timed, columns, settings) if timed else table
        options.horizon = options.step = options.gap = 0
        structs = self._apply(Backtest(table, None, columns, settings))
        return [
            (name, structs[columns.index(labels[at])] if at in labels else one)
            for at, (name, one) in enumerate(named)
        ]

    def _read_frame(self, name: str | None, frame: Frame) -> list[_abi.Model]:
        table, settings = self._panel.table, self._panel.settings
        if table is None:
            raise BasecastError("a frame of forecasts is matched by time, so the data needs times")
        chosen = name if name in frame.names else settings.get("forecast_col")
        return self._apply(Backtest(table, frame, listed(chosen), settings))

    def _apply(self, backtest: Backtest) -> list[_abi.Model]:
        if self.backtests and backtest.plan() != self.backtests[0].plan():
            raise BasecastError("the frames differ in their rows; join them into one")
        self.backtests.append(backtest)
        self.notes += backtest.info.notes
        return backtest.apply(self._options)

    def add(self, named: Named) -> None:
        self._structs = [self._struct(name, model) for name, model in named]
        pointers = np.array([one.address for one in self._structs], np.uintp)
        self._options.set(models=pointers, model_count=len(pointers))

    def _struct(self, name: str | None, model: Any) -> _abi.Model:
        is_ready = isinstance(model, _abi.Model)
        struct = model.copy() if is_ready else _abi.Model()
        struct.name = encode(name := _name_of(model) if name is None else str(name))
        if is_ready:
            return struct
        if isinstance(model, type):
            raise TypeError(f"{name!r} is a class; pass an instance of it")
        if runs_here(model):
            Live(model, struct, self._callbacks, self._options.window)
        elif self._walks:
            self._lay_out(struct, name, model if isinstance(model, Forecasts) else Forecasts(model))
        else:
            raise TypeError(f"to forecast, {name!r} must be a function or have fit and predict")
        return struct

    @cached_property
    def _origins(self) -> Origins:
        return origins_of(self._panel, self._options)

    def _lay_out(self, struct: _abi.Model, name: str, given: Forecasts) -> None:
        options, own = self._options, dict(sorted(given.by_probability().items()))
        points, offsets = self._by_plan(name, given.points), self._origins.offsets * options.steps
        struct.set(forecasts=points, forecast_count=len(points))
        struct.set(forecast_offsets=None if self._panel.offsets is None else offsets)
        if own:
            rows = np.array([self._by_plan(name, one) for one in own.values()])
            struct.set(quantiles=rows, probabilities=np.array([*own]), probability_count=len(own))
            if not (options.level_count or options.quantile_count):
                options.take("levels", sorted(given.lower.keys() & given.upper.keys()))
                options.take("quantiles", sorted(given.quantiles))

    def _by_plan(self, name: str, given: Any) -> Floats:
        panel, options, table = self._panel, self._options, self._panel.table
        timed = table and is_a(given, "pandas", "Series") and layout_of(given, panel.settings)
        if not (timed or isinstance(given, str)):
            return from_arrays(given, name, panel, np.diff(self._origins.offsets), options.steps)
        if table is None or not (timed or table.frame.has(given)):
            message = f"the model {given!r} is no column of the data"
            raise BasecastError(f"{message}; built-in methods go in `methods`")
        series, _, points = self._origins.cells(options)
        if ((np.diff(points) <= 0) & (np.diff(series) == 0)).any():
            raise BasecastError(
                f"{name!r} holds one forecast for each time, but the plan's forecasts overlap; "
                "set step to the horizon, or pass a frame with a cutoff column"
            )
        if timed:
            return from_timed(timed, name, table, series, points)
        return table.column(given).take(table.offsets[series] + points, mode="clip")
