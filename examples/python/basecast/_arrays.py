"""Moves numbers between numpy and the library, without a copy where the layout allows."""

import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._library import BasecastError

Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]


def is_a(value: object, module: str, kind: str) -> bool:
    """isinstance() for a class of an optional package, without importing the package."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def is_null(item: object) -> bool:
    is_nan = isinstance(item, float) and item != item
    return is_nan or item is None or type(item).__name__ in {"NAType", "NaTType"}


def listed(given: Any) -> list[Any]:
    """None, one name or mark, or a collection of them."""
    is_one = isinstance(given, str) or not np.iterable(given)
    return [] if given is None else [given] if is_one else list(given)


def as_floats(data: Any, name: str) -> Floats:
    """Contiguous float64, with NaN wherever the data marks a value as missing."""
    is_floats = type(data) is np.ndarray and data.dtype == np.float64
    if is_floats and data.flags.c_contiguous and data.flags.aligned:
        return data  # type: ignore[no-any-return]
    try:
        array = np.asarray(_unmask(data))
        if array.dtype.kind == "O" and "pandas" in sys.modules:
            array = np.where(sys.modules["pandas"].isna(array), np.nan, array)
        if array.dtype.kind in "biufO":
            return np.require(array, np.float64, ["C", "A"])
        cause = f"its type is {array.dtype}"
    except (TypeError, ValueError) as error:
        cause = str(error)
    raise BasecastError(f"{name} must hold real numbers: {cause}")


def _unmask(data: Any) -> Any:
    if isinstance(data, list | tuple) and data and np.ndim(data[0]) > 0:
        return [one if type(one) is np.ndarray else _unmask(one) for one in data]
    if is_a(data, "numpy.ma", "MaskedArray") and data.dtype.kind in "biufO":
        return data.astype(np.float64).filled(np.nan)
    if is_a(data, "pyarrow", "ChunkedArray") and hasattr(data.type, "index_type"):
        return data.cast(data.type.value_type)  # numpy would get a value for a dictionary's null
    if is_a(data, "polars", "Series") and data.dtype.is_numeric():
        return data.cast(float).to_numpy()
    nullable = is_a(data, "pandas", "Series") and not isinstance(data.dtype, np.dtype)
    if nullable and data.dtype.kind in "biuf":
        return data.to_numpy(np.float64, na_value=np.nan)
    return data


def as_series(data: Any, name: str) -> Floats:
    """One row of numbers; a lone number is a row of one."""
    array = as_floats(data, name)
    if array.ndim > 1:
        raise BasecastError(f"{name} must have one dimension, but its shape is {array.shape}")
    return array if array.ndim else array.reshape(1)


def as_number(value: Any) -> float:
    return value if isinstance(value, float | int) else float(as_floats(value, "the value").item())


def paired(**given: Any) -> list[Floats]:
    arrays = {name: as_series(values, name) for name, values in given.items()}
    if len({len(array) for array in arrays.values()}) > 1:
        lengths = ", ".join(f"{name} has {len(array)}" for name, array in arrays.items())
        raise BasecastError(f"the lengths differ: {lengths}")
    return list(arrays.values())


def address(array: NDArray[Any]) -> int:
    """The caller keeps the array alive for as long as the address is in use."""
    return array.ctypes.data


class _Memory:
    def __init__(self, interface: dict[str, Any], owner: object) -> None:
        self.__array_interface__ = interface
        self.owner = owner


def view(start: int, shape: tuple[int, ...], dtype: DTypeLike, owner: object) -> NDArray[Any]:
    """A read-only array over memory that `owner` holds; the array keeps `owner` alive."""
    if 0 in shape:
        return np.empty(shape, dtype)
    typestr = np.dtype(dtype).str
    interface = {"version": 3, "data": (start, True), "shape": shape, "typestr": typestr}
    return np.asarray(_Memory(interface, owner))


def offsets_of(lengths: Any) -> Integers:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def positions(offsets: Integers) -> tuple[Integers, Integers]:
    """For each item of the series that `offsets` part: its series, and its place in that."""
    series = np.arange(len(offsets) - 1).repeat(np.diff(offsets))
    return series, np.arange(len(series)) - offsets[series]


def as_list(column: Any) -> list[Any]:
    name = next(one for one in ("to_pylist", "to_list", "tolist") if hasattr(column, one))
    return list(getattr(column, name)())
