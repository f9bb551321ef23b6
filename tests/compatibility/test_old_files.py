"""The snapshots, summaries and pickles that 1.0.0 writes open in this build, and say the same."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from releases import AIRLINE, NEW, OLD, environment
from shell import run


def stored(action, folder, release):
    script = Path(__file__).with_name("stored.py")
    return run(sys.executable, script, action, folder, AIRLINE, **environment(release, release))


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    """By file, what 1.0.0 reads from it and what this build does."""
    folder = tmp_path_factory.mktemp("stored")
    stored("write", folder, OLD)
    old, new = (json.loads(stored("read", folder, release)) for release in (OLD, NEW))
    return {name: (old[name], new[name]) for name in sorted(old)}


def of_kind(readings, word):
    chosen = [(name, *pair) for name, pair in readings.items() if word in name]
    assert chosen
    return chosen


def test_forecasters_go_on_as_they_would_have(readings):
    for name, old, new in of_kind(readings, ".forecaster"):
        assert new["score"] == pytest.approx(old["score"], rel=1e-12), name
        # `auto` may improve, so its forecasts need only be near the old ones.
        tolerance = 0.25 if name.startswith("auto") else 1e-9
        assert new["points"] == pytest.approx(old["points"], rel=tolerance), name


def test_forecasters_keep_what_their_intervals_need(readings):
    for name, _, new in of_kind(readings, "+intervals"):
        lower, upper = np.array(new["bounds"])
        assert np.all(np.isfinite(lower) & np.isfinite(upper) & (lower < upper)), name


def test_summaries_keep_their_figures_and_merge(readings):
    for name, old, new in of_kind(readings, ".summary"):
        # The new test needs losses that version 1 did not store.
        want = old if old["outcome"] is None else old | {"outcome": "inconclusive"}
        for figure in want:
            assert new[figure] == pytest.approx(want[figure], rel=1e-12), (name, figure)


def test_pickled_verdicts_and_standings_keep_their_fields(readings):
    for old, new in zip(*readings["records"], strict=True):
        assert {field: new[field] for field in old} == pytest.approx(old, nan_ok=True)
        assert "unset" not in new.values(), f"a field that 1.0.0 lacks needs a default: {new}"
