"""Runs the tool on a small file."""

import csv
import io
import os
import subprocess
from pathlib import Path
from typing import Any

import pytest

TOOL = os.environ["BASECAST_TOOL"]
AIRLINE = Path(__file__).parents[2] / "examples" / "data" / "airline-passengers.csv"

Data = Path | str | bytes
Done = subprocess.CompletedProcess[str]


def shared(name: str) -> Path:
    if not os.environ.get("BASECAST_SHARED"):
        pytest.skip("needs the shared_dir option")
    return Path(os.environ["BASECAST_SHARED"]) / name


def run(
    command: str, data: Data, options: str | list[str | Path] = "", status: int = 0, **settings: Any
) -> Done:
    """`data` is a path, or the content of a file. `options` are words, or a list of them."""
    words = options.split() if isinstance(options, str) else options
    done = subprocess.run(
        [TOOL, command, data if isinstance(data, Path) else "-", *words],
        input=b"" if isinstance(data, Path) else data if isinstance(data, bytes) else data.encode(),
        capture_output=True,
        check=False,
        timeout=120,
        **settings,
    )
    done.stdout = done.stdout.decode(errors="replace")
    done.stderr = done.stderr.decode()
    assert done.returncode == status, done.stderr
    return done


def parsed(done: Done) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(done.stdout, newline="")))


def rows(command: str, data: Data, options: str = "") -> list[dict[str, str]]:
    return parsed(run(command, data, f"{options} --format csv"))


def last_values(data: Data, count: int, options: str = "") -> dict[str, list[float]]:
    """The last values of each series as the tool read them, which is what a lag forecasts."""
    found: dict[str, list[float]] = {}
    for row in rows("forecast", data, f"--method lag:{count} --horizon {count} {options}"):
        found.setdefault(row["series"], []).append(float(row["forecast"]))
    return found


def refusal(data: Data, options: str = "") -> str:
    done = run("forecast", data, f"--method naive --horizon 1 {options}", status=2)
    assert done.stdout == ""
    return done.stderr.splitlines()[-1]
