"""The rows for what people run: calls with no options, and the methods that they lean on."""

from functools import partial

import numpy as np

import basecast
import inputs
import peers
from jobs import Job, Sides

# The series, their period, and how many of the last points are scored.
PANELS = {
    "months": (partial(inputs.latest, "m1-monthly", 84), 12, 24),
    "hours": (lambda: inputs.latest("m4-hourly", 748)[::4], 24, 168),
    "days": (partial(inputs.sparse_sales, 50, 1913), 7, 385),
}
DECILES = np.arange(1, 10) / 10


def evaluation(panel, isa, **settings):
    """All that the tool prints by default: the scores, the honest picks and the summary."""
    result = basecast.evaluate(panel, keep="picks", instruction_set=isa, **settings)
    result.summary()
    return result


def default_evaluate(name, _scale):
    make, period, test = PANELS[name]
    panel = make()
    frame = inputs.numbered_frame(panel)
    peers.statsforecast_one_step(frame[: panel.shape[1]], period, test)  # its first call compiles
    five = ["naive", "seasonal_naive", "drift", "expanding_mean", f"rolling_mean:{period}"]
    return Sides(
        partial(evaluation, panel, period=period, test=test),
        partial(peers.statsforecast_one_step, frame, period, test),
        len(panel),
        lambda result: result.scores["rmse"][:, [result.methods.index(one) for one in five]],
    )


def with_intervals(_scale):
    make, period, test = PANELS["days"]
    panel = make()[:20]

    def scores(isa, **settings):
        result = evaluation(panel, isa, period=period, test=test, horizon=28, **settings)
        return np.nan_to_num(result.scores["rmse"])

    ours = partial(scores, metrics="rmse,coverage,winkler", levels=[80, 95])
    return Sides(ours, partial(scores, "best"), len(panel))


def held_out(name, horizon, count):
    """Some series of a file without their last points, and how much worse one set of forecasts of
    those is than another, by the mean absolute error over the history's mean absolute change."""
    whole = [y for y in map(inputs.without_holes, inputs.real(name)) if np.ptp(y[:-horizon]) > 0]
    some = whole[:: max(len(whole) // count, 1)][:count]
    histories = [y[:-horizon] for y in some]
    actual = np.array([y[-horizon:] for y in some])
    scales = np.array([np.abs(np.diff(y)).mean() for y in histories])

    def excess(ours, theirs):
        errors = [np.mean(np.abs(actual - one).mean(1) / scales) for one in (ours, theirs)]
        return np.maximum(errors[0] / errors[1] - 1, 0)

    return histories, excess


def default_forecast(name, period, horizon, _scale):
    histories, excess = held_out(name, horizon, 24)
    peer = partial(peers.auto_ets, period=period, horizon=horizon, levels=[20, 40, 60, 80])
    peer(histories[:1])  # its first call compiles

    def ours(isa):
        settings = {"period": period, "horizon": horizon, "quantiles": DECILES}
        return basecast.forecast(histories, instruction_set=isa, **settings).forecasts["auto"]

    return Sides(ours, partial(peer, histories), len(histories), gap=excess)


def seasonal_fit(method, peer, name, period, horizon, _scale):
    histories, excess = held_out(name, horizon, 24)
    peer(histories[:1], period, horizon)  # its first call compiles

    def ours(isa):
        settings = {"period": period, "horizon": horizon, "instruction_set": isa}
        return basecast.forecast(histories, method, **settings).forecasts[method]

    return Sides(ours, partial(peer, histories, period, horizon), len(histories), gap=excess)


def evaluate_jobs():
    peer = "statsforecast, 5 simplest"
    for name, title in (
        ("months", "default `evaluate`, 84 months of M1, last 24"),
        ("hours", "the same, 748 hours of M4, last 168"),
        ("days", "the same, 1,913 days of sparse sales, last 385"),
    ):
        make = partial(default_evaluate, name)
        yield Job(f"default-{name}", title, peer, 2, "a series", make, scales=())
    title = "the last with horizon 28, scoring 80% and 95% intervals"
    peer = "ours without the intervals"
    yield Job("default-intervals", title, peer, 0.5, "a series", with_intervals, scales=())


def forecast_jobs():
    """The peers are other models, so the check is that our errors are at most a little larger."""
    rough = {"tolerance": 0.15, "scales": ()}
    for name, period, horizon in inputs.TASKS:
        title, peer = f"default `forecast` with deciles, {name}", "statsforecast AutoETS"
        make = partial(default_forecast, name, period, horizon)
        yield Job(f"forecast-{name}", title, peer, 200, "a series", make, **rough)
    for method, peer, by, target in (
        ("holt_winters", "statsforecast HoltWinters", peers.holt_winters, 30),
        ("stl", "statsforecast MSTL", peers.mstl, 30),
        ("linear", "numpy", peers.numpy_ridge, 5),
    ):
        for task in (("tourism-monthly", 12, 24), ("m4-hourly", 24, 48)):
            title = f"fit and forecast `{method}`, {task[0]}"
            make = partial(seasonal_fit, method, by, *task)
            yield Job(f"fit-{method}-{task[0]}", title, peer, target, "a series", make, **rough)


JOBS = [*evaluate_jobs(), *forecast_jobs()]
