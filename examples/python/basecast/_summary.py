"""Summaries of panels, and verdicts."""

import ctypes
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from . import _abi
from ._arrays import Floats, Integers, address
from ._frames import Pandas
from ._library import BasecastError, Handle, call, lib, record, status_name


@dataclass(frozen=True)
class Verdict:
    """Whether a model "beats" every baseline, "loses", is "inconclusive" or "failed"."""

    outcome: str
    baseline: str | None  # the toughest one
    skill: float  # 1 - the model's score over that baseline's
    skill_low: float
    skill_high: float
    p_value: float  # for "beats"
    p_value_loses: float
    count: int  # points compared; for a panel, series
    left_out: int
    reason: str  # why there was no test, or "ok"


def read_verdict(found: _abi.Verdict, methods: list[str]) -> Verdict:
    return record(
        Verdict,
        found,
        outcome=lib.verdict_name(found.outcome).decode(),
        baseline=methods[found.baseline] if found.baseline >= 0 else None,
        reason=status_name(found.reason),
    )


@dataclass(frozen=True)
class Standing:
    """How a method stands against the reference, over the series of a panel."""

    count: int
    left_out: int
    skill: float
    skill_low: float
    skill_high: float
    win_rate: float
    owa: float
    fallbacks: int


class Summary:
    """A panel's results at a size that does not grow with the series. It never changes.

    Summaries of separate runs with the same settings merge into what one run would give.
    """

    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    @classmethod
    def from_bytes(cls, saved: bytes) -> "Summary":
        """Restores what to_bytes() gave."""
        saved = memoryview(saved).tobytes()
        return cls(Handle(lib.summary_destroy).fill(lib.summary_load, saved, len(saved), None))

    def to_bytes(self) -> bytes:
        """The summary in a form that any host of the library can load."""
        return self._handle.save(lib.summary_save)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_bytes, (self.to_bytes(),)

    def merge(self, *others: "Summary") -> "Summary":
        """A new summary of these series and those of `others`."""
        merged = self.from_bytes(self.to_bytes())
        for other in others:
            if not isinstance(other, Summary):
                raise TypeError(f"a summary merges with summaries, not with {other!r}")
            call(lib.summary_merge, merged._handle, other._handle)
        return merged

    @property
    def series_count(self) -> int:
        """How many series it covers."""
        return int(lib.summary_series_count(self._handle))

    @cached_property
    def methods(self) -> list[str]:
        """The names of the methods, then of the models."""
        return self._handle.names(lib.summary_method_name)

    @cached_property
    def metrics(self) -> list[str]:
        """The names of the metrics."""
        return self._handle.names(lib.summary_metric_name)

    @property
    def reference(self) -> str:
        """The method that standings are measured against."""
        return self.methods[int(lib.summary_reference(self._handle))]

    @property
    def means(self) -> dict[str, Floats]:
        """By metric: [method], the mean over the series where it is defined."""
        return {name: self._means(index)[0] for index, name in enumerate(self.metrics)}

    @property
    def counts(self) -> dict[str, Integers]:
        """By metric: [method], the series where it is defined."""
        return {name: self._means(index)[1] for index, name in enumerate(self.metrics)}

    def rank(self) -> list[str]:
        """The methods by the mean of the first metric; those scored on fewer series come last."""
        order = np.empty(len(self.methods), np.int32)
        call(lib.summary_rank, self._handle, address(order), len(order))
        return [self.methods[index] for index in order]

    def standing(self, method: str) -> Standing:
        """Skill, win rate and OWA against the reference."""
        if method not in self.methods:
            raise BasecastError(f"the summary has no method {method!r}", "unknown_name")
        found = _abi.Standing()
        call(lib.summary_standing, self._handle, self.methods.index(method), ctypes.byref(found))
        return record(Standing, found)

    def verdict(self, model: str | None = None) -> Verdict:
        """One verdict over all the series of a comparison."""
        verdicts = self._verdicts
        if model is None and len(verdicts) == 1:
            (model,) = verdicts
        if model not in verdicts:
            raise BasecastError(f"model is {model!r}; the summary has verdicts on {list(verdicts)}")
        return verdicts[str(model)]

    def to_frame(self) -> Any:
        """A pandas frame with a row for each method: its means and its standing."""
        frames = Pandas()
        means = frames.frame({"method": self.methods, **self.means})
        return means.join(frames.package.DataFrame([self.standing(one) for one in self.methods]))

    @cached_property
    def _verdicts(self) -> dict[str, Verdict]:
        count = int(lib.summary_model_count(self._handle))
        verdicts: dict[str, Verdict] = {}
        for model, name in enumerate(self.methods[len(self.methods) - count :]):
            found = _abi.Verdict()
            call(lib.summary_verdict, self._handle, model, ctypes.byref(found))
            verdicts[name] = read_verdict(found, self.methods)
        return verdicts

    def _means(self, metric: int) -> tuple[Floats, Integers]:
        means, counts = np.empty(len(self.methods)), np.empty(len(self.methods), np.int64)
        call(lib.summary_means, self._handle, metric, address(means), address(counts))
        return means, counts

    def __repr__(self) -> str:
        return f"<Summary of {self.series_count} series, {len(self.methods)} methods>"
