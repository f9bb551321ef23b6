"""Scores `auto` beside published forecasters, and prints the tables of docs/auto.md.

Start it with `tests/bench/run --accuracy`.
The exit status is 1 if an aim is missed, or if the protocol does not give the published MASE of
seasonal naive.
"""

import argparse
import csv
import functools
import os
import sys
import time
import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import basecast

SHARED = Path(os.environ["BASECAST_SHARED"])
DECILES = [k / 10 for k in range(1, 10)]
QUANTILES = [*DECILES, 0.025, 0.975]
AIMS = {"chronos": (0.700, 0.545), "gift": (0.50, 0.45)}
COUNTS = {"car-parts"}  # bounds tie with the data, so intervals may cover more
M1_SMAPE_OF_1_0 = {"m1-monthly": 14.38, "m1-quarterly": 15.72, "m1-yearly": 16.78}
M4_HOURLY_NAIVE2 = (18.383, 2.395)  # sMAPE and MASE, as the competition published them
missed = []


class Task(NamedTuple):
    name: str
    period: int
    horizon: int
    windows: int
    scale_lag: int
    published: dict


class Scores(NamedTuple):
    mase: float
    wql: float
    covers_80: float
    covers_95: float
    smape: float  # of the point forecast, as is the next
    point_mase: float


def read_tasks():
    with (SHARED / "reference" / "published_accuracy.csv").open() as file:
        rows = list(csv.DictReader(file))
    sizes = ["period", "horizon", "windows", "scale_lag"]
    return {row["set"]: Task(row["set"], *(int(row[key]) for key in sizes), row) for row in rows}


@functools.cache
def read_series(name):
    frame = pl.read_csv(SHARED / "data" / f"{name}.csv", schema_overrides={"y": pl.Float64})
    return [part["y"].to_numpy() for part in frame.partition_by("unique_id")]


def split(task, earlier=False):
    """The histories and the actuals of each window. The earlier windows end where those begin."""
    first = task.windows if earlier else 0
    pairs = [
        (values[:end].copy(), values[end : end + task.horizon])
        for values in read_series(task.name)
        for window in range(first, first + task.windows)
        if (end := len(values) - (window + 1) * task.horizon) >= task.scale_lag + 5
    ]
    return [history for history, _ in pairs], np.array([actual for _, actual in pairs])


def predict(histories, method, period, horizon):
    """Points as [series][step], and quantiles as [probability][series][step]."""
    result = basecast.forecast(
        histories, method, period=period, horizon=horizon, quantiles=QUANTILES
    )
    quantiles = np.array([result.quantiles[p][method] for p in QUANTILES])
    shape = (len(histories), horizon)
    return result.forecasts[method].reshape(shape), quantiles.reshape(-1, *shape)


def mase(histories, actuals, forecasts, lag):
    changes = (abs(y[lag:] - y[:-lag]) for y in histories)
    scales = np.array([np.nansum(each) / max(np.sum(~np.isnan(each)), 1) for each in changes])
    return np.nanmean(abs(actuals - forecasts)[scales > 0] / scales[scales > 0, None])


def smape(actuals, forecasts):
    return 200 * np.nanmean(abs(actuals - forecasts) / (abs(actuals) + abs(forecasts) + 1e-300))


def score(task, histories, actuals, method="auto", period=None):
    points, quantiles = predict(histories, method, period or task.period, task.horizon)
    errors = actuals - quantiles[:9]
    levels = np.array(DECILES)[:, None, None]
    pinball = np.maximum(levels * errors, (levels - 1) * errors).mean(axis=0)
    known = ~np.isnan(actuals)
    return Scores(
        mase(histories, actuals, quantiles[4], task.scale_lag),
        2 * pinball[known].sum() / abs(actuals[known]).sum(),
        100 * ((quantiles[0] <= actuals) & (actuals <= quantiles[8]))[known].mean(),
        100 * ((quantiles[9] <= actuals) & (actuals <= quantiles[10]))[known].mean(),
        smape(actuals, points),
        mase(histories, actuals, points, task.scale_lag),
    )


