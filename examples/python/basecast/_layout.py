"""Finds the ids, the times and the values of a frame: in its columns, or in a pandas index."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from . import _abi
from ._arrays import address, is_a, listed
from ._frames import Frame, frame_of
from ._library import BasecastError, call, lib
from ._table import Layout, Table

ID, TIME, TARGET = "unique_id", "ds", "y"


def layout_of(data: Any, settings: Mapping[str, Any]) -> Layout | None:
    """The columns that are named, or else the default ones, which the frame may lack.

    None for data that has no columns, and no times in its index.
    """
    named, time = settings.get("id_col", ID), settings.get("time_col", TIME)
    ids, target = listed(named), settings.get("target_col", TARGET)
    frame: Frame | None
    if is_series := is_a(data, "pandas", "Series"):
        frame = Frame({target: data}, index=data.index)
    elif isinstance(data, Mapping) and target in data and any(key in data for key in (time, *ids)):
        frame = Frame(data)
    elif (frame := frame_of(data)) is None:
        return None
    if time not in frame.levels and frame.index is not None:
        is_wanted = is_series or (time == TIME and not frame.has(time))
        if is_wanted and (level := _time_level(data, ids, time)) is not None:
            frame.levels[time] = level
        elif is_series:
            return None
    if not (ids and all(map(frame.has, ids))) and (is_series or named == ID):
        ids = _other_levels(frame, time) if time in frame.levels else []
    return Layout(frame, ids, time, target)


def read_table(layout: Layout, settings: Mapping[str, Any], models: Collection[str] = ()) -> Table:
    """Finds the columns that are neither named nor there by default. `models` are columns too."""
    frame, weights, by = layout.frame, settings.get("weights"), settings.get("by")
    extras = [one for one in (weights, by) if isinstance(one, str) and frame.has(one)]
    others = frame.names if models else extras  # any column may hold a model's bounds
    present = {"id_col": layout.ids, "time_col": frame.has(TIME), "target_col": frame.has(TARGET)}
    unknown = {key for key, is_there in present.items() if not is_there and key not in settings}
    if not unknown or settings.get("calendar") is not None:  # parts must not differ in their finds
        return Table(layout, settings, others)
    if unknown == {"id_col"} and not settings.get("repeats"):
        with suppress(BasecastError):  # what reads as one series is one
            return Table(layout, settings, others)
    taken = [*models, *(one for one in extras if one is weights)]
    return Table(_find_columns(layout, unknown, taken, extras), settings, others)


def _find_columns(layout: Layout, unknown: set[str], taken: list[str], extras: list[str]) -> Layout:
    frame, ids, time, target, _ = layout
    known = dict.fromkeys(taken, _abi.ROLE_OTHER) | dict.fromkeys(ids, _abi.ROLE_ID)
    known |= {time: _abi.ROLE_TIME, target: _abi.ROLE_VALUE}
    names = list(dict.fromkeys([*frame.levels, *frame.names]))
    roles = np.array([known.get(name, _abi.ROLE_NONE) for name in names], np.int32)
    call(lib.frame_find_roles, frame.create(names), address(roles), len(roles))
    found_ids, times, targets = (
        [names[at] for at in np.flatnonzero(roles == role)]
        for role in (_abi.ROLE_ID, _abi.ROLE_TIME, _abi.ROLE_VALUE)
    )
    ids = found_ids if "id_col" in unknown else ids
    if "target_col" in unknown:
        if len(targets := [one for one in targets if one not in extras]) != 1:
            cause = f"{targets[:20]} could each hold" if targets else "no column of numbers holds"
            raise BasecastError(f"{cause} the values; name the column with target_col")
        target = targets[0]
    if "time_col" in unknown:
        if len(times) > 1:
            advice = "name one with time_col, or join them if each holds a part"
            raise BasecastError(f"{times[:20]} could each hold the times; {advice}")
        if not times:
            advice = "name them with time_col, or pass time_col=None for the rows as they come"
            raise BasecastError(f"no times were found; {advice}")
        time = times[0]
    sources = {"values": [target], "times": [] if time is None else [time], "series": ids}
    quoted = {role: ", ".join(f'"{one}"' for one in columns) for role, columns in sources.items()}
    note = "; ".join(f"{role} from {columns}" for role, columns in quoted.items() if columns)
    return Layout(frame, ids, time, target, note)


def _other_levels(frame: Frame, time: Any) -> list[Any]:
    """Beside a level of times, the rest of an index names the series."""
    names = frame.index.names
    others = [level for level in range(len(names)) if level != frame.levels[time]]
    ids = {ID if len(others) == 1 else names[one] or f"level_{one}": one for one in others}
    frame.levels |= ids
    return list(ids)


def _time_level(data: Any, ids: list[Any], time: Any) -> int | None:
    index = data.index
    levels = getattr(index, "levels", [index])
    free = [at for at, name in enumerate(index.names) if name not in ids]
    timed = [at for at in free if _holds_times(levels[at])]
    counted = [at for at in free if levels[at].dtype.kind in "iuf"]
    if len(timed) == 1:
        return timed[0]
    if data.ndim > 1:
        return None
    if len(levels) == 1:
        # Numbers are mostly left over from other rows, unless they have a name or are text.
        is_text = len(index) > 1 and isinstance(index[0], str) and index[0].isdecimal()
        is_meant = is_text or (counted and len(index) > 1 and index.name is not None)
        return 0 if is_meant and index.is_monotonic_decreasing else None
    last = len(levels) - 1
    is_plain = counted == [last] or (not any(index.names) and (last in counted or not counted))
    if time is None or (is_plain and not timed):
        return last
    raise BasecastError(
        f"the index has the levels {list(index.names)}; name that of the times with time_col"
    )


def _holds_times(level: Any) -> bool:
    level = getattr(level.dtype, "categories", level)
    if level.dtype.kind in "mM" or is_a(level.dtype, "pandas", "PeriodDtype"):
        return True
    if level.dtype.kind in "biuf" or len(level := level.dropna()) == 0:
        return False
    row = Frame({TIME: np.array([level[0]], object), TARGET: np.zeros(1)})
    for order in ("dmy", "mdy"):
        with suppress(BasecastError):
            table = Table(Layout(row, [], TIME, TARGET), {"dates": order})
            return bool(table.info.time_format != b"l")
    return False
