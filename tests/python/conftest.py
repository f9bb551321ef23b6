import os
from pathlib import Path

import numpy as np
import pytest
from header import ROOT


@pytest.fixture(scope="session")
def airline():
    path = ROOT / "examples" / "data" / "airline-passengers.csv"
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=1)


@pytest.fixture
def panel():
    return 50 + np.random.default_rng(5).normal(size=(6, 60)).cumsum(axis=1)


@pytest.fixture
def m4_hourly():
    path = Path(os.environ.get("BASECAST_SHARED") or "absent") / "data" / "m4-hourly.csv"
    if not path.exists():
        pytest.skip("needs the shared data")
    return path


@pytest.fixture
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture(params=["pandas", "polars"])
def in_package(request, pd):
    """Converts a pandas frame to the package under test."""
    if request.param == "pandas":
        return lambda frame: frame
    pytest.importorskip("pyarrow")
    return pytest.importorskip("polars").from_pandas
