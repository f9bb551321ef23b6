"""evaluate, forecast and compare."""

import ctypes
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, Unpack

import numpy as np

from . import _abi
from ._arrays import address
from ._callbacks import Callbacks
from ._challengers import Challengers
from ._evaluation import Comparison, Evaluation
from ._library import BasecastError, Handle, lib
from ._options import ForecastSettings, Names, Options, Settings
from ._panel import Panel
from ._results import Forecast, Result

Progress = Callable[[float], object]
Kind = TypeVar("Kind", bound=Result)

# Below this many points times steps, a call that seldom refits ends sooner than Ctrl-C could be
# felt. It is spared the cost of the callback that lets Python handle signals.
_BRIEF = 4096


def evaluate(
    data: Any,
    methods: Names | None = None,
    metrics: Names | None = None,
    *,
    models: Any = None,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Evaluation:
    """Walks every method and model forward over the last `test` points, and scores them.

    `data` is one series, a 2-D array with a row for each series, a list or dict of series, or a
    long pandas or polars frame with the columns unique_id, ds and y. `methods` defaults to the
    suite "standard". The first of `metrics`, "rmse" by default, ranks the methods. `progress` is
    called now and then with the share that is done, and may raise to end the call.
    """
    options = Options(methods, metrics, settings, Settings.__annotations__)
    return _run(Evaluation, data, options, settings, models, progress)


def forecast(
    data: Any,
    methods: Names | None = None,
    *,
    models: Any = None,
    progress: Progress | None = None,
    **settings: Unpack[ForecastSettings],
) -> Forecast:
    """Forecasts `horizon` steps past the end of each series, by default with the method "auto"."""
    options = Options(methods, None, settings, ForecastSettings.__annotations__)
    return _run(Forecast, data, options, settings, models, progress)


def compare(
    data: Any,
    models: Any,
    methods: Names | None = None,
    metrics: Names | None = None,
    *,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Evaluates, then gives each of `models` a verdict against the baselines in `methods`.

    `models` is one model, a list of them, or a dict by name. A model is a function of (history,
    steps), an object with fit(history) and predict(steps), or forecasts computed elsewhere: an
    array laid out by plan(), the name of a column of `data`, or a cross-validation frame.
    """
    options = Options(methods, metrics, settings, Settings.__annotations__)
    return _run(Comparison, data, options, settings, models, progress)


def _test_where_forecast(
    data: Any, models: Any, options: Options, settings: Mapping[str, Any]
) -> None:
    """Starts each series' test span where the columns of forecasts all have begun."""
    listed = models.values() if isinstance(models, dict) else models
    names = listed if isinstance(models, dict | list | tuple) else [models]
    spans = []
    for name in names:
        if isinstance(name, str) and name in getattr(data, "columns", ()):
            column = Panel(data, {**settings, "target_col": name})
            whole = [0, len(column.values)]
            offsets = np.asarray(whole if column.offsets is None else column.offsets)
            filled = np.append(np.flatnonzero(~np.isnan(column.values)), offsets[-1])
            span = offsets[1:] - filled[filled.searchsorted(offsets[:-1])]
            spans.append(np.where((span > 0) & (span < np.diff(offsets)), span + options.gap, 0))
    if spans:
        options.arrays["tests"] = np.min(spans, axis=0).astype(np.int64)
        options.tests = address(options.arrays["tests"])


def _run(
    kind: type[Kind],
    data: Any,
    options: Options,
    settings: Mapping[str, Any],
    models: Any,
    progress: Progress | None,
) -> Kind:
    panel = Panel(data, settings)
    if panel.table and not options.period:
        options.period = panel.table.period
    if kind is not Forecast and panel.table and settings.get("test") is None:
        _test_where_forecast(data, models, options, settings)
    tests = options.arrays.get("tests")
    if tests is not None and len(tests) != panel.count:
        raise BasecastError(f"test has {len(tests)} values for {panel.count} series")
    if panel.offsets is None:
        if tests is not None:
            options.test, options.tests = int(tests[0]), None
        arguments = [getattr(lib, kind.entry), address(panel.values), len(panel.values)]
    else:
        function = getattr(lib, kind.entry + "_panel")
        arguments = [function, address(panel.values), address(panel.offsets), panel.count]

    handle = Handle(lib.result_destroy)
    brief = len(panel.values) * options.steps < _BRIEF and not (options.refit or options.window)
    if brief and models is None and progress is None:
        handle.fill(*arguments, ctypes.byref(options))
        return kind(handle, panel, options)

    callbacks = Callbacks()
    options.progress = callbacks.make(_abi.Progress, progress or float)
    challengers = Challengers(data, panel, options, callbacks)
    if models is not None:
        challengers.add(models, walks=kind is not Forecast)
    with callbacks:
        handle.fill(*arguments, ctypes.byref(options))
    return kind(handle, panel, options)
