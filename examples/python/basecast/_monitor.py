"""A verdict on a live model."""

import ctypes
from dataclasses import dataclass
from typing import Any, Self, Unpack

from numpy.typing import ArrayLike

from . import _abi
from ._arrays import Floats, address, as_number, is_a, paired
from ._layout import layout_of
from ._library import BasecastError, Saved, encode, lib, method_index, read_text, record
from ._options import MonitorSettings, Names, Options, whole
from ._panel import read_series
from ._summary import Verdict, read_verdict


@dataclass(frozen=True)
class MonitorState:
    """How far a monitor has got, and how the model has done lately."""

    period: int
    lead: int
    seen: int  # points, with the history and those that had no actual
    next_test: int  # the verdict is next tested when this many have been scored
    has_won: bool
    lately_loses_to: str | None  # after a win, the baseline that it has begun to lose to
    recent_count: int
    recent_skill: float


class Monitor(Saved):
    """Runs baselines beside a live model. Its verdict may be read after every point. It pickles.

    The baselines, by default naive, seasonal_naive and auto, first learn from `history`.
    """

    _kind = "monitor"

    def __init__(
        self,
        methods: Names | None = None,
        history: ArrayLike = (),
        *,
        lead: int | None = None,
        **settings: Unpack[MonitorSettings],
    ) -> None:
        options = Options(methods, None, settings, MonitorSettings.__annotations__)
        if lead is not None and (options.horizon or options.gap):
            raise BasecastError("give lead, or else horizon and gap, whose sum it is")
        if lead is not None:
            options.take("horizon", lead)
        values = read_series(history, "history")
        self._create("create", address(values), len(values), options.address)

    @property
    def methods(self) -> list[str]:
        """The baselines, and then "model"."""
        return self._handle.names(lib.monitor_method_name)

    def observe(self, actual: float | None, forecast: float | None) -> Self:
        """Takes the next actual, with the forecast that was made for it. Either may be missing."""
        self._call(lib.monitor_observe, as_number(actual), as_number(forecast))
        return self

    def update(self, actuals: ArrayLike, forecasts: ArrayLike) -> Self:
        """Observes several pairs. If one is infinite, it takes none."""
        if is_a(actuals, "pandas", "Series") and layout_of(actuals, {}):
            actuals, forecasts = _in_order_of_time(actuals, forecasts)
        seen, made = paired(actuals=actuals, forecasts=forecasts)
        self._call(lib.monitor_update, address(seen), address(made), len(seen))
        return self

    def skip(self, count: int) -> Self:
        """Passes `count` points that have no value."""
        self._call(lib.monitor_skip, whole("count", count))
        return self

    def verdict(self) -> Verdict:
        """The verdict on all the points that were scored."""
        found = _abi.Verdict()
        with self._lock:
            self._call(lib.monitor_verdict, found.address)
            return read_verdict(found, self.methods, read_text(lib.monitor_sentence, self._handle))

    def describe(self) -> MonitorState:
        """How far it has got, and how the model has done lately."""
        info = _abi.MonitorInfo()
        self._call(lib.monitor_describe, info.address)
        rival = [*self.methods, None][info.lately_loses_to]
        return record(MonitorState, info, has_won=bool(info.has_won), lately_loses_to=rival)

    def score(self, metric: str = "rmse", method: str = "model") -> float:
        """A running score of the model or of a baseline, all on the same points."""
        index, found = method_index(self.methods, method), ctypes.c_double()
        self._call(lib.monitor_score, index, encode(metric), ctypes.byref(found))
        return found.value

    def __str__(self) -> str:
        return self.verdict().sentence


def _in_order_of_time(actuals: Any, forecasts: Any) -> tuple[Floats, Floats]:
    """Forecasts with times of their own are matched by those, and any others by position."""
    if not layout_of(forecasts, {}):
        forecasts = paired(actuals=actuals, forecasts=forecasts)[1]
    beside = type(actuals)(forecasts, actuals.index)
    return read_series(actuals, "actuals"), read_series(beside, "forecasts")
