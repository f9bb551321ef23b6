"""Lays out forecasts that were computed elsewhere by the plan of origins."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ._arrays import Floats, Integers, as_floats
from ._library import BasecastError
from ._panel import Panel
from ._plan import Origins
from ._table import Rows

CUTOFF = "cutoff"


def from_arrays(given: Any, name: str, panel: Panel, counts: Integers, steps: int) -> Floats:
    """[origin][step] for one series; for a panel, one such array for each series."""
    name = f"the forecasts of {name!r}"
    if panel.offsets is None:
        return _shaped(as_floats(given, name), (int(counts[0]), steps), name)
    if isinstance(given, Mapping):
        ids = panel.ids()
        if absent := [
            one for one, count in zip(ids, counts, strict=True) if count and one not in given
        ]:
            raise BasecastError(f"{name} leave out series {absent[0]!r}")
        given = [given.get(one) for one in ids]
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


def from_rows(rows: Rows, column: str, panel: Panel, origins: Origins) -> Floats:
    """Matches rows by id, time and, if they have one, cutoff. NaN where no row matches."""
    table = panel.table
    if table is None or table.dtype is None or rows.time is None:
        raise BasecastError(f"{column!r} is matched by time, so the data needs times too")
    if (rows.labels is None) != (panel.offsets is None):
        raise BasecastError(f"{column!r} and the data must both have ids, or neither")
    series, seen, targets = origins.cells(origins.counts)
    given_series = rows.series()
    if rows.labels is not None:
        numbers = {label: number for number, label in enumerate(panel.ids())}
        given_series = np.array([numbers.get(one, -1) for one in rows.labels], int)[given_series]

    keys = [
        (series, given_series),
        (table.times(series, targets), table.read_times(rows.frames, rows.time)),
    ]
    if rows.has(CUTOFF):
        cutoffs = table.read_times(rows.frames, rows.column(CUTOFF))
        keys.append((table.times(series, seen - 1), cutoffs))
    elif ((np.diff(targets) <= 0) & (np.diff(series) == 0)).any():
        raise BasecastError(
            f"{column!r} holds one forecast for each time, but the plan's forecasts overlap; "
            "set step to the horizon, or pass a frame with a cutoff column"
        )
    wanted, given = _join_keys(keys, column)
    order = given.argsort()
    given = given[order]
    if (twice := np.flatnonzero((np.diff(given) == 0) & (given_series[order[1:]] >= 0))).size:
        first, second = sorted(order[twice[0] : twice[0] + 2] + 1)
        message = f"{column!r} has one forecast twice, in rows {first} and {second}"
        raise BasecastError(message, "repeated_time")
    at = given.searchsorted(wanted)
    found = np.append(given, -1)[at] == wanted
    return np.where(found, np.append(rows.values(column)[order], np.nan)[at], np.nan)


def _join_keys(pairs: list[tuple[Any, Any]], column: str) -> list[Integers]:
    """One integer for each wanted cell and each given row, equal where all their keys are."""
    if any(wanted.dtype.kind != given.dtype.kind for wanted, given in pairs):
        raise BasecastError(f"the times of {column!r} are not of the same kind as the data's")
    ranked = [np.unique(np.concatenate(pair), return_inverse=True) for pair in pairs]
    sizes = [max(len(distinct), 1) for distinct, _ in ranked]
    keys = np.ravel_multi_index([ranks for _, ranks in ranked], sizes)
    return np.split(keys, [len(pairs[0][0])])
