"""What a designer asks of `balance`, checked before any game is played."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from reports.balancing.dimensions import Dimension, parse_dimensions
from reports.balancing.goals import USUAL, WORTH, Goal
from reports.balancing.parsing import parse_goals, parse_range
from reports.balancing.search import SMALLEST, Search
from reports.balancing.space import Space
from reports.text.numbers import counted, listing, with_players
from simulator.errors import InputError
from simulator.rules.keys import HEAD_STARTS
from simulator.rules.rule_set import Rules

USUAL_KEYS = ("scoring.animals", "scoring.cities", HEAD_STARTS)


class Specification(NamedTuple):
    goals: list[Goal]
    keys: list[str]  # that may vary, by the names that the user knows
    dimensions: list[Dimension]
    largest_head_start: float  # 0 if they stay as they are
    lengths: list[Goal]  # the rounds allowed at each table size, whether asked for or not

    def is_searched(self, goal: Goal) -> bool:
        """Whether the goal needs trials. Rounds and head starts are computed instead."""
        known = ("rounds", "seats") if self.largest_head_start else ("rounds",)
        return bool(self.dimensions) and goal.name not in known


def parse_specification(
    rules: Rules, sizes: Sequence[int], goal_texts: Sequence[str], key_texts: Sequence[str]
) -> Specification:
    goals, dimensions, largest = parse_goals(goal_texts or USUAL, sizes, rules), [], 0.0
    for text in key_texts or _usual_keys(rules, goals):
        key, _, ends = (part.strip() for part in text.lower().partition("="))
        if key == HEAD_STARTS:
            largest = _largest_head_start(ends)
        else:
            dimensions += parse_dimensions(text, rules, sizes)
    if not any(goal.name == "seats" for goal in goals):
        largest = 0
    keys = [each.name for each in dimensions] + [HEAD_STARTS] * bool(largest)
    if not keys:
        raise InputError(
            f"{HEAD_STARTS} serves the goal seats alone. Add --goal seats, or vary another key."
        )
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"--vary gives {twice[0]} twice. Keep one.")
    lengths = [goal for goal in goals if goal.name == "rounds"]
    if not lengths:
        lengths = [Goal("rounds", size, rules.rounds(size), rules.rounds(size)) for size in sizes]
        if "deal.rounds" in keys:
            lengths = [each._replace(low=1, high=math.inf) for each in lengths]
    _check_lengths(Space(rules, dimensions, lengths), keys)
    return Specification(goals, keys, dimensions, largest, lengths)


def _usual_keys(rules: Rules, goals: Sequence[Goal]) -> list[str]:
    """A new card is priced by its own points."""
    names = {goal.name for goal in goals}
    priced = [f"cards.{kind.name}.points" for kind in rules.kinds if WORTH + kind.name in names]
    return [*(USUAL_KEYS if len(priced) < len(names) else ()), *priced]


def _largest_head_start(ends: str) -> float:
    example = f"--vary {HEAD_STARTS}=0..5"
    low, high = parse_range(ends or "0..", HEAD_STARTS, example)
    if low > 0 or high < 1:
        raise InputError(f"The best seat gets no head start, and others some: write {example}.")
    return high


def _check_lengths(space: Space, keys: Sequence[str]) -> None:
    nearest = space.baseline
    if space.dimensions and space.misses_length(nearest):
        nearest = Search(space, [], lambda rules, deals: [], 0).best(SMALLEST)
    if space.misses_length(nearest):
        rules = space.rules(nearest)
        found = (
            f"{counted(rules.rounds(goal.size), 'round')} {with_players([goal.size])}"
            for goal in space.lengths
        )
        raise InputError(
            f"No values of {listing(keys)} were found that meet the goal rounds: the nearest give "
            f"{listing(found)}. Widen the goal, or vary deal.rounds, deal.hands or the deck."
        )
    if space.dimensions and not space.probes():
        varied = listing(dict.fromkeys(each.key for each in space.dimensions), "or")
        raise InputError(
            f"Every other value of {varied} changes the number of rounds by more than is allowed. "
            "Give other values, or allow more with a goal such as --goal rounds=5..8."
        )
