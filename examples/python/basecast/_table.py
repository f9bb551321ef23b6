"""A frame as the library's table: a panel with its ids and its calendar."""

import ctypes
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from . import _abi
from ._arrays import Floats, Integers, address, listed, view
from ._columns import FORMATS
from ._frames import Frame
from ._library import Handle, ask, call, encode_label, lib, texts
from ._options import fill
from ._zones import local_offsets

_TIME_TYPES = {form: kind for kind, form in FORMATS.items()} | {"tdD": "M8[D]", "tdm": "M8[ms]"}
_CALENDAR_BYTES = 8192
AS_IT_IS = {"absent": "missing", "missing": "none"}  # settings that raise no question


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


class Layout(NamedTuple):
    """A frame, and which of its columns hold the ids, the times and the values."""

    frame: Frame
    ids: list[Any]
    time: Any
    target: Any
    note: str = ""  # on the columns that were found

    def arguments(self, settings: Mapping[str, Any], others: Iterable[Any] = ()) -> list[Any]:
        """A basecast_frame, and the options that make a table of it."""
        marks, times = listed(settings.get("missing")), [] if self.time is None else [self.time]
        options = _abi.TableOptions(time=encode_label(self.time), wording=_abi.WORDING_KEYWORDS)
        options.set(ids=texts(self.ids), values=texts([self.target]), missing=texts(marks))
        options.set(id_count=len(self.ids), value_count=1, missing_count=len(marks))
        fill(options, {name: settings.get(name) for name in ("repeats", "absent", "dates")})
        if (calendar := settings.get("calendar")) is not None:
            saved = np.frombuffer(calendar.saved, np.uint8)
            options.set(calendar=saved, calendar_length=len(saved))
        frame = self.frame.create([*self.ids, *times, self.target, *others], self.note)
        return [frame, ctypes.byref(options)]

    def calendar(self, settings: Mapping[str, Any]) -> Calendar:
        with self.frame.callbacks:
            return _write_calendar(lib.calendar_read, *self.arguments(settings))


class Table:
    """`others` names the columns that will be asked for, besides those of the layout."""

    def __init__(
        self, layout: Layout, settings: Mapping[str, Any], others: Iterable[Any] = ()
    ) -> None:
        self.layout, self.frame = layout, layout.frame
        self._settings, self._others = settings, [*layout.ids, *others]
        self.handle = Handle(lib.table_destroy, layout.frame)
        with self.frame.callbacks:
            ask(self.handle, lib.table_create, *layout.arguments(settings, self._others))
        self.info = info = ask(_abi.TableInfo(), lib.table_describe, self.handle)
        self.count = int(info.series_count)
        self.offsets: Integers = view(info.offsets, (self.count + 1,), np.int64, self.handle)
        self.values: Floats = view(info.values, (int(self.offsets[-1]),), np.float64, self.handle)
        first_rows = view(info.first_rows, (self.count,), np.int64, self.handle)
        self.labels = [self.frame.rows(name, first_rows) for name in layout.ids]

    def with_column(self, name: Any) -> "Table":
        """This table, or one like it that has read the column."""
        return self if name in self._others else Table(self.layout, self._settings, [name])

    def names(self) -> list[bytes]:
        """Each series' ids as text."""
        return [lib.table_series_name(self.handle, series) for series in range(self.count)]

    def column(self, name: Any, *, by_series: bool = False) -> Floats:
        """Another column on the table's points, or its mean in each series."""
        table, found = (
            self.with_column(name),
            np.empty(self.count if by_series else len(self.values)),
        )
        getter = lib.table_attribute if by_series else lib.table_column
        call(getter, table.handle, encode_label(name), address(found), len(found))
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
