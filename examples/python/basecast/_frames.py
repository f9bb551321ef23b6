"""Takes frames of pandas, polars and pyarrow to the library, and makes new ones of each kind."""

import ctypes
import sys
from collections.abc import Iterable, Mapping
from datetime import tzinfo
from importlib import import_module
from typing import Any

import numpy as np

from . import _abi
from ._arrays import Integers, address, is_a, view
from ._callbacks import Callbacks
from ._columns import Column, is_periods
from ._library import BasecastError, ask, lib
from ._zones import utc_offsets, zone_named

_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)
# pyarrow cannot take rows from views.
_FOR_VIEWS = {"string_view": "large_string", "binary_view": "large_binary"}


class Frame:
    """A pandas frame, or a dict of arrays. What is made from either is a pandas frame."""

    def __init__(self, data: Any, names: Iterable[Any] | None = None, index: Any = None) -> None:
        self.data, self.names, self.index = data, list(data if names is None else names), index
        # The levels of a pandas index, by the names that they go by.
        labels = enumerate(() if index is None else index.names)
        self.levels: dict[Any, int] = {name: at for at, name in labels if name is not None}
        self.callbacks = Callbacks()
        self._columns: dict[Any, Column] = {}

    def has(self, name: Any) -> bool:
        return name in self.names or name in self.levels

    def column(self, name: Any) -> Any:
        if name not in self.names:
            return self.index.get_level_values(self.levels[name])
        column = self.data[name]
        column = column if hasattr(column, "array") else np.asanyarray(column)
        if column.ndim != 1:
            raise BasecastError(f"the frame must have exactly one column named {name!r}")
        return column

    def create(self, names: Iterable[Any], notes: str = "") -> ctypes.c_void_p:
        """A basecast_frame of these columns. It borrows from this object."""
        names = list(dict.fromkeys(names))
        if absent := [name for name in names if not self.has(name)]:
            raise BasecastError(
                f"the frame has no column {absent[0]!r} among {self.names[:20]}; "
                "id_col, time_col and target_col name the columns to use"
            )
        zones: dict[str, tzinfo | None] = {}

        def write_offsets(zone: bytes, times: int, count: int, offsets: int) -> None:
            if rules := zones.get(zone.decode()) or zone_named(zone.decode()):
                found = utc_offsets(rules, view(times, (count,), np.int64, None)).astype(np.int32)
                ctypes.memmove(offsets, address(found), found.nbytes)

        offsets = self.callbacks.make(_abi.Offsets, write_offsets)
        made = self._create(names, _abi.FrameOptions(notes=notes.encode(), utc_offsets=offsets))
        zones |= {str(column.zone): column.zone for column in self._columns.values()}
        return made

    def _create(self, names: list[Any], options: _abi.Sized) -> ctypes.c_void_p:
        for name in names:
            if name not in self._columns:
                self._columns[name] = Column(str(name), self.column(name))
        pointers = (ctypes.c_void_p * len(names))(*(self._columns[one].address for one in names))
        return ask(ctypes.c_void_p(), lib.frame_create, pointers, len(names), options.address)

    def zone(self, name: Any) -> tzinfo | None:
        return self._columns[name].zone

    def rows(self, name: Any, rows: Integers) -> Any:
        """A part of a column, by position, in the column's own type."""
        column = self._columns[name].source
        if isinstance(column, np.ndarray):
            return column.take(rows)
        if kind := _FOR_VIEWS.get(str(column.dtype).removesuffix("[pyarrow]")):
            column = column.astype(f"{kind}[pyarrow]")
        values = column.values if isinstance(column.dtype, np.dtype) else column.array
        return sys.modules["pandas"].Index(values.take(rows), column.dtype, copy=False)

    def take(self, labels: Any, indices: Integers) -> Any:
        if not hasattr(labels, "array"):
            labels = import_module("pandas").Index(labels, tupleize_cols=False)
        return labels.take(indices)

    def times(self, name: Any, times: Any, *, is_utc: bool) -> Any:
        """numpy's times as a column like the one that is named."""
        column, index = self._columns[name], import_module("pandas").DatetimeIndex
        if column.periods is not None:
            return index(times).to_period(column.periods.freq)
        return index(times, tz="UTC").tz_convert(column.zone or "UTC") if is_utc else times

    def make(self, columns: Mapping[str, Any]) -> Any:
        return import_module("pandas").DataFrame(columns, copy=False)


