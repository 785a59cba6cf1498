"""How an edition fares against goals: in words, as tables and charts, as a file and as JSON."""

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from reports.answer import Cell, Chart, Table
from reports.balancing.edition import Edition, changes_at
from reports.balancing.goals import MET, MISSED, UNDECIDED, Goal, Measurement, all_met, goals_with
from reports.experiments.editions import changed_keys, changes_in_words, value_in_words
from reports.experiments.measures import SPECIALISTS
from reports.experiments.seating import starts_in
from reports.output.standard_charts import EXTRA_WINS, SIDES
from reports.text.numbers import SCALES, clauses, hundred, listing, usual_size, with_players
from simulator.matches.statistics import Estimate
from simulator.rules.keys import HANDS, HEAD_STARTS, key_of
from simulator.rules.loading import rules_toml
from simulator.rules.rule_set import Rules

FILE = "proposed.toml"
LIKE_TODAY = {
    "score": "about the same final score as before",
    "paths": "a balance of animals and cities as good as today's",
    "seats": "seats as fair as today's",
}
UNITS = {"number": "points", "count": "rounds"}
MEANINGS = {
    "paths": SPECIALISTS,
    "seats": "A seat's edge is how many more games it wins than a fair share.",
    "comebacks": "A comeback is a game that the half-way leader does not win.",
    "skill": "The careful player sits among players who make one move in five at random.",
}


def wanted(goal: Goal) -> str:
    low, high = (f"{end * SCALES.get(goal.kind.unit, 1):.6g}" for end in (goal.low, goal.high))
    if math.isinf(goal.low) or math.isinf(goal.high):
        return f"{high} or less" if math.isinf(goal.low) else f"{low} or more"
    return low if low == high else f"{low} to {high}"


def wishes(goals: Iterable[Goal]) -> str:
    """Such as "a fair chance for every seat with 3 or 4 players", to follow "gives"."""
    sizes: dict[str, list[int]] = {}
    for goal in goals:
        wish = LIKE_TODAY[goal.name] if goal.follows_today else goal.kind.wish.format(wanted(goal))
        sizes.setdefault(wish, []).append(goal.size)
    by_players: dict[str, list[str]] = {}
    for wish, each in sizes.items():
        by_players.setdefault(with_players(each), []).append(wish)
    return "; and ".join(
        f"{clauses(each)}, {players}" if each[1:] else f"{each[0]} {players}"
        for players, each in by_players.items()
    )


def headline(today: Edition, edition: Edition) -> str:
    if all_met(edition.measurements) and edition is today:
        return "Today's game needs no change"
    if all_met(edition.measurements):
        return "The new rules pass our main test"
    if edition is today:
        return "No change was clearly better than today's game"
    if goals_with(MISSED, edition.measurements):
        return "The new rules come closer, but still miss a goal"
    return "The new rules are better than today's"


def outcome(today: Edition, edition: Edition) -> str:
    return f"{headline(today, edition)}. {verdict_in_words(today, edition)}"


def verdict_in_words(today: Edition, edition: Edition, *verdicts: str) -> str:
    """Of the goals with these verdicts, or of all."""
    who = "today's rules" if edition is today else "the new rules"
    sentences = {
        MET: "In fresh test games, {} gave {}.",
        MISSED: "In fresh test games, {} failed to give {}.",
        UNDECIDED: "The test games were too few to tell whether {} give {}.",
    }
    return " ".join(
        sentences[verdict].format(who, wishes(goals))
        for verdict in verdicts or sentences
        if (goals := goals_with(verdict, edition.measurements))
    )


def label(goal: Goal) -> str:
    unit = "percent" if goal.name == "cards" else UNITS.get(goal.kind.unit, "games in 100")
    return f"{goal.kind.title} ({unit})"


def scaled(measurement: Measurement) -> Estimate:
    """In the units of its label."""
    return measurement.figure.times(SCALES.get(measurement.goal.kind.unit, 1))


