"""The rows of the table. Each makes its data at some scale, and gives our side and the peer's."""

import io
import subprocess
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import bottleneck as bn
import numpy as np
import polars as pl

import basecast
import inputs
import peers
from measure import TOOL, processor_time, time_in_c

MILLION = 1_000_000
SWEEP = "lag:1..24,rolling_mean:1..24,rolling_median:1..24"
PANEL_METHODS = ["naive", "seasonal_naive", "drift", "expanding_mean", "rolling_mean:12"]
PANEL_METRICS = ["rmse", "mae"]
PANEL_PLAN = {
    "period": peers.PERIOD,
    "horizon": peers.HORIZON,
    "test": peers.ORIGINS + peers.HORIZON - 1,
}


def largest_gap(ours, theirs):
    return np.abs(ours - theirs).max() / np.abs(theirs).max()


class Sides(NamedTuple):
    ours: Callable  # takes the instruction set
    peer: Callable
    units: int = 1
    read: Callable = np.asarray  # brings our answers to the peer's layout, outside the timing
    gap: Callable = largest_gap


class Job(NamedTuple):
    name: str
    title: str
    peer: str
    target: float
    unit: str
    make: Callable  # takes the scale
    tolerance: float = 1e-9  # of the gap between the answers
    scales: tuple = (1, 10)  # for the check of growth
    by_instruction_set: bool = True
    aims_at_avx2: bool = False  # the target holds for every wide instruction set
    clock: Callable = processor_time


def scorer(y, methods, test):
    return lambda isa: basecast.evaluate(y, methods, test=test, instruction_set=isa).scores["rmse"]


def sweep(methods, scale):
    y = inputs.seasonal(scale * MILLION)
    test = len(y) - 24
    return Sides(scorer(y, methods, test), partial(peers.long_sweep, y, test, methods == "simple"))


def short_simple(_scale):
    y = inputs.seasonal(108)
    return Sides(partial(time_in_c, "simple", y), partial(peers.short_sweep, y, 24))


def panel_job(data, isa, threads=1):
    return basecast.evaluate(
        data, PANEL_METHODS, PANEL_METRICS, instruction_set=isa, threads=threads, **PANEL_PLAN
    )


def panel_scores(data, isa, threads=1):
    return list(panel_job(data, isa, threads).scores.values())


def panel_array(scale):
    panel = inputs.seasonal(scale * 20_000, inputs.LENGTH)
    return Sides(partial(panel_scores, panel), partial(peers.numpy_panel, panel), len(panel))


def panel_threads(scale):
    panel = inputs.seasonal(scale * 100_000, inputs.LENGTH)
    ours = partial(panel_scores, panel, threads=2)
    return Sides(ours, partial(panel_scores, panel, "best"), len(panel))


def read_scores(frame):
    return [frame[name].to_numpy().reshape(-1, len(PANEL_METHODS)) for name in PANEL_METRICS]


def panel_frame(package, scale):
    count = scale * 5_000
    frame = inputs.long_frame(count)
    if package == "pandas":
        frame = frame.to_pandas().astype({"ds": "datetime64[ns]"})
    peers.statsforecast_panel(frame[: inputs.LENGTH])  # its first call compiles
    peer = partial(peers.statsforecast_panel, frame)
    return Sides(lambda isa: panel_job(frame, isa).to_frame(), peer, count, read_scores)


def tool_command(path):
    options = [("method", name) for name in PANEL_METHODS]
    options += [("metric", name) for name in PANEL_METRICS]
    options += [*PANEL_PLAN.items(), ("threads", 1), ("format", "csv")]
    words = [word for name, value in options for word in (f"--{name}", str(value))]
    return [TOOL, "evaluate", path, *words]


def tool(scale):
    path = inputs.long_csv(round(scale * 50_000))
    peers.statsforecast_panel(inputs.long_frame(1))  # its first call compiles
    schema = {"unique_id": pl.String, "ds": pl.Date, "y": pl.Float64}
    return Sides(
        lambda _: subprocess.run(tool_command(path), capture_output=True, check=True).stdout,
        lambda: peers.statsforecast_panel(pl.read_csv(path, schema=schema)),
        read=lambda text: read_scores(pl.read_csv(io.BytesIO(text))),
    )


def rolling(method, window, peer, scale):
    y = inputs.seasonal(scale * MILLION)
    name = f"{method}:{window}" if window else method
    return Sides(scorer(y, name, len(y) - (window or 1)), partial(peer, y, window), len(y))


