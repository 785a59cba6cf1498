"""Drawing a chart as a PNG, without a display."""

import io
import os
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from reports.answer import Chart
from reports.output.chart_labels import with_drawable_labels
from reports.text.numbers import SCALES, hundreds
from simulator.matches.statistics import Estimate


@contextmanager
def _any_backend() -> Iterator[None]:
    """matplotlib cannot be imported while MPLBACKEND names what it lacks, as Jupyter's may."""
    backend = os.environ.pop("MPLBACKEND", None)
    yield
    if backend:
        import matplotlib

        os.environ["MPLBACKEND"] = backend
        with suppress(ValueError):
            if not matplotlib.get_backend(auto_select=False):
                matplotlib.rcParams["backend"] = backend


with _any_backend():
    import matplotlib
    from matplotlib.colors import to_rgb
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

WIDTH, NARROW, DPI = 6.4, 5.4, 150  # inches: one panel is narrow, to stay legible on a phone
INK, GREY = "#222222", "#6b7280"
# Okabe and Ito's colours, safe for colour-blind readers. A series keeps its colour in every chart.
ORANGE, BLUE, GREEN, PINK, SKY, RED = (
    "#E69F00",
    "#0072B2",
    "#009E73",
    "#CC79A7",
    "#56B4E9",
    "#D55E00",
)
COLOURS = {
    **dict.fromkeys(
        ["animals", "animal", "ignoring animals", "animal jokers", "animal specialist"], ORANGE
    ),
    **dict.fromkeys(["cities", "city", "ignoring cities", "city jokers", "city specialist"], BLUE),
    **dict.fromkeys(["bonus", "dragon and fairy"], PINK),
    **{
        "persons": GREEN,
        "ignoring persons": GREEN,
        "strays": GREY,
        "house rules": SKY,
        "house": SKY,
    },
    "learned players": "#34495e",
    **{"medium players": "#6f8399", "easy players": "#a9b7c6", "simpler players": "#44AA99"},
    **dict.fromkeys(["new cards", "real games", "this edition", "with head starts"], RED),
    **{"2 players": SKY, "3 players": RED, "4 players": "#9b87d6", "5 players": "#999933"},
}
OTHER_COLOURS = ("#7d93ad", "#c3cedb", RED, SKY, PINK, GREEN)
MOST_LABELS = 12  # bars in a chart that each get their figure
SMALL = 3  # one figure below this gives all of a chart's figures a decimal
MARKERS = "osD^vP"
STYLE: Any = {
    "font.size": 11,
    "text.parse_math": False,  # names from users' files stay text
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.axisbelow": True,
    "axes.titlesize": 11,
    "grid.color": "#e5e7eb",
    "legend.frameon": False,
}
Series = Mapping[str, Sequence[Estimate | float | None]]


def png(chart: Chart) -> bytes:
    chart, fonts = with_drawable_labels(chart)
    with matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(STYLE | {"font.family": fonts})
        warnings.simplefilter("ignore")  # about a crowded layout
        picture = io.BytesIO()
        _figure(chart).savefig(picture, format="png", dpi=DPI, pil_kwargs={"compress_level": 3})
    return picture.getvalue()


