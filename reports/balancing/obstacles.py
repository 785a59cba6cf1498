"""Why goals were not met, and what to try next."""

from collections.abc import Iterator

from reports.answer import Block, Box, Heading
from reports.balancing.balancer import Conflict, Edition, Outcome
from reports.balancing.goals import MISSED, UNDECIDED, goals_with
from reports.balancing.specification import Specification
from reports.balancing.verdicts import goal_chart, goals_in_words, scaled, wanted
from reports.experiments.editions import changes_in_words
from reports.text.numbers import listing, shown


def obstacles(outcome: Outcome, spec: Specification) -> list[str]:
    missed, undecided = (goals_with(it, outcome.best.measurements) for it in (MISSED, UNDECIDED))
    found = [*_explained(outcome, spec, outcome.best)]
    if not found and any(map(spec.is_searched, missed)):
        return ["Rules that miss less may exist: try a higher `--effort`, or `--vary` more."]
    return found + ["A higher `--effort` may settle what is too close to call."] * bool(undecided)


def _explained(outcome: Outcome, spec: Specification, best: Edition) -> Iterator[str]:
    if not spec.dimensions and any(
        goal.name != "seats" for goal in goals_with(MISSED, best.measurements)
    ):
        yield "Head starts serve the seats alone. Name another rule with `--vary`."
    if outcome.unmoved:
        keys = listing([dimension.name for dimension in spec.dimensions], "or")
        yield (
            f"No value tried for {keys} made a clear difference to "
            f"{goals_in_words(outcome.unmoved)}. Name another rule with `--vary`."
        )
    for each in outcome.out_of_reach:
        yield (
            f"No values were found that give {each.goal}, even with no other goal to heed: the "
            f"best come to {shown(scaled(each))}, where {wanted(each.goal)} is wanted. Widen a "
            "range, or name another rule with `--vary`."
        )
    if outcome.conflict:
        one, other = outcome.conflict.goals
        yield f"Two goals conflict: {one}, and {other}. No rules were found that give both."


def trade_off(conflict: Conflict, today: Edition, best: Edition) -> Iterator[Block]:
    """One chart, or two where the goals have different figures."""
    first, second = (f"Best for {goal}" for goal in conflict.goals)
    sides = {"Today": today.measurements, first: conflict.measurements[0]}
    sides |= {"Proposed": best.measurements} if best is not today else {}
    sides |= {second: conflict.measurements[1]}
    yield Heading("The trade-off")
    for name in dict.fromkeys(goal.name for goal in conflict.goals):
        goals = sorted(goal for goal in conflict.goals if goal.name == name)
        series = {
            f"{goal.size} players": [
                scaled(r) for side in sides.values() for r in side if r.goal == goal
            ]
            for goal in goals
        }
        yield goal_chart(f"trade-off-{name}", goals, sides, series)
    for side, rules in zip((first, second), conflict.rules, strict=True):
        yield Box(side, changes_in_words(today.rules, rules) or ["Today's rules."])
