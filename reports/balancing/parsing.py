"""Goals and ranges as they are typed."""

import math
import re
from collections.abc import Iterable, Sequence

from reports.balancing.goals import KINDS, WORTH, Goal, kind_of
from simulator.errors import InputError, unknown
from simulator.matches.extra_cards import card_kinds
from simulator.rules.rule_set import BASIC, Rules

LARGEST_END = 1e9  # of a range


def parse_goals(texts: Iterable[str], sizes: Sequence[int], rules: Rules = BASIC) -> list[Goal]:
    """From `paths` or `score=160..260`, a goal for each table size.

    A goal for a card's worth also keeps the paths and the seats no worse, unless they are named.
    """
    ranges: dict[str, tuple[float, float] | None] = {}
    worths = [WORTH + card for card in card_kinds(rules)]
    for text in texts:
        name, _, ends = (part.strip() for part in text.lower().partition("="))
        if name.startswith(WORTH) and name not in worths:
            raise unknown("card", name.removeprefix(WORTH), card_kinds(rules))
        if name not in (*KINDS, *worths):
            raise unknown("goal", name, [*KINDS, f"{WORTH}CARD"])
        if name in ranges:
            raise InputError(f"--goal gives {name} twice. Keep one.")
        ranges[name] = _range(name, ends)
    if any(name.startswith(WORTH) for name in ranges):
        ranges |= {name: None for name in ("paths", "seats") if name not in ranges}
    return [
        Goal(name, size, *(ends or (-math.inf, math.inf)), follows_today=not ends)
        for size in sizes
        for name, ends in ranges.items()
    ]


def _range(name: str, text: str) -> tuple[float, float] | None:
    """None for one that follows today's figure."""
    kind = kind_of(name)
    if not kind.example:
        if text:
            raise InputError(f"The goal {name} takes no range. Write --goal {name}.")
        return (-math.inf, 0) if kind.is_one_sided else (-kind.tolerance, kind.tolerance)
    if name == "score" and not text:
        return None
    example = f"--goal {name}={kind.example}"
    low, high = parse_range(text.replace("%", ""), f"The goal {name}", example)
    if low == high and name != "rounds":
        raise InputError(f"No games can show that {name} is exactly {low:g}. Write {example}.")
    if kind.unit != "share":
        return low, high
    if (high if math.isfinite(high) else low) <= 1 or low >= 100:
        raise InputError(f"The goal {name} is in percent, as in {example}; not {text!r}.")
    return low / 100, high / 100


def parse_range(text: str, what: str, example: str) -> tuple[float, float]:
    """`LO..HI`, of which one end may be left open, or one number."""
    first, dots, last = (part.strip() for part in re.sub(r"\.{3,}", "..", text).partition(".."))
    try:
        low, high = float(first or "-inf"), float((last if dots else first) or "inf")
    except ValueError:
        low = high = math.nan
    if math.isnan(low + high) or not (math.isfinite(low) or math.isfinite(high)):
        raise InputError(f"{what} needs a range, as in {example}; not {text!r}.")
    if any(LARGEST_END < abs(end) < math.inf for end in (low, high)):
        raise InputError(f"{what} has too large an end in {text}. Write it like {example}.")
    if low > high:
        raise InputError(f"{what} has the empty range {text}. Put the lower end first.")
    return low, high
