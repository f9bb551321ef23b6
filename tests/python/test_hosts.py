"""The same tables give the same answers through every host."""

import csv
import os
import subprocess
import sys
from pathlib import Path

import pytest
from shell import run

from basecast import _abi

HERE = Path(__file__).parent

# A file of the shared data, its columns of ids, times and values, and the options.
TABLES = [
    ("cases/orders.csv", [None, "date", "amount"], {"repeats": "sum"}),
    ("cases/unsorted-repeat.csv", [None, "time", "load"], {"repeats": "last"}),
    ("cases/dst-repeated-hour.csv", [None, "time", "load"], {"repeats": "mean"}),
    ("cases/sold-days-only.csv", ["item", "date", "units"], {"absent": "zero"}),
    ("cases/sold-days-only.csv", ["item", "date", "units"], {"absent": "missing"}),
    ("cases/sentinel.csv", [None, "month", "ppm"], {"missing": "-99.99"}),
    ("cases/dash-missing.csv", [None, "month", "rain"], {"missing": "-"}),
    ("cases/opening-hours.csv", [None, "time", "visits"], {}),
    ("cases/semi-monthly.csv", [None, "date", "pay"], {}),
    ("cases/fiscal-445.csv", [None, "date", "sales"], {}),
    ("cases/daily-in-utc-z.csv", [None, "time", "volume"], {}),
    ("cases/two-zones.csv", ["unique_id", "ds", "y"], {}),
    ("cases/decimal-years.csv", [None, "time", "value"], {}),
    ("data/daily-min-temperatures.csv", [None, 0, 1], {}),
    ("data/online-retail.csv", ["item", "date", "sales"], {"absent": "zero", "repeats": "sum"}),
]

# Each package reads a file in its own way, so that the types of the columns differ.
SCRIPT = """
import sys, basecast, {module}
for path, options in {jobs}:
    frame = {module}.read_csv(path{reading})
    found = basecast.forecast(frame, "seasonal_drift", **options).to_frame()
    for row in zip(found["unique_id"], found["ds"], found["forecast"]):
        print(*row, sep=",")
"""


def program(name):
    if not os.environ.get(name):
        pytest.skip(f"needs {name}")
    return os.environ[name]


@pytest.fixture(scope="module")
def pandas_3():
    python = Path(sys.prefix).parent / "pandas3" / "bin" / "python"
    if not python.exists():
        pytest.skip("needs the environments of .ci/peers")
    return python


@pytest.fixture(scope="module")
def jobs(shared, tmp_path_factory):
    """Each table with the columns unique_id, ds and y, and its options."""
    folder, made = tmp_path_factory.mktemp("tables"), []
    for number, (name, columns, options) in enumerate(TABLES):
        header, *rows = csv.reader((shared / name).read_text("utf-8").splitlines())
        places = [header.index(one) if isinstance(one, str) else one for one in columns]
        cells = (["" if at is None else row[at] for at in places] for row in rows)
        lines = (f"s{name},{time},{value}\n" for name, time, value in cells)
        (path := folder / f"{number}.csv").write_text("unique_id,ds,y\n" + "".join(lines))
        made.append((str(path), options))
    return made


def answers(lines):
    """The ids, the times on their own clock to the minute, and the forecasts."""
    rows = (line.split(",") for line in lines)
    return [
        (
            name,
            (time.replace("T", " ") + "1970-01-01 00:00"[len(time) :])[:16],
            repr(float(value or "nan")),
        )
        for name, time, value in rows
    ]


@pytest.fixture(scope="module")
def from_c(jobs):
    lines = []
    for path, options in jobs:
        choices = [str(_abi.CHOICES[one].get(options.get(one), 0)) for one in ("repeats", "absent")]
        command = [
            program("BASECAST_TABLE_HOST"),
            *choices,
            *filter(None, [options.get("missing")]),
        ]
        lines += subprocess.check_output(
            command, input=Path(path).read_text(), text=True
        ).splitlines()
    assert len(lines) > 400
    return answers(lines)


def test_the_tool(jobs, from_c):
    lines = []
    for path, options in jobs:
        flags = [f"--{name}={value}" for name, value in options.items()]
        command = [program("BASECAST_TOOL"), "forecast", path, "--horizon=1", "--format=csv"]
        printed = subprocess.check_output([*command, "--method=seasonal_drift", *flags], text=True)
        rows = csv.DictReader(printed.splitlines())
        lines += [f"{row['series']},{row['time']},{row['forecast']}" for row in rows]
    assert answers(lines) == from_c


def from_python(python, module, jobs):
    # pyarrow would move times with offsets to UTC, and so lose their clock.
    parsers = ", convert_options=pyarrow.csv.ConvertOptions(timestamp_parsers=['%Y-%m-%d %H:%M'])"
    script = SCRIPT.format(module=module, jobs=jobs, reading=parsers * (module == "pyarrow.csv"))
    return answers(run(python, "-c", script).splitlines())


@pytest.mark.parametrize("module", ["pandas", "polars", "pyarrow.csv"])
def test_a_package(jobs, from_c, module):
    pytest.importorskip(module)
    assert from_python(sys.executable, module, jobs) == from_c


def test_pandas_3(jobs, from_c, pandas_3):
    assert from_python(pandas_3, "pandas", jobs) == from_c


@pytest.mark.parametrize("with_pyarrow", [False, True])
def test_pandas_3_passes_the_tests_of_frames(pandas_3, tmp_path, with_pyarrow):
    """Its text is Arrow's if pyarrow is there."""
    if with_pyarrow:
        (tmp_path / "pyarrow").symlink_to(Path(pytest.importorskip("pyarrow").__file__).parent)
    path = os.pathsep.join([str(tmp_path), os.environ.get("PYTHONPATH", "")])
    check = "import pandas; print(pandas.__version__[0], pandas.Series(['a']).dtype.storage)"
    storage = "pyarrow" if with_pyarrow else "python"
    assert run(pandas_3, "-c", check, PYTHONPATH=path).split() == ["3", storage]
    files = [HERE / f"test_{name}.py" for name in ("frames", "tables", "columns", "verdicts")]
    command = [pandas_3, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider", *files]
    assert "skipped" not in run(*command, PYTHONPATH=path, BASECAST_TEST_PACKAGES="pandas")
