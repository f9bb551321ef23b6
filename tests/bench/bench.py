"""Times basecast beside its fastest peers, and prints Markdown. Start it with tests/bench/run.

The exit status is 1 if a job fails or its answers differ; a missed target is only marked.
"""

import argparse
import fnmatch
import os
import re
import subprocess
import sys
from functools import partial
from importlib.metadata import version
from pathlib import Path

import numpy as np

import basecast
import defaults
import hosts
import jobs
import limits
import wide
from measure import INSTRUCTION_SETS, duration, fastest, figure, print_heading, print_row

PEERS = ["numpy", "bottleneck", "polars", "pandas", "statsforecast", "utilsforecast"]
FAILURES = (basecast.BasecastError, subprocess.CalledProcessError, FileNotFoundError)
JOBS = defaults.JOBS + jobs.JOBS
MAX_GROWTH = 13


def arguments():
    parser = argparse.ArgumentParser(prog="tests/bench/run", description=__doc__.split(". ")[0])
    add = parser.add_argument
    add("names", nargs="*", help="rows to run, with wildcards: 'panel-*'; by default all")
    add("--list", action="store_true", help="print the names of the rows")
    add("--isa", action="append", choices=INSTRUCTION_SETS, help="by default best and avx2")
    add("--only", choices=["ratios", "limits"], help="leave out the other table")
    add("--wide", action="store_true", help="look for cliffs on many kinds of input instead")
    add("--hosts", action="store_true", help="time the defaults in C, Python and the tool instead")
    add(
        "--budget",
        type=float,
        help="seconds for each side of a row (0.6; less for --wide and --hosts)",
    )
    add("--most", type=int, default=60, help="how many cliffs to print")
    return parser.parse_args()


def describe_machine():
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    gsl = subprocess.check_output(["pkg-config", "--modversion", "gsl"], text=True).strip()
    print(f"{processor[1] if processor else os.uname().machine}, {os.cpu_count()} cores.")
    print(f"basecast {basecast.__version__}, Python {sys.version.split()[0]}, GSL {gsl},")
    print(", ".join(f"{name} {version(name)}" for name in PEERS) + ".")
    print("Times are the least processor time of several runs; for two threads, elapsed time.")


def marked(text, met):
    return text if met else f"**{text} (missed)**"


def ratio_row(job, sets, budget):
    sides = job.make(1)
    used = sets if job.by_instruction_set else ["best"]
    seconds, answers = fastest(
        [sides.peer, *(partial(sides.ours, isa) for isa in used)], budget, job.clock
    )
    expected = np.asarray(answers[0])
    gap = np.max([sides.gap(sides.read(one), expected) for one in answers[1:]])
    agree = bool(gap <= job.tolerance)
    times = [f"{duration(one / sides.units)} {job.unit}".strip() for one in seconds[:2]]
    ratios = [seconds[0] / one for one in seconds[1:]]
    cells = [
        marked(f"{figure(ratio)}x", ratio >= job.target or (index > 0 and not job.aims_at_avx2))
        for index, ratio in enumerate(ratios)
    ]
    cells += [""] * (len(sets) - len(used))
    difference = f"{gap:.0e}" if gap else "0"
    difference = difference if agree else f"**{difference} (differ)**"
    print_row(job.title, job.peer, *times, f"{job.target}x", *cells, difference)
    return agree


def growth(job, isa, budget):
    sizes = [partial(job.make(scale).ours, isa) for scale in job.scales]
    (small, large), _ = fastest(sizes, budget / 2)
    return large / small, MAX_GROWTH


def limit_row(title, check):
    measured, limit = check()
    print_row(title, marked(figure(measured), measured <= limit), str(limit))
    return True


def attempt(name, row):
    try:
        return row()
    except FAILURES as error:
        print_row(name, f"**failed: {error}**")
        return False


def main():
    asked = arguments()
    rows = [job.name for job in JOBS] + list(limits.CHECKS)
    names = list(wide.SUBJECTS) if asked.wide else rows
    chosen = [n for n in names if any(fnmatch.fnmatch(n, one) for one in asked.names or ["*"])]
    if asked.list or not chosen:
        print("\n".join(names))
        return not asked.list
    sets = list(dict.fromkeys(map(basecast.instruction_set, asked.isa or ["best", "avx2"])))
    describe_machine()
    if asked.hosts:
        return hosts.report(asked.budget or 0.05)
    if asked.wide:
        return wide.report(chosen, sets[0], asked.budget or 0.02, asked.most)

    budget, good = asked.budget or 0.6, []
    timed = [job for job in JOBS if job.name in chosen]
    if asked.only != "limits" and timed:
        ratios = [f"ratio, {isa}" for isa in sets]
        print_heading("job", "peer", "its time", "ours", "target", *ratios, "answers differ by")
        good += [attempt(job.name, partial(ratio_row, job, sets, budget)) for job in timed]
    if asked.only != "ratios":
        checks = [limits.CHECKS[name] for name in chosen if name in limits.CHECKS]
        checks += [
            (f"time at ten times the size: {job.name}", partial(growth, job, sets[0], budget))
            for job in timed
            if job.scales
        ]
        if checks:
            print_heading("check", "measured", "limit")
        good += [attempt(title, partial(limit_row, title, check)) for title, check in checks]
    return not all(good)


if __name__ == "__main__":
    sys.exit(main())
