"""The few things that the binding needs from pandas and from polars, behind one interface."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib import import_module
from typing import Any

import numpy as np

from ._arrays import Integers, address, is_a, offsets_of, view
from ._calendar import Times
from ._library import BasecastError

_ISO_8601 = re.compile(r"\d{4}-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d(\.\d+)?)?)?)?")
_PERIOD_CYCLES: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(("Q", "QE"), (4,)),
    **dict.fromkeys(("M", "ME"), (12,)),
    "W": (52,),
    "B": (5, 260),
    "D": (7, 364),
    **dict.fromkeys(("h", "H"), (24, 168)),
    **dict.fromkeys(("min", "T"), (1440, 10080)),
    **dict.fromkeys(("s", "S"), (60, 86400)),
}


class Frames(ABC):
    """A data frame package."""

    def __init__(self, package: str) -> None:
        self.package: Any = import_module(package)

    @abstractmethod
    def column(self, frame: Any, name: Any) -> Any:
        """The column of that name, or None."""

    @abstractmethod
    def changes(self, column: Any, lag: int) -> Integers:
        """The rows whose value may differ from the one `lag` rows later."""

    @abstractmethod
    def factorize(self, column: Any, rows: Integers) -> tuple[Any, Integers]:
        """The distinct values of some rows as they first appear, and each row's; -1 if missing."""

    @abstractmethod
    def rows(self, column: Any, rows: Integers) -> Any:
        """A part of a column, by position."""

    @abstractmethod
    def numpy_times(self, column: Any) -> Times:
        """The column as numpy holds it; in UTC if it has a time zone."""

    @abstractmethod
    def wall_clock(self, instants: Times, dtype: Any) -> Times:
        """Local times in the zone of the type."""

    @abstractmethod
    def time_column(self, times: Times, dtype: Any, *, wall: bool) -> Any:
        """The way back from numpy_times() or, with `wall`, from wall_clock()."""

    @abstractmethod
    def take(self, labels: Any, indices: Integers) -> Any:
        """A column of labels."""

    @abstractmethod
    def frame(self, columns: Mapping[str, Any]) -> Any:
        """A frame that takes over the arrays."""

    def runs(self, column: Any) -> tuple[Any, Integers, Integers]:
        """The distinct values, then the value and the length of each run of equal rows."""
        starts = np.append(0, self.changes(column, 1) + 1)[: len(column)]
        lengths = np.diff(starts, append=len(column))
        labels, codes = self.factorize(column, starts)
        _refuse_missing(column, codes < 0, lengths)
        return labels, codes.astype(np.int32), lengths

    def times(self, column: Any) -> Times:
        """int64, datetime64 or timedelta64."""
        times = self.numpy_times(column)
        if times.dtype.kind == "O":
            labels, codes, lengths = self.runs(column)
            return _parse_dates(labels, column.name)[codes].repeat(lengths)
        if times.dtype.kind in "mMf":
            _refuse_missing(column, np.isnan(times))
        if times.dtype.kind in "mM":
            return np.ascontiguousarray(times)
        with np.errstate(invalid="ignore"):
            whole = np.ascontiguousarray(times, np.int64)
        if times.dtype.kind != "i" and (whole != times).any():
            wrong = times[np.argmax(whole != times)]
            raise BasecastError(f"{column.name} holds {wrong}; a time is a date or a whole number")
        return whole


def zone_of(dtype: Any) -> Any:
    """The time zone of a column's type, or None."""
    dtype = getattr(dtype, "pyarrow_dtype", dtype)
    return getattr(dtype, "tz", None) or getattr(dtype, "time_zone", None)


def cycles_of(dtype: Any) -> tuple[int, ...]:
    """The lengths of seasons, for a column of pandas periods."""
    unit = getattr(getattr(dtype, "freq", None), "name", "").partition("-")[0]
    return _PERIOD_CYCLES.get(unit, ())


def _refuse_missing(column: Any, missing: Any, lengths: Integers | None = None) -> None:
    if missing.any():
        row = missing.argmax() if lengths is None else offsets_of(lengths)[missing.argmax()]
        raise BasecastError(f"{column.name} is missing in row {row + 1}")


def _parse_dates(labels: Any, name: str) -> Times:
    texts = [str(label).strip() for label in labels]
    for text in texts:
        if not _ISO_8601.fullmatch(text):
            message = f"{name} holds {text!r}; convert the column to dates or to integers"
            raise BasecastError(message)
    try:
        return np.array(texts, "M8[us]")
    except ValueError as error:
        raise BasecastError(f"{name} holds a date that does not exist: {error}") from None


