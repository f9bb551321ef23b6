"""Finds the ids, the times and the values of a frame: in its columns, or in a pandas index."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from ._arrays import is_a
from ._frames import Frame, frame_of
from ._library import BasecastError
from ._table import Layout, Table

ID, TIME, TARGET = "unique_id", "ds", "y"


def listed(names: Any) -> list[Any]:
    """No column, one, or a list of them."""
    return list(names) if isinstance(names, list | tuple) else [] if names is None else [names]


def layout_of(data: Any, settings: Mapping[str, Any]) -> Layout | None:
    """None for data that has no columns, and no times in its index."""
    named, time = settings.get("id_col", ID), settings.get("time_col", TIME)
    target = settings.get("target_col", TARGET)
    ids = listed(named)
    is_series = is_a(data, "pandas", "Series")
    if isinstance(data, Mapping) and target in data and any(key in data for key in (time, *ids)):
        frame: Frame | None = Frame(data)
    else:
        frame = frame_of(data.to_frame(target) if is_series else data)
    if frame is None:
        return None
    if is_series or (time == TIME and not frame.has(time) and is_a(data, "pandas", "DataFrame")):
        level = frame.levels.get(time) if time in frame.levels else _time_level(data, ids, time)
        if level is not None:
            frame.levels[time] = level
        elif is_series:
            return None
    has_ids = bool(ids) and all(map(frame.has, ids))
    if not has_ids and (is_series or named == ID):
        ids = _other_levels(frame, time) if time in frame.levels else []
    return Layout(frame, ids, time, target)


def _other_levels(frame: Frame, time: Any) -> list[Any]:
    """Beside a level of times, the rest of an index names the series."""
    names = frame.data.index.names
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