def edition_table(today: Edition, edition: Edition) -> Table:
    """What to print: a row for today, and one for each group of sizes that have the same rules."""
    sizes, main = edition.sizes, usual_size(edition.sizes)
    keys = dict.fromkeys(key for n in sizes for key in changes_at(today.rules, edition.rules, n))
    columns = ["Rules", "Players", *(_heading(key) for key in keys)]
    groups: dict[tuple[str, ...], list[int]] = {}
    for size in sizes:
        groups.setdefault(tuple(_value(edition.rules, key, size) for key in keys), []).append(size)
    old = [_value(today.rules, key, main) for key in keys]
    rows = [["before", str(main), *old, *_duels(today, [main])]]
    rows += [
        ["new", listing(it, "or"), *values, *_duels(edition, it)] for values, it in groups.items()
    ]
    note = ""
    if _duels(today, sizes):
        columns += ["Herder wins", "Builder wins"]
        note = "Wins are out of 100 games. Other players win the rest."
    return Table("edition", "What to change", dict.fromkeys(columns, "text"), rows, note)


def _heading(key: str) -> str:
    shorter = {HANDS: "cards in a hand", HEAD_STARTS: "head start in points, first player to last"}
    words = shorter.get(key, key_of(key).words)
    return words[0].upper() + words[1:]


def _value(rules: Rules, key: str, size: int) -> str:
    if key == HEAD_STARTS:
        starts = starts_in(rules, size)
        return ", ".join(map(str, starts)) if any(starts) else "none"
    if key == HANDS:
        return str(rules.hand(size))
    own = rules.for_players(size)
    is_table = own[key] and isinstance(own[key], list)
    return ", ".join(map(str, own[key])) if is_table else value_in_words(own, key)


def _duels(edition: Edition, sizes: Sequence[int]) -> list[str]:
    """The herder's wins and the builder's, or no cells if the paths are no goal."""
    own = (it for it in edition.measurements if it.goal.name == "paths" and it.goal.size in sizes)
    wins = [[hundred(it.experiment.duel.share(n).value) for n in (0, 1)] for it in own]
    return [listing(each, "or") for each in zip(*wins, strict=True)]


def goals_table(today: Edition, edition: Edition) -> Table:
    """With one column of figures, where nothing is proposed."""
    sides = {"Today": today} if edition is today else {"Today": today, "Proposed": edition}
    rows: list[list[Cell]] = [
        [
            row[0].goal.size,
            label(row[0].goal),
            wanted(row[0].goal),
            *map(scaled, row),
            row[-1].verdict,
        ]
        for row in zip(*(each.measurements for each in sides.values()), strict=True)
    ]
    columns = {"Players": "count", "Goal": "text", "Wanted": "text"}
    columns |= dict.fromkeys(sides, "number") | {"Verdict": "text"}
    note = "A goal is met when its whole 95% interval is as wanted, and missed when none of it is."
    return Table("goals", "Every goal, in real games", columns, rows, note)


def goal_chart(name: str, title: str, note: str, cases: Mapping[str, Measurement]) -> Chart:
    """One goal's figure in each case."""
    goal = next(iter(cases.values())).goal
    is_around_0 = goal.low < 0 <= goal.high
    return Chart(
        name,
        title,
        list(cases),
        {"": {goal.kind.title: list(map(scaled, cases.values()))}},
        "number",
        y_label=EXTRA_WINS if goal.name == "paths" else label(goal),
        kind="intervals" if is_around_0 else "rows",
        reference=0 if is_around_0 else None,
        note=f"{note} {MEANINGS.get(goal.name, '')}".strip(),
        sides=SIDES if goal.name == "paths" else (),
    )


def edition_toml(today: Edition, edition: Edition) -> str:
    lines = [outcome(today, edition), *changes_in_words(today.rules, edition.rules)]
    comments = (textwrap.indent(textwrap.fill(line, 96), "# ") for line in lines)
    return "\n".join([*comments, "", rules_toml(edition.rules)])


def goal_summary(before: Measurement, after: Measurement) -> dict[str, Any]:
    goal = after.goal
    head = {"goal": goal.name, "players": goal.size, "wanted": [goal.low, goal.high]}
    figures = {"before": before.figure, "after": after.figure}
    return head | figures | {"met": after.verdict == MET, "verdict": after.verdict}


def edition_summary(today: Edition, edition: Edition) -> dict[str, Any]:
    goals = map(goal_summary, today.measurements, edition.measurements)
    levels = (each.experiment.level for each in today.measurements)
    return {
        "file": FILE,
        "name": edition.rules.name,
        "route": "today" if edition is today else "the smallest change",
        "changes": {key: edition.rules[key] for key in changed_keys(today.rules, edition.rules)},
        "met": all_met(edition.measurements),
        "goals": [it | {"levels": {level: it}} for it, level in zip(goals, levels, strict=True)],
    }
