import os
from pathlib import Path

import numpy as np
import pytest
from header import ROOT

# The run with pandas 3 has no other package, which shows that none is needed.
PACKAGES = os.environ.get("BASECAST_TEST_PACKAGES", "pandas,arrow-backed,polars,pyarrow").split(",")


@pytest.fixture(scope="session")
def airline():
    path = ROOT / "examples" / "data" / "airline-passengers.csv"
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=1)


@pytest.fixture
def panel():
    return 50 + np.random.default_rng(5).normal(size=(6, 60)).cumsum(axis=1)


@pytest.fixture(scope="session")
def shared():
    path = Path(os.environ.get("BASECAST_SHARED") or "absent")
    if not path.exists():
        pytest.skip("needs the shared data")
    return path


@pytest.fixture
def m4_hourly(shared):
    return shared / "data" / "m4-hourly.csv"


@pytest.fixture(scope="session")
def pd():
    return pytest.importorskip("pandas")


@pytest.fixture(params=PACKAGES)
def in_package(request, pd):
    """Converts a pandas frame to the package under test."""
    if request.param == "pandas":
        return lambda frame: frame
    arrow = pytest.importorskip("pyarrow")
    if request.param == "polars":
        return pytest.importorskip("polars").from_pandas

    def to_arrow(frame):
        return arrow.Table.from_pandas(frame, preserve_index=False)

    if request.param == "pyarrow":
        return to_arrow
    return lambda frame: to_arrow(frame).to_pandas(types_mapper=pd.ArrowDtype)
