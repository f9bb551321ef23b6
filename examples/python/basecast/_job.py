"""One call of evaluate, forecast or compare: its data, its options and its models."""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from . import _abi
from ._arrays import address, as_series, view
from ._callbacks import Callbacks
from ._challengers import Challengers, Named, named_models, runs_here
from ._library import BasecastError, Handle, ask, encode, lib
from ._live import RestartError
from ._options import BacktestSettings, ForecastSettings, Names, Options, Settings
from ._panel import Panel
from ._table import Table

Progress = Callable[[float], object]

# Below this many points times steps, a call that seldom refits ends sooner than Ctrl-C could be
# felt. It is spared the cost of the callback that lets Python handle signals.
_BRIEF = 4096


def _columns_wanted(named: Named, settings: Mapping[str, Any]) -> Callable[[Any], bool]:
    """With a column of forecasts, any other may be its bounds."""
    has_column = any(isinstance(model, str) for _, model in named)
    others = [one for one in map(settings.get, ("weights", "by")) if isinstance(one, str)]
    return lambda name: has_column or name in others


class Job:
    """A result keeps its job, so that it can draw a report or run again with more to keep."""

    def __init__(
        self,
        entry: str,
        data: Any,
        methods: Names | None,
        metrics: Names | None,
        models: Any,
        progress: Progress | None,
        settings: Mapping[str, Any],
    ) -> None:
        allowed = ForecastSettings if entry == "forecast" else Settings
        test = settings.get("test")
        has_tests = not isinstance(test, int | None) and np.iterable(test)
        finds_period = isinstance(settings.get("period"), str) and settings["period"] == "auto"
        plain = {**settings, "test": None} if has_tests else settings
        plain = {**plain, "period": None} if finds_period else plain
        self.options = options = Options(methods, metrics, plain, allowed.__annotations__)
        self.entry, self.callbacks, self._progress = entry, Callbacks(), progress
        named = [] if models is None else named_models(models)
        self.panel = panel = Panel(data, settings, _columns_wanted(named, settings))
        if panel.table and not options.period:
            options.period = panel.table.info.period
        if has_tests:
            options.take("test", panel.in_order(test, "test"))
            if panel.offsets is None:
                options.test, options.tests = int(options.arrays.pop("tests")[0]), None
        if entry != "forecast":
            self._prepare_summary(settings, has_live_models=any(runs_here(one) for _, one in named))
        self.challengers = Challengers(panel, options, self.callbacks, walks=entry != "forecast")
        named = named and self.challengers.read_backtests(named)
        if finds_period:
            span = _abi.SEARCH_ALL if entry == "forecast" else _abi.SEARCH_BEFORE_TEST
            search = *self._on_data("find_period"), span, options.address
            options.period = ask(ctypes.c_int64(), *search).value
        if named:
            self.challengers.add(named)
        if not self.challengers.backtests:
            for name in settings.keys() & BacktestSettings.__annotations__:
                if settings[name] is not None:
                    raise TypeError(f"{name!r} tells how to read a backtest, and none was given")

    def _prepare_summary(self, settings: Mapping[str, Any], *, has_live_models: bool) -> None:
        panel, options, weights = self.panel, self.options, settings.get("weights")
        if panel.table and panel.has_times:
            options.point_to("starts", panel.table.starts)
        if isinstance(weights, str) and weights in _abi.WEIGHTS:
            options.weighting = _abi.WEIGHTS[weights]
        elif isinstance(weights, str):
            table = self._table_with(weights, 'weights is not "equal" or "volume", and')
            options.point_to("weights", table.numbers(lib.table_attribute, weights, panel.count))
        elif weights is not None:
            given = as_series(panel.in_order(weights, "weights"), "weights")
            options.point_to("weights", given.copy())
        if has_live_models:  # so that printing the result need not run them again
            options.keep |= _abi.KEEPS["picks"]
        by = settings.get("by")
        if self.entry != "compare" and by is not None:
            raise TypeError("by breaks down a verdict, so only compare() takes it")
        if self.entry == "compare":
            options.keep |= _abi.KEEP_STEP_VERDICTS
            options.point_to("series_numbers", panel.series_numbers())
            if by is not None and not (isinstance(by, str) and by == "step"):
                self.segment(options, by)

    def _table_with(self, column: str, context: str) -> Table:
        table = self.panel.table
        if not (table and table.frame.has(column)):
            raise BasecastError(f"{context} the data has no column {column!r}", "unknown_name")
        return table.with_column(column)

    def segment(self, options: Options, by: Any) -> None:
        """Groups the series by a column, or by a label for each."""
        if isinstance(by, str):
            table = self._table_with(by, 'by is not "step", and')
            found = ask(Handle(lib.segments_destroy), lib.table_segments, table.handle, encode(by))
            indices = view(lib.segments_indices(found), (table.count,), np.int32, found)
            options.segmenting = by, found.names(lib.segments_name)
        else:
            numbers: dict[str, int] = {}
            labels = self.panel.in_order(by, "by")
            indices = np.array([numbers.setdefault(str(one), len(numbers)) for one in labels], "i4")
            options.segmenting = "segment", list(numbers)
        options.point_to("segments", indices)

    def _on_data(self, name: str) -> list[Any]:
        """A function in its form for one series or for a panel, and its first arguments."""
        values, offsets = self.panel.values, self.panel.offsets
        if offsets is None:
            return [getattr(lib, name), address(values), len(values)]
        return [getattr(lib, f"{name}_panel"), address(values), address(offsets), len(offsets) - 1]

    def run(self, options: Options) -> Handle:
        panel, handle, arguments = self.panel, Handle(lib.result_destroy), self._on_data(self.entry)
        progress, self._progress = self._progress, None
        is_brief = len(panel.values) * options.steps < _BRIEF
        if is_brief and not (options.refit or options.window or options.model_count or progress):
            return ask(handle, *arguments, options.address)
        options.progress = self.callbacks.make(_abi.Progress, progress or float)
        while not handle:
            with suppress(RestartError), self.callbacks:
                ask(handle, *arguments, options.address)
        options.progress = None
        return handle
