"""Release 1.0.0 and the present build, as .ci/compatibility builds them."""

import os
from dataclasses import dataclass
from pathlib import Path

from header import ROOT


@dataclass(frozen=True)
class Release:
    source: Path
    build: Path


OLD = Release(Path(os.environ["BASECAST_OLD"]), Path(os.environ["BASECAST_OLD"]) / "build")
NEW = Release(ROOT, Path(os.environ["BASECAST_BUILD"]))
AIRLINE = OLD.source / "examples" / "data" / "airline-passengers.csv"


def environment(hosts, library):
    """The tool, header and Python package of one release, with the shared library of another."""
    return {
        "PATH": f"{hosts.build / 'examples' / 'cli'}:{os.environ['PATH']}",
        "PKG_CONFIG_PATH": hosts.build / "meson-uninstalled",
        "PYTHONPATH": hosts.source / "examples" / "python",
        "LD_LIBRARY_PATH": library.build / "lib",
        "BASECAST_LIBRARY": library.build / "lib" / "libbasecast.so.1",
        "MPLBACKEND": "agg",
    }
