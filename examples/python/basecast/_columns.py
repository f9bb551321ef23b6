"""Describes a numpy array or a pandas column to the library, without a copy where it can."""

import sys
from datetime import tzinfo
from typing import Any

import numpy as np

from . import _abi
from ._arrays import address, is_a, offsets_of, view
from ._zones import zone_named

# numpy's types, and their format strings in the Arrow C data interface.
_NUMBERS = ("b1", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8")
_UNITS = ("s", "ms", "us", "ns")
FORMATS = {
    **dict(zip(_NUMBERS, "CcsilCSILefg", strict=True)),
    **{f"M8[{unit}]": f"ts{unit[0]}:" for unit in _UNITS},
    **{f"m8[{unit}]": f"tD{unit[0]}" for unit in _UNITS},
}


class Column(_abi.Column):
    """basecast_column, with the memory that it points to."""

    zone: tzinfo | None = None
    periods: Any = None  # the type of a column of pandas periods

    def __init__(self, name: str, values: Any) -> None:
        super().__init__()
        self._held: list[object] = []
        self.name, self.length, dtype = name.encode(), len(values), values.dtype
        if is_a(values, "numpy.ma", "MaskedArray"):
            self._point("mask", np.ma.getmaskarray(values))
        if isinstance(dtype, np.dtype) and dtype.kind in "biufmMS":
            self._plain(np.asarray(values))
        elif isinstance(values, np.ndarray) and "pandas" not in sys.modules:
            self._text(np.asarray(values).tolist())
        elif isinstance(dtype, np.dtype):
            self._boxed(np.ascontiguousarray(values, object))
        else:
            self._extension(values.array, sys.modules["pandas"])

    def _point(self, field: str, array: Any) -> None:
        self._held.append(array := np.require(array, array.dtype.newbyteorder("="), ["C", "A"]))
        setattr(self, field, address(array))

    def _plain(self, array: Any) -> None:
        kind, code = array.dtype.kind, array.dtype.str[1:]
        if kind in "mMf" and code not in FORMATS:
            array = array.astype(code := "f8" if kind == "f" else f"{kind}8[s]")
        form = f"w:{array.itemsize}" if kind == "S" else FORMATS[code]
        self.format = f"{form}{self.zone or ''}".encode()
        self._point("data", array)

    def _text(self, labels: list[Any]) -> None:
        """The library reads numbers and dates from their text too."""
        if labels and isinstance(labels[0], bytes):
            labels = [
                x.decode(errors="backslashreplace") if isinstance(x, bytes) else x for x in labels
            ]
        texts: list[Any] = list(map(str, labels))
        data = (joined := "".join(texts)).encode(errors="backslashreplace")
        if len(data) != len(joined):
            texts = [text.encode(errors="backslashreplace") for text in texts]
        if not self.mask:
            self._point("mask", np.array([one is None or one != one for one in labels], bool))
        self._point("data", np.frombuffer(data, np.uint8))
        self._point("offsets", offsets_of(np.fromiter(map(len, texts), np.int64, len(texts))))
        self.format = b"U"

    def _boxed(self, objects: Any) -> None:
        # Equal objects in a column are mostly one object, which its address stands for.
        keys = view(address(objects), objects.shape, np.intp, objects)
        codes, examples = _factorize(keys)
        labels = sys.modules["pandas"].Series(objects[examples], dtype=object)
        self._coded(codes, labels)

    def _coded(self, codes: Any, labels: Any) -> None:
        """Each row is labels[code], or null if its code is negative."""
        if labels.dtype == object and not isinstance(next(iter(labels), ""), str):
            is_boolean = sys.modules["pandas"].api.types.infer_dtype(labels) == "boolean"
            labels = labels.astype("boolean") if is_boolean else labels.infer_objects()
        if is_a(labels.dtype, "pandas", "PeriodDtype"):
            self.periods, labels = labels.dtype, np.asarray(labels.array.to_timestamp())
        if labels.dtype.kind in "biufmM" and not _is_arrow(labels.dtype):
            dictionary = Column("", labels)
        else:
            dictionary = Column("", np.ma.array(np.zeros(len(labels)), mask=labels.isna()))
            dictionary._text(labels.tolist())
        self._plain(codes)
        self._held.append(dictionary)
        self.dictionary, self.zone = dictionary.address, dictionary.zone

    def _extension(self, array: Any, pandas: Any) -> None:
        dtype = array.dtype
        if _is_arrow(dtype):
            self._arrow(sys.modules["pyarrow"], array)
        elif isinstance(dtype, pandas.CategoricalDtype):
            self._coded(array.codes, array.categories)
        elif isinstance(dtype, pandas.PeriodDtype):
            codes, examples = _factorize(array.asi8)
            self._coded(codes, pandas.Series(array[examples]))
        elif isinstance(dtype, pandas.DatetimeTZDtype):
            self.zone = dtype.tz
            self._plain(pandas.DatetimeIndex(array).values)
        elif hasattr(dtype, "numpy_dtype"):
            self._point("mask", np.asarray(array.isna()))
            self._plain(array.to_numpy(dtype.numpy_dtype, na_value=0))
        else:
            self._boxed(np.ascontiguousarray(array, object))

    def _arrow(self, arrow: Any, values: Any) -> None:
        array = arrow.array(values)
        if is_periods(array.type):
            self._extension(array.to_pandas().array, sys.modules["pandas"])
            return
        if arrow.types.is_dictionary(array.type):
            array = array.cast(array.type.value_type)
        if array.null_count:
            self._point("mask", np.asarray(array.is_null()))
        if "string" not in str(array.type) or arrow.types.is_nested(array.type):
            self.zone = zone_named(getattr(array.type, "tz", None))
            plain = np.asarray(array)
            (self._boxed if plain.dtype == object else self._plain)(np.ascontiguousarray(plain))
            return
        text = array.cast(arrow.large_string())
        self._held.append(text := text.combine_chunks() if hasattr(text, "chunks") else text)
        _, offsets, data = text.buffers()
        self.format, self.data = b"U", None if data is None else data.address
        self.offsets = None if offsets is None else offsets.address + 8 * text.offset


def is_periods(arrow_type: Any) -> bool:
    """Whether it holds pandas periods, which Arrow stores as bare counts."""
    return getattr(arrow_type, "extension_name", None) == "pandas.period"


def _is_arrow(dtype: Any) -> bool:
    return str(getattr(dtype, "storage", "")).startswith("pyarrow")


def _factorize(keys: Any) -> tuple[Any, Any]:
    """A code for each key, and a row with each code. Long runs get a code each, with no hashing."""
    changes = keys[1:] != keys[:-1]
    if 8 * np.count_nonzero(changes) < len(changes):
        rows = np.append(0, np.flatnonzero(changes) + 1)
        codes = np.arange(len(rows), dtype=np.min_scalar_type(len(rows)))
        return codes.repeat(np.diff(rows, append=len(keys))), rows
    codes, distinct = sys.modules["pandas"].factorize(keys, size_hint=1024)
    rows = np.empty(len(distinct), np.int64)
    rows[codes] = np.arange(len(keys))
    return codes, rows
