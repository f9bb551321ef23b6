"""Reads the rows of a long frame and places them on a regular grid of times."""

import ctypes
from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from . import _abi
from ._arrays import Floats, Integers, address, as_series, is_a, offsets_of
from ._calendar import Times, to_ticks
from ._frames import Frames, cycles_of, zone_of
from ._library import BasecastError, call, lib, status_name


class Columns(NamedTuple):
    """The names of a long frame's columns."""

    id_col: str | None = "unique_id"
    time_col: str | None = "ds"
    target_col: str = "y"

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "Columns":
        return cls(**{name: settings[name] for name in cls._fields if name in settings})


def has_time_index(data: Any) -> bool:
    kinds = ("DatetimeIndex", "PeriodIndex", "TimedeltaIndex")
    return any(is_a(getattr(data, "index", None), "pandas", kind) for kind in kinds)


class Rows:
    """The series and the time of each row of a frame. Rows of one series come in runs."""

    def __init__(self, frames: Frames, frame: Any, names: Columns) -> None:
        self.frames, self.frame, self.names = frames, frame, names
        self.labels: Any = None
        self.codes: Integers = np.zeros(1, np.int32)
        self.lengths: Integers = np.array([len(frame)])
        default = Columns()
        if names.id_col is not None and (names.id_col != default.id_col or self.has(names.id_col)):
            self.labels, self.codes, self.lengths = frames.runs(self.column(names.id_col))
        self.time: Any = None
        if names.time_col == default.time_col and not self.has("ds") and has_time_index(frame):
            self.time = frame.index.rename("the index")
        elif names.time_col is not None:
            self.time = self.column(names.time_col)

    def has(self, name: str) -> bool:
        return self.frames.column(self.frame, name) is not None

    def column(self, name: str) -> Any:
        column = self.frames.column(self.frame, name)
        if column is None:
            raise BasecastError(
                f"the frame has no column {name!r} among {list(self.frame.columns)[:20]}; "
                "id_col, time_col and target_col name the columns to use"
            )
        return column

    def values(self, name: str) -> Floats:
        return as_series(self.column(name), f"the column {name!r}")

    def series(self) -> Integers:
        return self.codes.repeat(self.lengths)

    def repeat_times(self) -> bool:
        """Has every run the times of the first?"""
        if self.time is None or (self.lengths != self.lengths[0]).any():
            return False
        return len(self.frames.changes(self.time, int(self.lengths[0]))) == 0


class Table:
    """A frame as a panel: values in order of series and time, with NaN where a row is absent."""

    _grid: _abi.Grid
    period: int  # the points in a season, as far as the calendar tells

    def __init__(self, rows: Rows) -> None:
        self.frames, self.labels = rows.frames, rows.labels
        self.values = rows.values(rows.names.target_col)
        self.dtype = None if rows.time is None else rows.time.dtype
        zone = zone_of(self.dtype)
        self._wall_clock = (
            None if zone is None else partial(self.frames.wall_clock, dtype=self.dtype)
        )
        count = 1 if rows.labels is None else len(rows.labels)

        # Most panels repeat one run of times in every series; then placing that run is enough.
        self._shared = count == len(rows.codes) > 1 and rows.repeat_times()
        if self._shared:
            first = rows.frames.rows(rows.time, np.arange(rows.lengths[0]))
            self._place(rows, rows.frames.times(first), np.zeros(len(first), np.int32), 1)
            self._shared = bool(self._grid.in_order)
        if self._shared:
            self.offsets = offsets_of(rows.lengths)
        else:
            times = _row_numbers(rows) if rows.time is None else rows.frames.times(rows.time)
            slots = self._place(rows, times, rows.series(), count)
            if not self._grid.in_order:
                given, self.values = self.values, np.full(self.offsets[-1], np.nan)
                self.values[slots] = given
        self.absent = int(self._grid.absent)

    def _place(self, rows: Rows, times: Times, series: Integers, count: int) -> Integers:
        counted = to_ticks(times, series, self._wall_clock)
        ticks, self._calendar, self.wall, self.period = (
            counted.ticks,
            counted.calendar,
            counted.wall,
            1,
        )
        self._starts, self.offsets = np.zeros(count, np.int64), np.zeros(count + 1, np.int64)
        self._grid = grid = _abi.Grid()
        grid.series_count = count
        grid.starts, grid.offsets = address(self._starts), address(self.offsets)
        grid.row = grid.other_row = -1
        if len(ticks) == 0:
            return series
        slots = address(series)
        try:
            call(lib.grid_place, slots, address(ticks), len(ticks), None, ctypes.byref(grid), slots)
        except BasecastError as error:
            _refuse_dates_in_digits(rows, times)
            raise _explain(error, rows, grid) from None
        if grid.absent:
            _refuse_dates_in_digits(rows, times)
        if len(ticks) > count:
            self.period = counted._replace(cycles=counted.cycles or cycles_of(self.dtype)).period(
                grid.step
            )
        return series

    def times(self, series: Integers, positions: Integers) -> Times:
        """The time at each position of each series, which may lie past its end."""
        if self._shared:
            series = np.zeros_like(series)
        times = self._calendar(self._starts[series] + positions * self._grid.step, series)
        if times.dtype.kind in "mM" and len(self.values) == len(self.offsets) - 1:
            # With one row in each series, nothing tells how far apart the times are.
            times = np.where(positions == 0, times, np.array("NaT", times.dtype))
        return times

    def read_times(self, frames: Frames, column: Any) -> Times:
        """Another frame's times, on the clock that times() uses."""
        times = frames.times(column)
        if times.dtype.kind == "M" and (zone_of(column.dtype) is None) != (
            zone_of(self.dtype) is None
        ):
            raise BasecastError(
                f"{column.name} must have a time zone if the data has, and only then"
            )
        return (
            self.frames.wall_clock(times, self.dtype)
            if self.wall and times.dtype.kind == "M"
            else times
        )


def _row_numbers(rows: Rows) -> Times:
    series = rows.series()
    order = series.argsort(kind="stable")
    numbers = np.empty(len(series), np.int64)
    numbers[order] = np.arange(len(series)) - offsets_of(np.bincount(series))[series[order]]
    return numbers


def _refuse_dates_in_digits(rows: Rows, times: Times) -> None:
    """202312 and 202401 are neighbours as months, and 89 apart as numbers."""
    if times.dtype.kind != "i":
        return
    months = times // 100 if times[0] > 10**7 else times
    year, month = np.divmod(months, 100)
    if year.min() >= 1800 and year.max() < 2200 and month.min() >= 1 and month.max() <= 12:
        raise BasecastError(
            f"{rows.time.name} holds numbers such as {times[0]} that look like dates; "
            "convert the column to dates",
            "irregular_times",
        )


def _explain(error: BasecastError, rows: Rows, grid: _abi.Grid) -> BasecastError:
    """Names the series and the time where the library can only count rows."""
    if grid.row < 0:
        return error
    (time,) = rows.frames.rows(rows.time, np.array([grid.row]))
    series = "the series"
    if rows.labels is not None:
        series = f"series '{rows.labels[int(rows.series()[grid.row])]}'"
    if error.status == status_name(_abi.REPEATED_TIME):
        first, second = sorted((grid.row + 1, grid.other_row + 1))
        message = f"{series} has the time {time} twice, in rows {first} and {second}"
        if rows.labels is None:
            message += "; if the frame holds several series, name their column with id_col"
    else:
        message = (
            f"the times of {series} are not evenly spaced at {time}, in row {grid.row + 1}; "
            "resample the data, or pass time_col=None to take the rows as they come"
        )
    return BasecastError(message, error.status)