class ArrowFrame(Frame):
    """A pyarrow table. It goes through the Arrow C stream interface."""

    def _create(self, names: list[Any], options: _abi.Sized) -> ctypes.c_void_p:
        capsule = self._select(names).__arrow_c_stream__()
        stream = _capsule_pointer(capsule, b"arrow_array_stream")
        return ask(ctypes.c_void_p(), lib.frame_from_arrow_stream, stream, options.address)

    def _select(self, _names: list[Any]) -> Any:
        table = self.data
        for at, field in enumerate(table.schema):
            if is_periods(field.type):
                starts = table.column(at).to_pandas().dt.to_timestamp()
                table = table.set_column(at, field.name, import_module("pyarrow").array(starts))
        return table

    def _zone_name(self, name: Any) -> Any:
        kind = self.data[name].type
        return getattr(getattr(kind, "value_type", kind), "tz", None)

    def zone(self, name: Any) -> tzinfo | None:
        return zone_named(self._zone_name(name))

    def rows(self, name: Any, rows: Integers) -> Any:
        column = self.data[name]
        if str(column.type) in _FOR_VIEWS:
            column = column.cast(_FOR_VIEWS[str(column.type)])
        return column.take(rows)

    def take(self, labels: Any, indices: Integers) -> Any:
        column = import_module("pyarrow").array(labels) if isinstance(labels, list) else labels
        return column.take(indices)

    def times(self, name: Any, times: Any, *, is_utc: bool) -> Any:
        arrow, zone = import_module("pyarrow"), self._zone_name(name) or "UTC"
        column = arrow.array(times)
        return column.cast(arrow.timestamp(column.type.unit, zone)) if is_utc else column

    def make(self, columns: Mapping[str, Any]) -> Any:
        return import_module("pyarrow").table(columns)


class PolarsFrame(ArrowFrame):
    """A polars frame. It goes the same way, and needs no pyarrow."""

    def _select(self, names: list[Any]) -> Any:
        polars = import_module("polars")

        def exportable(column: Any) -> Any:
            if column.dtype == polars.Object:  # which would be exported as addresses
                column = polars.Series(
                    column.name, [x if x is None else str(x) for x in column], polars.String
                )
            return column.cast(polars.Decimal(38, 0)) if "Int128" in str(column.dtype) else column

        return polars.DataFrame([exportable(self.data[name]) for name in names])

    def _zone_name(self, name: Any) -> Any:
        return getattr(self.data[name].dtype, "time_zone", None)

    def rows(self, name: Any, rows: Integers) -> Any:
        return self.data[name].gather(rows)

    def take(self, labels: Any, indices: Integers) -> Any:
        return import_module("polars").Series(labels).gather(indices)

    def times(self, name: Any, times: Any, *, is_utc: bool) -> Any:
        column, zone = import_module("polars").Series(times), self._zone_name(name) or "UTC"
        return column.dt.replace_time_zone("UTC").dt.convert_time_zone(zone) if is_utc else column

    def make(self, columns: Mapping[str, Any]) -> Any:
        return import_module("polars").DataFrame(columns)


def frame_of(data: Any) -> Frame | None:
    """None if the data is not a frame."""
    if isinstance(data, np.ndarray):
        return Frame({name: data[name] for name in data.dtype.names}) if data.dtype.names else None
    if is_a(data, "pandas", "DataFrame"):
        return Frame(data, index=data.index)
    if is_a(data, "polars", "DataFrame"):
        return PolarsFrame(data, data.columns)
    if is_a(data, "polars", "LazyFrame"):
        raise BasecastError("the data is a LazyFrame; collect() it first")
    has_columns = hasattr(data, "schema") or hasattr(data, "columns")
    if has_columns and hasattr(data, "__arrow_c_stream__"):
        table = import_module("pyarrow").table(data)
        return ArrowFrame(table, table.column_names)
    return None
