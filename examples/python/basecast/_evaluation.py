"""The results of evaluate() and compare()."""

import ctypes
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi, _plots
from ._arrays import Floats, Integers, address
from ._library import BasecastError, Handle, call, encode, lib, record
from ._plan import Origins, Plan
from ._results import ByMethod, Result, status_names
from ._summary import Summary, Verdict, read_verdict

_VERDICT = np.dtype([*_abi.Sized._fields_, *_abi.Verdict._fields_])


class Evaluation(Result):
    """Scores of methods and models on the same points."""

    entry = "evaluate"

    @cached_property
    def metrics(self) -> list[str]:
        """The expanded names; the first ranks the methods."""
        return self._handle.names(lib.result_metric_name)

    @cached_property
    def scores(self) -> dict[str, Floats]:
        """By metric: [series, method], pooled over origins and steps. Undefined scores are NaN."""
        return self._by_metric(lib.result_scores, self._method_count)

    @cached_property
    def step_scores(self) -> dict[str, Floats]:
        """By metric: [series, method, step]. Needs keep="step_scores"."""
        return self._by_metric(lib.result_step_scores, self._method_count, self._options.steps)

    @cached_property
    def errors(self) -> ByMethod:
        """By method: [origin, step], actual minus forecast. Needs keep="errors"."""
        return self._by_method(lib.result_errors, "errors")

    @property
    def counts(self) -> Any:
        """[series]: how many forecasts of each method were scored."""
        return self._by_series(lib.result_counts(self._handle), np.int64)[()]

    @property
    def origin_offsets(self) -> Integers:
        """Series i owns the rows offsets[i]:offsets[i + 1] of the forecasts and the errors."""
        start = lib.result_origin_offsets(self._handle)
        return self._view(start, np.int64, (self._panel.count + 1,), "forecasts")

    @property
    def picks(self) -> Any:
        """[series]: the method that did best before the test span, or None. Needs keep="picks"."""
        picks = self._by_series(lib.result_picks(self._handle), np.int32, keep="picks")
        return np.array([*self.methods, None], object)[picks]

    def rank(self, series: Any = None) -> list[str]:
        """The methods on one series, best first. The best was chosen with hindsight."""
        order = np.empty(self._method_count, np.int32)
        call(lib.result_rank, self._handle, self._series_index(series), address(order), len(order))
        return [self.methods[index] for index in order[np.isin(order, self._listed)]]

    def plan(self, series: Any = None) -> Plan:
        """The origins that one series was forecast from."""
        found = _abi.Plan()
        call(lib.result_plan, self._handle, self._series_index(series), ctypes.byref(found))
        return record(Plan, found)

    def summary(self, reference: str | None = None) -> Summary:
        """All the series in one, against `reference`: by default seasonal_naive or naive."""
        name = None if reference is None else encode(reference)
        return Summary(Handle(lib.summary_destroy).fill(lib.summary_create, self._handle, name))

    def to_frame(self) -> Any:
        """A row for each series and method, with its status, its count and its scores."""
        series, places = np.indices((self._panel.count, len(self._listed))).reshape(2, -1)
        methods = self._listed[places]
        cells = series * self._method_count + methods
        columns = self._method_columns(series, methods)
        scored = self._status_codes.take(cells) == _abi.OK
        columns["n"] = np.atleast_1d(self.counts)[series] * scored
        columns |= {name: scores.take(cells) for name, scores in self.scores.items()}
        return self._panel.frame(series, columns)

    def forecast_frame(self) -> Any:
        """A row for each series, method, origin and step. Needs keep="forecasts"."""
        panel = self._panel
        series, seen, targets = Origins(panel, self._options).cells(np.diff(self.origin_offsets))
        starts = 0 if panel.offsets is None else panel.offsets[series]
        positions = {"cutoff": seen - 1, self._time_name: targets}
        return self._forecast_frame(series, positions, {"actual": panel.values[starts + targets]})

    def plot(self, series: Any = None, ax: Any = None, most: int = 15) -> Any:
        """Draws the best methods and every model by the first metric, and returns the axes.

        For a panel without `series`, it draws the means over the series.
        """
        metric = self.metrics[0]
        if series is None and self._panel.count != 1:
            summary = self.summary()
            listed = set(self._listed_names)
            ranked = [name for name in summary.rank() if name in listed]
            scores = summary.means[metric]
        else:
            rows = self.scores[metric].reshape(-1, self._method_count)
            ranked, scores = self.rank(series), rows[self._series_index(series)]
        by_name = dict(zip(self.methods, scores, strict=True))
        shown = [name for place, name in enumerate(ranked) if place < most or name in self.models]
        return _plots.draw_scores(ax, {name: by_name[name] for name in shown}, metric, self.models)

    @property
    def models(self) -> list[str]:
        """The names of the caller's own models."""
        return self.methods[self._method_count - self._options.model_count :]

    @property
    def _row_shape(self) -> tuple[int, ...]:
        return (int(self.origin_offsets[-1]),)

    def _by_metric(self, getter: Any, *shape: int) -> dict[str, Floats]:
        return {
            name: self._by_series(getter(self._handle, at), np.float64, *shape, keep="step_scores")
            for at, name in enumerate(self.metrics)
        }


