"""`balance`: the edition that best meets a designer's goals, and what else it changes."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from reports.answer import Answer, Block, Box, Cell, Chart, Fold, ForSize, Table
from reports.balancing.balancer import TODAY, Balancer, as_test, decided, flaw
from reports.balancing.checks import Check, checks_at, pairs_at, replayed, side_effects
from reports.balancing.edition import Edition
from reports.balancing.goals import MISSED, UNDECIDED, all_met, gains, goals_with, measure_goals
from reports.balancing.reasons import Obstacle, needed, obstacle
from reports.balancing.specification import Specification
from reports.balancing.verdicts import (
    FILE,
    edition_summary,
    edition_table,
    edition_toml,
    goal_chart,
    goal_charts,
    goal_summary,
    goals_table,
    label,
    opening,
    scaled,
    verdict_in_words,
    wishes,
)
from reports.commands.card import scoring_card
from reports.experiments.challengers import beaten_sizes, provisional
from reports.experiments.editions import changes_in_words, guesses
from reports.experiments.experiment import OTHER_LEVEL, experiments_of
from reports.experiments.rule_differences import before_and_after, measures_table
from reports.experiments.study import Study
from reports.text.numbers import listing, sentence

FILES = (FILE, "alternative-1.toml", "alternative-2.toml")
SIDE_EFFECTS = 0.18  # of a test's weight
AFTERWARDS = 1.2  # about how many tests' games the checks and the side effects take


def balance_answer(study: Study, spec: Specification) -> Answer:
    balancer, editions = _search(study, spec)
    today, best = balancer.today, editions[0]
    with_less = experiments_of(
        study, deals="measures", weight=SIDE_EFFECTS * study.budget.balance_weight
    )
    effects = [side_effects(with_less, today, each) for each in editions]
    checks = {size: checks_at(today, best, size) for size in study.sizes}
    is_unfit = bool(beaten_sizes(experiments_of(study, best.rules)))
    found = obstacle(balancer, best)

    verdict = f"{provisional(opening(today, best), is_unfit)} {verdict_in_words(best.measurements)}"
    changes = [] if best is today else [edition_table(today, best)]
    remarks = [*_remarks(spec, best, found)]
    first, *charts = goal_charts(today, best)
    trust = [ForSize(size, [_trust_chart(today, best, size, it)]) for size, it in checks.items()]
    guessed = Box("What is guessed", guesses(best.rules))
    blocks: list[Block] = [
        *trust,
        Fold("Every goal", [*charts, goals_table(today, best)]),
        Fold("Every other test", [ForSize(n, [_checks_table(n, it)]) for n, it in checks.items()]),
    ]
    if best is not today:
        moved = before_and_after({"": effects[0]}, "What clearly moves, asked for or not")
        every = measures_table({"Today": effects[0].old, "Proposed": effects[0].new})
        blocks.append(Fold("What else changes", [*moved, every]))
        blocks.append(
            Fold("The scoring card", [scoring_card(today.rules, best.rules, n) for n in checks])
        )
    if others := [*zip(editions[1:], FILES[1:], strict=False)]:
        blocks.append(Fold("Other editions", [_alternative(today, *each) for each in others]))
    blocks.append(Fold("Method", [_method(study, spec), guessed]))
    summary = {
        "level": study.level,
        "varied": spec.keys,
        "trials": sum(each.trials for each in balancer.forecasts.values()),
        "proposals": [
            _proposal(today, edition, file) | effect.summary
            for edition, effect, file in zip(editions, effects, FILES, strict=False)
        ],
        "sizes": [_at_size(today, best, size, each) for size, each in checks.items()],
        "needed": needed(balancer, best),
        **{
            reason: [{"goal": goal.name, "players": goal.size} for goal in goals]
            for reason, goals in found._asdict().items()
        },
    }
    return Answer(
        " ".join([verdict, *changes_in_words(today.rules, best.rules), *remarks]),
        blocks=blocks,
        title="No change is proposed" if best is today else best.rules.name,
        summary=summary,
        files={file: edition_toml(today, it) for it, file in zip(editions, FILES, strict=False)},
        highlights=[verdict, *remarks, *changes, first],
        brief=[verdict, *remarks, *changes, first, *trust],
    )


def _search(study: Study, spec: Specification) -> tuple[Balancer, list[Edition]]:
    """The editions that were found, the best first; or today's rules."""
    tests = [as_test(each, "today").longer(TODAY) for each in experiments_of(study).values()]
    before = study.runner.games
    measurements = [each.settled() for test in tests for each in measure_goals(spec.goals, test)]
    test_games = (study.runner.games - before) / TODAY
    balancer = Balancer(spec, Edition(study.rules, decided(measurements, 1 / TODAY)))
    study.runner.expect(round(test_games * (balancer.tests_ahead + AFTERWARDS)))
    if not (best := balancer.balance()):
        return balancer, [balancer.today]
    study.runner.expect(round(test_games * AFTERWARDS))
    found = zip(
        ("balanced", "alternative 1", "alternative 2"),
        chain([best], balancer.alternatives()),
        strict=False,
    )
    return balancer, [edition.named(study.rules, name) for name, edition in found]


