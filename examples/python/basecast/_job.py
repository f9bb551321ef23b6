"""One call of evaluate, forecast or compare: its data, its options and its models."""

import ctypes
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from . import _abi
from ._arrays import address, as_series, view
from ._callbacks import Callbacks
from ._challengers import Challengers, named_models, runs_here
from ._library import BasecastError, Handle, ask, encode, lib
from ._live import RestartError
from ._options import BacktestSettings, ForecastSettings, Names, Options, Settings
from ._panel import Panel
from ._table import Table

Progress = Callable[[float], object]

# Below this many points times steps, a call that seldom refits ends sooner than Ctrl-C could be
# felt. It is spared the cost of the callback that lets Python handle signals.
_BRIEF = 4096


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
        has_tests = not isinstance(test, int | str | None) and np.iterable(test)
        finds_period = isinstance(settings.get("period"), str) and settings["period"] == "auto"
        plain = {**settings, "test": None} if has_tests else settings
        plain = {**plain, "period": None} if finds_period else plain
        self.options = options = Options(methods, metrics, plain, allowed.__annotations__)
        self.entry, self.callbacks, self._progress = entry, Callbacks(), progress
        named = [] if models is None else named_models(models)
        columns = [one for _, one in named if isinstance(one, str)]
        self.panel = panel = Panel(data, settings, columns)
        if panel.table and not options.period:
            options.period = panel.table.info.period
        if has_tests:
            self._take_tests(np.asarray(panel.in_order(test, "test")))
        if entry != "forecast":
            is_costly = methods is None or any(runs_here(one) for _, one in named)
            self._prepare_summary(settings, is_costly=is_costly)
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

    def _take_tests(self, tests: Any) -> None:
        for extreme in (tests.min(), tests.max()) if len(tests) else ():
            self.options.take("test", extreme)
        if self.panel.offsets is not None:
            self.options.set(test=0, tests=tests.astype(np.int64).reshape(self.panel.count))

    def _prepare_summary(self, settings: Mapping[str, Any], *, is_costly: bool) -> None:
        panel, options, weights = self.panel, self.options, settings.get("weights")
        if panel.table and panel.has_times:
            options.starts = panel.table.info.starts
        if isinstance(weights, str) and weights in _abi.WEIGHTS:
            options.weighting = _abi.WEIGHTS[weights]
        elif isinstance(weights, str):
            table = self._table_with(weights, 'weights is not "equal" or "volume", and')
            options.set(weights=table.column(weights, by_series=True))
        elif weights is not None:
            options.set(weights=as_series(panel.in_order(weights, "weights"), "weights").copy())
        if is_costly or self.entry == "compare":  # so that printing need not run it all again
            options.keep |= _abi.KEEPS["picks"]
        by = settings.get("by")
        if self.entry != "compare" and by is not None:
            raise TypeError("by breaks down a verdict, so only compare() takes it")
        if self.entry == "compare":
            options.keep |= _abi.KEEP_STEP_VERDICTS
            options.set(series_numbers=panel.series_numbers())
            if by is not None and not (isinstance(by, str) and by == "step"):
                self.segment(options, by)

    def _table_with(self, column: str, context: str) -> Table:
        table = self.panel.table
        if not (table and table.frame.has(column)):
            raise BasecastError(f"{context} the data has no column {column!r}", "unknown_name")
        return table

    def segment(self, options: Options, by: Any) -> None:
        """Groups the series by a column, or by a label for each."""
        if isinstance(by, str):
            table = self._table_with(by, 'by is not "step", and').with_column(by)
            found = ask(Handle(lib.segments_destroy), lib.table_segments, table.handle, encode(by))
            indices = view(lib.segments_indices(found), (table.count,), np.int32, found)
            options.segmenting = by, found.names(lib.segments_name)
        else:
            numbers: dict[str, int] = {}
            labels = self.panel.in_order(by, "by")
            indices = np.array([numbers.setdefault(str(one), len(numbers)) for one in labels], "i4")
            options.segmenting = "segment", list(numbers)
        options.set(segments=indices)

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
