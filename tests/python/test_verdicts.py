"""Weights, breakdowns, and results as they are printed."""

import pickle

import numpy as np
import pytest

import basecast
from basecast import BasecastError
from test_frames import plain

pd = pytest.importorskip("pandas")


@pytest.fixture(scope="module")
def shops():
    """The model is good on the twelve small shops, and bad on the two large ones."""
    random = np.random.default_rng(8)
    size = np.array([1] * 12 + [100] * 2).repeat(120)
    y = size * (10 + random.normal(size=len(size)))
    error = np.where(size > 1, 3, 0.3) * size * random.normal(size=len(size))
    frame = pd.DataFrame({"unique_id": [f"s{at // 120}" for at in range(len(y))], "y": y})
    frame["ds"], frame["kind"] = frame.index % 120, np.where(size > 1, "large", "small")
    frame["price"] = np.where(size > 1, 1e-4, 1)
    return frame.assign(mine=np.where(frame.ds >= 60, y + error, np.nan))


def compare(frame, **settings):
    return basecast.compare(frame, "mine", "naive,lag:1,expanding_mean", **settings)


def test_weights_decide_the_verdict(in_package, shops):
    outcomes = {
        weights: compare(in_package(shops), weights=weights).verdict().outcome
        for weights in (None, "volume", "price")
    }
    assert outcomes[None] != "beats"
    assert (outcomes["volume"] != "beats", outcomes["price"]) == (True, "beats")


def test_weights_by_id_are_not_taken_by_position(shops):
    by_id = shops.groupby("unique_id")["price"].first()
    assert list(by_id.index) != list(shops["unique_id"].unique())
    expected = compare(shops, weights="price").verdict()
    for weights in (by_id, by_id.to_dict(), [1] * 12 + [1e-4] * 2):
        assert compare(shops, weights=weights).verdict() == expected
    tests = pd.Series(np.arange(14) + 5, shops["unique_id"].unique()).sort_index()
    assert basecast.evaluate(shops, "naive", test=tests).counts.tolist() == list(range(5, 19))


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ("sales", "no column 'sales'"),
        ([1], "1 values for 14"),
        ({"s0": 1}, "'s1'"),
    ],
)
def test_bad_weights_are_refused(shops, weights, message):
    with pytest.raises(BasecastError, match=message):
        compare(shops, weights=weights)


def test_a_column_that_varies_weighs_a_series_by_its_mean(shops):
    priced = shops.assign(price=shops["y"].abs())
    means = priced.groupby("unique_id")["price"].mean().to_dict()
    skill = compare(shops, weights=means).verdict().skill
    assert compare(priced, weights="price").verdict().skill == pytest.approx(skill)


def test_a_breakdown_by_segment(in_package, shops):
    data = in_package(shops)
    early = plain(compare(data, by="kind").breakdown("kind"))
    assert early["kind"].to_list() == ["small", "large"]
    assert early["verdict"][0] == "beats"
    assert early["skill"][1] == pytest.approx(compare(shops[shops.kind == "large"]).verdict().skill)
    late = basecast.compare(
        data,
        {"mine": np.stack(np.split(shops.mine.to_numpy(), 14))[:, 60:]},
        "naive,lag:1,expanding_mean",
        test=60,
    )
    for by in ("kind", ["small"] * 12 + ["large"] * 2):
        assert plain(late.breakdown(by))["skill"].to_list() == pytest.approx(
            early["skill"].to_list()
        )


def test_a_breakdown_never_mixes_two_runs(shops):
    random = np.random.default_rng(1)
    result = basecast.compare(shops, lambda *_: random.random(), "naive", test=3)
    with pytest.raises(BasecastError, match="pass `by`"):
        result.breakdown("kind")


def test_a_breakdown_by_step(panel):
    plan = {"test": 30, "horizon": 3}
    truth = np.lib.stride_tricks.sliding_window_view(panel[:, 30:], 3, axis=1)
    result = basecast.compare(panel, truth + np.array([0.1, 0.1, 30]), "naive", **plan)
    found = result.breakdown("step")
    assert (found["step"].to_list(), found["n"].to_list()) == ([1, 2, 3], [6 * 28] * 3)
    assert found["verdict"].to_list()[:2] == ["beats", "beats"]
    assert found["skill_high"][2] < -10
    assert pickle.loads(pickle.dumps(result.summary())).breakdown().equals(found)


def test_the_series_that_gain_and_lose_most(in_package, shops):
    result = compare(in_package(shops))
    found = plain(result.extremes())
    assert found["side"].to_list() == ["gain"] * 10 + ["loss"] * 2
    assert set(found["unique_id"].to_list()[10:]) == {"s12", "s13"}
    scores = result.scores["rmse"][result.ids.index(found["unique_id"][0])]
    assert found["skill"][0] == pytest.approx(1 - scores[3] / scores[2])


def test_a_printed_comparison_tells_one_story(shops):
    result = compare(shops, weights="price")
    summary, text = result.summary(), str(result)
    assert text.startswith(f"{result.verdict().sentence}\n\n{summary.headline}\n")
    assert result.rank() == ["mine", "expanding_mean", "naive", "lag:1"]
    rows = [line.split() for line in text.split("\n\n")[2].splitlines()[1:]]
    assert [row[1] for row in rows[:3]] == summary.leaders() == result.rank()[:3]
    assert float(rows[0][2]) == pytest.approx(result.verdict().score, rel=1e-3)
    assert summary.standing("lag:1").same_as == "naive"
    pooled = np.sqrt(((shops.y - shops.mine) ** 2).mean())
    assert summary.pooled["rmse"][-1] == pytest.approx(pooled)


def test_a_printed_evaluation_has_the_pick_and_the_warnings(airline):
    picked = basecast.evaluate(airline, keep="picks").summary()
    text = str(basecast.evaluate(airline))
    assert picked.pick in picked.headline
    assert picked.headline in text
    assert f"warning: {picked.warnings[0]}" in text


def test_a_default_run_is_not_repeated_to_be_shown(airline, monkeypatch, tmp_path):
    results = basecast.evaluate(airline), basecast.compare(airline, airline[-29:] + 1, "naive")
    monkeypatch.delattr(basecast._job.Job, "run")
    for result in results:
        assert result.summary().pick in str(result)
        result.report(tmp_path / "report.html")


def test_what_is_printed_is_of_the_data_as_it_was(airline):
    data = airline.copy()
    result = basecast.evaluate(data, "naive,drift")
    data *= 2
    assert result.summary().headline in str(result)


def test_segments_named_like_a_column_of_the_breakdown(panel):
    ids, times = np.indices(panel.shape).reshape(2, -1)
    frame = pd.DataFrame({"unique_id": ids, "ds": times, "y": panel.ravel(), "model": ids // 3})
    found = basecast.compare(frame, {"mine": panel[:, -12:]}, "naive", test=12).breakdown("model")
    assert found[["model", "segment"]].to_numpy().tolist() == [["mine", "0"], ["mine", "1"]]


def test_the_ranking_shows_the_mean_of_a_metric_that_cannot_be_pooled(panel):
    for data, heading in ((panel, "mean mdae"), (panel[0], "mdae")):
        result = basecast.evaluate(data, "naive", "rmse,mdae")
        headings, row = str(result).splitlines()[2:4]
        assert headings.endswith(f"  {heading}")
        assert float(row.split()[-1]) == pytest.approx(result.scores["mdae"].mean(), rel=1e-3)
