"""Timing, the built programs, and Markdown tables."""

import os
import resource
import subprocess
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

BUILD = Path(os.environ["BASECAST_BUILD"])
PROGRAMS = BUILD / "tests" / "bench"
TOOL = BUILD / "examples" / "cli" / "basecast"
TURNS = 4
INSTRUCTION_SETS = ["best", "baseline", "avx2", "avx512"]


class SelfTimed(NamedTuple):
    """What a C program returns: its own timing leaves out the start of the process."""

    seconds: float
    answers: np.ndarray


def processor_time():
    """Of this process and its children. On one thread, that is the time on a quiet machine."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def fastest(sides, budget, clock=processor_time):
    """The least seconds and the last answers of each side.

    The sides take turns, so that a busy moment falls on all of them. Each runs for `budget`, and
    at least once in each turn unless that is slow.
    """
    best, spent, answers = [np.inf] * len(sides), [0.0] * len(sides), [None] * len(sides)
    for turn in range(1, TURNS + 1):
        for index, side in enumerate(sides):
            least = spent[index] if spent[index] < 5 * budget else 0
            while spent[index] <= max(least, budget * turn / TURNS):
                answers[index] = None
                start = clock()
                answer = side()
                seconds = clock() - start
                spent[index] += seconds
                if isinstance(answer, SelfTimed):
                    seconds, answer = answer
                best[index], answers[index] = min(best[index], seconds), answer
    return best, answers


def run_program(name, series, *arguments):
    given = np.append(len(series), series).tobytes()
    done = subprocess.run(
        [PROGRAMS / name, *map(str, arguments)], input=given, stdout=subprocess.PIPE, check=True
    )
    return np.frombuffer(done.stdout)


def time_in_c(job, series, isa="best"):
    written = run_program("time_calls", series, job, INSTRUCTION_SETS.index(isa))
    return SelfTimed(written[0], written[1:])


def duration(seconds):
    for unit, size in (("s", 1), ("ms", 1e-3), ("us", 1e-6)):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def figure(number):
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}"


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_heading(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))
