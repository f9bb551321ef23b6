"""The table skips ids and times that repeat earlier rows. A dict of rows is the slow twin."""

import numpy as np
import pytest

import basecast

pd, pl, pa = map(pytest.importorskip, ["pandas", "polars", "pyarrow"])

ORDERS = ["by series", "by time", "shuffled", "two halves", "a few swapped"]
IDS = [str, "{:07}".format, "a long name with {} in its middle".format, int, lambda n: 10**12 - n]
TIMES = [("M", "D"), ("D", "D"), ("h", "s")]


def draw_rows(random, order):
    rows = [
        (series, point)
        for series in random.permutation(random.integers(2, 120))
        for first in [random.integers(0, 3) ** 3]
        for point in range(first, 90)
        if point < first + 3 or random.random() > 0.01
    ]
    rows = np.array(rows)
    if order == "a few swapped":
        places = random.choice(len(rows), 6, replace=False)
        rows[places] = rows[places[::-1]]
    keys = {"by time": rows[:, 1], "shuffled": random.random(len(rows))}
    keys["two halves"] = rows[:, 1] > 40
    return rows[np.argsort(keys[order], kind="stable")] if order in keys else rows


def forms_of(columns, random):
    table, cut = pa.table(columns), random.integers(len(columns["y"]))
    yield table
    yield pa.concat_tables([table[:cut], table[cut:]])
    yield pa.table({name: table[name].dictionary_encode() for name in columns})
    yield pl.DataFrame(columns)
    yield pd.DataFrame(columns)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("seed", range(15))
def test_every_value_lands_on_its_own_point(order, seed):
    random, name, (step, unit) = np.random.default_rng(seed), IDS[seed % 5], TIMES[seed % 3]
    series, points = draw_rows(random, order).T
    times = (np.datetime64("2019-12", step) + points).astype(f"M8[{unit}]")
    ids, values = list(map(name, series.tolist())), random.random(len(points))
    by_id = {}
    for one, point, value in zip(ids, points, values, strict=True):
        by_id.setdefault(one, {})[point] = value
    expected = [
        own.get(at, np.nan) for own in by_id.values() for at in range(min(own), max(own) + 1)
    ]
    columns = {"unique_id": ids, "ds": times.astype(str).tolist(), "y": values}
    for frame in forms_of(columns, random):
        result = basecast.forecast(frame, "naive")
        assert result.ids == list(by_id)
        np.testing.assert_array_equal(result._panel.values, expected)
