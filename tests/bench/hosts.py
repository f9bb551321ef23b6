"""The default jobs on many shapes of data, through C, Python and the tool, side by side.

C is given arrays, Python a pandas frame, and the tool a CSV file. All run on one thread.
"""

import subprocess
import warnings
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

import basecast
import inputs
import tables
from measure import TOOL, SelfTimed, duration, fastest, print_heading, print_row, run_program

JOBS = ["evaluate", "forecast", "compare", "report"]
PERIODS = {"M": 12, "D": 7, "h": 24, "m": 1440}


class Shape(NamedTuple):
    count: int
    length: int
    unit: str  # of time, as numpy names it
    horizon: int
    cutoffs: int
    missing: float = 0
    is_sparse: bool = False
    is_ragged: bool = False
    is_shuffled: bool = False


SHAPES = {
    "one series of 60 months": Shape(1, 60, "M", 3, 6),
    "1,000 x 120 months": Shape(1000, 120, "M", 6, 5),
    "the same, ragged and shuffled": Shape(1000, 120, "M", 6, 5, is_ragged=True, is_shuffled=True),
    "the same, 10% holes": Shape(1000, 120, "M", 6, 5, missing=0.1),
    "200,000 x 18 months": Shape(200_000, 18, "M", 1, 5),
    "200 x 1,100 days, sparse and ragged": Shape(
        200, 1100, "D", 14, 8, is_sparse=True, is_ragged=True
    ),
    "20 x 5,000 hours, horizon 720": Shape(20, 5000, "h", 720, 2),
    "5 x 30,000 minutes, horizon 60": Shape(5, 30_000, "m", 60, 24),
    "the same, 10% holes, horizon 1,440": Shape(5, 30_000, "m", 1440, 4, missing=0.1),
    "one series of 1,000,000 minutes": Shape(1, 1_000_000, "m", 10, 1000),
}


def values_of(shape, random):
    size = shape.count, shape.length
    if shape.is_sparse:
        return inputs.sparse_sales(*size)
    season = 20 * np.sin(np.arange(shape.length) * 2 * np.pi / PERIODS[shape.unit])
    values = 200 + season + random.normal(0, 0.2, size).cumsum(1) + random.normal(0, 3, size)
    return np.where(random.random(size) < shape.missing, np.nan, values.round(2))


def data_of(shape):
    """The input of time_defaults.c, the history and the backtest."""
    random = np.random.default_rng(shape[:2])
    values, span = values_of(shape, random), shape.horizon * shape.cutoffs
    starts = random.integers(0, shape.length // 2, shape.count) * shape.is_ragged
    is_kept = starts[:, None] <= np.arange(shape.length)
    mine = (np.nan_to_num(values[:, -span:]) + random.normal(0, 2, (shape.count, span))).round(2)
    numbers = np.concatenate([[shape.count], is_kept.sum(1), values[is_kept], mine.ravel()])

    history = tables.long_table(values.size, shape.length, shape.unit).with_columns(
        y=values.ravel()
    )
    targets = np.arange(values.size).reshape(values.shape)[:, -span:]
    cutoffs = targets[:, :: shape.horizon].repeat(shape.horizon) - 1
    backtest = history[targets.ravel()].drop("y")
    backtest = backtest.with_columns(cutoff=history["ds"].gather(cutoffs), mine=mine.ravel())
    frames = history.filter(is_kept.ravel()).with_columns(pl.col("y").fill_nan(None)), backtest
    return numbers, *(map(tables.shuffled, frames) if shape.is_shuffled else frames)


def in_c(job, shape, numbers):
    settings = PERIODS[shape.unit], shape.horizon, shape.cutoffs
    return SelfTimed(run_program("time_defaults", numbers, job, *settings)[0], np.empty(0))


def in_python(job, shape, history, backtest):
    if job == "evaluate":
        return str(basecast.evaluate(history, horizon=shape.horizon))
    if job == "forecast":
        return basecast.forecast(history, horizon=shape.horizon, levels=[80, 95]).to_frame()
    comparison = basecast.compare(history, backtest)
    if job == "compare":
        return comparison.verdict(), comparison.breakdown("step")
    return comparison.report(tables.FOLDER / "report.html")


def in_tool(job, shape, history, backtest):
    words = {
        "evaluate": ["evaluate", history, "--horizon", shape.horizon],
        "forecast": [
            "forecast",
            history,
            "--horizon",
            shape.horizon,
            "--level",
            "80,95",
            "--format",
            "csv",
        ],
        "compare": ["compare", history, "--backtest", backtest, "--by", "step"],
        "report": [
            "compare",
            history,
            "--backtest",
            backtest,
            "--report",
            tables.FOLDER / "report.html",
        ],
    }[job]
    subprocess.run([TOOL, *map(str, words), "--threads", "1"], capture_output=True, check=True)


def report(budget):
    warnings.simplefilter("ignore", basecast.BasecastWarning)
    print_heading("input", "job", "C", "Python", "the tool", "C, for each point")
    for name, shape in SHAPES.items():
        numbers, *frames = data_of(shape)
        in_pandas = [frame.to_pandas() for frame in frames]
        files = list(map(tables.write, frames, ["table.csv", "backtest.csv"]))
        for job in JOBS:
            sides = [
                partial(in_c, job, shape, numbers),
                partial(in_python, job, shape, *in_pandas),
                partial(in_tool, job, shape, *files),
            ]
            seconds, _ = fastest(sides, budget)
            print_row(name, job, *map(duration, [*seconds, seconds[0] / len(frames[0])]))
