"""pip builds the last commit, and the package runs in a new environment with its own library."""

import os
import sys
import zipfile
from pathlib import Path

import pytest
from header import ROOT, version
from shell import run

BUILD = Path(os.environ["BASECAST_BUILD"])
WHEEL_PYTHON = Path(os.environ["BASECAST_WHEEL_PYTHON"])
OFFLINE = ["--no-index", "--no-build-isolation", "--no-cache-dir"]
PRINT_LIBRARY = """
import basecast, importlib.metadata
result = basecast.evaluate([12, 15, 14, 18, 17, 21, 20, 24], ["naive", "lag:2"], ["mae"], test=4)
assert list(result.scores["mae"]) == [2.5, 3]
print(importlib.metadata.version("basecast"))
print(*{line.split()[-1] for line in open("/proc/self/maps") if "libbasecast" in line})
"""


@pytest.fixture(autouse=True)
def outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("BASECAST_LIBRARY", "LD_LIBRARY_PATH", "PYTHONPATH"):
        monkeypatch.delenv(name, raising=False)
    # Unoptimised code compiles in a third of the time.
    monkeypatch.setenv("CFLAGS", "-O0")


def install(python, requirement):
    """Makes an environment that borrows pip, numpy and meson-python from `python`."""
    run(python, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    run("venv/bin/python", "-m", "pip", "install", *OFFLINE, requirement)


def loaded_library(**environment):
    found_version, library = run("venv/bin/python", "-c", PRINT_LIBRARY, **environment).split()
    assert found_version == version()
    return Path(library)


def test_from_a_git_url(tmp_path):
    install(sys.executable, f"git+{ROOT.as_uri()}")
    bundled = loaded_library()
    assert bundled.is_relative_to(tmp_path / "venv")

    other = BUILD / "lib" / "libbasecast.so.1"
    assert loaded_library(LD_LIBRARY_PATH=other.parent) == bundled
    assert loaded_library(BASECAST_LIBRARY=other) == other.resolve()
    bundled.unlink()
    assert loaded_library(LD_LIBRARY_PATH=other.parent) == other.resolve()


def test_from_a_wheel(tmp_path):
    run("git", "clone", "--quiet", ROOT, "clone")
    path = f"{WHEEL_PYTHON.parent}:{os.environ['PATH']}"
    run(WHEEL_PYTHON, "-m", "pip", "wheel", *OFFLINE, "--no-deps", ".", cwd="clone", PATH=path)
    (wheel,) = Path("clone").glob("*.whl")

    sources = run("git", "ls-files", "basecast", cwd="clone/examples/python").split()
    with zipfile.ZipFile(wheel) as archive:
        files = {name for name in archive.namelist() if ".dist-info/" not in name}
    assert files == {*sources, "basecast/libbasecast.so"}

    install(WHEEL_PYTHON, wheel)
    assert loaded_library().is_relative_to(tmp_path / "venv")