class Comparison(Evaluation):
    """An evaluation, with a verdict on each model."""

    entry = "compare"

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{name} {self.verdict(name).outcome}" for name in self.models)
        return f"{super().__repr__()[:-1]}: {verdicts}>"

    def verdict(self, model: str | None = None, series: Any = None) -> Verdict:
        """The verdict on one series or, for a panel without `series`, over all of them."""
        if model is None and len(self.models) == 1:
            model = self.models[0]
        if model not in self.models:
            raise BasecastError(f"model is {model!r}; choose from {', '.join(self.models)}")
        index = self.models.index(str(model))
        if series is None and self._panel.count != 1:
            return self._summary.verdict(model)
        found = self._verdicts[self._series_index(series) * len(self.models) + index]
        return read_verdict(_abi.Verdict.from_buffer_copy(found), self.methods)

    @property
    def confidence_set(self) -> Floats:
        """[series, method]: Model Confidence Set p-values. Needs keep="confidence_set"."""
        start = lib.result_confidence_set(self._handle)
        found: Floats = self._by_series(
            start, np.float64, self._method_count, keep="confidence_set"
        )
        return found

    def to_frame(self) -> Any:
        """A row for each series and model, with its verdict."""
        series, models = np.indices((self._panel.count, len(self.models))).reshape(2, -1)
        verdicts, take = self._verdicts, self._panel.frames.take
        outcomes = range(int(verdicts["outcome"].max(initial=0)) + 1)
        baselines = [*self.methods, None]
        columns = {
            "model": take(self.models, models),
            "verdict": take(
                [lib.verdict_name(one).decode() for one in outcomes], verdicts["outcome"]
            ),
            "baseline": take(baselines, verdicts["baseline"] % len(baselines)),
            "n": verdicts["count"].copy(),
        }
        for name in ("skill", "skill_low", "skill_high", "p_value", "p_value_loses"):
            columns[name] = verdicts[name].copy()
        columns["reason"] = take(status_names(verdicts["reason"]), verdicts["reason"])
        return self._panel.frame(series, columns)

    def score_frame(self) -> Any:
        """A row for each series and method, as an evaluation's to_frame() gives."""
        return super().to_frame()

    @cached_property
    def _summary(self) -> Summary:
        return self.summary()

    @cached_property
    def _verdicts(self) -> NDArray[np.void]:
        verdicts = np.zeros(self._panel.count * len(self.models), _VERDICT)
        verdicts["size"] = _VERDICT.itemsize
        call(lib.result_verdicts, self._handle, address(verdicts), len(verdicts))
        return verdicts
