"""Describes a numpy array or a pandas column to the library, without a copy where it can."""

import sys
from datetime import tzinfo
from typing import Any

import numpy as np

from . import _abi
from ._arrays import address, is_a, is_null, offsets_of, view
from ._zones import zone_named

# numpy's types, and their format strings in the Arrow C data interface.
_NUMBERS = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
_UNITS = ("s", "ms", "us", "ns")
FORMATS = {
    **dict(zip(_NUMBERS, "CcsilCSILefg", strict=True)),
    **{f"M8[{unit}]": f"ts{unit[0]}:" for unit in _UNITS},
    **{f"m8[{unit}]": f"tD{unit[0]}" for unit in _UNITS},
}
_FEW_REFERENCES = 8


class Column(_abi.Column):
    """basecast_column, with the memory that it points to."""

    zone: tzinfo | None = None
    periods: Any = None  # the type of a column of pandas periods

    def __init__(self, name: str, values: Any) -> None:
        super().__init__(name=name.encode(), length=len(values))
        self.source = values
        if is_a(values, "numpy.ma", "MaskedArray"):
            self.set(mask=np.ascontiguousarray(np.ma.getmaskarray(values)))
        if isinstance(values, list):
            self._text(values)
        elif not isinstance(values.dtype, np.dtype):
            self._extension(values.array, sys.modules["pandas"])
        elif values.dtype.kind in "biufmMS":
            self._plain(np.asarray(getattr(values, "values", values)))
        elif values.dtype.kind == "O" and "pandas" in sys.modules:
            self._boxed(getattr(values, "values", values))
        else:
            self._text(values.tolist())

    def _plain(self, array: Any) -> None:
        kind, code = array.dtype.kind, array.dtype.str[1:]
        if kind in "mMf" and code not in FORMATS:
            code = "f8" if kind == "f" else f"{kind}8[s]"
        form = f"w:{array.itemsize}" if kind == "S" else FORMATS[code]
        self.set(format=f"{form}{self.zone or ''}".encode(), data=np.ascontiguousarray(array, code))

    def _text(self, labels: list[Any]) -> None:
        """The library reads numbers and dates from their text too."""
        try:
            joined = "".join(labels)
        except TypeError:
            self.set(mask=np.fromiter(map(is_null, labels), bool, len(labels)))
            joined = "".join(labels := list(map(_as_text, labels)))
        data = joined.encode(errors="backslashreplace")
        if len(data) != len(joined):
            labels = [text.encode(errors="backslashreplace") for text in labels]
        offsets = offsets_of(np.fromiter(map(len, labels), np.int64, len(labels)))
        self.set(format=b"U", data=np.frombuffer(data, np.uint8), offsets=offsets)

    def _boxed(self, values: Any) -> None:
        """Equal objects in a column are mostly one object, which its address stands for."""
        objects = np.ascontiguousarray(values, object)
        middle = objects[len(objects) // 2] if len(objects) else None
        if type(middle) is str and sys.getrefcount(middle) < _FEW_REFERENCES:
            self._text(values.tolist())  # each row has a string of its own
        else:
            codes, rows = _factorize(view(address(objects), objects.shape, np.intp, objects))
            self._coded(codes, objects[rows])

    def _coded(self, codes: Any, labels: Any) -> None:
        """Each row is labels[code], or null if its code is negative."""
        pandas = sys.modules["pandas"]
        if labels.dtype == object and not isinstance(next(iter(labels), ""), str):
            labels = pandas.Series(labels, dtype=object)
            is_boolean = pandas.api.types.infer_dtype(labels) == "boolean"
            labels = labels.astype("boolean") if is_boolean else labels.infer_objects()
        if isinstance(labels.dtype, pandas.PeriodDtype):
            self.periods, labels = labels.dtype, pandas.PeriodIndex(labels).to_timestamp()
        is_plain = labels.dtype.kind in "biufmM" and not _is_arrow(labels.dtype)
        dictionary = Column("", labels if is_plain else labels.tolist())
        self._plain(codes)
        self.set(dictionary=dictionary)
        self.zone = dictionary.zone

    def _extension(self, array: Any, pandas: Any) -> None:
        dtype = array.dtype
        if _is_arrow(dtype):
            self._arrow(sys.modules["pyarrow"], array)
        elif isinstance(dtype, pandas.CategoricalDtype):
            self._coded(array.codes, array.categories)
        elif isinstance(dtype, pandas.PeriodDtype):
            codes, rows = _factorize(array.asi8)
            self._coded(codes, array[rows])
        elif isinstance(dtype, pandas.DatetimeTZDtype):
            self.zone = dtype.tz
            self._plain(pandas.DatetimeIndex(array).values)
        elif hasattr(dtype, "numpy_dtype"):
            self.set(mask=np.ascontiguousarray(array.isna()))
            self._plain(array.to_numpy(dtype.numpy_dtype, na_value=0))
        else:
            self._boxed(array)

    def _arrow(self, arrow: Any, values: Any) -> None:
        array = arrow.array(values)
        if is_periods(array.type):
            self._extension(array.to_pandas().array, sys.modules["pandas"])
            return
        if arrow.types.is_dictionary(array.type):
            array = array.cast(array.type.value_type)
        if array.null_count:
            self.set(mask=np.asarray(array.is_null()))
        if "string" not in str(array.type) or arrow.types.is_nested(array.type):
            self.zone = zone_named(getattr(array.type, "tz", None))
            plain = np.asarray(array)
            (self._boxed if plain.dtype == object else self._plain)(plain)
            return
        text = array.cast(arrow.large_string())
        self._owner = text = text.combine_chunks() if hasattr(text, "chunks") else text
        _, offsets, data = text.buffers()
        self.format, self.data = b"U", None if data is None else data.address
        self.offsets = None if offsets is None else offsets.address + 8 * text.offset


def _as_text(label: object) -> str:
    return label.decode(errors="backslashreplace") if isinstance(label, bytes) else str(label)


def is_periods(arrow_type: Any) -> bool:
    """Whether it holds pandas periods, which Arrow stores as bare counts."""
    return getattr(arrow_type, "extension_name", None) == "pandas.period"


def _is_arrow(dtype: Any) -> bool:
    return str(getattr(dtype, "storage", "")).startswith("pyarrow")


def _factorize(keys: Any) -> tuple[Any, Any]:
    """A code for each key, and a row with each code. Long runs get a code each, with no hashing."""
    is_edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    if len(edges := is_edge.nonzero()[0]) <= 2 + len(keys) // 8:
        codes = np.arange(len(edges) - 1, dtype=np.min_scalar_type(len(edges)))
        return codes.repeat(edges[1:] - edges[:-1]), edges[:-1]
    codes, distinct = sys.modules["pandas"].factorize(keys, size_hint=1024)
    rows = np.empty(len(distinct), np.int64)
    rows[codes] = np.arange(len(keys))
    return codes, rows
