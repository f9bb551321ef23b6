"""Stores objects, or prints as JSON what the stored ones say. It uses only the API of 1.0.0.

usage: stored.py write|read FOLDER AIRLINE_CSV
"""

import dataclasses
import json
import pickle
import sys
from pathlib import Path

import numpy as np

import basecast

METHODS = [
    "naive",
    "seasonal_naive",
    "lag:3",
    "drift",
    "seasonal_drift",
    "trend",
    "constant:5",
    "expanding_mean",
    "expanding_median",
    "rolling_mean:4",
    "rolling_median:5",
    "seasonal_mean:12:3",
    "seasonal_median:12:3",
    "ewma:0.3",
    "seasonal_ewma:12:0.3",
    "naive2",
    "ses",
    "holt",
    "damped",
    "theta",
    "comb",
    "croston",
    "croston_sba",
    "croston_optimized",
    "tsb:0.1:0.1",
    "adida",
    "imapa",
    "auto",
]
SETTINGS = {"plain": {}, "window": {"window": 60}, "intervals": {"levels": 80, "horizon": 3}}


def write(folder, y):
    objects = {}
    for method in METHODS:
        for name, settings in SETTINGS.items():
            stream = basecast.Forecaster(method, metrics="mae", period=12, **settings)
            objects[f"{method}+{name}.forecaster"] = stream.fit(y[:108]).update(y[108:120])
    for name, rows in {"first": y[:72], "second": y[72:]}.items():
        panel, methods = rows.reshape(3, 24), "naive,drift,ses"
        objects[f"{name}.summary"] = basecast.evaluate(panel, methods, "rmse,mase").summary()
    model = {"mine": lambda history, steps: np.full(steps, history[-2])}
    comparison = basecast.compare(y.reshape(6, 24), model, "naive,drift", test=12)
    objects["comparison.summary"] = comparison.summary()

    for name, stored in objects.items():
        (folder / f"{name}.bytes").write_bytes(stored.to_bytes())
        (folder / f"{name}.pickle").write_bytes(pickle.dumps(stored))
    records = comparison.verdict(), comparison.summary().standing("drift")
    (folder / "records").write_bytes(pickle.dumps(records))


def load(file):
    if file.suffix == ".pickle":
        return pickle.loads(file.read_bytes())
    kind = basecast.Forecaster if ".forecaster" in file.name else basecast.Summary
    return kind.from_bytes(file.read_bytes())


def read_forecaster(file, y):
    stream = load(file)
    found = {"score": stream.score("mae"), "points": list(stream.predict(3))}
    if "+intervals" in file.name:
        found["bounds"] = stream.quantiles(3, [0.1, 0.9]).tolist()
    found["points"] += [stream.step(value) for value in y[120:]]
    return found


def read_summary(summary):
    return {
        "series": summary.series_count,
        "rank": summary.rank(),
        "means": [float(mean) for means in summary.means.values() for mean in means],
        "counts": [int(count) for counts in summary.counts.values() for count in counts],
        "skill": summary.standing("drift").skill,
        "win_rate": summary.standing("drift").win_rate,
        "outcome": summary.verdict().outcome if "mine" in summary.methods else None,
    }


def read_record(record):
    return {
        field.name: getattr(record, field.name, "unset") for field in dataclasses.fields(record)
    }


def read(folder, y):
    found = {file.name: read_forecaster(file, y) for file in folder.glob("*.forecaster.*")}
    found |= {file.name: read_summary(load(file)) for file in folder.glob("*.summary.*")}
    merged = load(folder / "first.summary.pickle").merge(load(folder / "second.summary.bytes"))
    found["merged.summary"] = read_summary(merged)
    records = pickle.loads((folder / "records").read_bytes())
    found["records"] = [read_record(record) for record in records]
    print(json.dumps(found))


if __name__ == "__main__":
    action, folder, airline = sys.argv[1:]
    series = np.loadtxt(airline, delimiter=",", skiprows=1, usecols=1)
    {"write": write, "read": read}[action](Path(folder), series)
