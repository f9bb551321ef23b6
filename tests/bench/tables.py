"""Tables as people have them, read through Python and the tool: subjects for wide.py.

A unit is a row. Each case also runs at a tenth of its size, to show how its cost grows.
"""

import subprocess
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl

import basecast
import inputs
from measure import TOOL

ROWS = 2_000_000
FOLDER = Path(inputs.SCRATCH.name)


def long_table(rows, length=inputs.LENGTH, unit="M"):
    ids, points = np.indices((rows // length, length)).reshape(2, -1)
    times = np.datetime64("2001-01", unit) + points
    return pl.DataFrame(
        {
            "unique_id": pl.Series([f"item_{one:07}" for one in range(ids[-1] + 1)]).gather(ids),
            "ds": times.astype("M8[us]" if unit in "hm" else "M8[D]"),
            "y": inputs.seasonal(rows // length, length).ravel().round(3),
        }
    )


def shuffled(frame):
    return frame.sample(fraction=1, shuffle=True, seed=4)


def thinned(frame, share):
    return frame.filter(np.random.default_rng(1).random(len(frame)) >= share)


def layouts(rows):
    """A name, a frame and its settings."""
    plain, days = long_table(rows), long_table(rows, 1000, "D")
    minutes, times = long_table(rows, 20_000, "m"), pl.col("ds").dt
    zoned = minutes.with_columns(times.replace_time_zone("UTC").dt.convert_time_zone("CET"))
    number = pl.col("unique_id").str.slice(5).cast(int)
    starts = np.random.default_rng(3).integers(0, 100, rows // inputs.LENGTH)
    ragged = plain.filter((starts[:, None] <= np.arange(inputs.LENGTH)).ravel())
    yield "plain", plain, {}
    yield "ragged months", ragged, {}
    yield "ragged, in a zone", ragged.with_columns(pl.col("ds").cast(pl.Datetime("us", "CET"))), {}
    weekdays = ragged.with_columns(ds=pl.col("ds").rank("dense").cast(int))
    weekdays = weekdays.with_columns(ds=np.busday_offset("2020-01-01", weekdays["ds"].to_numpy()))
    yield "ragged business days", weekdays, {}
    yield "series of 10 points", long_table(rows, 10), {}
    yield "1% of rows absent", thinned(plain, 0.01), {}
    yield "in order of time", plain.sort("ds", "unique_id"), {}
    yield "shuffled", shuffled(plain), {}
    yield "shuffled, ids as numbers", shuffled(days).with_columns(number), {}
    yield "categorical ids", plain.cast({"unique_id": pl.Categorical}), {}
    two_ids = days.with_columns(number // 10, shop=number % 10).sort("ds", "unique_id", "shop")
    yield "two ids, in order of time", two_ids, {"id_col": ["unique_id", "shop"]}
    yield "float32", plain.cast({"y": pl.Float32}), {}
    yield "dates as text", ragged.cast({"ds": str}), {}
    yield "minutes as text", minutes.cast({"ds": str}), {}
    yield "minutes in a zone", zoned, {}
    yield "minutes in a zone, 1% absent", thinned(zoned, 0.01), {}
    yield "one series of minutes", thinned(long_table(rows, rows, "m"), 0.01), {}
    yield "repeats", pl.concat([thinned(days, 0.5), days]), {"repeats": "sum"}
    yield "half absent, as zeros", thinned(days, 0.5), {"absent": "zero"}


def write(frame, name):
    frame.write_csv(FOLDER / name, datetime_format="%+" if _has_zone(frame) else None)
    return FOLDER / name


def _has_zone(frame):
    return any(getattr(kind, "time_zone", None) for kind in frame.dtypes)


def tool(*words, **settings):
    for name, value in settings.items():
        for one in np.atleast_1d(value):
            words += (f"--{name.removesuffix('_col')}", str(one))
    command = [TOOL, *words, "--method", "naive", "--threads", "1"]
    return partial(subprocess.run, command, capture_output=True, check=True)


def for_host(frame, host):
    return frame.to_pandas() if host == "pandas" else frame


def reading(host, rows):
    for name, frame, settings in layouts(rows):
        if host == "tool":
            run = tool("evaluate", write(frame, "table.csv"), format="csv", **settings)
        else:
            run = partial(basecast.evaluate, for_host(frame, host), "naive", **settings)
        yield name, (run, len(frame))
    if host == "tool":
        days = long_table(rows, 1000, "D")
        for name, on, index in (("series", "ds", "unique_id"), ("time", "unique_id", "ds")):
            path = write(days.pivot(on, index=index, values="y"), "table.csv")
            yield f"a row for each {name}", (tool("evaluate", path, format="csv"), rows)


def backtest_of(history, length, horizon):
    """Forecasts from each of the last cutoffs, with about as many rows as the history."""
    rows = np.arange(len(history)).reshape(-1, length)[:, -horizon - length // horizon : -horizon]
    cutoffs = rows.repeat(horizon)
    targets = (rows[..., None] + np.arange(1, horizon + 1)).ravel()
    ahead = history[targets].rename({"y": "mine"}).with_columns(pl.col("mine") + 1)
    return ahead.with_columns(cutoff=history["ds"].gather(cutoffs))


def comparing(host, rows):
    plain, short = long_table(rows), long_table(rows, 10)
    forecasts = backtest_of(plain, inputs.LENGTH, 12)
    for name, history, backtest in (
        ("plain", plain, forecasts),
        ("shuffled", plain, shuffled(forecasts)),
        ("dates as text", plain.cast({"ds": str}), forecasts.cast({"ds": str, "cutoff": str})),
        ("series of 10 points", short, backtest_of(short, 10, 3)),
    ):
        if host == "tool":
            paths = write(history, "table.csv"), write(backtest, "backtest.csv")
            run = tool("compare", paths[0], backtest=paths[1])
        else:
            frames = for_host(history, host), for_host(backtest, host)
            run = partial(basecast.compare, *frames, "naive")
        yield name, (run, len(history) + len(backtest))


def reporting(host, rows):
    page = FOLDER / "report.html"

    def report(run, frame, **settings):
        run(frame, "naive", **settings).report(page)

    for name, length in (("plain", inputs.LENGTH), ("series of 10", 10), ("one series", rows)):
        frame = long_table(rows, length, "m")
        path = host == "tool" and write(frame, "table.csv")
        for command in ("evaluate", "forecast"):
            run = partial(report, getattr(basecast, command), frame, horizon=2)
            if path:
                run = tool(command, path, horizon=2, report=page, format="csv")
            yield name if command == "evaluate" else f"{name}, forecast", (run, rows)


def at_two_sizes(cases, host, _isa):
    for rows, suffix in ((ROWS, ""), (ROWS // 10, ", a tenth")):
        for name, case in cases(host, rows):
            yield name + suffix, case


def subjects():
    for host in ("pandas", "polars", "tool"):
        yield f"table-{host}", partial(at_two_sizes, reading, host)
        yield f"backtest-{host}", partial(at_two_sizes, comparing, host)
        if host != "pandas":
            yield f"report-{host}", partial(at_two_sizes, reporting, host)
