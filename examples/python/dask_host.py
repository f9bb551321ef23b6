"""Evaluates a table that is too large for one machine on a Dask cluster.

python dask_host.py 'sales/*.csv' --scheduler tcp://HOST:8786 --period 24 --horizon 48

Every worker needs the basecast package. Only calendars and summaries travel back.
"""

import argparse
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import dask.dataframe
import numpy as np
from dask import delayed, is_dask_collection
from distributed import Client

import basecast

FAN_IN = 16
KEY, ROW = "basecast_key", "basecast_row"


def by_series(table: Any, ids: list[str], count: int) -> list[Any]:
    """`count` delayed frames, each with whole series, whose rows keep the table's order."""

    def as_key(column: Any) -> Any:
        # The same whichever type an id has in this table, and whatever else its partition holds.
        return column.astype(str).str.replace(r"(\.0| .*:.*)$", "", regex=True)

    def mark(part: Any, partition_info: Any = None) -> Any:
        first = partition_info["number"] << 32 if partition_info else 0
        keys = [as_key(part[name]) for name in ids]
        return part.assign(**{KEY: reduce(operator.add, keys), ROW: first + np.arange(len(part))})

    def restore(part: Any) -> Any:
        return part.sort_values(ROW).drop(columns=[KEY, ROW])

    if table.index.name is not None and table.index.name not in table.columns:
        table = table.reset_index()
    if absent := [name for name in ids if name not in table.columns]:
        raise ValueError(f"the table has no column {absent[0]!r}; id_col names that of the series")
    shuffled = table.map_partitions(mark).shuffle(KEY, npartitions=count, force=True)
    return [delayed(restore)(part) for part in shuffled.to_delayed()]


def merge(*parts: Any) -> Any:
    """Calendars or summaries. None stands for a partition without rows."""
    present = [part for part in parts if part is not None]
    return present[0].merge(*present[1:]) if present else None


def map_and_merge(function: Callable[..., Any], *columns: list[Any]) -> Any:
    def unless_empty(part: Any, *rest: Any) -> Any:
        return function(part, *rest) if len(part) else None

    level = list(map(delayed(unless_empty), *columns))
    while len(level) > 1:
        level = [delayed(merge)(*level[at : at + FAN_IN]) for at in range(0, len(level), FAN_IN)]
    return level[0]


def summarise(
    table: Any, run: Callable[..., basecast.Evaluation] = basecast.evaluate, **settings: Any
) -> Any:
    """A delayed Summary of a long Dask frame, by basecast.evaluate or basecast.compare.

    `models` may be a backtest, in a Dask or a pandas frame.
    """
    if settings.get("period") == "auto" or settings.get("by") is not None:
        raise ValueError('each partition would answer period="auto" and `by` in its own way')
    ids = np.atleast_1d(settings.get("id_col", "unique_id")).tolist()
    parts = by_series(table, ids, table.npartitions)
    reading = {
        name: settings[name] for name in settings.keys() & basecast.TableSettings.__annotations__
    }

    def read_calendar(part: Any, whole: Any) -> basecast.Calendar:
        return basecast.calendar(part, calendar=whole, **reading)

    # The second round counts the gaps, by which the library judges whether to ask for `absent`.
    calendars = [None] * len(parts)
    for _ in range(1 if settings.get("absent") else 2):
        calendars = [map_and_merge(read_calendar, parts, calendars)] * len(parts)
    backtest = settings.pop("models") if hasattr(settings.get("models"), "columns") else None

    def summarise_part(part: Any, whole: Any, *rows: Any) -> basecast.Summary:
        models = {"models": rows[0], "leads": rows[1]} if rows else {}
        return run(part, calendar=whole, **models, **settings).summary()

    def read_leads(part: Any, whole: Any, rows: Any) -> basecast.Leads:
        reading = {name: settings[name] for name in settings.keys() - {"methods", "metrics"}}
        return basecast.leads(part, rows, calendar=whole, **reading)

    if backtest is None:
        return map_and_merge(summarise_part, parts, calendars)
    if not is_dask_collection(backtest):
        backtest = backtest.to_pandas() if hasattr(backtest, "to_pandas") else backtest
        levels = [name for name in backtest.index.names if name and name not in backtest]
        backtest = dask.dataframe.from_pandas(
            backtest.reset_index(levels).reset_index(drop=True), 1
        )
    rows = by_series(
        backtest, np.atleast_1d(settings.get("backtest_id_col", ids)).tolist(), len(parts)
    )
    leads = map_and_merge(read_leads, parts, calendars, rows)
    return map_and_merge(summarise_part, parts, calendars, rows, [leads] * len(parts))


def main() -> None:
    parser = argparse.ArgumentParser(description="Rank baselines over a partitioned table.")
    parser.add_argument("files", help="CSV files with the columns unique_id, ds and y")
    parser.add_argument("--scheduler", help="by default, a cluster on this machine")
    for name in ("methods", "metrics", "repeats", "absent", "missing", "weights"):
        parser.add_argument(f"--{name}")
    for name in ("period", "test", "horizon", "step"):
        parser.add_argument(f"--{name}", type=int)
    settings = vars(parser.parse_args())
    table = dask.dataframe.read_csv(settings.pop("files"), dtype={"unique_id": str, "y": float})
    with Client(settings.pop("scheduler")):
        print(summarise(table, keep="picks", **settings).compute())


if __name__ == "__main__":
    main()
