"""Plots of scores: a spectrum for one axis, and a scatter plot for two."""

import os
from collections.abc import Sequence
from textwrap import shorten

import numpy as np
from matplotlib.axes import Axes

from kosgraph.arrays import Floats, top
from kosgraph.errors import InputError
from kosgraph.plotting import BLUE, GREY, ORANGE, figure
from kosgraph.queries.qualities.axes import AxisSummary

# With more points, a spectrum becomes a histogram and a scatter plot labels only its outliers.
_MAX_LABELLED = 40
_POLE_WORDS = 3


def draw(
    file: str | os.PathLike[str],
    axes: Sequence[AxisSummary],
    points: Sequence[tuple[str, Sequence[float]]],
) -> None:
    if len(axes) > 2:
        raise InputError(f"A plot can show one or two axes, not {len(axes)}. Give fewer axes.")
    names = [shorten(name, 45, placeholder="…").strip("…") or name[:45] for name, _ in points]
    values = np.array([scores for _, scores in points])
    height = (
        7 if len(axes) == 2 else 4.5 if len(points) > _MAX_LABELLED else 1.3 + 0.26 * len(points)
    )
    with figure(file, 8, height) as drawing:
        panel = drawing.subplots()
        panel.set(title=" and ".join(axis.name for axis in axes), xlabel=_axis_label(axes[0]))
        panel.axvline(0, color=GREY, linewidth=0.8)
        if len(axes) == 2:
            panel.set_ylabel(_axis_label(axes[1]))
            _scatter(panel, names, values)
        elif len(points) > _MAX_LABELLED:
            _histogram(panel, values[:, 0])
        else:
            _spectrum(panel, names, values[:, 0])


def _axis_label(axis: AxisSummary) -> str:
    negative, positive = (", ".join(side[:_POLE_WORDS]) for side in (axis.negative, axis.positive))
    return f"←  {negative}        {positive}  →"


def _spectrum(panel: Axes, names: list[str], values: Floats) -> None:
    order = np.argsort(values, kind="stable").tolist()
    colours = [BLUE if values[at] > 0 else ORANGE for at in order]
    panel.barh(range(len(order)), values[order], color=colours, height=0.7)
    panel.set_yticks(range(len(order)), [names[at] for at in order])
    panel.margins(y=0.02)


def _histogram(panel: Axes, values: Floats) -> None:
    """The bins are symmetric, so that no bin contains both signs."""
    reach = float(np.abs(values).max()) or 1
    edges = np.linspace(-reach, reach, 61).tolist()
    panel.hist([values[values > 0], values[values <= 0]], edges, stacked=True, color=[BLUE, ORANGE])
    panel.set_ylabel("texts")


def _scatter(panel: Axes, names: list[str], values: Floats) -> None:
    few = len(names) <= _MAX_LABELLED
    panel.axhline(0, color=GREY, linewidth=0.8)
    size, opacity = (28, 1.0) if few else (8, 0.35)
    panel.scatter(values[:, 0], values[:, 1], s=size, alpha=opacity, color=BLUE, linewidths=0)
    panel.margins(0.12)
    distances = np.linalg.norm(values / (values.std(axis=0) + 1e-12), axis=1)
    for at in top(distances, len(names) if few else _MAX_LABELLED // 4).tolist():
        place = values[at, 0], values[at, 1]
        panel.annotate(names[at], place, (0, 5), textcoords="offset points", ha="center", size=9)
