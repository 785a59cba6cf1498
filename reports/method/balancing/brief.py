"""What a designer asks of `balance`, checked before any game is played."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reports.method.balancing.levers import Lever, parse_levers
from reports.method.balancing.search import SMALLEST, Search
from reports.method.balancing.space import Space
from reports.method.goals import USUAL, Goal, parse_goals, parse_range
from reports.method.seating import KEY as HEAD_STARTS
from reports.words import counted, listing, with_players
from simulator.errors import InputError
from simulator.rules import Rules

USUAL_KEYS = ("scoring.animals", "scoring.cities", HEAD_STARTS)


class Brief(NamedTuple):
    goals: list[Goal]
    keys: list[str]  # that may vary, by the names that the user knows
    levers: list[Lever]
    head_starts: tuple[float, float] | None  # their bounds, if they may vary
    lengths: list[Goal]  # the rounds allowed at each table size, whether asked for or not

    @property
    def evens_seats(self) -> bool:
        """Head starts need no search: they follow from the worth of a point."""
        return bool(self.head_starts) and any(goal.name == "seats" for goal in self.goals)

    def is_searched(self, goal: Goal) -> bool:
        return goal.name != "rounds" and not (goal.name == "seats" and self.head_starts)


def read_brief(
    rules: Rules, sizes: Sequence[int], goal_texts: Sequence[str], key_texts: Sequence[str]
) -> Brief:
    goals, levers, head_starts = parse_goals(goal_texts or USUAL, sizes), [], None
    for text in key_texts or USUAL_KEYS:
        key, _, ends = (part.strip() for part in text.lower().partition("="))
        if key == HEAD_STARTS:
            head_starts = _head_start_bounds(ends)
        else:
            levers += parse_levers(text, rules, sizes)
    keys = [lever.name for lever in levers] + [HEAD_STARTS] * bool(head_starts)
    if twice := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"--vary gives {twice[0]} twice. Keep one.")
    lengths = [goal for goal in goals if goal.name == "rounds"]
    if not lengths:
        lengths = [Goal("rounds", size, rules.rounds(size), rules.rounds(size)) for size in sizes]
        if "deal.rounds" in keys:
            lengths = [each._replace(low=1, high=math.inf) for each in lengths]
    brief = Brief(goals, keys, levers, head_starts, lengths)
    if not levers and not brief.evens_seats:
        raise InputError(
            f"{HEAD_STARTS} serves the goal seats alone. Add --goal seats, or vary another key."
        )
    _check_lengths(brief, Space(rules, levers, lengths))
    return brief


def _head_start_bounds(ends: str) -> tuple[float, float]:
    example = f"--vary {HEAD_STARTS}=0..5"
    low, high = parse_range(ends or "0..", HEAD_STARTS, example)
    if low > 0 or high < 1:
        raise InputError(f"The best seat gets no head start, and others some: write {example}.")
    return 0, high


def _check_lengths(brief: Brief, space: Space) -> None:
    keys = listing(brief.keys)
    nearest = Search(space, [], lambda rules, deals: [], 0).best(SMALLEST)
    if space.wrong_length(np.array([nearest]))[0]:
        rules = space.rules(nearest)
        found = (
            f"{counted(rules.rounds(goal.size), 'round')} {with_players([goal.size])}"
            for goal in brief.lengths
        )
        raise InputError(
            f"No values of {keys} were found that meet the goal rounds: the nearest give "
            f"{listing(found)}. Widen the goal, or vary deal.rounds, deal.hands or the deck."
        )
    if len({lever.key for lever in brief.levers}) == 1 and not space.probes():
        raise InputError(
            f"Every other value of {brief.levers[0].key} changes the number of rounds, which "
            "balance keeps. Allow that with a goal such as --goal rounds=5..8."
        )
