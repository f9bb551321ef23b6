"""forecast() and its result."""

import warnings
from datetime import UTC
from os import PathLike
from typing import Any, Unpack

import numpy as np

from ._job import Job, Progress
from ._library import BasecastWarning, lib
from ._options import ForecastSettings, Names
from ._results import Result, axes_of


class Forecast(Result):
    """Forecasts past the end of each series."""

    @property
    def doubts(self) -> Any:
        """[series]: 1 if "auto" doubted the last value as too high, -1 as too low, and else 0."""
        start = lib.result_doubts(self._handle)
        doubts = self._by_series(start, np.int8) if start else np.zeros(self._row_shape, np.int8)
        return doubts[()]

    def __str__(self) -> str:
        name, points = next(iter(self.forecasts.items()))
        return self._with_notes(
            f"{self!r}\n{name}: {np.array2string(points, threshold=48, precision=4)}"
        )

    def to_frame(self) -> Any:
        """A row for each series, method and step, with times that continue the data's calendar."""
        steps, lengths = self._options.steps, np.diff(self._panel.bounds)
        positions = (lengths[:, None] + np.arange(steps)).reshape(-1)
        series = np.arange(len(lengths)).repeat(steps)
        return self._forecast_frame(series, {self._panel.time_name: positions}, {}, None)

    def report(self, path: PathLike[str] | str, *, title: str | None = None) -> None:
        """Writes one HTML page with the history, the forecasts and their bands."""
        self._write_report(path, title, doubts=lib.result_doubts(self._handle))

    def plot(self, series: Any = None, ax: Any = None) -> Any:
        """Draws one series with its forecasts and intervals, and returns the matplotlib axes."""
        index, table, steps = self._series_index(series), self._panel.table, self._options.steps
        history = self._panel.values[slice(*self._panel.bounds[index : index + 2])]
        times: Any = np.arange(len(history) + steps)
        if table and self._panel.has_times:
            times = table.times(np.full(len(times), index), times)
            if (zone := table.frame.zone(table.layout.time)) and table.info.has_step:
                instants = times.astype("M8[us]").tolist()
                times = [one.replace(tzinfo=UTC).astimezone(zone) for one in instants]
        ax, future, cells = axes_of(ax), times[-steps:], slice(index * steps, (index + 1) * steps)
        lines = ax.plot(times[:-steps], history, color="black", linewidth=1)
        for name in self._listed_names:
            lines += ax.plot(future, self.forecasts[name].flat[cells], marker="." * (steps == 1))
            for level in self.lower:
                bounds = (side[level][name].flat[cells] for side in (self.lower, self.upper))
                ax.fill_between(future, *bounds, color=lines[-1].get_color(), alpha=0.15, lw=0)
        for text in ax.legend(lines, ["actual", *self._listed_names]).get_texts():
            text.set_parse_math(False)
        return ax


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
    if lib.result_doubts(result._handle) and len(doubted := np.flatnonzero(result.doubts)):
        where, ids = "", result._panel.ids
        if np.ndim(result.doubts):
            where = f" in {len(doubted)} of {len(ids)} series, first {ids[doubted[0]]!r},"
        message = f"the last value{where} looks wrong, so auto gave it less weight; see doubts"
        warnings.warn(message, BasecastWarning, stacklevel=2)
    return result
