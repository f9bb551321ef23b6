"""Carries an exception from a callback, past the library, to the caller.

When a ctypes callback raises, C receives an arbitrary return value and the exception is lost.
"""

import ctypes
import sys
import threading
from collections.abc import Callable
from typing import Any

from . import _abi
from ._library import BasecastError


class Callbacks:
    """Makes callbacks that cancel the call on any exception, and raises it on leaving `with`."""

    def __init__(self) -> None:
        self._raised: list[BaseException] = []
        self._pointers: list[Any] = []
        self._codes: set[object] = set()
        self._outer_hook: Callable[[Any], object] | None = None

    def make(self, prototype: Any, function: Callable[..., object]) -> int | None:
        """The address of a C function that passes its arguments after the first to `function`."""
        raised = self._raised

        def guarded(_context: int, *arguments: Any) -> int:
            try:
                if not raised:
                    function(*arguments)
            except BaseException as error:  # noqa: BLE001 - raised again in __exit__
                if isinstance(error, BasecastError) and error.status == "too_short":
                    return _abi.TOO_SHORT
                raised.append(error)
            return _abi.CANCELLED if raised else _abi.OK

        self._codes.add(guarded.__code__)
        self._pointers.append(prototype(guarded))
        return ctypes.c_void_p.from_buffer(self._pointers[-1]).value

    def _recover(self, lost: Any) -> None:
        # Python runs a pending signal handler as a function starts, before its `try`. So Ctrl-C
        # during the library's own work escapes `guarded`, and ctypes reports it here.
        if lost.exc_traceback and lost.exc_traceback.tb_frame.f_code in self._codes:
            self._raised.append(lost.exc_value)
        elif self._outer_hook:
            self._outer_hook(lost)

    def __enter__(self) -> None:
        if threading.current_thread() is threading.main_thread():
            self._outer_hook, sys.unraisablehook = sys.unraisablehook, self._recover

    def __exit__(self, *_: object) -> None:
        if self._outer_hook:
            sys.unraisablehook, self._outer_hook = self._outer_hook, None
        if self._raised:
            error = self._raised[0]
            self._raised.clear()
            raise error from error.__cause__
