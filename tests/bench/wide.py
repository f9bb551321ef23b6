"""Looks for cliffs: inputs on which something costs far more than on its plain case.

The plain case is a panel of clean 1,000-point series, scored one step ahead on their second half.
A cost is the time for each unit of work: a point of data or, where there are more, a point
forecast by one method.
"""

import sys
import time
from functools import partial

import numpy as np

import basecast
import inputs
import tables
from measure import INSTRUCTION_SETS, duration, fastest, figure, print_heading, print_row

LENGTH, LONGEST = 1000, 10**7
PATIENCE = 3  # seconds, after which a case is stopped and reported as at least that slow
PARAMETERS = {"P": "12", "W": "24", "K": "4", "A": "0.2", "B": "0.1", "V": "100"}
POINT_METRICS = [
    "me",
    "mae",
    "mse",
    "rmse",
    "mdae",
    "mpe",
    "mape",
    "smape",
    "wape",
    "mase",
    "rmsse",
    "r2",
    "theil_u",
]
INTERVAL_METRICS = ["pinball", "crps", "coverage", "winkler", "msis"]


def chance(y, share):
    return np.random.default_rng(1).random(y.shape) < share


def with_holes(share, y):
    return np.where(chance(y, share), np.nan, y)


VALUES = {
    "1% missing": partial(with_holes, 0.01),
    "30% missing": partial(with_holes, 0.3),
    "long holes": lambda y: np.where(np.arange(y.shape[-1]) % 400 >= 300, np.nan, y),
    "constant": np.ones_like,
    "sorted": np.sort,
    "reversed": lambda y: -np.sort(-y),
    "heavily tied": lambda y: y.round(-1),
    "mostly zeros": lambda y: y * chance(y, 0.05),
    "decaying to subnormal": lambda y: y * 1e-300 * (np.arange(y.shape[-1]) < 20),
    "subnormal": lambda y: y * 1e-312,
}


class TooSlowError(Exception):
    pass


