"""Whatever the caller passes as data, as values and offsets."""

import hashlib
from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from ._arrays import (
    Floats,
    Integers,
    as_floats,
    as_list,
    as_series,
    is_a,
    is_null,
    listed,
    offsets_of,
)
from ._frames import Frame
from ._layout import ID, TARGET, TIME, layout_of, read_table
from ._library import BasecastError
from ._options import TableSettings, check_keywords
from ._spellings import check_spellings
from ._table import AS_IT_IS, Calendar, Layout, Table


class Panel:
    """One series, or several: series i is values[offsets[i]:offsets[i + 1]]."""

    values: Floats
    offsets: Integers | None = None  # None for one series
    table: Table | None = None
    _keys: list[Any] | None = None

    def __init__(self, data: Any, settings: Mapping[str, Any], models: Collection[str]) -> None:
        if isinstance(settings.get("missing"), Iterator):  # which could be read only once
            settings = {**settings, "missing": list(settings["missing"])}
        self.settings = settings
        if isinstance(data, np.ndarray) and data.dtype.kind not in "OV":
            self._read_array(data)
        elif layout := layout_of(data, settings):
            self.table = read_table(layout, settings, models)
            self.values = self.table.values
            self.offsets = self.table.offsets if self.table.labels else None
            check_spellings(self.table.labels, may_refuse="id_col" not in settings)
        elif isinstance(data, Mapping):
            self._keys = list(data)
            self._read_list(data.values())
        else:
            is_arrow = is_a(data, "pyarrow", "Array") or is_a(data, "pyarrow", "ChunkedArray")
            if is_arrow and data.type.num_fields == 1:
                data = [one.values for one in data]
            data = list(data) if isinstance(data, Iterator) else data
            items = (one for one in data if not is_null(one)) if np.iterable(data) else iter(())
            (self._read_list if np.ndim(next(items, 0)) > 0 else self._read_array)(data)
        if self.table is None and settings.get("missing") is not None:
            column = Layout(Frame({TARGET: self.values}), [], None, TARGET)
            self.values = Table(column, settings).values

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
            one
            if type(one) is np.ndarray and one.ndim == 1 and one.dtype.kind in "iuf"
            else read_series([] if is_null(one) else one, f"series {index + 1}", self.settings)
            for index, one in enumerate(data)
        ]
        self.values = np.concatenate(series, dtype=np.float64) if series else np.empty(0)
        self.offsets = offsets_of(np.fromiter(map(len, series), np.int64, len(series)))

    @property
    def frame(self) -> Frame:
        return self.table.frame if self.table else Frame({})

    @property
    def count(self) -> int:
        return 1 if self.offsets is None else len(self.offsets) - 1

    @cached_property
    def bounds(self) -> Integers:
        """The offsets, for one series too."""
        return offsets_of([len(self.values)]) if self.offsets is None else self.offsets

    @property
    def has_ids(self) -> bool:
        return self._keys is not None or bool(self.table and self.table.labels)

    @property
    def has_times(self) -> bool:
        return self.table is not None and self.table.layout.time is not None

    @cached_property
    def ids(self) -> list[Any]:
        if not (self.table and self.table.labels):
            return list(range(self.count)) if self._keys is None else self._keys
        columns = list(map(as_list, self.table.labels))
        return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True))

    def names(self) -> list[bytes]:
        return self.table.names() if self.table else [str(one).encode() for one in self.ids]

    def series_numbers(self) -> Integers:
        """Made from the ids, so that a series has the same number in any part of a table."""
        if not self.has_ids:
            return np.arange(self.count, dtype=np.int64)
        digests = (hashlib.blake2b(name, digest_size=8).digest() for name in self.names())
        return np.frombuffer(b"".join(digests), "<i8").astype(np.int64)

    def in_order(self, given: Any, name: str) -> Any:
        """An item for each series, from a sequence, or from a dict or a pandas Series by id."""
        is_keyed = isinstance(given, Mapping)
        if is_a(given, "pandas", "Series") and self.has_ids:
            is_numbered = is_a(given.index, "pandas", "RangeIndex")
            is_keyed = not is_numbered or set(self.ids) <= set(given.index)
        if is_keyed:
            given = dict(given.items())
            if absent := [one for one in self.ids if one not in given]:
                raise BasecastError(f"{name} has no value for series {absent[0]!r}")
            return [given[one] for one in self.ids]
        if len(given) != self.count:
            raise BasecastError(f"{name} has {len(given)} values for {self.count} series")
        return given

    @property
    def time_name(self) -> str:
        name = self.table.layout.time if self.table else self.settings.get("time_col")
        is_taken = name in {None, "method", "status", "step", "cutoff", "actual", "forecast"}
        return TIME if is_taken else str(name)

    def time_column(self, series: Integers, points: Integers) -> Any:
        """Data that came without times is timed by position, from 0."""
        if not (self.table and self.has_times):
            return points
        times = self.table.times(series, points)
        return self.frame.times(self.table.layout.time, times, is_utc=self.table.is_utc)

    def make_frame(self, series: Integers, columns: Mapping[str, Any]) -> Any:
        """A frame of the caller's kind, which for a panel starts with the ids of each row."""
        ids: dict[Any, Any] = {}
        if self.table:
            pairs = zip(self.table.layout.ids, self.table.labels, strict=True)
            ids = {name: self.frame.take(labels, series) for name, labels in pairs}
        elif self.offsets is not None:
            name = next(iter(listed(self.settings.get("id_col"))), ID)
            ids = {name: series if self._keys is None else self.frame.take(self._keys, series)}
        spare = ID if len(ids) == 1 else "id_{}"
        ids = {spare.format(one) if one in columns else str(one): ids[one] for one in ids}
        return self.frame.make({**ids, **columns})


def read_series(data: Any, name: str, settings: Mapping[str, Any] | None = None) -> Floats:
    """One series, in order of time if it comes with times."""
    if type(data) in {list, float, int} or not (layout := layout_of(data, settings or {})):
        return as_series(data, name)
    table = read_table(layout, AS_IT_IS if settings is None else settings)
    if table.count > 1:
        raise BasecastError(f"{name} must be one series, but it holds {table.count}")
    return table.values


def calendar(part: Any, **settings: Unpack[TableSettings]) -> Calendar:
    """The calendar of a frame. Merge those of a table's parts, and pass that as `calendar=`."""
    check_keywords(settings, TableSettings.__annotations__)
    if layout := layout_of(part, settings):
        return layout.calendar(settings)
    raise BasecastError("only a frame has a calendar")
