"""Compares basecast with statsforecast and R forecast on seeded random series and settings.

Start it with tests/peers/run. It prints a row for each question, and fails if a gap is larger
than the row allows. Where a peer follows another convention, the row says how that is bridged.
"""

import argparse
import subprocess
import sys
from collections.abc import Callable
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from statsforecast import StatsForecast, models
from utilsforecast import losses

import basecast

EXACT = 1e-9


class Case(NamedTuple):
    y: np.ndarray
    period: int
    horizon: int
    level: int
    test: int
    step: int
    window: int
    alpha: float


def draw(seed, kind):
    random = np.random.default_rng(seed)
    period = int(random.choice([1, 4, 7, 12]))
    length, horizon = int(random.integers(60, 240)), int(random.integers(1, 15))
    if kind == "demand":
        y = (random.random(length) < random.uniform(0.05, 0.9)) * (1.0 + random.poisson(4, length))
        y[random.choice(length, 2, replace=False)] = 2
    else:
        y = random.normal(random.normal(0, 0.2), random.uniform(0.1, 1), length).cumsum()
        y += random.normal(0, random.uniform(0.1, 3), length)
        y += random.uniform(20, 100) - y.min()
        y *= np.resize(1 + random.choice([0, 0.3]) * random.uniform(-1, 1, period), length)
        y *= 10.0 ** random.integers(-2, 6)
    if kind == "holes":
        y[period + random.choice(length - period, 6)] = np.nan
    level, test, step, window = random.integers([50, horizon + 2, 1, 1], [100, 30, 5, 5]).tolist()
    return Case(y, period, horizon, level, test, step, window, round(random.uniform(0.02, 0.98), 2))


def points(method, case):
    result = basecast.forecast(case.y, method.format(**case._asdict()), **season(case))
    return result.forecasts[result.methods[0]]


def whole_seasons(method, case):
    return points(method, case._replace(y=case.y[len(case.y) % case.period :]))


def squared_errors(method, case):
    return basecast.Forecaster(method).fit(case.y).describe()["sse"]


def season(case):
    return {"period": case.period, "horizon": case.horizon}


def bounds(method, case):
    result = basecast.forecast(case.y, method, levels=case.level, **season(case))
    columns = (result.forecasts, result.lower[case.level], result.upper[case.level])
    return [column[method] for column in columns]


def walk(case):
    result = basecast.evaluate(case.y, "drift", test=case.test, keep="errors", **season(case))
    return result.errors["drift"]


def held_out(metrics, case):
    settings = {"period": case.period, "test": case.test, "horizon": case.test}
    return list(basecast.evaluate(case.y, "drift", metrics, **settings).scores.values())


def diebold_mariano(case):
    errors = np.diff(case.y), case.y[1:] - case.y.mean()
    test = basecast.diebold_mariano(*errors, horizon=case.horizon, variance="bartlett")
    return test.statistic, test.p_value


def ljung_box(case):
    test = basecast.ljung_box(np.diff(case.y), lags=case.horizon)
    return test.statistic, test.p_value


def cross_validation(case):
    settings = {"test": case.test, "step": case.step, "window": 20 + case.window, **season(case)}
    return basecast.evaluate(case.y, "drift", keep="forecasts", **settings).forecasts["drift"]


def ask_r(name, cases):
    lines = [
        " ".join(map(str, [name, one.period, one.horizon, one.level, one.test, *one.y.tolist()]))
        for one in cases
    ]
    command = ["Rscript", Path(__file__).with_name("answers.R")]
    printed = subprocess.check_output(command, input="\n".join(lines) + "\n", text=True)
    return [np.array(line.replace("NA", "nan").split(), float) for line in printed.splitlines()]


def each(answer):
    return lambda cases: list(map(answer, cases))


def their_points(make):
    return each(lambda case: make(case).forecast(case.y, case.horizon)["mean"])


def their_bounds(make):
    def answer(case):
        found = make(case).forecast(case.y, case.horizon, level=[case.level])
        return [found[name] for name in ("mean", f"lo-{case.level}", f"hi-{case.level}")]

    return each(answer)


def long(y):
    return pd.DataFrame({"unique_id": 0, "ds": range(len(y)), "y": y})


def their_cross_validation(case):
    folds = StatsForecast([models.RandomWalkWithDrift()], freq=1).cross_validation(
        df=long(case.y),
        h=case.horizon,
        n_windows=(case.test - case.horizon) // case.step + 1,
        step_size=case.step,
        input_size=20 + case.window,
    )
    return folds["RWD"].to_numpy()


def their_losses(case):
    frame = long(case.y)
    train, test = frame[: -case.test], frame[-case.test :].copy()
    test["f"] = models.RandomWalkWithDrift().forecast(train["y"].to_numpy(), case.test)["mean"]
    scale = {"seasonality": case.period, "train_df": train}
    plain = {losses.bias: -1, losses.mse: 1, losses.mape: 100, losses.smape: 200, losses.nd: 100}
    found = [factor * loss(test, ["f"])["f"][0] for loss, factor in plain.items()]
    return found + [loss(test, ["f"], **scale)["f"][0] for loss in (losses.mase, losses.rmsse)]


