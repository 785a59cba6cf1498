"""How rules fare against goals: in words, as a table and as JSON."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

from reports.answer import Cell, Chart, Table
from reports.balancing.goals import MET, MISSED, UNDECIDED, Goal, Measurement, goals_with
from reports.experiments.measures import MEANINGS
from reports.experiments.rule_differences import UNIT_WORDS, lead_in_words
from reports.text.numbers import (
    SCALES,
    clauses,
    games,
    listing,
    percent,
    points,
    wins,
    with_players,
)
from simulator.matches.statistics import Estimate

NOTE = "A goal is met when its whole 95% interval is as wanted."
GOAL_MEANINGS = {
    "paths": f"Even paths: {MEANINGS['path_balance']}",
    "seats": "Fair seats: A seat's edge is how many more games it wins than a fair share.",
    "comebacks": MEANINGS["comebacks"],
    "skill": MEANINGS["skill"],
}


def goals_in_words(goals: Iterable[Goal], with_sizes: bool = True) -> str:
    """Such as "even paths and fair seats with 3 or 4 players"."""
    sizes: dict[str, list[int]] = {}
    for goal in goals:
        sizes.setdefault(goal.kind.subject, []).append(goal.size)
    if not with_sizes:
        return listing(sizes)
    subjects: dict[str, list[str]] = {}
    for subject, each in sizes.items():
        subjects.setdefault(with_players(each), []).append(subject)
    return clauses(f"{listing(each)} {players}" for players, each in subjects.items())


def verdict_in_words(
    subject: str, measurements: Sequence[Measurement], with_sizes: bool = True
) -> str:
    met, undecided, missed = (goals_with(each, measurements) for each in (MET, UNDECIDED, MISSED))
    if not undecided and not missed:
        return f"{subject} meets every goal: {goals_in_words(met, with_sizes)}."
    phrases = (("gives", met), ("misses", missed))
    claims = [f"{verb} {goals_in_words(goals, with_sizes)}" for verb, goals in phrases if goals]
    sentences = [f"{subject} {', but '.join(claims)}."] if claims else []
    if undecided:
        sentences.append(f"Too close to call: {goals_in_words(undecided, with_sizes)}.")
    return " ".join(sentences)


def figure_in_words(measurement: Measurement) -> str:
    goal, estimate = measurement.goal, measurement.figure
    if goal.name == "paths":
        return lead_in_words(estimate)
    if goal.name == "seats" and measurement.verdict == MET:
        return "the seats are fair"
    if goal.name == "seats":
        return (
            f"seat {measurement.worst + 1} wins {wins(estimate.value + 1 / goal.size, goal.size)}"
        )
    title = goal.kind.title.lower()
    amount = {"number": points, "count": "{:.0f}".format}.get(goal.kind.unit, games)
    said = percent(estimate.value) if goal.name == "cards" else amount(estimate.value)
    return f"{'the ' * (not title.startswith('an '))}{title} is {said}"


def label(goal: Goal) -> str:
    units = " (percent)" if goal.name == "cards" else UNIT_WORDS[goal.kind.unit]
    return goal.kind.title + units


def scaled(measurement: Measurement) -> Estimate:
    """In the units of its label."""
    return measurement.figure.times(SCALES.get(measurement.goal.kind.unit, 1))


def wanted(goal: Goal) -> str:
    low, high = (f"{end * SCALES.get(goal.kind.unit, 1):.6g}" for end in (goal.low, goal.high))
    if math.isinf(goal.low) or math.isinf(goal.high):
        return f"{high} or less" if math.isinf(goal.low) else f"{low} or more"
    return low if low == high else f"{low} to {high}"


def goals_table(
    name: str, title: str, today: Sequence[Measurement], proposed: Sequence[Measurement]
) -> Table:
    """With one column of figures, where nothing is proposed."""
    sides = {"Today": today, "Proposed": proposed} if proposed is not today else {"Today": today}
    rows: list[list[Cell]] = [
        [new.goal.size, label(new.goal), wanted(new.goal), *map(scaled, row), new.verdict]
        for new, *row in zip(proposed, *sides.values(), strict=True)
    ]
    columns = {"Players": "count", "Goal": "text", "Wanted": "text"}
    columns |= dict.fromkeys(sides, "number") | {"Verdict": "text"}
    names = {each.goal.name for each in today}
    meanings = [text for name, text in GOAL_MEANINGS.items() if name in names]
    return Table(name, title, columns, rows, " ".join([*meanings, NOTE]))


def goal_summary(before: Measurement, after: Measurement) -> dict[str, Any]:
    goal = after.goal
    head = {"goal": goal.name, "players": goal.size, "wanted": [goal.low, goal.high]}
    figures = {"before": before.figure, "after": after.figure}
    return head | figures | {"met": after.verdict == MET, "verdict": after.verdict}


def goal_chart(name: str, goals: Sequence[Goal], cases: Iterable[str], series: Any) -> Chart:
    """Of one goal, at one or more table sizes."""
    goal, ranges = goals[0], listing(dict.fromkeys(map(wanted, goals)))
    return Chart(
        name,
        f"{goal.kind.title}, where {ranges} is wanted",
        list(cases),
        {"": series},
        "number",
        y_label=label(goal),
        kind="rows",
        reference=0 if goal.low < 0 else None,
    )
