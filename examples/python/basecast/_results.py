"""What every result has."""

import ctypes
from functools import cached_property
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _abi
from ._arrays import Floats, Integers, view
from ._job import Job
from ._library import BasecastError, call, encode_label, lib, method_index, status_name, texts
from ._options import Options

ByMethod = dict[str, Floats]


def status_names(codes: NDArray[Any]) -> list[str]:
    """A list that the codes index."""
    return [status_name(code) for code in range(int(codes.max(initial=0)) + 1)]


def _not_kept(keep: str) -> BasecastError:
    return BasecastError(f"this result does not hold them; pass keep={keep!r}")


class Result:
    """Arrays are read-only views of the library's memory, and keep it alive.

    They have one row for each series. The result for a single series leaves that dimension out.
    """

    def __init__(self, job: Job, options: Options | None = None) -> None:
        self._job, self._panel, self._options = job, job.panel, options or job.options
        self._handle = job.run(self._options)

    @cached_property
    def methods(self) -> list[str]:
        """The expanded names in the order asked, then the models."""
        return self._handle.names(lib.result_method_name)

    @cached_property
    def ids(self) -> list[Any]:
        """The series in the order of their first rows; positions, if they have no ids."""
        return list(self._panel.ids)

    @property
    def period(self) -> int:
        """The points in a season: as it was given, or else as the data's dates tell."""
        return int(self._options.period) or 1

    @property
    def absent(self) -> int:
        """How many times had no row in the frame."""
        return int(self._panel.table.info.absent_count) if self._panel.table else 0

    @property
    def notes(self) -> list[str]:
        """How the data was read, and what was left out."""
        notes: bytes = self._panel.table.info.notes if self._panel.table else b""
        return (notes + self._job.challengers.notes).decode(errors="replace").splitlines()

    @cached_property
    def statuses(self) -> Any:
        """[series, method]: "ok", or why there is no result, such as "too_short"."""
        return np.array(status_names(self._status_codes), object)[self._status_codes]

    def explain(self, method: str, series: Any = None) -> str:
        """The details behind the status of one method, on the series with that id."""
        error = _abi.Error()
        place = self._series_index(series), method_index(self.methods, method)
        status = lib.result_explain(self._handle, *place, ctypes.byref(error))
        return "ok" if status == _abi.OK else str(error.message.decode(errors="replace"))

    @cached_property
    def forecasts(self) -> ByMethod:
        """By method: [series, step] in a forecast, and [origin, step] in an evaluation."""
        return self._by_method(lib.result_forecasts, "forecasts")

    @cached_property
    def lower(self) -> dict[float, ByMethod]:
        """By level and then by method: the lower bounds, shaped like the forecasts."""
        return self._by_probability("levels", lib.result_bound, 0)

    @cached_property
    def upper(self) -> dict[float, ByMethod]:
        """By level and then by method: the upper bounds."""
        return self._by_probability("levels", lib.result_bound, 1)

    @cached_property
    def quantiles(self) -> dict[float, ByMethod]:
        """By probability and then by method: the quantiles."""
        return self._by_probability("quantiles", lib.result_quantile)

    @cached_property
    def _method_count(self) -> int:
        return int(lib.result_method_count(self._handle))

    @property
    def _status_codes(self) -> Any:
        return self._by_series(lib.result_statuses(self._handle), np.uint8, self._method_count)

    @cached_property
    def _listed(self) -> Integers:
        """The methods that are shown: all but those that suit none of the series."""
        codes = self._status_codes.reshape(self._panel.count, self._method_count).T.copy()
        return np.flatnonzero((codes == _abi.OK).any(1) | (codes != _abi.NOT_SUITED).all(1))

    @property
    def _listed_names(self) -> list[str]:
        return [self.methods[index] for index in self._listed]

    @property
    def _row_shape(self) -> tuple[int, ...]:
        return () if self._panel.offsets is None else (self._panel.count,)

    def _view(self, start: int | None, dtype: DTypeLike, shape: Any, keep: str) -> NDArray[Any]:
        if start is None and 0 not in shape:
            raise _not_kept(keep)
        return view(start or 0, shape, dtype, self._handle)

    def _by_series(self, start: Any, dtype: Any, *shape: int, keep: str = "") -> NDArray[Any]:
        rows = () if self._panel.offsets is None else (self._panel.count,)
        return self._view(start, dtype, rows + shape, keep)

    def _by_method(self, getter: Any, keep: str, *arguments: int) -> ByMethod:
        if not getter(self._handle, 0, *arguments) and self._panel.count:
            raise _not_kept(keep)
        shape = (*self._row_shape, self._options.steps)
        return {
            name: self._view(getter(self._handle, index, *arguments), np.float64, shape, keep)
            for index, name in enumerate(self.methods)
        }

    def _by_probability(self, kind: str, getter: Any, *arguments: int) -> dict[float, ByMethod]:
        return {
            float(value): self._by_method(getter, "forecasts", index, *arguments)
            for index, value in enumerate(self._options.probabilities(kind))
        }

    @cached_property
    def _series_indices(self) -> dict[Any, int]:
        return {label: index for index, label in enumerate(self.ids)}

    def _series_index(self, series: Any) -> int:
        if series is None and self._panel.count == 1:
            return 0
        if series not in self._series_indices:
            raise BasecastError(f"series is {series!r}; pass one of the result's ids")
        return self._series_indices[series]

    def _method_columns(self, methods: Integers, codes: Integers) -> dict[str, Any]:
        take = self._panel.frame.take
        return {"method": take(self.methods, methods), "status": take(status_names(codes), codes)}

    def _forecast_frame(
        self, series: Integers, positions: dict[str, Integers], known: dict[str, Any], kept: Any
    ) -> Any:
        """A row for each method and each kept cell of the forecasts, by series and then method."""
        names = self._listed_names
        order = np.tile(series, len(names)).argsort(kind="stable")
        order = order if kept is None else order[np.tile(kept, len(names))[order]]
        methods, cells = np.divmod(order, max(len(series), 1))
        series, methods = series[cells], self._listed[methods]
        codes = self._status_codes.take(series * self._method_count + methods)
        columns = self._method_columns(methods, codes)
        columns["step"] = cells % self._options.steps + 1
        for name, points in positions.items():
            columns[name] = self._panel.time_column(series, points[cells])
        columns |= {name: values[cells] for name, values in known.items()}
        numbers = {"forecast": self.forecasts}
        for level, lower in self.lower.items():
            numbers |= {f"lo{level:.15g}": lower, f"hi{level:.15g}": self.upper[level]}
        numbers |= {f"q{probability:.15g}": one for probability, one in self.quantiles.items()}
        for name, by_method in numbers.items():
            columns[name] = np.concatenate([by_method[one] for one in names], axis=None)[order]
        return self._panel.make_frame(series, columns)

    def _write_report(self, path: PathLike[str] | str, title: str | None, **fields: Any) -> None:
        panel, options, callbacks = self._panel, self._options, self._job.callbacks
        page = _abi.Report(options=options, title=encode_label(title), **fields)
        page.set(values=panel.values, offsets=panel.bounds, series_count=panel.count)
        page.notes = self._job.challengers.notes
        if panel.table:
            page.table = panel.table.handle
        elif panel.has_ids:
            page.set(series_names=texts(panel.ids))
        if options.segments:
            heading, names = options.segmenting
            page.set(segment_title=encode_label(heading), segment_names=texts(names))
        written: list[bytes] = []
        write = callbacks.make(_abi.Write, lambda *text: written.append(ctypes.string_at(*text)))
        with callbacks:
            call(lib.report_write, page.address, write, None)
        Path(path).write_bytes(written[0])

    def __reduce__(self) -> NoReturn:
        raise TypeError("a result cannot be pickled or copied; use its to_frame() or summary()")

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """IPython and notebooks show what print() does."""
        printer.text(str(self))

    def _with_notes(self, text: str) -> str:
        return "\n".join([text, *(f"note: {note}" for note in self.notes)])

    def __repr__(self) -> str:
        absent = f", {self.absent} absent times" if self.absent else ""
        counts = f"{self._panel.count} series, {len(self._listed)} methods{absent}"
        return f"<{type(self).__name__} of {counts}>"


def axes_of(ax: Any) -> Any:
    return ax or import_module("matplotlib.pyplot").subplots(layout="constrained")[1]
