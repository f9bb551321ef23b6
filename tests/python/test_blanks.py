"""Leaving forecasts out of the retail backtest gains a model nothing."""

import numpy as np
import pytest

import basecast
from test_backtests import RETAIL, by_pandas, retail  # noqa: F401


@pytest.fixture(scope="module")
def compare(request):
    history, rows = request.getfixturevalue("retail")

    def with_columns(columns, *arguments, **settings):
        return basecast.compare(history, rows.assign(**columns), *arguments, **RETAIL, **settings)

    return with_columns


@pytest.fixture(scope="module")
def rows(request):
    return request.getfixturevalue("by_pandas")


@pytest.mark.parametrize(("share", "weights"), [(0.036, None), (0.036, "volume"), (0.01, "volume")])
def test_blanking_the_worst_forecasts_does_not_win(compare, rows, share, weights):
    excess = (rows.y - rows.AutoETS) ** 2 - (rows.y - rows.seasonal_naive) ** 2
    blanked = rows.AutoETS.mask(excess.rank(ascending=False, method="first") <= share * len(rows))
    verdict = compare({"AutoETS": blanked}, weights=weights).verdict()
    assert verdict.filled_count == int(share * len(rows))
    assert verdict.skill > 0
    assert verdict.outcome == "inconclusive"


@pytest.mark.parametrize(("skill", "count"), [(0.05, 5), (0.05, 50), (0.3, 1000)])
def test_honest_blanks_leave_a_win(compare, rows, skill, count):
    better = rows.AutoETS + skill * (rows.y - rows.AutoETS)
    better.iloc[np.random.default_rng(1).choice(len(rows), count, replace=False)] = np.nan
    verdict = compare({"AutoETS": better}).verdict()
    assert (verdict.outcome, verdict.filled_count) == ("beats", count)


def test_blanking_missed_bounds_does_not_raise_coverage(compare, rows):
    bounds = rows[["AutoETS-lo-80", "AutoETS-hi-80"]]
    covered = rows.y.between(*(bounds[side] for side in bounds))
    blanked = {side: bounds[side].where(covered) for side in bounds}
    result = compare(blanked, "naive", "rmse,coverage:80", keep=["step_scores"])
    assert result.summary().pooled["coverage:80"][-1] == pytest.approx(covered.mean())
    by_step = covered.groupby([rows.store, rows["item"], rows.step]).mean().unstack()
    expected = by_step.reindex(result.ids).to_numpy()
    np.testing.assert_allclose(result.step_scores["coverage:80"][:, -1], expected)


def test_an_evaluation_warns_of_blanks(request):
    history, rows = request.getfixturevalue("retail")
    blanked = rows.assign(AutoETS=rows.AutoETS.mask(rows.index < 7))
    summary = basecast.evaluate(history, "naive", models=blanked, **RETAIL).summary()
    assert any("AutoETS left out 7 of 48594" in warning for warning in summary.warnings)
