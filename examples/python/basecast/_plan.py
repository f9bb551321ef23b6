"""The plan of origins, for one series and for a panel."""

from dataclasses import dataclass
from typing import NamedTuple, Unpack

import numpy as np

from . import _abi
from ._arrays import Integers, offsets_of, positions, view
from ._library import BasecastError, ask, lib, record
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
    found = ask(_abi.Plan(), lib.plan_origins, whole("length", length), options.address)
    return record(Plan, found)


class Origins(NamedTuple):
    """Series i has points[offsets[i]:offsets[i + 1]]. A series too short for a plan has none."""

    points: Integers
    offsets: Integers

    def cells(self, options: Options) -> tuple[Integers, Integers, Integers]:
        """The series, the origin and the point forecast, for each [series][origin][step]."""
        series = np.arange(len(self.offsets) - 1).repeat(np.diff(self.offsets) * options.steps)
        targets = self.points[:, None] + options.gap + np.arange(options.steps)
        return series, self.points.repeat(options.steps), targets.reshape(-1)


def origins_of(panel: Panel, options: Options) -> Origins:
    if options.origin_offsets:
        offsets = view(options.origin_offsets, (panel.count + 1,), np.int64, options)
        return Origins(view(options.origins, (int(offsets[-1]),), np.int64, options), offsets)
    one, tests = options.copy(), options.held.get("tests", options.test)
    one.set(tests=None, models=None, model_count=0)
    # A complex number sorts as a pair, and far faster than the rows of a matrix do.
    kinds, which = np.unique(np.diff(panel.bounds) + 1j * tests, return_inverse=True)
    plans = np.zeros((len(kinds), 2), np.int64)
    for index, kind in enumerate(kinds):
        one.test = int(kind.imag)
        try:
            found = ask(_abi.Plan(), lib.plan_origins, int(kind.real), one.address)
            plans[index] = found.first_origin, found.origin_count
        except BasecastError as error:
            if panel.offsets is None or error.status not in {"too_short", "empty"}:
                raise
    first, counts = plans[which].T
    offsets = offsets_of(counts)
    series, numbers = positions(offsets)
    return Origins(first[series] + numbers * (options.step or 1), offsets)
