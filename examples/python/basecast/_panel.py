"""Whatever the caller passes as data, as values and offsets."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from ._arrays import Floats, Integers, as_floats, as_series, is_a, offsets_of
from ._frames import Frames, Pandas, frames_of
from ._library import BasecastError
from ._table import Columns, Rows, Table, has_time_index


class Panel:
    """One series, or several: series i is values[offsets[i]:offsets[i + 1]]."""

    values: Floats
    offsets: Integers | None = None  # None for one series
    labels: Any = None  # None when the series are known by position
    table: Table | None = None

    def __init__(self, data: Any, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        if isinstance(data, np.ndarray) and data.dtype.kind != "O":
            self._read_array(data)
        elif (rows := rows_of(data, self.columns)) is not None:
            self.table = Table(rows)
            self.values, self.labels = self.table.values, rows.labels
            self.offsets = None if rows.labels is None else self.table.offsets
        elif isinstance(data, Mapping):
            self.labels = list(data)
            self._read_list(data.values())
        elif is_a(data, "polars", "LazyFrame"):
            raise BasecastError("data is a LazyFrame; collect() it first")
        else:
            data = list(data) if isinstance(data, Iterator) else data
            first = next(iter(data), 0) if np.iterable(data) else 0
            if np.ndim(first) > 0:
                self._read_list(data)
            else:
                self._read_array(data)

    def _read_array(self, data: Any) -> None:
        self.values = as_floats(data, "data")
        if self.values.ndim == 1:
            return
        shape = self.values.shape
        if len(shape) != 2 or shape[0] > shape[1] == 1:
            message = f"data has the shape {shape}; pass one series, or a row for each series"
            raise BasecastError(message)
        self.values = self.values.reshape(-1)
        self.offsets = np.arange(shape[0] + 1, dtype=np.int64) * shape[1]

    def _read_list(self, data: Any) -> None:
        series = [
            one if _is_plain(one) else read_series(one, f"series {index + 1}")
            for index, one in enumerate(data)
        ]
        self.values = np.concatenate(series, dtype=np.float64) if series else np.empty(0)
        self.offsets = offsets_of(np.fromiter(map(len, series), np.int64, len(series)))

    @property
    def columns(self) -> Columns:
        return Columns.of(self._settings)

    @property
    def frames(self) -> Frames:
        return self.table.frames if self.table else Pandas()

    @property
    def count(self) -> int:
        return 1 if self.offsets is None else len(self.offsets) - 1

    def lengths(self) -> Integers:
        return np.array([len(self.values)]) if self.offsets is None else np.diff(self.offsets)

    def series(self, index: int) -> Floats:
        if self.offsets is None:
            return self.values
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    def ids(self) -> list[Any]:
        if self.labels is None:
            return list(range(self.count))
        return list(self.labels if isinstance(self.labels, list) else self.labels.to_list())

    def time_column(self, series: Integers, positions: Integers) -> Any:
        """Times for a frame. Data that came without any is timed by position, from 0."""
        if self.table is None:
            return positions
        times = self.table.times(series, positions)
        return self.frames.time_column(times, self.table.dtype, wall=self.table.wall)

    def frame(self, series: Integers, columns: Mapping[str, Any]) -> Any:
        """A frame of the caller's kind, which for a panel starts with the id of each row."""
        if self.offsets is None:
            return self.frames.frame(columns)
        ids = series if self.labels is None else self.frames.take(self.labels, series)
        name = str(self.columns.id_col or "unique_id")
        return self.frames.frame({name if name not in columns else "unique_id": ids, **columns})


def _is_plain(series: Any) -> bool:
    return type(series) is np.ndarray and series.ndim == 1 and series.dtype.kind in "iuf"


def rows_of(data: Any, columns: Columns) -> Rows | None:
    """The rows of a frame, or of a pandas Series whose index holds times, or ids and times."""
    if frames := frames_of(data):
        return Rows(frames, data, columns)
    if not is_a(data, "pandas", "Series"):
        return None
    if data.index.nlevels == 2:
        data = data.rename_axis(["unique_id", "ds"])
    elif not has_time_index(data):
        return None
    return Rows(Pandas(), data.to_frame("y"), Columns(time_col=columns.time_col and "ds"))


def read_series(data: Any, name: str) -> Floats:
    """One series, in order of time if it comes with times."""
    if isinstance(data, np.ndarray) or (rows := rows_of(data, Columns(id_col=None))) is None:
        return as_series(data, name)
    if rows.labels is not None:
        raise BasecastError(f"{name} must be one series, but its index has two levels")
    return Table(rows).values
