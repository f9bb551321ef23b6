"""Drawing. matplotlib is imported on first use."""

from collections.abc import Collection, Mapping
from importlib import import_module
from typing import Any

from ._arrays import Floats

Bands = list[tuple[Floats, Floats]]


def _axes(ax: Any) -> Any:
    return ax or import_module("matplotlib.pyplot").subplots(layout="constrained")[1]


def draw_scores(ax: Any, scores: Mapping[str, float], metric: str, models: Collection[str]) -> Any:
    ax = _axes(ax)
    places = range(len(scores))
    ax.barh(places, list(scores.values()), color=["C1" if n in models else "C0" for n in scores])
    ax.set_yticks(places, list(scores), parse_math=False)
    ax.set_ylim(len(scores) - 0.5, -0.5)
    ax.set_xlabel(metric)
    return ax


def draw_forecasts(
    ax: Any, times: Any, history: Floats, forecasts: Mapping[str, tuple[Floats, Bands]]
) -> Any:
    ax = _axes(ax)
    past, future = times[: len(history)], times[len(history) :]
    lines = ax.plot(past, history, color="black", linewidth=1)
    for points, bands in forecasts.values():
        lines += ax.plot(future, points, marker="." if len(points) == 1 else "")
        for lower, upper in bands:
            ax.fill_between(future, lower, upper, color=lines[-1].get_color(), alpha=0.15, lw=0)
    for text in ax.legend(lines, ["actual", *forecasts]).get_texts():
        text.set_parse_math(False)
    return ax
