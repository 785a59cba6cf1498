"""Drawing a chart as a PNG, without a display."""

import io
import textwrap
import warnings
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.ticker import MaxNLocator

from reports.answer import Chart
from reports.output.bars import Panel, colour_of, panels_of
from reports.text.numbers import SCALES
from simulator.matches.statistics import Estimate

WIDTH, DPI = 6, 150  # inches
PAPER = {"color": "white", "pad": 0}  # behind a figure, so that no line runs through it
INK, LABEL_WIDTH, MARKERS = "#222222", 30, "osD^vP"
# matplotlib takes each letter from the first of these that has it. It brings the first along.
FONTS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS")
STYLE: Any = {
    "font.size": 11,
    "text.parse_math": False,  # names from users' files stay text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#6b7280",
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
}


def png(chart: Chart, titled: bool = True) -> bytes:
    """A page sets the title itself."""
    fonts = [each for each in FONTS if each in get_font_names()]
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):  # of a crowded layout
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE | {"font.family": fonts})
        figure = _rows(chart) if chart.has_rows else _columns(chart)
        if titled:
            figure.set_figheight(figure.get_figheight() + 0.5)
            figure.suptitle(textwrap.fill(chart.title, 56), x=0.015, ha="left", weight="bold")
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
    return picture.getvalue()


def _rows(chart: Chart) -> Figure:
    panels = panels_of(chart)
    labels = [[textwrap.fill(bar.label, LABEL_WIDTH) for bar in each.bars] for each in panels]
    lines = max((label.count("\n") for each in labels for label in each), default=0) + 1
    heights = [0.8 + (0.15 + 0.18 * lines) * len(each) for each in labels]
    figure = Figure(figsize=(WIDTH, sum(heights)), layout="constrained")
    grid = figure.subplots(len(panels), height_ratios=heights, squeeze=False).flatten()
    for axes, panel, names in zip(grid, panels, labels, strict=True):
        _draw_rows(axes, chart, panel)
        axes.set_yticks(range(len(names)), names)
        axes.set(title=panel.title, xlabel=chart.y_label, ylim=(len(names) - 0.5, -0.5))
        if chart.sides:
            axes.set_title(f"← {chart.sides[0]}", loc="left", size=9)
            axes.set_title(f"{chart.sides[1]} →", loc="right", size=9)
    return figure


def _draw_rows(axes: Any, chart: Chart, panel: Panel) -> None:
    for row, (_, colour, estimate, text) in enumerate(panel.bars):
        value, low, high = np.nan_to_num(estimate, nan=estimate.value).clip(panel.low, panel.high)
        if chart.kind == "intervals":
            axes.plot([low, value, high], [row] * 3, "o-", color=colour, markevery=[1])
            if value != estimate.value:
                axes.annotate(text, (value, row), (8, -4), textcoords="offset points")
        else:
            axes.barh(row, value, 0.7, color=colour)
            axes.plot([low, high], [row, row], color=INK, linewidth=1)
            axes.annotate(
                text, (max(high, 0), row), (4, -4), textcoords="offset points", bbox=PAPER
            )
    margin = (panel.high - panel.low) / 8
    axes.set_xlim(panel.low - margin / 4 if panel.low else 0, panel.high + margin)
    axes.xaxis.grid(True)
    if panel.reference is not None:
        axes.axvline(panel.reference, color=INK, lw=0.9, ls="--" if panel.reference else "-")


def _columns(chart: Chart) -> Figure:
    """For the kinds `bars`, `lines` and `stack`."""
    across = min(len(chart.panels), 2)
    down = -(-len(chart.panels) // across)
    figure = Figure(figsize=(WIDTH, 1.1 + 2.1 * down), layout="constrained")
    grid = figure.subplots(down, across, sharey=chart.kind != "lines", squeeze=False).flatten()
    legend: dict[str, Any] = {}
    for axes, title in zip(grid, chart.panels, strict=False):
        legend |= _draw_columns(axes, chart, title)
        axes.set(title=title, xlabel=chart.x_label)
    for axes in grid[::across]:
        axes.set_ylabel(textwrap.fill(chart.y_label, LABEL_WIDTH))
    for unused in grid[len(chart.panels) :]:
        unused.set_visible(False)
    if len(legend) > 1:
        columns = max(1, 70 // (5 + max(map(len, legend))))
        figure.legend(legend.values(), list(legend), loc="outside lower center", ncols=columns)
    return figure


def _draw_columns(axes: Any, chart: Chart, title: str) -> dict[str, Any]:
    series, scale = chart.panels[title], SCALES.get(chart.unit, 1)
    is_named = any(isinstance(x, str) for x in chart.x)
    places = np.arange(len(chart.x)) if is_named else np.array(chart.x, float)
    handles, width, stacked = {}, 0.76 / len(series), np.zeros((2, len(places)))
    for index, (name, cells) in enumerate(series.items()):
        padded = [*cells, *[None] * len(places)][: len(places)]
        numbers = [each if isinstance(each, Estimate) else [each] * 3 for each in padded]
        value, low, high = scale * np.array(numbers, float).T
        errors = np.nan_to_num([value - low, high - value], posinf=0).clip(0)
        colour, known = colour_of(name, index), np.isfinite(value)
        if chart.kind == "lines":
            style = {"color": colour, "marker": MARKERS[index % len(MARKERS)], "markersize": 4.5}
            handles[name] = axes.errorbar(places[known], value[known], errors[:, known], **style)
        elif chart.kind == "stack":
            start = np.where(value < 0, stacked[1], stacked[0])
            handles[name] = axes.bar(places, value, 0.6, start, color=colour, edgecolor="white")
            stacked = stacked + np.nan_to_num([value.clip(0), value.clip(None, 0)])
        else:
            shifted = places + (index - (len(series) - 1) / 2) * width
            handles[name] = axes.bar(shifted, value, width * 0.94, color=colour, yerr=errors)
    axes.yaxis.grid(True)
    if chart.unit == "share":
        axes.yaxis.set_major_formatter("{x:g}%")
    if is_named:
        axes.set_xticks(places, [textwrap.fill(str(x), max(6, 52 // len(places))) for x in chart.x])
        axes.set_xlim(-0.8, len(places) - 0.2)
    elif np.all(places % 1 == 0):
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    if chart.reference is not None:
        axes.axhline(chart.reference * scale, c=INK, lw=0.9, ls="--" if chart.reference else "-")
    return handles