def _figure(chart: Chart) -> Figure:
    across = min(len(chart.panels), 2) if len(chart.panels) != 3 else 3
    down, sideways = -(-len(chart.panels) // across), chart.kind in ("rows", "stack")
    most_series = max(map(len, chart.panels.values()))
    bar = 0.28 if most_series * len(chart.x) <= MOST_LABELS else 0.15
    row_height = 0.45 if chart.kind == "stack" else max(0.45, bar * most_series + 0.1)
    height = 1.7 + (row_height * len(chart.x) if sideways else 2.1 if down == 1 else 1.7) * down
    width = NARROW if len(chart.panels) == 1 else WIDTH
    figure = Figure(figsize=(width, height), layout="constrained")
    grid = figure.subplots(
        down,
        across,
        sharex=sideways and bool(chart.y_label),
        sharey=chart.kind != "lines",
        squeeze=False,
    ).flatten()
    legend: dict[str, Any] = {}
    for axes, (title, series) in zip(grid, chart.panels.items(), strict=False):
        legend |= _panel(axes, chart, series, sideways)
        axes.set_title(title)
    for unused in grid[len(chart.panels) :]:
        unused.set_visible(False)
    title = textwrap.fill(chart.title, int(9.5 * width))
    figure.suptitle(title, x=0.015, ha="left", weight="bold", size=12)
    x_label, y_label = (chart.y_label, "") if sideways else (chart.x_label, chart.y_label)
    if legend.keys() > {"fair share"} and len(legend) == 2 and not legend.keys() & COLOURS.keys():
        legend = {"fair share": legend["fair share"]}  # the axis names a lone series
    names_a_thing = legend.keys() <= {*COLOURS, "fair share"}  # even alone, such as one table size
    needs_legend = len(legend) > 1 or names_a_thing
    bottom = figure.supxlabel if len(grid) > 1 and not needs_legend else None
    for axes in grid[-across:] if not bottom else ():
        axes.set_xlabel(textwrap.fill(x_label, 46))
    if bottom:
        bottom(x_label, size=11)
    if y_label:
        (figure.supylabel if len(grid) > 1 else grid[0].set_ylabel)(
            textwrap.fill(y_label, 34 * down), size=11
        )
    if needs_legend:
        names = list(legend)
        lengths, room = [len(name) + 5 for name in names], int(12 * width)  # in letters
        lines = 1 if sum(lengths) <= room else -(-len(names) // (room // max(lengths) or 1))
        figure.set_figheight(height + 0.22 * (lines - 1))
        figure.legend(
            legend.values(),
            names,
            loc="outside lower center",
            ncols=-(-len(names) // lines),
            columnspacing=1,
            handletextpad=0.4,
            handlelength=1.2,
        )
    return figure


def _panel(axes: Any, chart: Chart, series: Series, sideways: bool) -> dict[str, Any]:
    scale, named = SCALES.get(chart.unit, 1), any(isinstance(x, str) for x in chart.x)
    places = np.arange(len(chart.x)) if named else np.array(chart.x, float)
    places = places[: max(map(len, series.values()))]
    handles, stacked = {}, np.zeros((2, len(places)))  # right of 0, and left
    own_axis = sideways and len(chart.panels) > 1 and not chart.y_label  # its title is its unit
    numbers = {name: _numbers(cells, len(places)) * scale for name, cells in series.items()}
    in_turn = own_axis and np.isfinite([each[0] for each in numbers.values()]).sum(0).max() == 1
    width = 0.76 if in_turn else 0.76 / len(series)
    labelled_bars: list[tuple[Any, float, float, float]] = []
    for index, (name, (value, low, high)) in enumerate(numbers.items()):
        errors = np.nan_to_num([value - low, high - value], posinf=0).clip(0)
        colour = COLOURS.get(name, OTHER_COLOURS[index % len(OTHER_COLOURS)])
        if chart.kind == "lines":
            known = np.isfinite(value)
            marker = MARKERS[index % len(MARKERS)]
            (handles[name],) = axes.plot(
                places[known], value[known], color=colour, marker=marker, markersize=4.5
            )
            axes.errorbar(places, value, errors, fmt="none", ecolor=colour, capsize=2)
        elif chart.kind == "stack":
            start = np.where(value < 0, stacked[1], stacked[0])
            handles[name] = axes.barh(
                places, value, 0.66, left=start, color=colour, edgecolor="white"
            )
            stacked = stacked + np.nan_to_num([value.clip(0), value.clip(None, 0)])
        else:
            draw, bars = (axes.barh, "xerr") if sideways else (axes.bar, "yerr")
            whiskers = {bars: errors, "error_kw": {"ecolor": INK, "capsize": 2, "linewidth": 1}}
            shifted = places + (index - (len(series) - 1) / 2) * width * (not in_turn)
            by_bar = len(series) == 1 and name not in COLOURS
            own = [COLOURS.get(str(x), colour) for x in chart.x] if by_bar else colour
            handles[name] = draw(shifted, value, width * 0.94, color=own, **whiskers)
            if (len(chart.panels) == 1 and len(series) * len(places) <= MOST_LABELS) or in_turn:
                labelled_bars += zip(handles[name], value, low, high, strict=True)
    if labelled_bars := [each for each in labelled_bars if np.isfinite(each[1])]:
        axes.margins(**{"x" if sideways else "y": 0.3 if in_turn else 0.12})
        texts = _figures([each[1] for each in labelled_bars], chart.unit, in_turn)
        for bar, text in zip(labelled_bars, texts, strict=True):
            _label(axes, *bar, text, sideways, len(chart.panels))
    if chart.kind == "bars" and len(places) == 1:
        axes.set_xlim(places[0] - 1, places[0] + 1)  # or a lone bar would fill the chart
    measured, labelled = (axes.xaxis, axes.yaxis) if sideways else (axes.yaxis, axes.xaxis)
    measured.grid(True)
    measured.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    if chart.unit == "share":
        measured.set_major_formatter("{x:g}%")
    if named:
        wrap = 22 + 2 * in_turn if sideways else max(6, 48 // len(places))
        labelled.set_ticks(places, [textwrap.fill(str(x), wrap) for x in chart.x[: len(places)]])
    elif np.all(places % 1 == 0):
        labelled.set_major_locator(MaxNLocator(10, integer=True, min_n_ticks=1))
    labelled.set_inverted(sideways)
    if chart.reference is not None:
        line = (axes.axvline if sideways else axes.axhline)(chart.reference * scale, c=INK, lw=0.9)
        if chart.reference:
            line.set_linestyle("--")
            handles["fair share"] = line
    return handles


def _figures(values: Sequence[float], unit: str, has_little_room: bool) -> list[str]:
    if unit == "share" and abs(sum(values) - 100) < 1e-6:
        return hundreds([each / 100 for each in values])
    sizes = np.abs(values)
    decimals = int(sizes.max() < 10 if has_little_room else sizes.min() < SMALL)
    return [f"{each:z.{decimals}f}" for each in values]


def _label(
    axes: Any,
    bar: Any,
    value: float,
    low: float,
    high: float,
    text: str,
    sideways: bool,
    panels: int,
) -> None:
    """Inside the bar, or else at its end beside the whisker: never at a long whisker's tip."""
    clear = np.nan_to_num(max(low, 0) if value > 0 else min(high, 0))  # of the whisker, from 0
    span = np.ptp(axes.get_xlim() if sideways else axes.get_ylim())
    x, y = bar.get_center()
    style: dict[str, Any] = {"weight": "bold", "size": 10, "textcoords": "offset points"}
    if abs(clear) > span * (0.035 * (len(text) + 1) * panels if sideways else 0.11):
        colour = bar.get_facecolor()
        is_dark = np.dot(to_rgb(colour), [0.3, 0.59, 0.11]) < 0.48
        style |= {"color": "white" if is_dark else INK, "ha": "center", "va": "center_baseline"}
        style["bbox"] = {"facecolor": colour, "edgecolor": "none", "pad": 0.5}  # keeps lines off
        axes.annotate(text, (clear / 2, y) if sideways else (x, clear / 2), (0, 0), **style)
    elif sideways:
        style |= {"ha": "left" if value >= 0 else "right", "va": "baseline"}
        axes.annotate(text, (value, y), (2 if value >= 0 else -2, 3), **style)
    else:
        is_long = high - low > 0.02 * span  # above a short one, it keeps off the next bar
        style |= {"ha": "right" if is_long else "center", "va": "bottom" if value >= 0 else "top"}
        axes.annotate(text, (x, value), (-3 * is_long, 3 if value >= 0 else -4), **style)


def _numbers(cells: Sequence[Estimate | float | None], length: int) -> Any:
    padded = [*cells, *[None] * length][:length]
    return np.array(
        [each if isinstance(each, Estimate) else [each] * 3 for each in padded], float
    ).T
