"""Evaluates a table that is too large for one machine on a Dask cluster.

python dask_host.py 'sales/*.csv' --scheduler tcp://HOST:8786 --period 24 --horizon 48

Every worker needs the basecast package and its library. Only summaries travel back.
"""

import argparse
from collections.abc import Callable
from typing import Any

import dask
import dask.dataframe
from distributed import Client

import basecast

FAN_IN = 16


def merge(*summaries: basecast.Summary | None) -> basecast.Summary | None:
    """None stands for a partition without rows."""
    present = [summary for summary in summaries if summary is not None]
    return basecast.Summary.merge(*present) if present else None


def summarise(
    table: Any, run: Callable[..., basecast.Evaluation] = basecast.evaluate, **settings: Any
) -> Any:
    """A delayed Summary of a long Dask frame, by basecast.evaluate or basecast.compare."""

    def summarise_part(part: Any) -> basecast.Summary | None:
        return run(part, **settings).summary() if len(part) else None

    # The shuffle brings each series into one partition; the binding puts its rows in order.
    parts = table.shuffle(settings.get("id_col", "unique_id")).to_delayed()
    summaries = [dask.delayed(summarise_part)(part) for part in parts]
    while len(summaries) > 1:
        groups = (summaries[at : at + FAN_IN] for at in range(0, len(summaries), FAN_IN))
        summaries = [dask.delayed(merge)(*group) for group in groups]
    return summaries[0]


def main() -> None:
    parser = argparse.ArgumentParser(description="Rank baselines over a partitioned table.")
    parser.add_argument("files", help="CSV files with the columns unique_id, ds and y")
    parser.add_argument("--scheduler", help="by default, a cluster on this machine")
    for name in ("methods", "metrics"):
        parser.add_argument(f"--{name}")
    for name in ("period", "test", "horizon", "step"):
        parser.add_argument(f"--{name}", type=int)
    settings = vars(parser.parse_args())
    table = dask.dataframe.read_csv(settings.pop("files"), dtype={"unique_id": str, "y": float})
    with Client(settings.pop("scheduler")):
        summary = summarise(table, **settings).compute()
    print(summary.to_frame().set_index("method").loc[summary.rank()].to_string())


if __name__ == "__main__":
    main()
