"""Figures and lists as they read in a sentence or a table."""

import math
from collections.abc import Iterable, Mapping
from itertools import groupby

from simulator.statistics import Estimate

_FORMATS = {
    "share": "z.1f",
    "difference": "+z.1f",
    "gap": "z.1f",
    "number": "z,.1f",
    "change": "+z,.1f",
    "count": "z,.0f",
    "plain": ".10g",
}
UNITS = ("text", *_FORMATS)
SCALES = {"share": 100, "difference": 100, "gap": 100}


def figure(value: float, unit: str = "number") -> str:
    """A share is in percent, and a difference or an unsigned gap between shares in points."""
    if not math.isfinite(value):
        return "?"
    text = format(value * SCALES.get(unit, 1), _FORMATS.get(unit, "g"))
    return text + "%" * (unit == "share")


def interval(estimate: Estimate, unit: str = "number") -> str:
    return f"{figure(estimate.low, unit)} to {figure(estimate.high, unit)}"


def shown(estimate: Estimate, unit: str = "number") -> str:
    return f"{figure(estimate.value, unit)} ({interval(estimate, unit)})"


def cell_text(cell: str | float | Estimate | None, unit: str) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return figure(cell.value if isinstance(cell, Estimate) else cell, unit)


def counted(number: int, noun: str) -> str:
    return plural(f"{number:,}", noun)


def plural(amount: str, noun: str) -> str:
    return f"{amount} {noun}{'s' * (amount != '1')}"


def percent(value: float) -> str:
    return f"{value:.0%}"


def span(
    values: Iterable[float], scale: float = 1, suffix: str = "", digits: int | None = None
) -> str:
    """The range of some figures, such as "3 to 7", or the one figure if they round alike."""
    scaled = sorted(value * scale for value in values)
    if digits is None:
        digits = 0 if max(map(abs, scaled)) >= 5 else 1
    ends = dict.fromkeys(f"{each:z,.{digits}f}{suffix}" for each in (scaled[0], scaled[-1]))
    return " to ".join(ends)


def share_points(estimates: Iterable[Estimate]) -> str:
    return f"{span((each.value for each in estimates), 100)} points of win share"


def costs(losses: Iterable[Estimate], unit: str = " points of win share") -> str:
    """What some losses of win share come to, over the table sizes. A negative loss is a gain."""
    losses = list(losses)
    low, high = min(losses).value, max(losses).value
    if not any(each.sign for each in losses):
        return "makes no clear difference"
    if all(each.sign >= 0 for each in losses):
        return f"costs {span([max(low, 0), high], 100)}{unit}"
    if all(each.sign <= 0 for each in losses):
        return f"gains {span([max(-high, 0), -low], 100)}{unit}"
    return f"gains up to {span([-low], 100)} or costs up to {span([high], 100)}{unit}"


def percents(estimates: Iterable[Estimate]) -> str:
    return span((each.value for each in estimates), 100, "%")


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


def grouped(verdicts: Mapping[int, str]) -> dict[str, list[int]]:
    """The table sizes that share each verdict, the commonest verdict first."""
    ordered = sorted(verdicts, key=verdicts.__getitem__)
    groups = [(verdict, list(sizes)) for verdict, sizes in groupby(ordered, verdicts.__getitem__)]
    return dict(sorted(groups, key=lambda group: (-len(group[1]), group[1])))


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."


def by_verdict(
    effects: Mapping[int, Estimate],
    above: str,
    below: str,
    even: str,
    undecided: str = "makes no clear difference",
) -> str:
    """Says, size by size, which way an effect goes. `{}` in a phrase stands for how far."""
    phrases = {"above": above, "below": below, "even": even, "undecided": undecided}
    verdicts = {size: effect.verdict("above", "below") for size, effect in effects.items()}
    parts = []
    for verdict, sizes in grouped(verdicts).items():
        gaps = {size: effects[size].times(effects[size].sign) for size in sizes}
        phrase = phrases[verdict].format(share_points(gaps.values()))
        parts.append(f"{phrase} {with_players(sizes)}{_most(gaps) * (phrase != phrases[verdict])}")
    return clauses(parts)


def _most(gaps: Mapping[int, Estimate]) -> str:
    """Without this, "7 to 70 with 2 to 5 players" reads as 70 with 5."""
    top, *others = sorted(gaps, key=gaps.__getitem__, reverse=True)
    return f" (most with {top})" if others and gaps[top].minus(gaps[others[0]]).sign else ""


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{max(seconds, 1):.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:,.1f} h"


def size_labels(sizes: Iterable[int]) -> list[str]:
    return [f"{size} players" for size in sizes]


def crossing_text(where: Estimate) -> str:
    if math.isfinite(where.low) and math.isfinite(where.high):
        reach = f"{where.low:.3g} to {where.high:.3g}"
    elif math.isfinite(where.low) or math.isfinite(where.high):
        reach = (
            f"{where.low:.3g} or more" if math.isfinite(where.low) else f"up to {where.high:.3g}"
        )
    else:
        reach = "wider than the values tried"
    return f"{where.value:.3g} (95% interval: {reach})"
