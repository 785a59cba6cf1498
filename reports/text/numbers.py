"""Figures and lists as they read in a sentence or a table."""

import math
from collections.abc import Iterable

from simulator.matches.statistics import Estimate

_FORMATS = {
    "share": "z.1f",
    "difference": "+z.1f",
    "gap": "z.1f",
    "number": "z,.1f",
    "change": "+z,.1f",
    "count": "z,.0f",
    "factor": "z.2f",
    "plain": ".10g",
}
UNITS = ("text", *_FORMATS)
SCALES = {"share": 100, "difference": 100, "gap": 100}
ORDINALS = ("first", "second", "third", "fourth", "fifth")
NUMBER_WORDS = {2: "Two", 3: "Three", 4: "Four", 5: "Five"}
PLAYERS = {  # by level of play
    "learned": "strong computer players",
    "heuristic": "rule-of-thumb computer players",
    "medium": "medium computer players",
    "easy": "weak computer players",
}
HERDER, BUILDER = "The herder (ignores cities)", "The builder (ignores animals)"
SOURCE_WORDS = {name: name for name in ("persons", "animals", "cities", "strays")}
SOURCE_WORDS |= {"bonus": "dragon and fairy", "house": "house rules", "new_cards": "new cards"}


def figure(value: float, unit: str = "number") -> str:
    """A share is in percent, and a difference or an unsigned gap between shares in games in 100."""
    if not math.isfinite(value):
        return "?"
    text = format(value * SCALES.get(unit, 1), _FORMATS.get(unit, "g"))
    return f"{text}%" if unit == "share" else text


def interval(estimate: Estimate, unit: str = "number") -> str:
    if math.isfinite(estimate.low) and not math.isfinite(estimate.high):
        return f"{figure(estimate.low, unit)} or more"
    if math.isfinite(estimate.high) and not math.isfinite(estimate.low):
        return f"{figure(estimate.high, unit)} or less"
    return f"{figure(estimate.low, unit)} to {figure(estimate.high, unit)}"


def shown(estimate: Estimate, unit: str = "number") -> str:
    return f"{figure(estimate.value, unit)} ({interval(estimate, unit)})"


def hundred(share: float) -> str:
    """Out of 100 games: whole, unless that would hide much of it, or of the rest."""
    decimals = 1 if abs(share) < 0.03 or 0.97 < share < 1 else 0
    return f"{100 * share:z.{decimals}f}".removesuffix(".0")


def games(share: float) -> str:
    return f"{plural(hundred(share), 'game')} in 100"


def wins(share: float, size: int) -> str:
    return f"{games(share)}, where {hundred(1 / size)} is a fair share"


def points(score: float) -> str:
    return plural(figure(score, "count"), "point")


def cell_text(cell: str | float | Estimate | None, unit: str) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return figure(cell.value if isinstance(cell, Estimate) else cell, unit)


def cell_with_interval(cell: str | float | Estimate | None, unit: str) -> str:
    if isinstance(cell, Estimate) and cell.low != cell.high:
        return shown(cell, unit)
    return cell_text(cell, unit)


def counted(number: int, noun: str) -> str:
    return plural(f"{number:,}", noun)


def plural(amount: str, noun: str) -> str:
    return f"1 {noun}" if amount == "1" else f"{amount} {noun}s"


def listing(items: Iterable[object], last: str = "and") -> str:
    *others, final = map(str, items)
    return f"{', '.join(others)} {last} {final}" if others else final


def clauses(parts: Iterable[str]) -> str:
    *others, final = parts
    return ", ".join([*others, f"and {final}"]) if others else final


def with_players(sizes: Iterable[int]) -> str:
    sizes = sorted(sizes)
    unbroken = len(sizes) > 2 and sizes[-1] - sizes[0] == len(sizes) - 1
    return f"with {f'{sizes[0]} to {sizes[-1]}' if unbroken else listing(sizes, 'or')} players"


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def usual_size(sizes: Iterable[int]) -> int:
    """The table size that stands for all: four, or the nearest to it."""
    return min(sizes, key=lambda size: (abs(size - 4), size), default=4)
