"""`balance`: the editions that best meet a designer's goals, and what else they change."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from reports.answer import Answer, Block, Box, Cell, Fold, ForSize, Table
from reports.balancing.balancer import NAMES, Balancer, Edition, Outcome
from reports.balancing.changes import changes_at, is_needed, needed_table
from reports.balancing.goals import (
    Goal,
    Measurement,
    all_met,
)
from reports.balancing.judgement import Judgement, at_other_level, changes_title, overall_verdict
from reports.balancing.obstacles import obstacles, trade_off
from reports.balancing.specification import Specification
from reports.balancing.verdicts import (
    goal_summary,
    goals_table,
    label,
    scaled,
    verdict_in_words,
)
from reports.commands.card import scoring_card
from reports.experiments.editions import changed_keys, changes_in_words, guesses
from reports.experiments.experiment import OTHER_LEVEL, experiments_of
from reports.experiments.rule_differences import Differences, before_and_after, measures_table
from reports.experiments.study import Study
from reports.experiments.winners import winner_changes, winners_table
from reports.output.tables import without_column
from reports.text.numbers import PLAYERS, SCALES, counted, figure, listing, sentence
from simulator.rules.loading import rules_toml

FILES = ("proposed.toml", "alternative-1.toml", "alternative-2.toml")


def balance_answer(study: Study, spec: Specification) -> Answer:
    outcome = Balancer(study, spec).balance()
    today, best, editions = outcome.today, outcome.best, outcome.editions or [outcome.today]
    effects = [
        Differences(
            today.measured, each.measured, winner_changes(experiments_of(study), each.rules)
        )
        for each in editions
    ]
    judged = {size: Judgement(outcome, size) for size in study.sizes}
    main, changes = judged[study.main_size], changes_in_words(today.rules, best.rules)
    overall, remarks = overall_verdict(outcome), [*obstacles(outcome, spec)]
    other_sizes = [overall] * (len(judged) > 1)
    highlights: list[Block] = [
        *(ForSize(size, [each.verdict]) for size, each in judged.items()),
        *other_sizes,
        *remarks,
        *([Box(changes_title(judged.values()), changes)] if changes else ()),
        goals_table("goals", "The goals, on fresh deals", today.measurements, best.measurements),
        *(ForSize(size, [each.trust, each.table]) for size, each in judged.items()),
    ]
    by_name = {"Today": today} | {each.rules.name: each for each in outcome.editions}
    every_figure: list[Block] = [
        *before_and_after({"": effects[0]}, "What clearly moves, asked for or not"),
        winners_table({e.rules.name: it.winners for e, it in zip(editions, effects, strict=True)}),
        _levels(study, by_name),
        measures_table({name: each.measured for name, each in by_name.items()}),
    ]
    blocks: list[Block] = [
        *(ForSize(size, [each.chart]) for size, each in judged.items()),
        *(trade_off(outcome.conflict, today, best) if outcome.conflict else ()),
        *(ForSize(size, [_side_effects(effects[0], size)]) for size in judged if changes),
        *([needed_table(outcome)] if changes else ()),
        *(scoring_card(today.rules, best.rules, size) for size in judged if changes),
        *([Fold("Other editions", [*_alternatives(study, outcome)])] if editions[1:] else ()),
        Fold("Every figure, and the method", [*every_figure, _method(study, spec, outcome)]),
    ]
    summary = {
        "level": study.level,
        "varied": spec.keys,
        "trials": outcome.trials,
        "proposals": [
            _summary(study, today, edition, file) | effect.summary
            for edition, effect, file in zip(editions, effects, FILES, strict=False)
        ],
        "sizes": [each.summary for each in judged.values()],
        "needed": {key: is_needed(best, each) for key, each in outcome.without.items()},
        "unmoved": _named(outcome.unmoved),
        "out_of_reach": _named(each.goal for each in outcome.out_of_reach),
        "conflict": _named(outcome.conflict.goals if outcome.conflict else ()),
    }
    trust = f"Checked with {main.size} players: " * bool(other_sizes) + main.trust
    told = [_side_effects(effects[0], main.size)] * bool(changes)
    return Answer(
        " ".join([overall, *changes, *remarks, trust, *told]),
        blocks=blocks,
        title=NAMES[0] if changes else "No change is proposed",
        summary=summary,
        files={file: _file(today, each) for each, file in zip(editions, FILES, strict=False)},
        highlights=highlights,
        brief=[
            ForSize(n, _brief(study, each, other_sizes, effects[0])) for n, each in judged.items()
        ],
    )


def _brief(
    study: Study, judged: Judgement, overall: Sequence[str], effect: Differences
) -> list[Block]:
    outcome, size = judged.outcome, judged.size
    old, new = ([pair[side] for pair in judged.pairs] for side in (0, 1))
    goals = goals_table(f"goals-{size}", "The goals", old, new if judged.changed else old)
    trust = Box("How far to trust it", [judged.trust, judged.tests])
    blocks: list[Block] = [judged.verdict, *overall, judged.chart, trust]
    if changes := changes_at(outcome, size):
        more = len(changes[3:])
        rest = [f"The figures need {counted(more, 'more change')}, given in {FILES[0]}."] * bool(
            more
        )
        blocks += [
            Box(changes_title([judged]), [*changes[:3], *rest]),
            _side_effects(effect, size),
        ]
    assumed = Box("What is guessed", guesses(study.rules)[:2])
    if any(outcome.best.rules[key] != study.rules[key] for key in study.rules.assumed):
        derived = "The edition's points were derived from these, so they rest on a guess too."
        at = len(study.rules.assumed)
        assumed = replace(assumed, items=[*assumed.items[:at], derived, *assumed.items[at:]])
    return [*blocks, without_column(goals, "Players"), assumed]


def _side_effects(change: Differences, size: int) -> str:
    winners = sentence(change.winners[size].in_words)
    return f"With {size} players, the edition {change.in_words(size)}. {winners}"


def _alternatives(study: Study, outcome: Outcome) -> Iterator[Box]:
    for each, file in list(zip(outcome.editions, FILES, strict=False))[1:]:
        verdict = f"{verdict_in_words('It', each.measurements)} {at_other_level(study, each)}"
        items = [*changes_in_words(outcome.today.rules, each.rules), verdict]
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
    parts = (each.parts[measurement.worst] for each in measurement.replicates)
    return ", ".join(figure(each.value * scale) for each in parts)


def _method(study: Study, spec: Specification, outcome: Outcome) -> str:
    best = outcome.best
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
    }


def _named(goals: Iterable[Goal]) -> list[dict[str, Any]]:
    return [{"goal": goal.name, "players": goal.size} for goal in goals]
