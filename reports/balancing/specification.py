"""What a designer asks of the balancer, checked before any game is played."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reports.balancing.dimensions import Dimension, parse_dimensions, sizes_named
from reports.balancing.goals import USUAL, WORTH, Goal
from reports.balancing.parsing import parse_goals, parse_range
from reports.balancing.search import Plan, Search
from reports.balancing.space import Space
from reports.text.numbers import counted, listing, with_players
from simulator.engine.cards import MAX_POINTS
from simulator.errors import InputError
from simulator.rules.keys import HEAD_STARTS, split_players
from simulator.rules.rule_set import Rules

USUAL_KEYS = ("scoring.animals", "scoring.cities", HEAD_STARTS)


class Specification(NamedTuple):
    goals: Sequence[Goal]
    keys: Sequence[str]  # that may vary, by the names that the user knows
    spaces: Mapping[int, Space]
    largest_head_starts: Mapping[int, float]  # at the table sizes where they are fitted


def spaces_of(
    rules: Rules, dimensions: Sequence[Dimension], goals: Sequence[Goal], keeps_rounds: bool
) -> dict[int, Space]:
    """One for each table size that has goals. A goal for the rounds overrules `keeps_rounds`."""
    lengths = {}
    for size in (goal.size for goal in goals):
        rounds = rules.rounds(size)
        lengths[size] = Goal("rounds", size, *((rounds, rounds) if keeps_rounds else (1, math.inf)))
    lengths |= {goal.size: goal for goal in goals if goal.name == "rounds"}
    return {size: Space(rules, dimensions, length) for size, length in lengths.items()}


def parse_specification(
    rules: Rules, sizes: Sequence[int], goal_texts: Sequence[str], key_texts: Sequence[str]
) -> Specification:
    goals = parse_goals(goal_texts or USUAL, sizes, rules)
    asked = {goal.name for goal in goals if goal.name == "score" or not goal.follows_today}
    keys, dimensions, largest = list[str](), list[Dimension](), dict[int, float]()
    for text in key_texts or _usual_keys(rules, asked):
        name, _, ends = (part.strip() for part in text.lower().partition("="))
        if split_players(name)[1] != HEAD_STARTS:
            dimensions += (found := parse_dimensions(text, rules, sizes))
            keys += dict.fromkeys(each.name for each in found)
        elif limit := _largest_head_start(ends) * ("seats" in asked):
            largest |= dict.fromkeys(sizes_named(name, sizes), limit)
            keys.append(name)
    if not keys:
        raise InputError(
            f"{HEAD_STARTS} serves the goal seats alone. Add --goal seats, or vary another key."
        )
    varied = [(split_players(key)[1], size) for key in keys for size in sizes_named(key, sizes)]
    for key, size in (each for each in varied if varied.count(each) > 1):
        raise InputError(
            f"--vary gives {key} twice for {size} players. Give it once for all table sizes, or "
            f"once for each, as players.{size}.{key}."
        )
    keeps_rounds = all(each.key != "deal.rounds" for each in dimensions)
    spaces = spaces_of(rules, dimensions, goals, keeps_rounds)
    _check_lengths(spaces, keys)
    return Specification(goals, keys, spaces, largest)


def _usual_keys(rules: Rules, goals: set[str]) -> list[str]:
    """A new card is priced by its own points."""
    priced = [f"cards.{kind.name}.points" for kind in rules.kinds if WORTH + kind.name in goals]
    return [*(USUAL_KEYS if len(priced) < len(goals) else ()), *priced]


def _largest_head_start(ends: str) -> float:
    example = f"--vary {HEAD_STARTS}=0..5"
    low, high = parse_range(ends or "0..", HEAD_STARTS, example)
    if low > 0 or high < 1:
        raise InputError(f"The best seat gets no head start, and others some: write {example}.")
    return min(high, MAX_POINTS)


def _check_lengths(spaces: Mapping[int, Space], keys: Sequence[str]) -> None:
    def is_wrong(plan: Plan) -> bool:
        return any(spaces[size].wrong_length(np.array([it])).any() for size, it in plan.items())

    search = Search(spaces, lambda size, settings: [])
    today = {size: space.baseline for size, space in spaces.items()}
    if is_wrong(today) and is_wrong(nearest := search.best(today)):
        found = (
            f"{counted(spaces[size].rules(setting).rounds(size), 'round')} {with_players([size])}"
            for size, setting in nearest.items()
        )
        raise InputError(
            f"No values of {listing(keys)} were found that meet the goal rounds: the nearest give "
            f"{listing(found)}. Widen the goal, or vary deal.rounds, deal.hands or the deck."
        )
    extremes = [space.extremes(each) for space in spaces.values() for each in space.dimensions]
    if extremes and not any(extremes):
        varied = listing(dict.fromkeys(each.name for each in search.dimensions), "or")
        raise InputError(
            f"Every other value of {varied} changes the number of rounds by more than is allowed. "
            "Give other values, or allow more with a goal such as --goal rounds=5..8."
        )
