"""The plan of origins, for one series and for a panel."""

import ctypes
from dataclasses import dataclass
from typing import Unpack

import numpy as np

from . import _abi
from ._arrays import Integers, offsets_of
from ._library import BasecastError, call, lib, record
from ._options import Options, Settings, whole
from ._panel import Panel


@dataclass(frozen=True)
class Plan:
    """An origin is a count of points seen. Its step h, from 0, meets y[origin + gap + h]."""

    test: int
    first_origin: int
    origin_count: int
    step: int
    gap: int
    horizon: int
    refit: int
    fit_count: int

    @property
    def origins(self) -> range:
        """Every origin, earliest first."""
        end = self.first_origin + self.origin_count * self.step
        return range(self.first_origin, end, self.step)


def plan(length: int, **settings: Unpack[Settings]) -> Plan:
    """Where evaluate() and compare() forecast from, in a series of `length` points."""
    options = Options(None, None, settings, Settings.__annotations__)
    if "tests" in options.arrays:
        raise BasecastError("a plan is for one series, so test must be one number")
    return record(Plan, _plan(whole("length", length), options))


def _plan(length: int, options: _abi.Options) -> _abi.Plan:
    found = _abi.Plan()
    call(lib.plan_origins, length, ctypes.byref(options), ctypes.byref(found))
    return found


class Origins:
    """The origins of every series of a panel. A series too short for a plan has none."""

    def __init__(self, panel: Panel, options: Options) -> None:
        self._step, self._gap, self._steps = options.step or 1, options.gap, options.steps
        one = _abi.Options.from_buffer_copy(options)
        one.tests = one.models = None
        one.model_count = 0
        tests = options.arrays.get("tests", np.full(panel.count, options.test))
        # A complex number sorts as a pair, and far faster than the rows of a matrix do.
        kinds, which = np.unique(panel.lengths() + 1j * tests, return_inverse=True)
        plans = np.zeros((len(kinds), 2), np.int64)
        for index, kind in enumerate(kinds):
            one.test = int(kind.imag)
            try:
                found = _plan(int(kind.real), one)
                plans[index] = found.first_origin, found.origin_count
            except BasecastError as error:
                if panel.offsets is None or error.status not in {"too_short", "empty"}:
                    raise
        self.first: Integers = plans[which, 0]
        self.counts: Integers = plans[which, 1]

    def cells(self, counts: Integers) -> tuple[Integers, Integers, Integers]:
        """The series, the origin and the position forecast, for each [series][origin][step]."""
        series = np.arange(len(counts)).repeat(counts)
        numbers = np.arange(len(series)) - offsets_of(counts)[series]
        origins = self.first[series] + numbers * self._step
        targets = origins[:, None] + self._gap + np.arange(self._steps)
        return series.repeat(self._steps), origins.repeat(self._steps), targets.reshape(-1)