class Pandas(Frames):
    def __init__(self) -> None:
        super().__init__("pandas")

    def column(self, frame: Any, name: Any) -> Any:
        if name in frame.columns:
            if frame[name].ndim > 1:
                raise BasecastError(f"the frame has more than one column named {name!r}")
            return frame[name]
        return frame.index.get_level_values(name) if name in frame.index.names else None

    @staticmethod
    def _keys(column: Any) -> Any:
        """What is quickest to compare, and is equal only where the values are."""
        keys = column.array
        if column.dtype == "category":
            return keys.codes
        if hasattr(keys, "asi8"):
            return keys.asi8
        if isinstance(column.dtype, np.dtype) or getattr(column.dtype, "storage", "") == "python":
            keys = np.ascontiguousarray(keys)
            if keys.dtype.kind == "O":
                # Equal strings in a column are mostly one object, which its address stands for.
                return view(address(keys), keys.shape, np.intp, keys)
        return keys

    def changes(self, column: Any, lag: int) -> Integers:
        keys = self._keys(column)
        differs = keys[lag:] != keys[:-lag]
        if not isinstance(differs, np.ndarray):
            differs = differs.to_numpy(bool, na_value=True)
        return np.flatnonzero(differs)

    def factorize(self, column: Any, rows: Integers) -> tuple[Any, Integers]:
        # Hashing the keys first leaves only one value of each kind to be hashed itself.
        kinds, distinct = self.package.factorize(self._keys(column)[rows], use_na_sentinel=False)
        examples = np.empty(len(distinct), np.int64)
        examples[kinds] = rows
        codes, labels = self.rows(column, examples).factorize()
        return labels, codes[kinds]

    def rows(self, column: Any, rows: Integers) -> Any:
        return self.package.Series(column.array.take(rows), dtype=column.dtype, name=column.name)

    def frame(self, columns: Mapping[str, Any]) -> Any:
        return self.package.DataFrame(columns, copy=False)

    def numpy_times(self, column: Any) -> Times:
        if isinstance(column.dtype, self.package.PeriodDtype):
            _refuse_missing(column, np.asarray(column.isna()))
            return np.asarray(column.array.asi8)
        if column.dtype.kind == "M":
            return np.asarray(self.package.DatetimeIndex(column).values)
        if column.dtype.kind in "iuf" and not isinstance(column.dtype, np.dtype):
            _refuse_missing(column, np.asarray(column.isna()))
            return np.asarray(column, column.dtype.numpy_dtype)
        return np.asarray(column)

    def wall_clock(self, instants: Times, dtype: Any) -> Times:
        return np.asarray(self.time_column(instants, dtype, wall=False).tz_localize(None))

    def time_column(self, times: Times, dtype: Any, *, wall: bool) -> Any:
        if isinstance(dtype, self.package.PeriodDtype):
            return self.package.arrays.PeriodArray(times, dtype=dtype)
        if (zone := zone_of(dtype)) is None:
            return times
        index = self.package.DatetimeIndex(times)
        if wall:
            earlier = np.ones(len(times), bool)
            return index.tz_localize(zone, ambiguous=earlier, nonexistent="shift_forward")
        return index.tz_localize("UTC").tz_convert(zone)

    def take(self, labels: Any, indices: Integers) -> Any:
        return self.package.Index(labels, tupleize_cols=False).take(indices)


class Polars(Frames):
    def __init__(self) -> None:
        super().__init__("polars")

    def column(self, frame: Any, name: Any) -> Any:
        return frame[name] if name in frame.columns else None

    def changes(self, column: Any, lag: int) -> Integers:
        return np.asarray(column[lag:].ne_missing(column[:-lag]).arg_true(), np.int64)

    def factorize(self, column: Any, rows: Integers) -> tuple[Any, Integers]:
        values = column.gather(rows)
        labels = values.drop_nulls().unique(maintain_order=True)
        codes = np.arange(len(labels))
        if len(labels) < len(values):
            codes = values.replace_strict(labels, self.package.Series(codes), default=-1).to_numpy()
        return labels, codes

    def rows(self, column: Any, rows: Integers) -> Any:
        return column.gather(rows)

    def frame(self, columns: Mapping[str, Any]) -> Any:
        return self.package.DataFrame(columns)

    def numpy_times(self, column: Any) -> Times:
        if column.dtype.is_temporal() or column.dtype.is_numeric():
            return np.asarray(column.to_numpy())
        return np.empty(0, object)

    def wall_clock(self, instants: Times, dtype: Any) -> Times:
        return np.asarray(self.time_column(instants, dtype, wall=False).dt.replace_time_zone(None))

    def time_column(self, times: Times, dtype: Any, *, wall: bool) -> Any:
        column = self.package.Series(times)
        if (zone := zone_of(dtype)) is None:
            return column
        if not wall:
            return column.dt.replace_time_zone("UTC").dt.convert_time_zone(zone)
        rules = {"ambiguous": "earliest", "non_existent": "null"}
        later = column.dt.offset_by("1h").dt.replace_time_zone(zone, **rules)
        return column.dt.replace_time_zone(zone, **rules).fill_null(later)

    def take(self, labels: Any, indices: Integers) -> Any:
        return self.package.Series(labels).gather(indices)


def frames_of(data: object) -> Frames | None:
    """The package that `data` is a frame of."""
    if is_a(data, "pandas", "DataFrame"):
        return Pandas()
    return Polars() if is_a(data, "polars", "DataFrame") else None
