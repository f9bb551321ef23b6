"""Forecasts with their cutoffs, which the library matches to the history and makes the plan of."""

import ctypes
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _abi
from ._arrays import listed, view
from ._frames import Frame
from ._library import BasecastError, Handle, ask, call, encode_label, lib, texts
from ._options import Options, fill
from ._table import Table


@dataclass(frozen=True)
class Leads:
    """The lead times of a backtest. The parts of a backtest that share them get the same plan."""

    least: int
    greatest: int
    row_counts: bytes = b""

    def merge(self, *others: "Leads") -> "Leads":
        """The lead times of all the parts together."""
        parts = self, *others
        counts = [np.frombuffer(one.row_counts, np.int64) for one in parts]
        total = np.zeros(max(map(len, counts)), np.int64)
        for one in counts:
            total[: len(one)] += one
        least, greatest = min(one.least for one in parts), max(one.greatest for one in parts)
        return Leads(least, greatest, total.tobytes())


class Backtest:
    """The rows of `frame` or, without one, the `models` among the history's own columns."""

    def __init__(
        self, history: Table, frame: Frame | None, models: list[Any], settings: Mapping[str, Any]
    ) -> None:
        ids = listed(settings.get("backtest_id_col"))
        asked = _abi.BacktestOptions(level=settings.get("level") or 0)
        asked.set(models=texts(models), model_count=len(models), ids=texts(ids), id_count=len(ids))
        self._handle = Handle(lib.backtest_destroy, (history.handle, frame))
        if frame is None:
            fill(asked, {name: settings.get(name) for name in ("horizon", "step", "gap")})
            asked.horizon = asked.horizon or 1
            with history.frame.callbacks:
                ask(self._handle, lib.backtest_from_columns, history.handle, asked.address)
        else:
            _set_row_options(asked, settings)
            with frame.callbacks, history.frame.callbacks:
                rows = frame.create([*frame.names, *frame.levels])
                ask(self._handle, lib.backtest_create, history.handle, rows, asked.address)
        self.info = ask(_abi.BacktestInfo(), lib.backtest_describe, self._handle)
        self._series_count = history.count

    def apply(self, options: Options) -> list[_abi.Model]:
        """Sets the plan, and gives the models."""
        call(lib.backtest_apply, self._handle, 0, options.address)
        pointers = view(options.models, (options.model_count,), np.uintp, None).tolist()
        options.models, options.model_count = None, 0
        return [_abi.Model.from_address(one).copy() for one in pointers]

    def leads(self) -> Leads:
        info = self.info
        counts = ctypes.string_at(info.row_counts, 8 * (_abi.ROW_COUNTS + info.max_lead))
        return Leads(info.min_lead, info.max_lead, counts)

    def plan(self) -> list[Any]:
        """Equal for two backtests that score the same forecasts."""
        info = self.info
        offsets = view(info.origin_offsets, (self._series_count + 1,), np.int64, None)
        origins = ctypes.string_at(info.origins, 8 * (count := int(offsets[-1])))
        scored = info.is_scored and ctypes.string_at(info.is_scored, count * info.horizon)
        return [info.gap, offsets.tobytes(), origins, scored]


def _set_row_options(asked: _abi.Sized, settings: Mapping[str, Any]) -> None:
    columns = map(settings.get, ("backtest_time_col", "cutoff_col", "lead_col"))
    asked.time, asked.cutoff, asked.lead = map(encode_label, columns)
    if (first := settings.get("lead_from")) is not None:
        if first not in {0, 1}:
            raise BasecastError(f"lead_from is {first!r}; choose 0 or 1")
        asked.leads = _abi.LEADS_FROM_ONE if first else _abi.LEADS_FROM_ZERO
    if (leads := settings.get("leads")) is not None:
        asked.set(is_part=1, min_lead=leads.least, max_lead=leads.greatest)
        if len(leads.row_counts) == 8 * (_abi.ROW_COUNTS + leads.greatest):
            asked.set(row_counts=np.frombuffer(leads.row_counts, np.int64))
