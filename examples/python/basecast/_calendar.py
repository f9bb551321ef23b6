"""Counts dates in the unit that they follow: months, open days, or their own."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._arrays import Integers

Times = NDArray[Any]
# The times for some ticks, given the series that each belongs to.
Calendar = Callable[[Integers, Integers], Times]
# Takes a value for each distinct time, and gives one for each row.
Spread = Callable[[Integers], Integers]

_SAMPLE = 64
_BLOCK = 8192  # rows whose temporaries stay in cache
_LAST_DAY = 30  # counted from 0, and cut to the length of each month
_WORKING_DAYS = {0: "forward", _LAST_DAY: "backward"}


class Ticks(NamedTuple):
    """Integers that are evenly spaced where the times are regular, and the way back."""

    ticks: Integers
    calendar: Calendar
    cycles: tuple[int, ...]  # the lengths of seasons in ticks, shortest first
    wall: bool = False  # the way back leads to local times, not to UTC

    def period(self, step: int) -> int:
        """The points in the shortest season that is longer than a step; 1 if none fits."""
        cycle = next((cycle for cycle in self.cycles if cycle > step), step)
        return 1 if cycle % step else cycle // step


def to_ticks(times: Times, series: Integers, wall_clock: Callable[[Times], Times] | None) -> Ticks:
    """`wall_clock` gives local times, if the times have a zone."""
    dtype = times.dtype
    as_they_are = Ticks(times.view(np.int64), lambda ticks, _: ticks.view(dtype), _cycles(dtype))
    if dtype.kind != "M" or len(times) == 0:
        return as_they_are
    if wall_clock is None:
        # A few rows rule out months and closed days for most data, which saves several passes.
        days = _days(times[:_SAMPLE])
        if days is None or (_open_days(days).all() and not _monthly(days, series[:_SAMPLE])):
            return as_they_are

    distinct, spread = _distinct(times)
    local = distinct if wall_clock is None else wall_clock(distinct)
    wall = wall_clock is not None and _follows_wall_clock(distinct, local)
    distinct = local if wall else distinct
    days = _days(distinct)
    counted = None if days is None else _count_days(days, spread, series)
    if days is None or counted is None:
        ticks = spread(distinct.view(np.int64)) if wall else as_they_are.ticks
        return as_they_are._replace(ticks=ticks, wall=wall)
    counts, dates, cycles, _ = counted
    clock = distinct[0] - days.view("M8[D]")[0]
    return Ticks(spread(counts), lambda *at: dates(*at).astype(dtype) + clock, cycles, wall)


def _cycles(dtype: np.dtype[Any]) -> tuple[int, ...]:
    """A second, a minute, a day, a week and 52 weeks, in the unit of a type."""
    if dtype.kind not in "mM":
        return ()
    seconds = np.array([1, 60, 86400, 7 * 86400, 364 * 86400], "m8[s]")
    return tuple(seconds.astype(dtype.str.replace("M", "m", 1)).view(np.int64).tolist())


def _distinct(times: Times) -> tuple[Times, Spread]:
    """The distinct times in order. A panel has few, so a table finds them without a sort."""
    ticks = times.view(np.int64)
    first = int(ticks.min())
    span = int(ticks.max()) - first
    unit = math.gcd(span, *(tick - first for tick in ticks[:_SAMPLE].tolist())) or 1
    while span < 2**63 and span // unit < len(ticks):
        present, slots = np.zeros(span // unit + 1, bool), np.empty(len(ticks), np.int64)
        for start in range(0, len(ticks), _BLOCK):
            apart = ticks[start : start + _BLOCK] - first
            block = np.floor_divide(apart, unit, out=slots[start : start + _BLOCK])
            if (block * unit != apart).any():
                unit = math.gcd(unit, int(np.gcd.reduce(apart)))
                break
            present[block] = True
        else:
            distinct = np.flatnonzero(present) * unit + first
            return distinct.view(times.dtype), _spread(present.cumsum() - 1, slots)
    distinct = np.unique(ticks)
    return distinct.view(times.dtype), lambda values: values[distinct.searchsorted(ticks)]


def _spread(ranks: Integers, slots: Integers) -> Spread:
    return lambda values: values[ranks].take(slots, mode="clip")


def _follows_wall_clock(instants: Times, wall: Times) -> bool:
    """Do times in a zone keep step on the local clock, as days do, or in UTC, as hours do?"""
    in_utc, locally = (np.gcd.reduce(np.diff(times.view(np.int64))) for times in (instants, wall))
    # Where the data meets no change of the clocks, the two agree.
    whole_days = in_utc == locally and _days(wall) is not None
    return bool(locally > in_utc or whole_days)


def _days(times: Times) -> Integers | None:
    """The day of each time, if all have the same time of day."""
    dates = times.astype("M8[D]")
    clocks = times - dates
    return dates.view(np.int64) if (clocks == clocks[0]).all() else None


def _count_days(days: Integers, spread: Spread, series: Integers) -> Ticks | None:
    """Some distinct days as months or as open days, with the way back to dates."""
    if shared := _monthly(days, np.zeros(len(days), np.int32)):
        return Ticks(_months(days), lambda months, _: shared(months, np.zeros_like(months)), (12,))
    rows = spread(days)
    if _monthly(rows[:_SAMPLE], series[:_SAMPLE]) and (own := _monthly(rows, series)):
        return Ticks(_months(days), own, (12,))
    # A day of the week that never has a row is closed, not absent. One weekend shows that; any
    # other pattern must hold for three weeks.
    mask, dates, span = _open_days(days), days.view("M8[D]"), days[-1] - days[0]
    least = 6 if mask.tolist() == [True] * 5 + [False] * 2 else 21
    per_week = int(mask.sum())
    if not 1 < per_week < 7 or span < least or 2 * len(rows) < span // 7 * per_week:
        return None
    weekmask = mask.astype(int).tolist()
    counts = np.busday_count(dates[0], dates, weekmask).astype(np.int64)
    cycles = per_week, 52 * per_week
    return Ticks(
        counts, lambda counts, _: np.busday_offset(dates[0], counts, weekmask=weekmask), cycles
    )


def _open_days(days: Integers) -> NDArray[np.bool_]:
    """Which days of the week occur, from Monday. Day 0 was a Thursday."""
    return np.bincount((days + 3) % 7, minlength=7) > 0


def _months(days: Integers) -> Integers:
    return days.view("M8[D]").astype("M8[M]").view(np.int64)


def _day_of(months: Integers, day: Any) -> Times:
    first = months.view("M8[M]").astype("M8[D]")
    last = (months + 1).view("M8[M]").astype("M8[D]") - 1
    dates: Times = np.minimum(first + day, last)
    return dates


def _monthly(days: Integers, series: Integers) -> Calendar | None:
    """The calendar in which each series keeps to one day of the month, if there is one."""
    dates, months = days.view("M8[D]"), _months(days)
    before_end = dates != _day_of(months, _LAST_DAY)
    anchors = np.full(series.max() + 1, _LAST_DAY)
    anchors[series[before_end]] = (dates - _day_of(months, 0)).view(np.int64)[before_end]
    if (_day_of(months, anchors[series]) == dates).all():
        return lambda months, series: _day_of(months, anchors[series])
    # The first or last working day of each month, which a holiday can move a little further.
    every_fourth_week = len(np.unique(days % 7)) == 1
    for day, roll in _WORKING_DAYS.items():
        if (abs(dates - _day_of(months, day)).view(np.int64) <= 4).all() and not every_fourth_week:
            once_a_month = np.diff(np.sort(months * (series.max() + 1) + series)).all()
            return partial(_working_day, day, roll) if once_a_month else None
    return None


def _working_day(day: int, roll: Any, months: Integers, _series: Integers) -> Times:
    return np.busday_offset(_day_of(months, day), 0, roll=roll)
