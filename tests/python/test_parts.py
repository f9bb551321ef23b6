"""The parts of a table ask a question exactly when the whole does."""

import numpy as np

import basecast


def draw_series(random, number):
    days = np.arange(random.integers(20, 80))
    days = days[(days < 2) | (random.random(len(days)) >= random.choice([0, 0, 0.1, 0.3, 0.7]))]
    values = random.uniform(*random.choice([(1, 9), (1, 9), (-300, 50), (0, 900)]), len(days))
    values[0] = random.choice([values[0]] * 12 + [0, -99, -99.9, 999, 9999])
    times = np.datetime64("2024-01-01") + days
    return {"unique_id": np.full(len(days), number), "ds": times, "y": values}


def joined(parts):
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def question(table, **settings):
    try:
        basecast.forecast(table, "naive", **settings)
    except basecast.BasecastError as error:
        return "missing" if "missing=" in str(error) else error.status
    return None


def test_the_parts_ask_what_the_whole_does():
    random, seen = np.random.default_rng(0), []
    for _ in range(400):
        parts = [draw_series(random, number) for number in range(random.integers(2, 6))]
        whole = None
        for _ in range(2):
            first, *others = (basecast.calendar(part, calendar=whole) for part in parts)
            whole = first.merge(*others)
        asked = {question(part, calendar=whole) for part in parts}
        expected = question(joined(parts))
        assert expected in asked
        assert expected or asked == {None}
        seen.append((expected, any(map(question, parts))))
    assert {("missing", True), ("irregular_times", True), (None, True)} <= set(seen)


def test_a_round_number_is_no_mark():
    assert question({"ds": np.arange(5), "y": np.array([1, 2, 1e5, 3, 2])}) is None
