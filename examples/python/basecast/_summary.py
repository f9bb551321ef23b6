"""Summaries of panels, and verdicts."""

import ctypes
import itertools
import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from . import _abi
from ._arrays import Floats, Integers, address
from ._frames import Frame
from ._library import (
    BasecastError,
    Saved,
    ask,
    call,
    lib,
    method_index,
    read_text,
    reason,
    record,
    status_name,
)

VERDICT_NUMBERS = ("skill", "skill_low", "skill_high", "p_value", "p_value_loses")
_PRINTED_BASELINES = 10


# In both records, the fields that a pickle of 1.0.0 lacks need defaults.
@dataclass(frozen=True)
class Verdict:
    """Whether a model "beats" every baseline, "loses", is "inconclusive" or "failed"."""

    outcome: str
    baseline: str | None  # the toughest one
    skill: float  # 1 - score / baseline_score
    skill_low: float
    skill_high: float
    p_value: float  # for "beats"
    p_value_loses: float
    count: int  # points compared; for a panel, series
    left_out: int
    reason: str  # why there was no test or it cannot decide, or "ok"
    score: float = math.nan
    baseline_score: float = math.nan
    total_baseline: str | None = None  # the one with the least total loss, in the data's units
    total_skill: float = math.nan
    loses_to: str | None = None
    forecast_count: int = 0
    filled_count: int = 0  # forecasts that the model left out
    sentence: str = ""


def read_verdict(found: _abi.Sized, methods: list[str], sentence: str = "") -> Verdict:
    names, outcome = [*methods, None], lib.verdict_name(found.outcome).decode()
    words = {one: names[getattr(found, one)] for one in ("baseline", "total_baseline", "loses_to")}
    words |= {"outcome": outcome, "reason": status_name(found.reason), "sentence": sentence}
    return record(Verdict, found, **words)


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
    fallbacks: int = 0
    score: float = math.nan  # what ranks it
    same_as: str | None = None
    own_intervals: bool = False  # if not, they come from its past errors


def _columns_of(rows: list[dict[str, Any]]) -> dict[str, Any]:
    return {name: [row[name] for row in rows] for name in (rows[0] if rows else ())}