def naive_mase(task, histories, actuals):
    """The published runs repeat the season of the scale's lag."""
    points, _ = predict(histories, "seasonal_naive", task.scale_lag, task.horizon)
    return mase(histories, actuals, points, task.scale_lag)


def checked(what, text, is_met):
    if not is_met:
        missed.append(what)
    return text if is_met else f"**{text} (missed)**"


def print_table(heads, rows):
    for row in [heads, ["---"] + ["--:"] * (len(heads) - 1), *rows]:
        print("| " + " | ".join(row) + " |")
    print()


def geometric_mean(numbers):
    return np.exp(np.mean(np.log(numbers)))


def print_summary(tasks, scores):
    rows = []
    for benchmark, aims in AIMS.items():
        own = [task for task in tasks if task.published["benchmark"] == benchmark]
        for metric, aim in zip(["mase", "wql"], aims, strict=True):
            naive, arima, leader = (
                np.array([float(task.published[f"{who}_{metric}"]) for task in own])
                for who in ["seasonal_naive", "auto_arima", "leader"]
            )
            ours = geometric_mean([getattr(scores[task.name], metric) for task in own] / naive)
            rows.append(
                [
                    f"{benchmark}, {metric.upper()}",
                    checked(f"{benchmark} {metric}", f"{ours:.3f}", ours <= aim),
                    f"{geometric_mean(leader / naive):.3f}",
                    f"{geometric_mean(arima / naive):.3f}",
                    f"{aim:.3f}",
                ]
            )
    print_table(["over seasonal naive", "`auto`", "leader", "AutoARIMA", "aim"], rows)


def task_row(task, own, withheld):
    def published(metric):
        return [
            f"{float(task.published[f'{who}_{metric}']):.3f}" for who in ["leader", "auto_arima"]
        ]

    def coverage(share, low, high):
        is_met = low <= share and (share <= high or task.name in COUNTS)
        is_judged = len(read_series(task.name)) >= 100
        return checked(f"coverage on {task.name}", f"{share:.1f}%", is_met or not is_judged)

    return [
        task.name,
        f"{own.mase:.3f}",
        *published("mase"),
        f"{own.wql:.3f}",
        *published("wql"),
        coverage(own.covers_80, 72, 88),
        coverage(own.covers_95, 88, 98),
        f"{withheld.mase:.3f}",
    ]


def spoiled_smape(task, count, factor, lasts=False):
    histories, actuals = split(task)
    for history in histories:
        history[-count:] *= factor
    points, _ = predict(histories, "auto", task.period, task.horizon)
    return smape(actuals * (factor if lasts else 1), points)


def saturday_share():
    """Of the volume forecast for four weeks of online-retail.csv, where absent days are zero."""
    frame = pl.read_csv(SHARED / "data" / "online-retail.csv", try_parse_dates=True)
    last, histories = frame["date"].max(), []
    for part in frame.partition_by("store", "item"):
        days_before = (last - part["date"]).dt.total_days().to_numpy()
        histories.append(np.bincount(days_before, part["sales"].to_numpy())[::-1].astype(float))
    volumes = predict(histories, "auto", 7, 28)[0].sum(axis=0)
    return 100 * volumes[(last.weekday() + 1 + np.arange(28)) % 7 == 5].sum() / volumes.sum()


