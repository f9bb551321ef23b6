"""Each job as an expert would write it with the fastest other library."""

import bottleneck as bn
import numpy as np
import polars as pl
from numpy.lib.stride_tricks import sliding_window_view
from statsforecast import StatsForecast, models
from utilsforecast import losses
from utilsforecast.evaluation import evaluate

WINDOWS = range(1, 25)
PERIOD, ORIGINS, HORIZON = 12, 24, 12
RIDGE_PENALTIES = np.logspace(-3, 1, 5)[:, None]


def rmse(actual, forecast, out=None):
    errors = np.subtract(actual, forecast, out=out)
    return np.sqrt(errors @ errors / len(errors))


def mae(actual, forecast):
    errors = actual - forecast
    return np.abs(errors, out=errors).mean()


def smape(actual, forecast):
    errors, sizes = actual - forecast, np.abs(actual)
    sizes += np.abs(forecast)
    np.abs(errors, out=errors)
    errors /= sizes
    return 200 * errors.mean()


def _sweep_forecasts(y, test, expanding):
    past, first = y[:-1], len(y) - test
    for lag in WINDOWS:
        yield y[first - lag : -lag]
    for move in (bn.move_mean, bn.move_median):
        for window in WINDOWS:
            yield move(past[first - window :], window)[window - 1 :]
    if expanding:
        yield past.cumsum()[-test:] / np.arange(first, len(y))
        yield bn.move_median(past, len(past), min_count=1)[-test:]


def long_sweep(y, test, expanding):
    errors = np.empty(test)
    return [rmse(y[-test:], one, errors) for one in _sweep_forecasts(y, test, expanding)]


def short_sweep(y, test):
    """On a short series the calls cost the most, so all the methods are scored at once."""
    errors = np.array(list(_sweep_forecasts(y, test, expanding=True)))
    errors -= y[-test:]
    return np.sqrt(np.einsum("ij,ij->i", errors, errors) / test)


def bottleneck_rolling(move, y, window):
    forecasts = move(y[:-1], window)[window - 1 :]
    return rmse(y[window:], forecasts, forecasts)


def polars_median(y, window):
    """With no window, the expanding median."""
    past = pl.Series(y[:-1])
    medians = past.rolling_median(window or len(past), min_samples=1).to_numpy()
    first = window or 1
    return rmse(y[first:], medians[first - 1 :])


def numpy_panel(panel, block=256):
    """[metric, series, method], a block of series at a time so that the errors stay in cache."""
    first = panel.shape[1] - HORIZON - ORIGINS + 1
    seen, steps = np.arange(first, first + ORIGINS), np.arange(1, HORIZON + 1)[:, None, None]
    scores = np.empty((2, len(panel), 5))
    for start in range(0, len(panel), block):
        rows = panel[start : start + block]
        # Series run along the last axis, which gives numpy long inner loops.
        tail = np.ascontiguousarray(rows[:, first - PERIOD :].T)
        windows = sliding_window_view(tail, ORIGINS, axis=0).transpose(0, 2, 1)
        actual, season, last = windows[PERIOD:], windows[:HORIZON], windows[PERIOD - 1]
        totals = tail[PERIOD - 1 : PERIOD - 1 + ORIGINS].cumsum(0) + rows[:, : first - 1].sum(1)
        drift = last + steps * ((last - rows[:, 0]) / (seen[:, None] - 1))
        errors = np.empty(actual.shape)
        flat = errors.reshape(-1, len(rows))
        forecasts = (last, season, drift, totals / seen[:, None], season.mean(0))
        for method, forecast in enumerate(forecasts):
            np.subtract(actual, forecast, out=errors)
            scores[0, start : start + block, method] = np.einsum("ij,ij->j", flat, flat)
            scores[1, start : start + block, method] = np.abs(flat, out=flat).sum(0)
    scores /= ORIGINS * HORIZON
    np.sqrt(scores[0], out=scores[0])
    return scores