def metric(name, scale):
    actual, forecast = inputs.seasonal(2, scale * MILLION)
    return Sides(
        lambda isa: basecast.score(name, actual, forecast, instruction_set=isa),
        partial(getattr(peers, name), actual, forecast),
        len(actual),
    )


def fit(method, draw, scale):
    panel = draw(scale * 200, inputs.LENGTH)
    peers.statsforecast_fit(method, panel[:1])  # its first call compiles

    def ours(isa):
        result = basecast.forecast(panel, method, horizon=peers.HORIZON, instruction_set=isa)
        return result.forecasts[method]

    return Sides(ours, partial(peers.statsforecast_fit, method, panel), len(panel))


def stream(statistic, scale):
    y = inputs.seasonal(scale * MILLION)
    ours = partial(time_in_c, f"rolling_{statistic}:24", y)
    return Sides(ours, partial(time_in_c, f"gsl_{statistic}", y), len(y))


def sweep_jobs():
    both = "bottleneck + numpy"
    title = "lag, mean and median for 1..24, RMSE at every origin of 1M points"
    yield Job("sweep", title, both, 20, "", partial(sweep, SWEEP))
    yield Job("simple", "the `simple` suite, same series", both, 10, "", partial(sweep, "simple"))
    title = "`simple` on 108 points, last 24 (C call)"
    yield Job("simple-108", title, both, 14, "", short_simple, scales=())


def panel_jobs():
    title = "panel of 200-point series, 5 methods, 24 origins, horizon 12, from a 2-D array"
    yield Job("panel-array", title, "vectorised numpy", 8, "a series", panel_array)
    for package in ("pandas", "polars"):
        title, peer = f"the same from a long {package} frame", "statsforecast + utilsforecast"
        yield Job(f"panel-{package}", title, peer, 500, "a series", partial(panel_frame, package))
    title, peer = "the same on two threads", "our own one thread"
    once = {"by_instruction_set": False}
    yield Job(
        "panel-threads",
        title,
        peer,
        1.8,
        "a series",
        panel_threads,
        scales=(),
        clock=time.perf_counter,
        **once,
    )
    title, peer = "the same in the tool, from a CSV of 10M rows", "polars + statsforecast"
    yield Job("tool", title, peer, 10, "", tool, scales=(0.1, 1), **once)


# A million points fit in the processor's cache, so growth is checked from ten million on.
OUT_OF_CACHE = {"scales": (10, 100)}


def rolling_jobs():
    median, mean = (
        partial(peers.bottleneck_rolling, one) for one in (bn.move_median, bn.move_mean)
    )
    for method, windows, peer, by, target in (
        ("rolling_median", (5, 24, 101), "bottleneck", median, 4),
        ("rolling_median", (1001,), "polars", peers.polars_median, 2),
        ("expanding_median", (None,), "polars", peers.polars_median, 2),
        ("rolling_mean", (24, 1000), "bottleneck + numpy", mean, 2),
    ):
        for window in windows:
            name = f"{method}:{window}" if window else method
            make = partial(rolling, method, window, by)
            title = f"`{name}` and its RMSE"
            yield Job(name, title, peer, target, "a point", make, aims_at_avx2=True, **OUT_OF_CACHE)


def other_jobs():
    for name in ("rmse", "mae", "smape"):
        yield Job(
            name,
            f"`{name}` of 1M pairs",
            "numpy",
            2,
            "a pair",
            partial(metric, name),
            **OUT_OF_CACHE,
        )
    # The peer starts its smoothers from other states, and its theta is another variant, so those
    # three can agree only roughly. The optimised ones agree to the precision of its search.
    rough = {"ses": 1e-3, "theta": 2e-2, "holt": 2e-2}
    for name in peers.FITTED:
        make = partial(fit, name, inputs.trending if name in rough else inputs.intermittent)
        title = f"fit and forecast 200 points: `{name}`"
        yield Job(
            f"fit-{name}", title, "statsforecast", 10, "a series", make, rough.get(name, 1e-4)
        )
    for name, target in (("mean", 1.4), ("median", 2)):
        title = f"streaming update and forecast, rolling {name} of 24 (C calls)"
        yield Job(f"stream-{name}", title, "GSL movstat", target, "a point", partial(stream, name))


JOBS = [*sweep_jobs(), *panel_jobs(), *rolling_jobs(), *other_jobs()]
