"""evaluate, forecast and compare."""

from typing import Any, Unpack

from ._backtest import Leads
from ._evaluation import Comparison, Evaluation
from ._job import Job, Progress
from ._layout import layout_of
from ._library import BasecastError
from ._options import ForecastSettings, Names, Settings, TableSettings, check_keywords
from ._results import Forecast
from ._table import Calendar, read_calendar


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
    long frame with the columns unique_id, ds and y. `methods` defaults to the
    suite "standard". The first of `metrics`, "rmse" by default, ranks the methods. `progress` is
    called now and then with the share that is done, and may raise to end the call.
    """
    return Evaluation(Job("evaluate", data, methods, metrics, models, progress, settings))


def forecast(
    data: Any,
    methods: Names | None = None,
    *,
    models: Any = None,
    progress: Progress | None = None,
    **settings: Unpack[ForecastSettings],
) -> Forecast:
    """Forecasts `horizon` steps past the end of each series, by default with the method "auto"."""
    result = Forecast(Job("forecast", data, methods, None, models, progress, settings))
    result._warn_of_doubts()
    return result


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
    steps), an object with fit(history) and predict(steps), or forecasts computed elsewhere: a
    backtest's frame, the name of a column of `data`, or an array laid out by plan().
    """
    return Comparison(Job("compare", data, methods, metrics, models, progress, settings))


def calendar(part: Any, **settings: Unpack[TableSettings]) -> Calendar:
    """The calendar of a frame. Merge those of a table's parts, and pass that as `calendar=`."""
    check_keywords(settings, TableSettings.__annotations__)
    if layout := layout_of(part, settings):
        return read_calendar(layout, settings)
    raise BasecastError("only a frame has a calendar")


def leads(history: Any, backtest: Any, **settings: Unpack[Settings]) -> Leads:
    """The lead times of a backtest. Merge those of its parts, and pass that as `leads=`."""
    part = {**settings, "leads": Leads(0, 0)}
    return (
        Job("compare", history, None, None, backtest, None, part).challengers.backtests[0].leads()
    )
