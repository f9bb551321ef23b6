"""evaluate() and compare(), and their results."""

import ctypes
from functools import cached_property
from os import PathLike
from typing import Any, Self, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arrays import Floats, Integers, address, view
from ._backtest import Leads
from ._job import Job, Progress
from ._library import BasecastError, ask, call, encode, lib, record
from ._options import Names, Options, Settings
from ._plan import Origins, Plan, origins_of
from ._results import ByMethod, Result, axes_of, status_names
from ._summary import VERDICT_NUMBERS, Summary, Verdict, read_verdict

_VERDICT = np.dtype([*_abi.Sized._fields_, *_abi.Verdict._fields_])


class Evaluation(Result):
    """Scores of methods and models on the same points."""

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
        """[series]: the method that did best before the test span, or None."""
        picks = self._by_series(lib.result_picks(self._handle), np.int32, keep="picks")
        return np.array([*self.methods, None], object)[picks]

    def rank(self, series: Any = None) -> list[str]:
        """The methods on one series or on the whole panel, best first, with hindsight."""
        if series is None and self._panel.count != 1:
            listed = set(self._listed_names)
            return [name for name in self._summary.rank() if name in listed]
        order = np.empty(self._method_count, np.int32)
        call(lib.result_rank, self._handle, self._series_index(series), address(order), len(order))
        return [self.methods[index] for index in order[np.isin(order, self._listed)]]

    def plan(self, series: Any = None) -> Plan:
        """The origins that one series was forecast from."""
        index = self._series_index(series)
        return record(Plan, ask(_abi.Plan(), lib.result_plan, self._handle, index))

    def summary(self, reference: str | None = None) -> Summary:
        """All the series in one, against `reference`: by default seasonal_naive or naive."""
        summary = Summary()
        summary._create("create", self._handle, None if reference is None else encode(reference))
        return summary

    def to_frame(self) -> Any:
        """A row for each series and method, with its status, its count and its scores."""
        count, listed = self._panel.count, self._listed

        def by_row(cells: Any) -> Any:
            if len(listed) == self._method_count:
                return cells.flatten()
            return cells.take(listed, axis=-1).ravel()

        codes = by_row(self._status_codes)
        columns = self._method_columns(np.tile(listed, count), codes)
        columns["n"] = np.repeat(self.counts, len(listed))
        columns["n"][codes != _abi.OK] = 0
        columns |= {name: by_row(scores) for name, scores in self.scores.items()}
        return self._panel.make_frame(np.arange(count).repeat(len(listed)), columns)

    def forecast_frame(self) -> Any:
        """A row for each series, method, origin and step. Needs keep="forecasts"."""
        panel, options, counts = self._panel, self._options, np.diff(self.origin_offsets)
        planned = origins_of(panel, options)
        ran = (counts > 0).repeat(np.diff(planned.offsets))
        series, seen, targets = Origins(planned.points[ran], self.origin_offsets).cells(options)
        kept = targets < np.diff(panel.bounds)[series]
        if options.is_scored:
            kept &= view(options.is_scored, (len(ran), options.steps), bool, None)[ran].ravel()
        actuals = panel.values.take(panel.bounds[series] + targets, mode="clip")
        positions = {"cutoff": seen - 1, panel.time_name: targets}
        return self._forecast_frame(series, positions, {"actual": actuals}, kept)

    def plot(self, series: Any = None, ax: Any = None, most: int = 15) -> Any:
        """Draws the scores that rank the best methods and every model, and returns the axes."""
        if series is None and self._panel.count != 1:
            metric = self._summary.score_name
            scores: Any = [self._summary.standing(name).score for name in self.methods]
        else:
            metric = self.metrics[0]
            scores = self.scores[metric].reshape(-1, self._method_count)[self._series_index(series)]
        by_name, ranked = dict(zip(self.methods, scores, strict=True)), self.rank(series)
        shown = [name for place, name in enumerate(ranked) if place < most or name in self.models]
        ax, colors = axes_of(ax), ["C1" if name in self.models else "C0" for name in shown]
        ax.barh(range(len(shown)), [by_name[name] for name in shown], color=colors)
        ax.set_yticks(range(len(shown)), shown, parse_math=False)
        ax.set(xlabel=metric, ylim=(len(shown) - 0.5, -0.5))
        return ax

    def report(self, path: PathLike[str] | str, *, title: str | None = None) -> None:
        """Writes one HTML page with the ranking, any verdicts, and the series that matter."""
        result = self._with_picks
        result._write_report(path, title, summary=result._summary._handle)

    @property
    def models(self) -> list[str]:
        """The names of the caller's own models."""
        return self.methods[self._method_count - self._options.model_count :]

    def __str__(self) -> str:
        return self._with_notes(str(self._with_picks._summary))

    @cached_property
    def _summary(self) -> Summary:
        return self.summary()

    @property
    def _with_picks(self) -> "Evaluation":
        """The pick takes a run of its own, so it is left out until a reader needs it."""
        if self._options.keep & _abi.KEEPS["picks"]:
            return self
        options = self._options.copy()
        options.keep = options.keep & _abi.KEEP_STEP_VERDICTS | _abi.KEEPS["picks"]
        return self._again(options) or self

    def _again(self, options: Options) -> Self | None:
        """The run repeated with more to keep; None if the data or a model has changed since."""
        again, metric = type(self)(self._job, options), self.metrics[0]
        is_same = np.array_equal(again.scores[metric], self.scores[metric], equal_nan=True)
        return again if is_same else None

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

    def __repr__(self) -> str:
        verdicts = ", ".join(f"{name} {self.verdict(name).outcome}" for name in self.models)
        return f"{super().__repr__()[:-1]}: {verdicts}>"

    def verdict(self, model: str | None = None, series: Any = None) -> Verdict:
        """The verdict on one series or, for a panel without `series`, over all of them."""
        if series is None and self._panel.count != 1:
            return self._summary.verdict(model)
        place = self._series_index(series) * len(self.models) + self._summary._model_index(model)
        sentence = self._summary.verdict(model).sentence if self._panel.count == 1 else ""
        found = _abi.Verdict.from_buffer_copy(self._verdicts[place])
        return read_verdict(found, self.methods, sentence)

    def breakdown(self, by: Any = "step") -> Any:
        """A row for each model and lead time or segment, with its skill and its verdict.

        `by` is "step", the name of a column, or a label for each series.
        """
        if isinstance(by, str) and by == "step":
            return self._panel.frame.make(self._summary._breakdown())
        result = self._segmented(by)
        return self._panel.frame.make(result._summary._breakdown(*result._options.segmenting))

    def extremes(self, model: str | None = None) -> Any:
        """A row for each of the ten series where a model gains most, and where it loses most."""
        index = self._summary._model_index(model)
        numbers, skills = np.empty(_abi.EXTREME_COUNT, np.int64), np.empty(_abi.EXTREME_COUNT)
        known = {one: at for at, one in enumerate(self._options.held["series_numbers"].tolist())}
        series, columns = [], dict[str, list[Any]](side=[], skill=[])
        for side, word in ((1, "gain"), (-1, "loss")):
            given = self._summary._handle, index, side, address(numbers), address(skills)
            count = ask(ctypes.c_int64(), lib.summary_extremes, *given, len(skills))
            series += [known[number] for number in numbers[: count.value]]
            columns["side"] += [word] * count.value
            columns["skill"] += skills[: count.value].tolist()
        return self._panel.make_frame(np.array(series, np.int64), columns)

    @property
    def confidence_set(self) -> Floats:
        """[series, method]: Model Confidence Set p-values. Needs keep="confidence_set"."""
        start = lib.result_confidence_set(self._handle)
        return self._by_series(start, np.float64, self._method_count, keep="confidence_set")

    def to_frame(self) -> Any:
        """A row for each series and model, with its verdict."""
        series, models = np.indices((self._panel.count, len(self.models))).reshape(2, -1)
        verdicts, take = self._verdicts, self._panel.frame.take
        outcomes, baselines = verdicts["outcome"], [*self.methods, None]
        words = [lib.verdict_name(one).decode() for one in range(outcomes.max(initial=0) + 1)]
        columns = {"model": take(self.models, models), "verdict": take(words, outcomes)}
        columns["baseline"] = take(baselines, verdicts["baseline"] % len(baselines))
        columns["n"] = verdicts["count"].copy()
        columns |= {name: verdicts[name].copy() for name in VERDICT_NUMBERS}
        columns["reason"] = take(status_names(verdicts["reason"]), verdicts["reason"])
        return self._panel.make_frame(series, columns)

    def score_frame(self) -> Any:
        """A row for each series and method, as an evaluation's to_frame() gives."""
        return super().to_frame()

    def _segmented(self, by: Any) -> Self:
        """The library sums by segment as it runs, so other segments take another run."""
        given = self._panel.settings.get("by")
        if by is given or (isinstance(by, str) and isinstance(given, str) and by == given):
            return self
        options = self._options.copy()
        self._job.segment(options, by)
        if again := self._again(options):
            return again
        raise BasecastError("a second run gave other scores; pass `by` to compare() itself")

    @cached_property
    def _verdicts(self) -> NDArray[np.void]:
        verdicts = np.zeros(self._panel.count * len(self.models), _VERDICT)
        verdicts["size"] = _VERDICT.itemsize
        call(lib.result_verdicts, self._handle, address(verdicts), len(verdicts))
        return verdicts