def _remarks(spec: Specification, best: Edition, found: Obstacle) -> Iterator[str]:
    """Why goals were not met, and what to try next."""
    duels = (each.experiment for each in best.measurements if each.goal.name == "paths")
    if reason := next(filter(None, map(flaw, duels)), ""):
        yield f"Under these rules, {reason}."
    missed = {goal.name for goal in goals_with(MISSED, best.measurements)}
    if missed - {"seats"} and not any(each.dimensions for each in spec.spaces.values()):
        yield "Head starts serve the seats alone. Name another rule with --vary."
    elif found.unmoved:
        yield (
            f"No value of {listing(spec.keys, 'or')} seems to come any nearer to giving "
            f"{wishes(found.unmoved)}. Name another rule with --vary."
        )
    elif found.out_of_reach:
        yield (
            f"No values were found that give {wishes(found.out_of_reach)}, even with no other "
            "goal. Widen a range, or name another rule with --vary."
        )
    elif found.conflict:
        one, other = (wishes([goal]) for goal in found.conflict)
        yield f"Two goals conflict. Rules can give {one}, or {other}, but none were found for both."
    elif missed:
        yield "Rules that miss less may exist: try a higher --effort, or --vary more."
    elif goals_with(UNDECIDED, best.measurements):
        yield "A higher --effort plays more games."


def _failing(today: Edition, best: Edition, size: int, checks: Sequence[Check]) -> list[Check]:
    """Those in which a goal is clearly missed, though it was not in the main test."""
    main = pairs_at(today, best, size)
    return [
        check
        for check in checks
        if any(
            it[1].verdict == MISSED != new.verdict
            for it, (_, new) in zip(check.pairs, main, strict=True)
        )
    ]


def _trust_chart(today: Edition, best: Edition, size: int, checks: Sequence[Check]) -> Chart:
    """Of the goal that the other tests miss most."""
    tests = {"the main test": pairs_at(today, best, size)} | {it.name: it.pairs for it in checks}
    by_goal = [[new for _, new in each] for each in zip(*tests.values(), strict=True)]
    shown = max(
        by_goal, key=lambda each: (len(goals_with(MISSED, each[1:])), each[0].goal.name == "paths")
    )
    missing = [name for name, each in zip(tests, shown, strict=True) if each.verdict == MISSED]
    title = "No other test shows a goal clearly missed"
    if shown[0].verdict == MISSED:
        title = f"{len(missing)} of {len(tests)} tests show this goal missed"
    elif missing:
        title = f"The result does not hold with {listing(missing, 'or')}"
    cases = {name: {"": each} for name, each in zip(tests, shown, strict=True)}
    return goal_chart(f"checked-{size}", title, cases)


def _checks_table(size: int, checks: Sequence[Check]) -> Table:
    rows: list[list[Cell]] = [
        [check.name, label(new.goal), scaled(old), scaled(new), new.verdict]
        for check in checks
        for old, new in check.pairs
    ]
    columns = {
        "With": "text",
        "Goal": "text",
        "Today": "number",
        "Proposed": "number",
        "Verdict": "text",
    }
    note = "These tests are short: they can show a large miss, and seldom that a goal is met."
    return Table(f"checks-{size}", "The goals in other tests", columns, rows, note)


def _alternative(today: Edition, edition: Edition, file: str) -> Box:
    items = [*changes_in_words(today.rules, edition.rules), verdict_in_words(edition.measurements)]
    return Box(sentence(f"{edition.route}, in {file}"), items)


def _method(study: Study, spec: Specification) -> str:
    return (
        f"The search was free to change {listing(spec.keys)}. It scored old games again to find "
        "values, and played new ones to correct them. Every figure here is from real games, on "
        "deals that the search had not seen."
    )


def _proposal(today: Edition, edition: Edition, file: str) -> dict[str, Any]:
    summary, other = edition_summary(today, edition, file), OTHER_LEVEL[today.level]
    pairs = [
        pair
        for size in today.sizes
        for pair in replayed(today, edition, size, other, today.rules.for_players(size))
    ]
    for goal, pair in zip(summary["goals"], pairs, strict=True):
        goal["levels"][other] = goal_summary(*pair)
    return summary


def _at_size(
    today: Edition, best: Edition, size: int, checks: Sequence[Check]
) -> Mapping[str, Any]:
    pairs = pairs_at(today, best, size)
    advice = "this edition is worth a play-test"
    if best is today:
        is_met = all_met(old for old, _ in pairs)
        advice = "nothing needs to change" if is_met else "no clearly better rules were found"
    elif not any(gains(new, old) for old, new in pairs):
        advice = "this edition is no clear gain"
    elif any(new.verdict == MISSED and gains(old, new) for old, new in pairs):
        advice = "this edition gains on one goal and loses on another"
    elif any(each.is_reading for each in _failing(today, best, size, checks)):
        advice = "this edition is worth a play-test, once the assumed rules have been checked"
    listed = [
        {"name": it.name, "goals": [goal_summary(*pair) for pair in it.pairs]} for it in checks
    ]
    return {"players": size, "recommendation": advice, "checks": listed}
