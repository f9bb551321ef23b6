"""What a Forecaster and a Monitor share: a handle behind a lock, and a snapshot."""

import threading
from typing import Any, ClassVar, Self

from ._library import Handle, ask, call, lib
from ._options import whole


class Stream:
    """`_kind` is the prefix of its functions in the library."""

    _kind: ClassVar[str]

    def _function(self, name: str) -> Any:
        return getattr(lib, f"{self._kind}_{name}")

    def _create(self, name: str, *arguments: Any) -> None:
        self._handle = ask(Handle(self._function("destroy")), self._function(name), *arguments)
        # Calls release the GIL, and the library's object serves one thread at a time.
        self._lock = threading.RLock()

    def _call(self, function: Any, *arguments: Any) -> None:
        with self._lock:
            call(function, self._handle, *arguments)

    @classmethod
    def from_bytes(cls, snapshot: bytes) -> Self:
        """Restores a snapshot, which continues bit for bit."""
        snapshot = memoryview(snapshot).tobytes()
        restored = cls.__new__(cls)
        restored._create("load", snapshot, len(snapshot), None)
        return restored

    def to_bytes(self) -> bytes:
        """A snapshot that any host of the library can load."""
        with self._lock:
            return self._handle.save(self._function("save"))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)

    def skip(self, count: int) -> Self:
        """Passes `count` points that have no value."""
        self._call(self._function("skip"), whole("count", count))
        return self