def evaluation(data, **settings):
    """A function that runs the case, and its units of work."""
    lengths = np.array([len(one) for one in data])
    settings = {"period": 12, "test": int(lengths[0]) // 2} | settings

    def run():
        deadline = time.perf_counter() + PATIENCE

        def watch(_done):
            if time.perf_counter() > deadline:
                raise TooSlowError

        return basecast.evaluate(data, progress=watch, **settings)

    forecasts = np.sum(np.broadcast_to(settings["test"], len(lengths))) // settings.get("step", 1)
    return run, max(lengths.sum(), forecasts * settings.get("horizon", 1))


def panel_of(points, length):
    return inputs.seasonal(max(points // length, 1), length)


def walk_cases(settings, points, longest):
    """The plain case, then the others. Each is made only when its turn comes."""
    case, plain = partial(evaluation, **settings), panel_of(points, LENGTH)
    yield "plain", case(plain)
    for name, change in VALUES.items():
        yield name, case(change(plain))
    yield "series of 20 points", case(panel_of(points, 20), period=2, test=5)
    yield f"one series of {longest:,} points", case(panel_of(longest, longest))
    lengths = np.random.default_rng(2).integers(100, 2 * LENGTH, len(plain))
    yield "ragged", case([inputs.seasonal(int(one)) for one in lengths], test=lengths // 2)
    long = panel_of(points, 10 * LENGTH)
    for horizon in (12, 1000):
        yield f"horizon {horizon}", case(long if horizon > 100 else plain, horizon=horizon)
    yield "period 365", case(long, period=365)
    minutes = panel_of(points, 14_400)
    yield "period 1,440", case(minutes, period=1440, test=2880)
    yield "period 1,440, window 5,000", case(minutes, period=1440, test=2880, window=5000)
    for name, value in (("step", 7), ("gap", 5), ("window", 100)):
        yield f"{name} {value}", case(plain, **{name: value})
    yield "window 2,500", case(long, window=2500)
    for isa in INSTRUCTION_SETS[1:]:
        if basecast.instruction_set(isa) == isa != basecast.instruction_set():
            yield isa, case(plain, instruction_set=isa)


def walk(settings, isa):
    settings = settings | {"instruction_set": isa}
    run, units = evaluation(panel_of(0, 4 * LENGTH), **settings)
    cost = fastest([run], 0.005)[0][0] / units
    points, longest = np.clip([0.004 / cost, 0.4 / cost], [LENGTH, 20 * LENGTH], [10**6, LONGEST])
    return walk_cases(settings, int(points), int(float(f"{longest:.0e}")))


def windows(family, isa):
    y = panel_of(0, 400_000)
    case = partial(evaluation, instruction_set=isa)
    yield "plain", case(y, methods=f"{family}:24")
    for window in (2, 5, 12, 33, 65, 130, 260, 1000, 10_000, 100_000):
        yield f"window {window:,}", case(y, methods=f"{family}:{window}")
        yield (
            f"window {window:,}, 30% missing",
            case(with_holes(0.3, y), methods=f"{family}:{window}"),
        )
    run, units = case(y[:, :40_000], methods=f"{family}:1..400")
    yield "sweep of 1..400", (run, 400 * units)


def many_series(methods, isa):
    def case(count):
        panel = inputs.seasonal(count, 20)
        run = partial(basecast.evaluate, panel, methods, keep="picks", instruction_set=isa)
        return lambda: run(period=4).summary(), panel.size

    yield "plain", case(2000)
    yield "200,000 series", case(200_000)


def on_arrays(function, _isa):
    def case(length, change=np.asarray):
        actual, forecast = inputs.seasonal(2, length)
        return partial(function, change(actual), forecast), length

    yield "plain", case(100_000)
    for name, change in VALUES.items():
        yield name, case(100_000, change)
    yield "1M points", case(10**6)


def subjects():
    for entry in basecast.catalog():
        name = ":".join(PARAMETERS.get(part, part) for part in entry.split(":"))
        yield name, partial(walk, {"methods": name})
    for name in ("lag", "rolling_mean", "rolling_median"):
        yield f"windows-{name}", partial(windows, name)
    spread = {"levels": [80, 95], "quantiles": [0.1, 0.5, 0.9]}
    for name in POINT_METRICS + INTERVAL_METRICS:
        extra = spread if name in INTERVAL_METRICS else {}
        yield f"metric-{name}", partial(walk, {"methods": "naive", "metrics": name, **extra})
    for name in ("drift", "trend", "ses", "rolling_median:24"):
        settings = {"methods": name, "metrics": "winkler", "levels": 95}
        yield f"interval-{name}", partial(walk, settings)
    yield (
        "interval-empirical",
        partial(walk, settings | {"methods": "naive", "intervals": "empirical"}),
    )
    yield "picks", partial(walk, {"methods": "simple", "keep": "picks"})
    for name in ("standard", "naive,drift"):
        yield f"many-series-{name}", partial(many_series, name)
    yield "errors", partial(walk, {"methods": "naive,drift", "keep": "forecasts,errors"})
    tests = {
        "diebold_mariano": basecast.diebold_mariano,
        "ljung_box": lambda errors, _: basecast.ljung_box(errors),
        "pesaran_timmermann": lambda a, f: basecast.pesaran_timmermann(a - 110, f - 110),
        "confidence_set": lambda *rows: basecast.confidence_set(rows, resamples=100),
        "compare": lambda y, mine: basecast.compare(y, mine[-len(y) // 5 :], "naive,drift"),
        "diagnose": lambda actual, forecast: basecast.diagnose(actual, forecast, forecast[::-1]),
    }
    for name, function in tests.items():
        yield f"test-{name}", partial(on_arrays, function)
    for name in POINT_METRICS:
        scaled = name in {"mase", "rmsse"}
        function = partial(basecast.score, name, history=np.arange(9.0) if scaled else None)
        yield f"score-{name}", partial(on_arrays, function)
    yield from tables.subjects()


SUBJECTS = dict(subjects())


def cost_of(run, units, budget):
    try:
        return fastest([run], budget)[0][0] / units, ""
    except TooSlowError:
        return PATIENCE / units, "over "


def report(names, isa, budget, most):
    cliffs, plain, failed = [], {}, False
    for name in names:
        print(name, end=" ", file=sys.stderr, flush=True)
        try:
            for case, (run, units) in SUBJECTS[name](isa):
                cost, bound = cost_of(run, units, budget)
                cliffs.append((cost / plain.setdefault(name, cost), name, case, cost, bound))
        except basecast.BasecastError as error:
            print(f"\n{name} failed: {error}", file=sys.stderr)
            failed = True
    print(file=sys.stderr)
    print_heading("what", "input", "cost of a unit", "plain cost", "times plain")
    for ratio, name, case, cost, bound in sorted(cliffs, reverse=True)[:most]:
        print_row(name, case, bound + duration(cost), duration(plain[name]), bound + figure(ratio))
    print_heading("what", "plain cost")
    for name, cost in sorted(plain.items(), key=lambda item: -item[1]):
        print_row(name, duration(cost))
    return failed