class Summary(Saved):
    """A panel's results at a size that does not grow with the series. It never changes.

    Summaries of separate runs with the same settings merge into what one run would give.
    """

    _kind = "summary"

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
    def models(self) -> list[str]:
        """The names of the models that have a verdict."""
        return self.methods[len(self.methods) - int(lib.summary_model_count(self._handle)) :]

    @property
    def score_name(self) -> str:
        """What the `score` of a standing is, such as "scaled rmse"."""
        return str(self._overview.score_name.decode())

    @property
    def pick(self) -> str | None:
        """The one baseline that did best before the test span. An evaluation needs keep="picks"."""
        return self.methods[self._overview.pick] if self._overview.pick >= 0 else None

    @property
    def headline(self) -> str:
        """The score to beat, the baseline that set it, and the pick, in words."""
        return read_text(lib.summary_headline, self._handle)

    @property
    def warnings(self) -> list[str]:
        """What looks wrong in the data or in a model."""
        texts = (read_text(lib.summary_warning, self._handle, at) for at in itertools.count())
        return list(itertools.takewhile(bool, texts))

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

    @property
    def pooled(self) -> dict[str, Floats]:
        """By metric: [method], over all the points of all the series together."""
        rows = np.empty((len(self.metrics), len(self.methods)))
        for metric, row in enumerate(rows):
            call(lib.summary_pooled, self._handle, metric, address(row), len(row))
        return dict(zip(self.metrics, rows, strict=True))

    def rank(self) -> list[str]:
        """The methods by the `score` of their standings; those scored on fewer series come last."""
        order = np.empty(len(self.methods), np.int32)
        call(lib.summary_rank, self._handle, address(order), len(order))
        return [self.methods[index] for index in order]

    def leaders(self) -> list[str]:
        """The same, without the baselines that have no score or repeat an earlier one."""
        order = np.empty(len(self.methods), np.int32)
        count = ask(ctypes.c_int64(), lib.summary_leaders, self._handle, address(order), len(order))
        return [self.methods[index] for index in order[: count.value]]

    def standing(self, method: str) -> Standing:
        """Its score, and its skill, win rate and OWA against the reference."""
        index = method_index(self.methods, method)
        found = ask(_abi.Standing(), lib.summary_standing, self._handle, index)
        same_as = self.methods[found.same_as] if found.same_as >= 0 else None
        return record(Standing, found, same_as=same_as, own_intervals=bool(found.own_intervals))

    def verdict(self, model: str | None = None) -> Verdict:
        """One verdict over all the series of a comparison."""
        index = self._model_index(model)
        found = ask(_abi.Verdict(), lib.summary_verdict, self._handle, index)
        sentence = read_text(lib.summary_sentence, self._handle, index)
        return read_verdict(found, self.methods, sentence)

    def breakdown(self, by: Literal["step"] = "step") -> Any:
        """A pandas frame with a row for each model and lead time, with its skill and verdict."""
        if by != "step":
            raise BasecastError("a summary does not know its segments; ask the comparison")
        return Frame({}).make(self._breakdown())

    def to_frame(self) -> Any:
        """A pandas frame with a row for each method: its means and its standing."""
        standings = _columns_of([asdict(self.standing(one)) for one in self.methods])
        return Frame({}).make({"method": self.methods, **self.means, **standings})

    def _model_index(self, model: str | None) -> int:
        if model is None and len(self.models) == 1:
            return 0
        if model not in self.models:
            raise BasecastError(f"model is {model!r}; there are verdicts on {self.models}")
        return self.models.index(str(model))

    def _breakdown(self, title: str = "step", segments: list[str] | None = None) -> dict[str, Any]:
        by, rows = _abi.BY_STEP if segments is None else _abi.BY_SEGMENT, []
        count, found = lib.summary_row_count(self._handle, by), _abi.Verdict()
        shown = *VERDICT_NUMBERS, "loses_to", "reason"
        for (model, name), row in itertools.product(enumerate(self.models), range(count)):
            call(lib.summary_breakdown, self._handle, by, row, model, found.address)
            verdict = read_verdict(found, self.methods)
            cells = {"verdict": verdict.outcome, "baseline": verdict.baseline}
            cells |= {"n": found.forecast_count} | {one: getattr(verdict, one) for one in shown}
            label = "segment" if title == "model" or title in cells else title
            steps = {"step": found.first, "last_step": found.last}
            place = steps if segments is None else {label: segments[row]}
            rows.append({"model": name, **place, **cells})
        return _columns_of(rows)

    @cached_property
    def _overview(self) -> _abi.Sized:
        return ask(_abi.Overview(), lib.summary_describe, self._handle)

    def _means(self, metric: int) -> tuple[Floats, Integers]:
        means, counts = np.empty(len(self.methods)), np.empty(len(self.methods), np.int64)
        call(lib.summary_means, self._handle, metric, address(means), address(counts))
        return means, counts

    def _ranking(self) -> str:
        shown, means = {}, self.means
        for name, pooled in self.pooled.items():
            can_pool = all(reason(score) != "unsupported" for score in pooled)
            prefix = "" if self.series_count <= 1 else "pooled " if can_pool else "mean "
            shown[prefix + name] = pooled if can_pool else means[name]
        shown.pop(self.score_name, None)
        bands = any(":" in one or one in {"crps", "pinball"} for one in means)
        rows = [["", "method", self.score_name, *shown, *["intervals"] * bands]]
        for place, name in enumerate(self.leaders(), 1):
            if place <= _PRINTED_BASELINES or name in self.models:
                standing, index = self.standing(name), self.methods.index(name)
                scores = standing.score, *(one[index] for one in shown.values())
                rows.append([str(place), name, *(f"{score:#.4g}".rstrip(".") for score in scores)])
                filled = self.verdict(name).filled_count if name in self.models else 0
                own = f"own, {filled} filled in" if filled else "own"
                rows[-1] += [own if standing.own_intervals else "from errors"] * bands
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        line = "  ".join(f"{{:{'<' if at == 1 else '>'}{one}}}" for at, one in enumerate(widths))
        return "\n".join(line.format(*row) for row in rows)

    def __str__(self) -> str:
        sentences = [self.verdict(model).sentence for model in self.models]
        warnings = "\n".join(f"warning: {one}" for one in self.warnings)
        return "\n\n".join(filter(None, [*sentences, self.headline, self._ranking(), warnings]))

    def __repr__(self) -> str:
        return f"<Summary of {self.series_count} series, {len(self.methods)} methods>"
