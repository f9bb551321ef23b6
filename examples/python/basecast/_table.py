"""A frame as the library's table: a panel with its ids and its calendar."""

import ctypes
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _abi
from ._arrays import Floats, Integers, address, view
from ._columns import FORMATS
from ._frames import Frame
from ._library import Handle, ask, call, encode, lib
from ._options import fill
from ._zones import local_offsets

_TIME_TYPES = {form: kind for kind, form in FORMATS.items()} | {"tdD": "M8[D]", "tdm": "M8[ms]"}
_CALENDAR_BYTES = 8192
AS_IT_IS = {"absent": "missing", "missing": "none"}  # settings that raise no question


class Layout(NamedTuple):
    """A frame, and which of its columns hold the ids, the times and the values."""

    frame: Frame
    ids: list[Any]
    time: Any
    target: Any

    def create(self, others: Iterable[Any] = ()) -> ctypes.c_void_p:
        times = [] if self.time is None else [self.time]
        return self.frame.create([*self.ids, *times, self.target, *others])


def texts(names: Iterable[Any]) -> Any:
    """An array of C strings."""
    encoded = [encode(str(name)) for name in names]
    return (ctypes.c_char_p * len(encoded))(*encoded)


class TableOptions(_abi.TableOptions):
    """basecast_table_options, with what it points to."""

    def __init__(self, layout: Layout, settings: Mapping[str, Any]) -> None:
        super().__init__()
        marks = settings.get("missing")
        marks = [] if marks is None else np.atleast_1d(np.array(marks, object)).tolist()
        self._held = texts(layout.ids), texts([layout.target]), texts(marks)
        self.ids, self.values, self.missing = map(ctypes.addressof, self._held)
        self.id_count, self.value_count, self.missing_count = map(len, self._held)
        self.time = None if layout.time is None else encode(str(layout.time))
        self.wording = _abi.WORDING_KEYWORDS
        fill(self, {name: settings.get(name) for name in ("repeats", "absent", "dates")})
        if (calendar := settings.get("calendar")) is not None:
            self._calendar = np.frombuffer(calendar.saved, np.uint8)
            self.calendar, self.calendar_length = address(self._calendar), len(self._calendar)


@dataclass(frozen=True)
class Calendar:
    """What the times of a table show. The parts of a table that share one get the same grid."""

    saved: bytes

    def merge(self, *others: "Calendar") -> "Calendar":
        """The calendar of all the parts together."""
        merged = self
        for other in others:
            both = merged.saved, len(merged.saved), other.saved, len(other.saved)
            merged = _write_calendar(lib.calendar_merge, *both)
        return merged


def _write_calendar(function: Any, *arguments: Any) -> Calendar:
    buffer = ctypes.create_string_buffer(_CALENDAR_BYTES)
    length = ask(ctypes.c_int64(), function, *arguments, buffer, len(buffer))
    return Calendar(buffer.raw[: length.value])


def read_calendar(layout: Layout, settings: Mapping[str, Any]) -> Calendar:
    options = TableOptions(layout, settings)
    with layout.frame.callbacks:
        return _write_calendar(lib.calendar_read, layout.create(), ctypes.byref(options))


class Table:
    """`others` names the columns that will be asked for, besides those of the layout."""

    def __init__(
        self, layout: Layout, settings: Mapping[str, Any], others: Iterable[Any] = ()
    ) -> None:
        self.layout, self.frame, options = layout, layout.frame, TableOptions(layout, settings)
        self._settings, self._others = settings, [*layout.ids, *others]
        self.handle = Handle(lib.table_destroy, layout.frame)
        with self.frame.callbacks:
            ask(self.handle, lib.table_create, layout.create(self._others), options.address)
        self.info = ask(_abi.TableInfo(), lib.table_describe, self.handle)
        self.count = int(self.info.series_count)
        self.offsets: Integers = self._view(self.info.offsets, self.count + 1)
        self.starts: Integers = self._view(self.info.starts, self.count)
        self.values: Floats = self._view(self.info.values, int(self.offsets[-1]), np.float64)
        first_rows = self._view(self.info.first_rows, self.count)
        self.labels = [self.frame.rows(name, first_rows) for name in layout.ids]

    def _view(self, start: int, length: int, dtype: Any = np.int64) -> Any:
        return view(start, (length,), dtype, self.handle)

    def with_column(self, name: Any) -> "Table":
        """This table, or one like it that has read the column."""
        return self if name in self._others else Table(self.layout, self._settings, [name])

    def names(self) -> list[bytes]:
        """Each series' ids as text."""
        return [lib.table_series_name(self.handle, series) for series in range(self.count)]

    def numbers(self, getter: Any, column: Any, length: int) -> Floats:
        found = np.empty(length)
        call(getter, self.handle, encode(str(column)), address(found), length)
        return found

    @property
    def is_utc(self) -> bool:
        """Do times() count in UTC? Daily text with offsets keeps to its clock, and has no zone."""
        text = ctypes.create_string_buffer(40)
        lib.table_time_text(self.handle, 0, 0, text, len(text))
        has_offsets = re.search(rb"T.*[-+Z]", text.value) and not self.info.local_times
        return bool(has_offsets or self.frame.zone(self.layout.time))

    def times(self, series: Integers, points: Integers) -> Any:
        """The times of points, which may lie past the end, in numpy's types."""
        series, points = (np.ascontiguousarray(one, np.int64) for one in (series, points))
        found = np.empty(len(points), np.int64)
        arrays = address(series), address(points), len(points), address(found)
        call(lib.table_times, self.handle, *arrays)
        times = found.view(_TIME_TYPES[self.info.time_format.decode()])
        if self.info.local_times and (zone := self.frame.zone(self.layout.time)):
            times -= local_offsets(zone, times.astype("M8[s]").view(np.int64)).view("m8[s]")
        if not self.info.has_step and times.dtype.kind in "mM":
            times[points != 0] = "NaT"
        return times
