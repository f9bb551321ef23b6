"""Counts dates in the unit that they follow: months, business days, or their own."""

import math
from collections.abc import Callable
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


class Ticks(NamedTuple):
    """Integers that are evenly spaced where the times are regular, and the way back."""

    ticks: Integers
    calendar: Calendar
    wall: bool = False  # the way back leads to local times, not to UTC


def to_ticks(times: Times, series: Integers, wall_clock: Callable[[Times], Times] | None) -> Ticks:
    """`wall_clock` gives local times, if the times have a zone."""
    dtype = times.dtype
    as_they_are = Ticks(times.view(np.int64), lambda ticks, _: ticks.view(dtype))
    if dtype.kind != "M" or len(times) == 0:
        return as_they_are
    if wall_clock is None:
        # A few rows rule out months and business days for most data, which saves several passes.
        days = _days(times[:_SAMPLE])
        if days is None or not (_on_weekdays(days) or _monthly(days, series[:_SAMPLE])):
            return as_they_are

    distinct, spread = _distinct(times)
    local = distinct if wall_clock is None else wall_clock(distinct)
    wall = wall_clock is not None and _follows_wall_clock(distinct, local)
    distinct = local if wall else distinct
    days = _days(distinct)
    counted = None if days is None else _count_days(days, spread, series)
    if days is None or counted is None:
        ticks = spread(distinct.view(np.int64)) if wall else as_they_are.ticks
        return Ticks(ticks, as_they_are.calendar, wall)
    counts, dates = counted
    clock = distinct[0] - days.view("M8[D]")[0]
    return Ticks(spread(counts), lambda *at: dates(*at).astype(dtype) + clock, wall)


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


def _count_days(
    days: Integers, spread: Spread, series: Integers
) -> tuple[Integers, Calendar] | None:
    """Months or business days for some distinct days, and the way back."""
    if shared := _monthly(days, np.zeros(len(days), np.int32)):
        return _months(days), lambda months, _: shared(months, np.zeros_like(months))
    rows = spread(days)
    if _monthly(rows[:_SAMPLE], series[:_SAMPLE]) and (own := _monthly(rows, series)):
        return _months(days), own
    # Weekdays alone say little until the data runs from day to day and also steps over a weekend.
    gaps, dates = np.diff(days), days.view("M8[D]")
    from_friday = np.is_busday(dates[:-1], weekmask="Fri")
    if _on_weekdays(days) and (gaps == 1).any() and from_friday.any():
        counts = np.busday_count(dates[0], dates).astype(np.int64)
        return counts, lambda counts, _: np.busday_offset(dates[0], counts)
    return None


def _on_weekdays(days: Integers) -> bool:
    return bool(np.is_busday(days.view("M8[D]")).all())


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
    calendars: list[Calendar] = [
        lambda months, series: _day_of(months, anchors[series]),
        lambda months, _: np.busday_offset(_day_of(months, 0), 0, roll="forward"),
        lambda months, _: np.busday_offset(_day_of(months, _LAST_DAY), 0, roll="backward"),
    ]
    return next((one for one in calendars if (one(months, series) == dates).all()), None)
