"""Seeded data for the jobs."""

import functools
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

LENGTH = 200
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


@functools.cache
def long_csv(count):
    path = Path(SCRATCH.name) / f"{count}.csv"
    long_frame(count).write_csv(path)
    return path