def evaluate(
    data: Any,
    methods: Names | None = None,
    metrics: Names | None = None,
    *,
    models: Any = None,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Evaluation:
    """Walks every method and model forward over the last `test` points, and scores them.

    `data` is one series, a 2-D array with a row for each series, a list or dict of series, or a
    long frame with ids, times and values. `methods` defaults to the suite "standard". The first of
    `metrics`, "rmse" by default, ranks the methods. `progress` is called now and then with the
    share that is done, and may raise to end the call.
    """
    return Evaluation(Job("evaluate", data, methods, metrics, models, progress, settings))


def compare(
    data: Any,
    models: Any,
    methods: Names | None = None,
    metrics: Names | None = None,
    *,
    progress: Progress | None = None,
    **settings: Unpack[Settings],
) -> Comparison:
    """Evaluates, then gives each of `models` a verdict against the baselines in `methods`.

    `models` is one model, a list of them, or a dict by name. A model is a function of (history,
    steps), an object with fit(history) and predict(steps), or forecasts computed elsewhere: a
    backtest's frame, the name of a column of `data`, or an array laid out by plan().
    """
    return Comparison(Job("compare", data, methods, metrics, models, progress, settings))


def leads(history: Any, backtest: Any, **settings: Unpack[Settings]) -> Leads:
    """The lead times of a backtest. Merge those of its parts, and pass that as `leads=`."""
    job = Job("compare", history, None, None, backtest, None, {**settings, "leads": Leads(0, 0)})
    return job.challengers.backtests[0].leads()
