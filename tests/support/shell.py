"""Running other programs from a test."""

import os
import subprocess
from pathlib import Path


def run(*command: str | Path, cwd: Path | None = None, **environment: str | Path) -> str:
    """Returns all that the command printed, and fails the test if the command fails."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | {name: str(value) for name, value in environment.items()},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    assert done.returncode == 0, f"{' '.join(map(str, command))}\n{done.stdout}"
    return done.stdout
