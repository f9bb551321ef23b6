"""result.report(path) hands the library all that the page needs."""

import gc
import html
import re

import numpy as np
import pytest

import basecast


def page_of(result, tmp_path, **arguments):
    """The words of the page."""
    gc.collect()
    result.report(tmp_path / "page.html", **arguments)
    markup = (tmp_path / "page.html").read_text("utf-8")
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", markup)).split())


def test_the_report_of_a_backtest(in_package, pd, shared, tmp_path):
    history, backtest = (
        in_package(pd.read_csv(shared / "data" / f"online-retail{end}.csv"))
        for end in ("", "-backtest")
    )
    names = {"id_col": ["store", "item"], "time_col": "date", "target_col": "sales"}
    result = basecast.compare(history, backtest, "naive,ses", absent="zero", by="store", **names)
    del history, backtest
    page = page_of(result, tmp_path, title="<b>shop</b>")
    extremes = result.extremes()
    assert f"UK/{extremes['item'][0]}" in page
    for text in (result.verdict().sentence, *result.notes, "2011-"):
        assert text.lower() in page.lower()
    assert "<b>shop</b>" in page


def test_the_report_of_an_evaluation_has_the_pick(panel, tmp_path):
    named = dict(zip(["north", *"bcdef"], panel * [[100], [1], [1], [1], [1], [1]], strict=True))
    page = page_of(basecast.evaluate(named, "naive,drift"), tmp_path)
    assert basecast.evaluate(named, "naive,drift", keep="picks").summary().headline in page
    assert "north" in page


def test_the_report_of_a_forecast(pd, airline, tmp_path):
    series = pd.Series(airline, pd.date_range("1949-01", periods=144, freq="MS"))
    assert "1961-" in page_of(basecast.forecast(series, horizon=12), tmp_path)


def test_a_model_that_raises_leaves_no_report(airline, tmp_path):
    calls = iter(range(10**6))

    def model(history, steps):
        next(calls)
        return np.full(steps, history[-12])

    result = basecast.compare(airline, model, "naive")
    assert result.verdict().sentence in page_of(result, tmp_path)
    calls = iter(())
    with pytest.raises(StopIteration):
        result.report(tmp_path / "other.html")
    assert not (tmp_path / "other.html").exists()


def test_the_run_for_the_pick_keeps_the_breakdowns(panel, tmp_path):
    ahead = np.stack([panel[:, -24:-1], panel[:, -23:]], axis=2) + 0.1
    settings = {"test": 24, "horizon": 2, "by": ["inland", "coast"] * 3}
    page = page_of(basecast.compare(panel, ahead, "naive,drift", **settings), tmp_path)
    assert "inland" in page
    with_picks = basecast.compare(panel, ahead, "naive,drift", keep="picks", **settings)
    assert page == page_of(with_picks, tmp_path)