def other_rows(tasks, scores, withheld):
    hourly, monthly = scores["m4-hourly"], tasks["m1-monthly"]
    owa = np.mean(np.divide([hourly.smape, hourly.point_mase], M4_HOURLY_NAIVE2))
    loss = geometric_mean([withheld[name].mase / scores[name].mase for name in tasks])
    figures = [
        ("M4 Hourly, OWA", owa, 0.41),
        *((f"{name}, sMAPE", scores[name].smape, 1.01 * s) for name, s in M1_SMAPE_OF_1_0.items()),
        ("m1-monthly with the last value halved, sMAPE", spoiled_smape(monthly, 1, 0.5), 20),
        ("the same, ten times too large", spoiled_smape(monthly, 1, 10), 20),
        ("the same, three points after a doubling", spoiled_smape(monthly, 3, 2, True), 20),
        ("MASE with the periods withheld, over that with them", loss, 1.04),
        ("online-retail, percent of the forecast on Saturdays", saturday_share(), 3),
    ]
    return [
        [what, checked(what, f"{value:.3f}", value <= limit), f"{limit:.2f}"]
        for what, value, limit in figures
    ]


def print_earlier(tasks):
    """Nothing is published for these windows, so the reference is our seasonal naive."""
    rows = []
    for task in tasks:
        histories, actuals = split(task, earlier=True)
        own = score(task, histories, actuals)
        ratio = own.mase / naive_mase(task, histories, actuals)
        rows.append([task.name, f"{ratio:.3f}", f"{own.covers_80:.1f}%", f"{own.covers_95:.1f}%"])
    print_table(["earlier windows", "MASE over seasonal naive", "80% covers", "95% covers"], rows)


def print_peers(tasks):
    """holt_winters and stl beside their namesakes, on 40 series of each seasonal task."""
    from statsforecast.models import MSTL, AutoETS

    rows = []
    for task in (tasks[name] for name in ["m1-monthly", "tourism-monthly", "m4-hourly"]):
        histories, actuals = split(task)
        stride = len(histories) // 40
        histories, actuals = histories[::stride][:40], actuals[::stride][:40]
        peers = {
            "holt_winters": AutoETS(task.period, model="ZAZ", damped=True),
            "stl": MSTL([24, 168] if task.period == 24 else task.period),
        }
        for method, peer in peers.items():
            peer.forecast(histories[0], task.horizon)  # compiles it
            start = time.process_time()
            theirs = np.array([peer.forecast(y, task.horizon)["mean"] for y in histories])
            middle = time.process_time()
            ours = basecast.forecast(histories, method, period=task.period, horizon=task.horizon)
            speed = (middle - start) / (time.process_time() - middle)
            both = [ours.forecasts[method].reshape(theirs.shape), theirs]
            mases = [f"{mase(histories, actuals, each, task.scale_lag):.3f}" for each in both]
            rows.append([f"`{method}`, {task.name}", *mases, f"{speed:,.0f}x"])
    print_table(["method and task", "MASE", "statsforecast's", "speed"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__.split("\n")[0])
    parser.add_argument("--earlier", action="store_true", help="also score the windows before")
    parser.add_argument("--peers", action="store_true", help="also run statsforecast's methods")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", basecast.BasecastWarning)  # about doubted values
    tasks, scores, withheld = read_tasks(), {}, {}
    for name, task in tasks.items():
        histories, actuals = split(task)
        gap = naive_mase(task, histories, actuals) / float(task.published["seasonal_naive_mase"])
        checked(f"the protocol on {name}, off by {gap - 1:.2%}", "", abs(gap - 1) < 0.001)
        scores[name] = score(task, histories, actuals)
        withheld[name] = score(task, histories, actuals, period=1)

    print_summary(tasks.values(), scores)
    rivals = ["leader", "ARIMA"]
    print_table(
        ["task", "MASE", *rivals, "WQL", *rivals, "80% covers", "95% covers", "MASE, no period"],
        [task_row(task, scores[name], withheld[name]) for name, task in tasks.items()],
    )
    print_table(["figure", "`auto`", "at most"], other_rows(tasks, scores, withheld))
    if arguments.earlier:
        print_earlier(tasks.values())
    if arguments.peers:
        print_peers(tasks)
    for what in missed:
        print("missed:", what, file=sys.stderr)
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())