def five_simplest(period):
    return [
        models.Naive(),
        models.SeasonalNaive(period),
        models.RandomWalkWithDrift(),
        models.HistoricAverage(),
        models.WindowAverage(period),
    ]


def statsforecast_one_step(frame, period, test):
    """The RMSE as [series, method], from a polars frame whose ids and times are integers."""
    runner = StatsForecast(five_simplest(period), freq=1, n_jobs=1)
    folds = runner.cross_validation(df=frame, h=1, n_windows=test, step_size=1).drop("cutoff")
    return evaluate(folds, [losses.rmse]).sort("unique_id").drop("unique_id", "metric").to_numpy()


def statsforecast_panel(frame):
    """[metric, series, method]"""
    in_polars = isinstance(frame, pl.DataFrame)
    runner = StatsForecast(five_simplest(PERIOD), freq="1mo" if in_polars else "MS", n_jobs=1)
    folds = runner.cross_validation(df=frame, h=HORIZON, n_windows=ORIGINS, step_size=1)
    folds = folds.drop("cutoff") if in_polars else folds.drop(columns="cutoff")
    scores = evaluate(folds, [losses.rmse, losses.mae])
    scores = scores if in_polars else pl.from_pandas(scores)
    by_metric = (scores.filter(metric=name).sort("unique_id") for name in ("rmse", "mae"))
    return [part.drop("unique_id", "metric").to_numpy() for part in by_metric]


FITTED = {
    "ses": models.SimpleExponentialSmoothingOptimized,
    "theta": models.Theta,
    "holt": models.Holt,
    "croston": models.CrostonClassic,
    "croston_optimized": models.CrostonOptimized,
    "adida": models.ADIDA,
    "imapa": models.IMAPA,
}


def statsforecast_fit(method, panel):
    model = FITTED[method]()
    return [model.forecast(series, HORIZON)["mean"] for series in panel]


def auto_ets(histories, period, horizon, levels):
    model = models.AutoETS(period)
    return [model.forecast(y, horizon, level=levels)["mean"] for y in histories]


def holt_winters(histories, period, horizon):
    model = models.HoltWinters(period)
    return [model.forecast(y, horizon)["mean"] for y in histories]


def mstl(histories, period, horizon):
    model = models.MSTL(period)
    return [model.forecast(y, horizon)["mean"] for y in histories]


def _ridge(y, lags):
    """The intercept and the weights, with the penalty of least leave-one-out error."""
    rows = sliding_window_view(y, lags[-1] + 1)
    last = rows[:, -2]
    inputs, changes = rows[:, -1 - lags] - last[:, None], rows[:, -1] - last
    inputs = np.column_stack([np.full(len(rows), inputs.std()), inputs])
    squares, axes = np.linalg.eigh(inputs.T @ inputs)
    rotated = inputs @ axes
    shrinks = 1 / (squares + squares.mean() * RIDGE_PENALTIES)
    fits = shrinks * (changes @ rotated)
    left_out = (changes - fits @ rotated.T) / (1 - shrinks @ (rotated * rotated).T)
    weights = axes @ fits[np.einsum("ij,ij->i", left_out, left_out).argmin()]
    weights[0] *= inputs[0, 0]
    return weights


def numpy_ridge(histories, period, horizon):
    """The next change from recent lags and those around two cycles, all measured from the last
    value. Forecasts are fed back in, for every series at once."""
    lags = np.array([2, 3, 4, period, period + 1, 2 * period, 2 * period + 1])
    weights = np.array([_ridge(y, lags) for y in histories])
    paths = np.array([np.append(y[-lags[-1] :], np.zeros(horizon)) for y in histories])
    for t in range(lags[-1], lags[-1] + horizon):
        inputs = paths[:, t - lags] - paths[:, t - 1 : t]
        paths[:, t] = (
            paths[:, t - 1] + weights[:, 0] + np.einsum("ij,ij->i", inputs, weights[:, 1:])
        )
    return paths[:, lags[-1] :]
