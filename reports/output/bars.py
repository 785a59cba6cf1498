"""A chart as labelled bars. The page, the terminal and the picture all draw from these."""

import math
from statistics import median
from typing import NamedTuple

from reports.answer import Chart
from reports.text.numbers import BUILDER, HERDER, PLAYERS, SCALES, hundred
from simulator.matches.statistics import Estimate

# Okabe and Ito's colours, safe for colour-blind readers. A thing keeps its colour in every chart.
ORANGE, BLUE, GREEN, PINK = "#E69F00", "#0072B2", "#009E73", "#CC79A7"
SKY, RED, GREY = "#56B4E9", "#D55E00", "#9a9aab"
COLOURS = {
    **dict.fromkeys([HERDER, "animals", "an animal", "ignores cities", "animal jokers"], ORANGE),
    **dict.fromkeys([BUILDER, "cities", "a city", "ignores animals", "city jokers"], BLUE),
    **dict.fromkeys(["bonus", "dragon and fairy"], PINK),
    **dict.fromkeys(["new cards", "real games"], RED),
    **{"persons": GREEN, "house rules": SKY, "house": SKY},
    **dict(zip(PLAYERS.values(), ("#52708f", "#44AA99", "#8599ad", "#b4c0cd"), strict=True)),
    **{"2 players": SKY, "3 players": RED, "4 players": "#9b87d6", "5 players": "#999933"},
}
OTHER_COLOURS = (GREY, RED, SKY, PINK, GREEN, "#c3cedb")
MOST_TICKS = 7
OUTLIER, LARGE = 3, 50  # a lead that is over 3 times the median, and large, is drawn at the edge


class Bar(NamedTuple):
    label: str
    colour: str
    estimate: Estimate  # as shown, so a share is in games in 100
    figure: str


class Panel(NamedTuple):
    title: str
    bars: list[Bar]
    low: float  # the ends of its axis
    high: float
    reference: float | None

    def place(self, value: float) -> float:
        """In percent of the axis."""
        return round(min(max(100 * (value - self.low) / (self.high - self.low), 0), 100), 2)

    @property
    def ticks(self) -> list[float]:
        least = (self.high - self.low) / MOST_TICKS
        steps = (each * 10 ** math.floor(math.log10(least)) for each in (1, 2, 5, 10))
        step = next(each for each in steps if each >= least)
        return [n * step for n in range(math.ceil(self.low / step), int(self.high / step) + 1)]


def colour_of(name: str, place: int = 0) -> str:
    return COLOURS.get(name, OTHER_COLOURS[place % len(OTHER_COLOURS)])


def panels_of(chart: Chart) -> list[Panel]:
    """With a `y_label` the panels share one axis. Without, each one's title is its unit."""
    bars = {title: _bars(chart, title) for title in chart.panels}
    everything = [bar for each in bars.values() for bar in each]
    reference = None if chart.reference is None else chart.reference * SCALES.get(chart.unit, 1)
    panels = []
    for title, own in bars.items():
        ends = [end for bar in (everything if chart.y_label else own) for end in bar.estimate]
        ends = [0, reference or 0, *filter(math.isfinite, ends)]
        low, high = min(ends), max(ends)
        if chart.sides and own:
            reach = max(LARGE, OUTLIER * median(max(map(abs, bar.estimate)) for bar in own))
            low, high = max(low, -reach), min(high, reach)
            room = (high - low) / 2 or 1  # for the words on both sides
            low, high = min(low, -room), max(high, room)
        panels.append(Panel(title, own, low, high if high > low else 1, reference))
    return panels


def _bars(chart: Chart, title: str) -> list[Bar]:
    series, scale, bars = chart.panels[title], SCALES.get(chart.unit, 1), []
    for row, x in enumerate(chart.x):
        cells = {name: it for name, each in series.items() for it in each[row : row + 1]}
        known = {name: each for name, each in cells.items() if each is not None}
        for name, cell in known.items():
            estimate = cell if isinstance(cell, Estimate) else Estimate(cell, cell, cell)
            colour = colour_of(name, list(series).index(name))
            if chart.sides:
                colour = {1: ORANGE, -1: BLUE, 0: GREY}[estimate.sign]
            elif len(known) == 1:
                colour = COLOURS.get(str(x), colour)
            if math.isfinite(estimate.value):
                label = f"{x}: {name}" if len(known) > 1 else str(x)
                bars.append(Bar(label, colour, estimate.times(scale), ""))
    figures = _figures([bar.estimate.value for bar in bars], chart.unit)
    return [bar._replace(figure=text) for bar, text in zip(bars, figures, strict=True)]


def _figures(values: list[float], unit: str) -> list[str]:
    if unit in SCALES:
        return [hundred(each / 100) for each in values]
    decimals = 1 if any(each % 1 for each in values) and max(map(abs, values)) < 20 else 0
    return [f"{each:z,.{decimals}f}" for each in values]