class Question(NamedTuple):
    name: str
    ours: Callable
    theirs: Callable  # takes all the cases at once
    kind: str = "plain"
    tolerance: float = EXACT  # of a gap, relative to the larger of the answer and `floor`
    floor: Callable = lambda case: np.nanmean(case.y)
    share: float = 1  # of the cases that must be within it
    excess: Callable = np.abs  # of ours over theirs


def questions_for_r():
    def question(name, ours, **rest):
        return Question(name, ours, partial(ask_r, name), **rest)

    for name in ("naive", "seasonal_naive", "drift", "expanding_mean", "trend"):
        yield question(name, partial(bounds, name))
    for name in ("naive", "seasonal_naive"):
        yield question(name, partial(bounds, name), kind="holes")
    yield question("croston", partial(points, "croston"), kind="demand")
    yield question("naive2", partial(points, "naive2"))
    # R's search can stop short of the minimum, or in another one, so only most forecasts agree.
    # What must always hold is that basecast's fit is no worse.
    for name, tolerance in (("ses", 2e-3), ("theta", 2e-3), ("holt", 2e-2), ("damped", 2e-2)):
        yield question(name, partial(points, name), tolerance=tolerance, share=0.9)
    for name in ("ses", "holt", "damped"):
        ours = partial(squared_errors, name)
        yield question(f"{name}_sse", ours, tolerance=1e-6, floor=lambda _: 0, excess=np.positive)
    yield question("walk", walk)
    small = {"floor": lambda _: 1e-3}
    yield question("accuracy", partial(held_out, "me,rmse,mae,mpe,mape,mase,theil_u"), **small)
    yield question("diebold_mariano", diebold_mariano, **small)
    yield question("ljung_box", ljung_box, **small)


def questions_for_statsforecast():
    yield Question("naive", partial(bounds, "naive"), their_bounds(lambda _: models.Naive()))
    theirs = their_bounds(lambda case: models.SeasonalNaive(case.period))
    yield Question("seasonal_naive", partial(bounds, "seasonal_naive"), theirs)
    # Its intervals for drift and the mean differ from R's, which basecast follows.
    for name, make in {
        "drift": lambda _: models.RandomWalkWithDrift(),
        "expanding_mean": lambda _: models.HistoricAverage(),
        "rolling_mean:{window}": lambda c: models.WindowAverage(c.window),
        "seasonal_mean:{period}:{window}": lambda c: models.SeasonalWindowAverage(
            c.period, c.window
        ),
        "ewma:{alpha}": lambda c: models.SimpleExponentialSmoothing(c.alpha),
    }.items():
        yield Question(name, partial(points, name), their_points(make))
    # It drops the points before the first whole season, where basecast uses them all.
    name = "seasonal_ewma:{period}:{alpha}"
    theirs = their_points(lambda c: models.SeasonalExponentialSmoothing(c.period, c.alpha))
    yield Question(name, partial(whole_seasons, name), theirs)
    for name, make, tolerance in (
        ("croston", lambda _: models.CrostonClassic(), EXACT),
        ("croston_sba", lambda _: models.CrostonSBA(), EXACT),
        ("tsb:{alpha}:0.1", lambda case: models.TSB(case.alpha, 0.1), EXACT),
        ("croston_optimized", lambda _: models.CrostonOptimized(), 1e-4),
        ("adida", lambda _: models.ADIDA(), 1e-4),
        ("imapa", lambda _: models.IMAPA(), 1e-4),
    ):
        yield Question(name, partial(points, name), their_points(make), "demand", tolerance)
    yield Question("cross_validation", cross_validation, each(their_cross_validation))
    ours = partial(held_out, "me,mse,mape,smape,wape,mase,rmsse")
    yield Question("losses", ours, each(their_losses), floor=lambda _: 1e-3)


def gaps_of(question, seeds):
    cases = [draw(seed, question.kind) for seed in seeds]
    gaps = []
    for case, answer in zip(cases, question.theirs(cases), strict=True):
        ours, theirs = np.ravel(question.ours(case)), np.ravel(answer)
        gaps.append(
            np.max(question.excess(ours - theirs) / np.maximum(abs(theirs), question.floor(case)))
        )
    return np.nan_to_num(gaps, nan=np.inf)


def main():
    parser = argparse.ArgumentParser(prog="tests/peers/run", description=__doc__)
    parser.add_argument("name", nargs="?", default="*", help="of the questions, with wildcards")
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0, help="of the first case")
    asked = parser.parse_args()
    seeds = range(asked.seed, asked.seed + asked.cases)
    print("| peer | question | data | allowed | agree | median gap | largest gap | its seed |")
    print("|---" * 8 + "|")
    failed = False
    for peer, questions in (("R", questions_for_r), ("statsforecast", questions_for_statsforecast)):
        for question in (one for one in questions() if fnmatch(one.name, asked.name)):
            gaps = gaps_of(question, seeds)
            agree = np.sum(gaps <= question.tolerance)
            enough = agree >= question.share * len(gaps)
            failed |= not enough
            print(
                f"| {peer} | {question.name} | {question.kind} | {question.tolerance:.0e} "
                f"| {agree} of {len(gaps)}{'' if enough else ' **(too few)**'} "
                f"| {np.median(gaps):.0e} | {gaps.max():.0e} | {seeds[gaps.argmax()]} |",
                flush=True,
            )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
