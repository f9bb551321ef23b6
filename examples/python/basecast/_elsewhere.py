"""Lays out forecasts that were computed elsewhere by the plan of origins."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from ._arrays import Floats, Integers, as_floats, is_a, positions
from ._frames import Frame
from ._layout import ID, layout_of
from ._library import BasecastError
from ._panel import Panel
from ._table import AS_IT_IS, Layout, Table


@dataclass(frozen=True)
class Forecasts:
    """Points with their own intervals. Every array has the shape of `points`."""

    points: Any
    lower: Mapping[float, Any] = field(default_factory=dict)  # by level, in percent
    upper: Mapping[float, Any] = field(default_factory=dict)
    quantiles: Mapping[float, Any] = field(default_factory=dict)  # by probability

    def by_probability(self) -> dict[float, Any]:
        found = {(100 - level) / 200: bound for level, bound in self.lower.items()}
        found |= {(100 + level) / 200: bound for level, bound in self.upper.items()}
        return {round(one, 9): row for one, row in {**found, **self.quantiles}.items()}


def forecasts_of(answer: Any) -> Forecasts:
    """What a model returned. A dict is statsforecast's, with "mean", "lo-80" and "hi-80"."""
    if not isinstance(answer, Mapping):
        return answer if isinstance(answer, Forecasts) else Forecasts(answer)
    lower, upper = (
        {float(key[3:]): bound for key, bound in answer.items() if str(key).startswith(side)}
        for side in ("lo-", "hi-")
    )
    return Forecasts(answer["mean"], lower, upper)


def from_arrays(given: Any, name: str, panel: Panel, counts: Integers, steps: int) -> Floats:
    """[origin][step] for one series; for a panel, one such array for each series."""
    name = f"the forecasts of {name!r}"
    if panel.offsets is None:
        return _shaped(as_floats(given, name), (int(counts[0]), steps), name)
    if isinstance(given, Mapping):
        pairs = zip(panel.ids, counts, strict=True)
        if absent := [one for one, count in pairs if count and one not in given]:
            raise BasecastError(f"{name} leave out series {absent[0]!r}")
        given = [given.get(one) for one in panel.ids]
    if len(given) != panel.count:
        raise BasecastError(f"{name} cover {len(given)} series, but the data has {panel.count}")
    if isinstance(given, np.ndarray) and panel.count and (counts == counts[0]).all():
        return _shaped(as_floats(given, name), (panel.count, int(counts[0]), steps), name)
    parts = [
        _shaped(as_floats(one, name), (int(count), steps), f"{name} for series {index + 1}")
        for index, (one, count) in enumerate(zip(given, counts, strict=True))
        if count
    ]
    return np.concatenate([np.empty(0), *parts])


def _shaped(array: Floats, shape: tuple[int, ...], name: str) -> Floats:
    if array.squeeze().shape != tuple(length for length in shape if length != 1):
        raise BasecastError(
            f"{name} have the shape {array.shape}, but the plan has {shape[-2]} origins of "
            f"{shape[-1]} steps; set test, horizon and step to match"
        )
    return array.reshape(-1)


def from_timed(
    given: Layout, name: str, table: Table, series: Integers, points: Integers
) -> Floats:
    """The values of a pandas Series at the times of the table's points; NaN where it has none."""
    theirs = Table(given, AS_IT_IS)
    numbers = {label: number for number, label in enumerate(table.names())}
    owners = np.array([numbers.get(one, -1) for one in theirs.names()] if given.ids else [0], int)
    their_series, their_points = positions(theirs.offsets)
    wanted, found = table.times(series, points), theirs.times(their_series, their_points)
    kinds = [
        (bool(one.layout.ids), times.dtype.kind, one.is_utc)
        for one, times in ((table, wanted), (theirs, found))
    ]
    if kinds[0] != kinds[1]:
        raise BasecastError(f"{name!r} and the data differ in their ids, kind of time or time zone")
    _, ranks = np.unique(np.append(wanted, found), return_inverse=True)
    _, keys = np.unique(np.append(series, owners[their_series]) + 1j * ranks, return_inverse=True)
    values = np.full(len(keys), np.nan)
    values[keys[len(wanted) :]] = theirs.values
    return values[keys[: len(wanted)]]


def timed_parts(model: Any, settings: Mapping[str, Any]) -> dict[str, Layout]:
    """A model's points and quantiles by the endings of their names, if all have times."""
    given = model if isinstance(model, Forecasts) else Forecasts(model)
    parts = {"": given.points} | {f"-q-{p:.9f}": one for p, one in given.by_probability().items()}
    found = {
        ending: layout
        for ending, one in parts.items()
        if is_a(one, "pandas", "Series") and (layout := layout_of(one, settings))
    }
    return found if len(found) == len(parts) else {}


def with_timed(
    table: Table, timed: Mapping[str, Layout], models: list[str], settings: Mapping[str, Any]
) -> Table:
    """A table of the same points, with the Series as columns beside the models' own."""
    pandas, layout = import_module("pandas"), table.layout
    series, points = positions(table.offsets)
    columns = {name: from_timed(one, name, table, series, points) for name, one in timed.items()}
    own = tuple(one for one in models if one not in timed)
    for name in table.frame.names:
        if str(name).startswith(own) and name not in (*layout.ids, layout.time):
            columns[name] = table.column(name)
    times = pandas.Series(table.times(series, points))
    zones = (one.frame.zone(one.time) for one in (layout, *timed.values()))
    if zone := next(filter(None, zones), None):
        times = times.dt.tz_localize("UTC").dt.tz_convert(zone)
    names = np.array([one.decode(errors="replace") for one in table.names()], object)
    columns |= {ID: names[series], layout.time: times, layout.target: table.values}
    made = Layout(Frame(columns), [ID], layout.time, layout.target)
    found = Table(made, {"missing": "none", "absent": settings.get("absent")}, columns)
    if not np.array_equal(found.offsets, table.offsets):
        raise BasecastError(f"pass {next(iter(timed))!r} as a column of the data")
    return found
