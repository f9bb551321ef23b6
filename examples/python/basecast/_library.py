"""Loads the shared library, calls it, and owns what it returns."""

import ctypes
import dataclasses
import importlib.resources
import itertools
import os
import sys
import threading
from collections.abc import Iterable
from typing import Any, ClassVar, Self, TypeVar

from . import _abi

Record = TypeVar("Record")

# The library's name inside a wheel, and its name when it is installed on the system.
_BUNDLED_NAME, _SYSTEM_NAME = {
    "darwin": ("libbasecast.dylib", "libbasecast.1.dylib"),
    "win32": ("libbasecast.dll", "libbasecast-1.dll"),
}.get(sys.platform, ("libbasecast.so", "libbasecast.so.1"))


class BasecastError(ValueError):
    """Input that basecast refuses. `status` is the cause as one word, such as "too_short"."""

    def __init__(self, message: str, status: str = "invalid_argument") -> None:
        super().__init__(message)
        self.status = status


class BasecastWarning(UserWarning):
    """Something in the data that a result rests on, and that deserves a look."""


def _find_library() -> str:
    """The file that BASECAST_LIBRARY names, or else the wheel's own, or else the system's."""
    if chosen := os.environ.get("BASECAST_LIBRARY"):
        return chosen
    bundled = importlib.resources.files(__package__) / _BUNDLED_NAME
    return str(bundled) if bundled.is_file() else _SYSTEM_NAME


class _Library:
    """`lib.name` is basecast_name(). ctypes releases the GIL around each call."""

    def __init__(self) -> None:
        try:
            self._file = ctypes.CDLL(_find_library())
        except OSError as error:
            message = f"{error}; install the basecast library, or set BASECAST_LIBRARY to its file"
            raise ImportError(message) from error

    def __getattr__(self, name: str) -> Any:
        function = getattr(self._file, "basecast_" + name)
        returned, arguments = _abi.PROTOTYPES[name]
        function.restype = _abi.TYPES[returned]
        function.argtypes = [_abi.TYPES[letter] for letter in arguments]
        setattr(self, name, function)
        return function


lib = _Library()


def status_name(status: int) -> str:
    return str(lib.status_name(status).decode())


def call(function: Any, *arguments: Any) -> None:
    """Calls a function whose last argument is an error, and raises that error."""
    error = _abi.Error()
    status = function(*arguments, ctypes.byref(error))
    if status != _abi.OK:
        message = error.message.decode(errors="replace")
        if status == _abi.NO_MEMORY:
            raise MemoryError(message)
        raise BasecastError(message, status_name(status))


def ask(answer: Record, function: Any, *arguments: Any) -> Record:
    """Calls a function whose last argument but one is its answer: a struct, a number, a handle."""
    call(function, *arguments, ctypes.byref(answer))  # type: ignore[arg-type]
    return answer


def read_text(function: Any, *arguments: Any) -> str:
    """Calls a function that writes a sentence."""
    buffer = ctypes.create_string_buffer(_abi.TEXT_CAPACITY)
    call(function, *arguments, buffer, len(buffer))
    return buffer.value.decode(errors="replace")


class Handle(ctypes.c_void_p):
    """An object of the library, destroyed with its last reference. It keeps `lender` alive."""

    def __init__(self, destroy: Any, lender: object = None) -> None:
        self._destroy, self._lender = destroy, lender

    def __del__(self) -> None:
        self._destroy(self)

    def names(self, getter: Any) -> list[str]:
        found = iter(map(getter, itertools.repeat(self), itertools.count()).__next__, None)
        return [name.decode(errors="replace") for name in found]


class Saved:
    """An object that pickles through the library's bytes. `_kind` starts its functions' names."""

    _kind: ClassVar[str]

    def _create(self, name: str, *arguments: Any) -> None:
        create, destroy = (getattr(lib, f"{self._kind}_{one}") for one in (name, "destroy"))
        self._handle = ask(Handle(destroy), create, *arguments)
        # Calls release the GIL, and an object that changes serves one thread at a time.
        self._lock = threading.RLock()

    def _call(self, function: Any, *arguments: Any) -> None:
        with self._lock:
            call(function, self._handle, *arguments)

    @classmethod
    def from_bytes(cls, saved: bytes) -> Self:
        """Restores what to_bytes() gave. A stream continues bit for bit."""
        saved, restored = memoryview(saved).tobytes(), cls.__new__(cls)
        restored._create("load", saved, len(saved), None)
        return restored

    def to_bytes(self) -> bytes:
        """A form that any host of the library can load."""
        save = getattr(lib, f"{self._kind}_save")
        with self._lock:
            length = ask(ctypes.c_int64(), save, self._handle, None, 0)
            buffer = ctypes.create_string_buffer(length.value)
            ask(length, save, self._handle, buffer, length)
        return buffer.raw

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)


def record(kind: type[Record], struct: ctypes.Structure, **replaced: Any) -> Record:
    """Copies a struct into the dataclass that has the same field names."""
    dataclass: Any = kind
    names = {field.name for field in dataclasses.fields(dataclass)} - set(replaced)
    return kind(**{name: getattr(struct, name) for name in names}, **replaced)


def encode(name: str) -> bytes:
    if not isinstance(name, str):
        raise TypeError(f"a name must be a string, not {name!r}; your own models go in `models`")
    if "\0" in name:
        raise BasecastError(f"the name {name!r} holds a NUL character")
    return name.encode()


def encode_label(label: Any) -> bytes | None:
    """The name of a column, which need not be a string, or None."""
    return None if label is None else encode(str(label))


def texts(labels: Iterable[Any]) -> Any:
    """An array of C strings."""
    encoded = [encode(str(label)) for label in labels]
    return (ctypes.c_char_p * len(encoded))(*encoded)


def method_index(methods: list[str], method: str) -> int:
    if method not in methods:
        raise BasecastError(f"there is no method {method!r}; see `methods`", "unknown_name")
    return methods.index(method)


def catalog() -> dict[str, str]:
    """Every method and suite as it is typed, with one line about it."""
    entries: dict[str, str] = {}
    summary = ctypes.c_char_p()
    while name := lib.catalog(len(entries), ctypes.byref(summary)):
        entries[name.decode()] = (summary.value or b"").decode()
    return entries


def reason(value: float) -> str:
    """Why a number from basecast is NaN, such as "zero_actual"; "ok" if it is not."""
    return status_name(lib.reason(float(value)))
