"""Limits on memory, size, and what speed may cost. A check gives its measurement and its limit."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

import basecast
import inputs
import jobs
from measure import PROGRAMS, fastest, run_program, time_in_c

BOUNDED = ["naive", "drift", "rolling_mean:24", "rolling_median:24", "ewma:0.3", "croston"]
SLIDING = "expanding_mean,drift,seasonal_drift,trend,ewma:0.3,seasonal_ewma:12:0.3,croston"
FITTED = "naive2,ses,holt,damped,theta,comb,holt_winters,stl,linear,auto"
FITTED_FOR_DEMAND = "croston_optimized,adida,imapa"
OTHERS = ["simple", "rolling_median:100000", "trend", "ses", "theta", "adida"]


def held(call, methods, length):
    return run_program("count_memory", inputs.seasonal(length), call, methods)[0]


def resident(*command):
    return int(subprocess.check_output([PROGRAMS / "peak_memory", *command]))


def sweep():
    """Both sizes are past the point where the library's buffers stop following the input."""
    return held("evaluate", jobs.SWEEP, 4 * 10**7) - held("evaluate", jobs.SWEEP, 10**7), 0


def other(method):
    return held("evaluate", method, 10**7) / (8 * 10**7), 4


def streams():
    return sum(held("stream", method, 10**6) for method in BOUNDED), 0


def tool():
    return resident(*jobs.tool_command(inputs.long_csv(50_000))) / 10**7, 24


def million_series():
    code = (
        "import basecast, numpy;"
        f"panel = numpy.random.default_rng(1).random((10**6, {inputs.LENGTH}));"
        f"basecast.evaluate(panel, {jobs.PANEL_METHODS}, {jobs.PANEL_METRICS}, **{jobs.PANEL_PLAN})"
    )
    scores = len(jobs.PANEL_METHODS) * len(jobs.PANEL_METRICS)
    return resident(sys.executable, "-c", code) / (8 * 10**6 * (inputs.LENGTH + scores)), 1.1


def library():
    stripped = Path(inputs.SCRATCH.name) / "stripped"
    subprocess.run(["strip", "-o", stripped, os.environ["BASECAST_LIBRARY"]], check=True)
    return stripped.stat().st_size / 1000, 750


def stale_fits(name, period):
    """A series counts by the ratio of its two scores, so that the largest do not decide alone."""
    series = inputs.real(name)
    series = series[:: 1 + sum(len(y) ** 2 for y in series) // 10**8]
    methods = [FITTED, FITTED_FOR_DEMAND] if name == "car-parts" else FITTED
    usual, fresh = (
        basecast.evaluate(series, methods, period=period, refit=refit).scores["rmse"]
        for refit in (None, 1)
    )
    scored = (fresh > 0).all(1)
    return 100 * np.max(np.mean(usual[scored] / fresh[scored], 0) - 1), 0.5


def training_window():
    y = inputs.seasonal(300_000)
    run = partial(basecast.evaluate, y, SLIDING, period=12, test=250_000)
    (short, long), _ = fastest([partial(run, window=size) for size in (100, 10_000)], 0.3)
    return long / short, 1.25


def monitor_time(isa):
    y = inputs.seasonal(50_000)
    (seconds,), _ = fastest([partial(time_in_c, "monitor", y, isa)], 0.2)
    return 1e9 * seconds / len(y), 1000


def monitor_size():
    return time_in_c("monitor", inputs.seasonal(50_000)).answers[0] / 1024, 32


CHECKS = {
    **{
        f"refit-{name}": (
            f"{name}: the most that the default `refit` adds to a method's RMSE, in percent",
            partial(stale_fits, name, period),
        )
        for name, period, _ in inputs.TASKS
    },
    "window": ("time with a training window of 10,000 over that with 100", training_window),
    **{
        f"monitor-{isa}": (
            f"a default monitor at period 24, ns an observation (C call, {isa})",
            partial(monitor_time, isa),
        )
        for isa in ("best", "avx2")
    },
    "memory-monitor": ("the same monitor, KB", monitor_size),
    "memory-sweep": ("bytes that the sweep adds from 10M to 40M points", sweep),
    **{
        f"memory-{name}": (f"`{name}` on 10M points, in sizes of the series", partial(other, name))
        for name in OTHERS
    },
    "memory-streams": ("bytes that bounded streams take after they are created", streams),
    "memory-tool": ("the tool on 10M rows, bytes a row", tool),
    "memory-panel": ("Python on 1M series, in sizes of the input and the scores", million_series),
    "size": ("the stripped shared library, KB", library),
}
