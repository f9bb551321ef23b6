"""Data for the jobs: seeded, or read from the shared files."""

import functools
import os
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

LENGTH = 200

# The shared files that hold a panel, with their period and usual horizon.
TASKS = [
    ("car-parts", 12, 12),
    ("covid-deaths", 7, 30),
    ("fred-md", 12, 12),
    ("m1-monthly", 12, 18),
    ("m1-quarterly", 4, 8),
    ("m1-yearly", 1, 6),
    ("m4-hourly", 24, 48),
    ("nn5-daily", 7, 56),
    ("nn5-weekly", 52, 8),
    ("tourism-monthly", 12, 24),
    ("tourism-yearly", 1, 4),
]
SCRATCH = tempfile.TemporaryDirectory(prefix="basecast-bench-")


def seasonal(*shape):
    """A level that wanders, a season of 12 and noise; always positive."""
    random = np.random.default_rng(shape)
    values = random.normal(0, 0.3, shape).cumsum(-1)
    values += 8 * np.sin(np.arange(shape[-1]) * np.pi / 6)
    values += random.normal(0, 4, shape)
    return values + (100 - min(values.min(), 0))


def trending(*shape):
    random = np.random.default_rng(shape)
    return 200 + random.normal(0.3, 1, shape).cumsum(-1) + random.normal(0, 2, shape)


def intermittent(*shape):
    random = np.random.default_rng(shape)
    return (random.random(shape) < 0.3) * (1.0 + random.poisson(3, shape))


def long_frame(count):
    """A polars frame of monthly series with string ids, in order of id and time."""
    months = np.arange("2000-01", LENGTH, dtype="M8[M]").astype("M8[D]")
    ids = pl.Series([f"item_{index:07}" for index in range(count)])
    return pl.DataFrame(
        {
            "unique_id": ids.gather(np.arange(count).repeat(LENGTH)),
            "ds": np.tile(months, count),
            "y": seasonal(count, LENGTH).ravel().round(3),
        }
    )


def numbered_frame(panel):
    """A long polars frame with integer ids and times, which statsforecast reads fastest."""
    ids, times = np.indices(panel.shape).reshape(2, -1)
    return pl.DataFrame({"unique_id": ids, "ds": times, "y": panel.ravel()})


@functools.cache
def long_csv(count):
    path = Path(SCRATCH.name) / f"{count}.csv"
    long_frame(count).write_csv(path)
    return path


@functools.cache
def real(name):
    """The series of a shared file, as a list of arrays."""
    path = Path(os.environ["BASECAST_SHARED"]) / "data" / f"{name}.csv"
    frame = pl.read_csv(path, schema_overrides={"y": pl.Float64})
    parts = frame.partition_by("unique_id", maintain_order=True)
    return [part["y"].to_numpy() for part in parts]


def without_holes(y):
    """The peers cannot take missing values, so these are interpolated."""
    observed = np.flatnonzero(~np.isnan(y))
    return np.interp(np.arange(len(y)), observed, y[observed])


def latest(name, length):
    """The last points of each series that has so many."""
    return np.array([y[-length:] for y in real(name) if len(y) >= length])


def sparse_sales(count, length):
    """Daily units with a weekly pattern and a drifting rate. As in M5, two thirds are zeros."""
    random = np.random.default_rng((count, length))
    rates = random.normal(-1, 1, (count, 1)) + random.normal(0, 0.02, (count, length)).cumsum(1)
    week = 0.25 * np.sin(np.arange(length) * 2 * np.pi / 7)
    return random.poisson(np.exp(rates + week) * random.gamma(3, 1 / 3, rates.shape)).astype(float)
