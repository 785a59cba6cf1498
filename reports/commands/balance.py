"""`balance`: the editions that best meet a designer's goals, and what else they change."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from reports.answer import Answer, Block, Box, Cell, Chart, Heading, Sized, Table
from reports.balancing.balancer import NAMES, Balancer, Conflict, Edition, Outcome
from reports.balancing.goals import (
    MET,
    MISSED,
    UNDECIDED,
    Goal,
    Measurement,
    all_met,
    gains,
    goals_with,
)
from reports.balancing.specification import Specification
from reports.balancing.verdicts import (
    goal_summary,
    goals_in_words,
    goals_table,
    label,
    scaled,
    verdict_in_words,
    wanted,
)
from reports.commands.card import scoring_card
from reports.experiments.context import OTHER_LEVEL
from reports.experiments.editions import changed_keys, changes_in_words
from reports.experiments.fitness import PROVISIONAL
from reports.experiments.provenance import KINDS
from reports.experiments.rule_differences import Change, before_and_after, by_size, measures_table
from reports.experiments.study import Study
from reports.words import PLAYERS, SCALES, counted, figure, listing, sentence, shown
from simulator.rules.loading import rules_toml

FILES = ("proposed.toml", "alternative-1.toml", "alternative-2.toml")


def balance_answer(study: Study, spec: Specification) -> Answer:
    outcome = Balancer(study, spec).balance()
    today = outcome.today
    editions = outcome.editions or [today]
    best, changes = editions[0], changes_in_words(today.rules, editions[0].rules)
    verdict = f"{PROVISIONAL} " * outcome.unfit + _verdict(outcome, best)
    verdict += " A higher `--effort` may settle that." * bool(
        goals_with(UNDECIDED, best.measurements)
    )
    obstacles = [*_obstacles(outcome, spec, best)]
    if not obstacles and any(map(spec.is_searched, goals_with(MISSED, best.measurements))):
        obstacles = ["Rules that miss less may exist: try a higher `--effort`, or `--vary` more."]
    remarks = [*obstacles, _second_opinion(study, best)]
    front: list[Block] = [
        verdict,
        *remarks,
        *([Box("What to change", changes)] if changes else ()),
        goals_table("goals", "The goals, on fresh deals", today.measurements, best.measurements),
        *(scoring_card(today.rules, best.rules, size) for size in study.sizes if changes),
    ]
    by_name = {"Today": today} | {each.rules.name: each for each in editions if changes}
    blocks: list[Block] = [
        *(_trade_off(outcome.conflict, today, best) if outcome.conflict else ()),
        *(_side_effects(today, best) if changes else ()),
        *(_needed(outcome, best) if changes else ()),
        *(_alternatives(study, today, editions) if editions[1:] else ()),
        Heading("Every figure"),
        _levels(study, by_name),
        measures_table({name: each.measured for name, each in by_name.items()}),
        _method(study, spec, outcome, best),
    ]
    summary = {
        "level": study.level,
        "varied": spec.keys,
        "trials": outcome.trials,
        "proposals": [_summary(study, today, *each) for each in zip(editions, FILES, strict=False)],
        "needed": {key: _is_needed(best, each) for key, each in outcome.without.items()},
        "unmoved": _named(outcome.unmoved),
        "out_of_reach": _named(each.goal for each in outcome.out_of_reach),
        "conflict": _named(outcome.conflict.goals if outcome.conflict else ()),
    }
    return Answer(
        " ".join([verdict, *changes, *remarks]),
        blocks=blocks,
        title=NAMES[0] if changes else "No change is proposed",
        summary=summary,
        files={file: _file(today, each) for each, file in zip(editions, FILES, strict=False)},
        front=front,
    )


def _verdict(outcome: Outcome, best: Edition) -> str:
    if outcome.editions:
        count = counted(len(changed_keys(outcome.today.rules, best.rules)), "rule")
        opening, subject = f"This edition changes {count}.", "On fresh deals it"
    elif all_met(best.measurements):
        opening, subject = "Nothing needs to change.", "The game already"
    else:
        opening, subject = "No clearly better rules were found.", "Today the game"
    return f"{opening} {verdict_in_words(subject, best.measurements)}"


def _obstacles(outcome: Outcome, spec: Specification, best: Edition) -> Iterator[str]:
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


def _second_opinion(study: Study, best: Edition) -> str:
    """The goals that the other level misses. It plays too few games to show one as met."""
    level = OTHER_LEVEL[study.level]
    among = f"Among {PLAYERS[level]}, {KINDS[level]},"
    pairs = zip(best.measurements, best.other_level, strict=True)
    if lost := [theirs.goal for ours, theirs in pairs if theirs.verdict == MISSED != ours.verdict]:
        return f"{among} these rules miss {goals_in_words(lost)}."
    further = "further " * bool(goals_with(MISSED, best.measurements))
    return f"{among} no {further}goal is clearly missed."


def _trade_off(conflict: Conflict, today: Edition, best: Edition) -> Iterator[Block]:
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
        ranges = listing(dict.fromkeys(map(wanted, goals)))
        yield Chart(
            f"trade-off-{name}",
            f"{goals[0].kind.title}, where {ranges} is wanted",
            list(sides),
            {"": series},
            "number",
            y_label=label(goals[0]),
            kind="rows",
            reference=0 if goals[0].low < 0 else None,
        )
    for side, rules in zip((first, second), conflict.rules, strict=True):
        yield Box(side, changes_in_words(today.rules, rules) or ["Today's rules."])


def _side_effects(today: Edition, best: Edition) -> Iterator[Block]:
    change = Change(today.measured, best.measured)
    moved = before_and_after({"": change}, "What clearly moves, asked for or not")
    tables = {each.players: each.blocks for each in moved}
    yield Heading("What it does to the game")
    for size in best.measured:
        yield Sized(size, [f"It {change.in_words(size)}.", *tables.get(size, ())])


def _is_needed(best: Edition, without: Sequence[Measurement]) -> bool | None:
    """None where the games cannot tell."""
    if _lost(best, without):
        return True
    met = set(goals_with(MET, best.measurements))
    return False if all_met(best.measurements) and met <= set(goals_with(MET, without)) else None


def _lost(best: Edition, without: Sequence[Measurement]) -> list[Measurement]:
    """The goals that are clearly missed without a change, and clearly less so with it."""
    kept = {each.goal: each for each in best.measurements}
    return [
        each
        for each in without
        if each.verdict == MISSED and (each.goal not in kept or gains(kept[each.goal], each))
    ]


def _needed(outcome: Outcome, best: Edition) -> Iterator[Block]:
    verdicts = {True: "needed", False: "can be dropped", None: "too close to call"}
    rows: list[list[Cell]] = [
        [key, verdicts[_is_needed(best, without)], _losses(_lost(best, without))]
        for key, without in outcome.without.items()
    ]
    columns = dict.fromkeys(["Change", "Verdict", "Without it"], "text")
    yield Heading("Which changes matter")
    yield Table("needed", "Each change taken back, with the others kept", columns, rows)


def _losses(lost: Sequence[Measurement]) -> str:
    losses = (
        f"{label(each.goal)} with {each.goal.size} players: {figure(scaled(each).value)}, where "
        f"{wanted(each.goal)} is wanted."
        for each in lost
    )
    return " ".join(losses) or "No goal clearly suffers."


def _alternatives(study: Study, today: Edition, editions: Sequence[Edition]) -> Iterator[Block]:
    yield Heading("Other ways")
    yield f"The proposal was found as {editions[0].route}. These were tested too."
    for each, file in list(zip(editions, FILES, strict=False))[1:]:
        verdict = f"{verdict_in_words('It', each.measurements)} {_second_opinion(study, each)}"
        items = [*changes_in_words(today.rules, each.rules), verdict]
        yield Box(f"{each.rules.name}: {each.route} ({file})", items)


def _levels(study: Study, editions: Mapping[str, Edition]) -> Table:
    def row(name: str, ours: Measurement, theirs: Measurement) -> list[Cell]:
        main: list[Cell] = [scaled(ours), ours.verdict, _spread(ours)]
        return [ours.goal.size, label(ours.goal), name, *main, scaled(theirs), theirs.verdict]

    main, other = study.level, OTHER_LEVEL[study.level]
    rows: list[list[Cell]] = [
        row(name, each.measurements[place], each.other_level[place])
        for place in range(len(editions["Today"].measurements))
        for name, each in editions.items()
    ]
    columns = {"Players": "count", "Goal": "text", "Rules": "text"}
    columns |= {PLAYERS[main].capitalize(): "number", f"Verdict ({main})": "text"}
    columns |= {"One by one": "text"}
    columns |= {PLAYERS[other].capitalize(): "number", f"Verdict ({other})": "text"}
    note = (
        "“One by one” gives the figure for each network, or for each tuning, on its own. A score "
        "goal without a range keeps each level within a tenth of its own score today."
    )
    return Table("levels", "The goals at both levels of play", columns, rows, note)


def _spread(measurement: Measurement) -> str:
    scale = SCALES.get(measurement.goal.kind.unit, 1)
    return ", ".join(figure(each * scale) for each in measurement.by_copy)


def _method(study: Study, spec: Specification, outcome: Outcome, best: Edition) -> str:
    changes = {key: best.rules[key] for key in changed_keys(study.rules, best.rules)}
    sizes = [word for size in study.sizes for word in ("--players", size)]
    command = study.command("ask", *sizes, changes=changes)
    return (
        f"The search was free to change {listing(spec.keys)}, and played "
        f"{counted(outcome.trials, 'short trial')}. It saw none of the deals on which an edition "
        f"was tested. For all the answers under these rules: `{command}`"
    )


def _file(today: Edition, edition: Edition) -> str:
    changes = changes_in_words(today.rules, edition.rules)
    lines = [
        sentence(f"Found by `cardcassonne balance` as {edition.route}, from {today.rules.name}")
        if changes
        else "`cardcassonne balance` proposes no change to these rules.",
        *changes,
        verdict_in_words("On fresh deals it", edition.measurements),
    ]
    comments = (textwrap.indent(textwrap.fill(line, 96), "# ") for line in lines)
    return "\n".join([*comments, "", rules_toml(edition.rules)])


def _summary(study: Study, today: Edition, edition: Edition, file: str) -> dict[str, Any]:
    other = OTHER_LEVEL[study.level]
    goals = []
    for place, measurement in enumerate(edition.measurements):
        levels = {
            study.level: goal_summary(today.measurements[place], measurement),
            other: goal_summary(today.other_level[place], edition.other_level[place]),
        }
        goals.append(levels[study.level] | {"levels": levels})
    return {
        "file": file,
        "name": edition.rules.name,
        "route": edition.route,
        "changes": {key: edition.rules[key] for key in changed_keys(today.rules, edition.rules)},
        "met": all_met(edition.measurements),
        "goals": goals,
        "measures": by_size(edition.measured),
        "differences": Change(today.measured, edition.measured).differences(),
    }


def _named(goals: Iterable[Goal]) -> list[dict[str, Any]]:
    return [{"goal": goal.name, "players": goal.size} for goal in goals]
