"""Turns keyword arguments into the library's option structs."""

import ctypes
import operator
from collections.abc import Collection, Iterable, Mapping
from typing import Any, Literal, TypedDict

import numpy as np
from numpy.typing import ArrayLike

from . import _abi
from ._arrays import Floats, as_series, view
from ._library import BasecastError, encode, lib

Names = str | Iterable[str]
InstructionSet = Literal["best", "baseline", "avx2", "avx512"]
Loss = Literal["squared", "absolute"]


class _CommonSettings(TypedDict, total=False):
    horizon: int | None
    window: int | None
    instruction_set: InstructionSet | None


class _RunSettings(_CommonSettings, total=False):
    levels: ArrayLike | None
    quantiles: ArrayLike | None
    intervals: Literal["default", "empirical"] | None


class ForecasterSettings(_RunSettings, total=False):
    period: int | None


class MonitorSettings(_CommonSettings, total=False):
    period: int | None
    gap: int | None
    refit: int | None
    loss: Loss | None
    significance: float | None


class BacktestSettings(TypedDict, total=False):
    """How to read a backtest's frame."""

    forecast_col: str | list[str] | None
    backtest_id_col: str | list[str] | None
    backtest_time_col: str | None
    cutoff_col: str | None
    lead_col: str | None
    lead_from: Literal[0, 1] | None
    level: float | None
    leads: Any


class TableSettings(TypedDict, total=False):
    """How to read a frame."""

    id_col: str | list[str] | None
    time_col: str | None
    target_col: str
    repeats: Literal["sum", "mean", "last"] | None
    absent: Literal["zero", "missing"] | None
    missing: Iterable[str | float] | str | float | None
    dates: Literal["dmy", "mdy", "ymd"] | None
    calendar: Any


class ForecastSettings(_RunSettings, TableSettings, total=False):
    """The settings of forecast()."""

    period: int | Literal["auto"] | None
    threads: int | None


class Settings(ForecastSettings, BacktestSettings, total=False):
    """Those, and how to walk forward and judge."""

    test: int | ArrayLike | None
    step: int | None
    gap: int | None
    refit: int | None
    keep: Names | None
    loss: Loss | Literal["pinball"] | None
    significance: float | None
    seed: int | None
    weights: Any
    by: Any


_FROM_ZERO = {"gap", "seed", "fitted_parameters", "count"}
# These are read once the data is.
_OF_THE_DATA = {*TableSettings.__annotations__, *BacktestSettings.__annotations__, "weights", "by"}
_COUNTED = {"levels": "level_count", "quantiles": "quantile_count"}
_HOSTS = {name: _abi.Host(instruction_set=level) for name, level in _abi.INSTRUCTION_SETS.items()}


def host_address(name: str) -> int:
    return int(_choose("instruction_set", name, _HOSTS).address)


def instruction_set(widest: InstructionSet = "best") -> str:
    """The instruction set that calls use on this processor when they are held to `widest`."""
    return list(_HOSTS)[int(lib.instruction_set(host_address(widest)))]


def whole(name: str, value: Any) -> int:
    """Checked here because ctypes wraps a large integer, and the library reads 0 as a default."""
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    least = 0 if name in _FROM_ZERO else 1
    if not least <= number < (2**64 if name == "seed" else 2**63):
        problem = f"must be at least {least}" if number < least else "is too large"
        raise BasecastError(f"{name} is {number}, and {problem}")
    return number


def _choose(name: str, value: str, choices: Mapping[str, Any]) -> Any:
    if value not in choices:
        raise BasecastError(f"{name} is {value!r}; choose from {', '.join(choices)}")
    return choices[value]


def _split(names: Names) -> Iterable[str]:
    return map(str.strip, names.split(",")) if isinstance(names, str) else names


def fill(struct: _abi.Sized, settings: Mapping[str, Any]) -> _abi.Sized:
    """Sets the fields that hold a whole number or a choice; None leaves the default."""
    for name, value in settings.items():
        if value is not None:
            choices = _abi.CHOICES.get(name)
            setattr(struct, name, _choose(name, value, choices) if choices else whole(name, value))
    return struct


def check_keywords(settings: Mapping[str, Any], allowed: Collection[str]) -> None:
    for name in settings:
        if name not in allowed:
            raise TypeError(f"unexpected keyword {name!r}; use {', '.join(sorted(allowed))}")


class Options(_abi.Options):
    """basecast_options, with the arrays that it points to."""

    segmenting: tuple[str, list[str]] = ("", [])  # what the segments are, and their names

    def __init__(
        self,
        methods: Names | None,
        metrics: Names | None,
        settings: Mapping[str, Any],
        allowed: Collection[str],
    ) -> None:
        self.size = ctypes.sizeof(self)
        if methods is not None:
            self.methods = b",".join(map(encode, _split(methods)))
        if metrics is not None:
            self.metrics = b",".join(map(encode, _split(metrics)))
        check_keywords(settings, allowed)
        for name, value in settings.items():
            if value is not None and name not in _OF_THE_DATA:
                self.take(name, value)

    def take(self, name: str, value: Any) -> None:
        if name in _COUNTED:
            values = as_series(value, name).copy()
            self.set(**{name: values, _COUNTED[name]: len(values)})
        elif name == "keep":
            self.keep = sum({_choose(name, part, _abi.KEEPS) for part in _split(value)})
        elif name == "instruction_set":
            self.host = host_address(value)
        elif name == "significance":
            if not 0 < value < 1:
                raise BasecastError(f"significance is {value}, and must lie between 0 and 1")
            self.significance = value
        else:
            fill(self, {name: value})

    def probabilities(self, name: str) -> Floats:
        """The levels or the quantiles, which the library may have set."""
        return view(getattr(self, name), (getattr(self, _COUNTED[name]),), np.float64, self)

    @property
    def steps(self) -> int:
        """The horizon, with its default."""
        return int(self.horizon) or 1
