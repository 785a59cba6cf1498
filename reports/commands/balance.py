"""`balance`: the edition that best meets a designer's goals, and what else it changes."""

from collections.abc import Iterator, Mapping
from itertools import starmap
from typing import Any

from reports.answer import Answer, Block, Chart, Fold, ForSize
from reports.balancing.balancer import TODAY, Balancer, as_test, decided, flaw
from reports.balancing.checks import Pairs, checks_at, pairs_at, side_effects
from reports.balancing.edition import Edition
from reports.balancing.goals import MISSED, all_met, gains, goals_with, measure_goals
from reports.balancing.reasons import Obstacle, needed, obstacle
from reports.balancing.specification import Specification
from reports.balancing.verdicts import (
    FILE,
    edition_summary,
    edition_table,
    edition_toml,
    goal_chart,
    goal_summary,
    goals_table,
    headline,
    verdict_in_words,
    wishes,
)
from reports.commands.kit import SCORING_CARD, scoring_card
from reports.experiments.challengers import beaten_sizes, provisional
from reports.experiments.editions import changes_in_words
from reports.experiments.experiment import OTHER_LEVEL, experiments_of
from reports.experiments.rule_differences import measures_table, moved_table
from reports.experiments.study import Study
from reports.experiments.variants import condition_in_words
from reports.text.numbers import PLAYERS, listing

SIDE_EFFECTS = 0.18  # of a test's weight
AFTERWARDS = 1.2  # about how many tests' games the checks and the side effects take
CHECKS = (
    "We repeated the test with players of other skill, or changed a rule that we are unsure of."
)


def balance_answer(study: Study, spec: Specification) -> Answer:
    balancer, best = _search(study, spec)
    today, found = balancer.today, obstacle(balancer, best)
    weight = SIDE_EFFECTS * study.budget.balance_weight
    effects = side_effects(experiments_of(study, deals="measures", weight=weight), today, best)
    checks = {size: checks_at(today, best, size) for size in study.sizes}
    is_beaten = bool(beaten_sizes(experiments_of(study, best.rules)))
    title = provisional(headline(today, best), is_beaten)
    remarks = [*_remarks(spec, best, found)]
    changes = [] if best is today else [edition_table(today, best)]
    highlights: list[Block] = [_main_chart(today, best, title), *remarks, *changes]
    trust = [ForSize(n, [_trust_chart(today, best, n, it)]) for n, it in checks.items()]
    blocks: list[Block] = [*trust, Fold("Every goal", [goals_table(today, best)])]
    if changes:
        every = measures_table({"Today": effects.old, "Proposed": effects.new})
        blocks.append(
            Fold("What else changes", [moved_table(effects, "What clearly moves"), every])
        )
    proposal = edition_summary(today, best) | effects.summary
    others = {size: OTHER_LEVEL[level] for size, level in study.main_levels.items()}
    elsewhere = ((it, pair) for n, it in others.items() for pair in checks[n][PLAYERS[it]])
    for goal, (other, pair) in zip(proposal["goals"], elsewhere, strict=True):
        goal["levels"][other] = goal_summary(*pair)
    summary = {
        "level": study.level,
        "varied": spec.keys,
        "trials": sum(each.trials for each in balancer.forecasts.values()),
        "proposals": [proposal],
        "sizes": [_at_size(today, best, size, each) for size, each in checks.items()],
        "needed": needed(balancer, best),
        **{
            reason: [{"goal": goal.name, "players": goal.size} for goal in goals]
            for reason, goals in found._asdict().items()
        },
    }
    files = {FILE: edition_toml(today, best), SCORING_CARD: scoring_card(best.rules, study.sizes)}
    verdict = f"{title}. {verdict_in_words(today, best)}"
    return Answer(
        " ".join([verdict, *changes_in_words(today.rules, best.rules), *remarks]),
        blocks=blocks,
        title="Which rules meet the goals?",
        summary=summary,
        files=files,
        highlights=highlights,
        brief=[*highlights, *trust],
    )


def _search(study: Study, spec: Specification) -> tuple[Balancer, Edition]:
    tests = [as_test(each, "today").longer(TODAY) for each in experiments_of(study).values()]
    before = study.runner.games
    measurements = [each.settled() for test in tests for each in measure_goals(spec.goals, test)]
    test_games = (study.runner.games - before) / TODAY
    balancer = Balancer(spec, Edition(study.rules, decided(measurements, 1 / TODAY)))
    study.runner.expect(round(test_games * (balancer.tests_ahead + AFTERWARDS)))
    best = balancer.balance() or balancer.today
    study.runner.expect(round(test_games * AFTERWARDS))
    return balancer, best


def _remarks(spec: Specification, best: Edition, found: Obstacle) -> Iterator[str]:
    """Why goals were not met, and what to try next."""
    duels = (each.experiment for each in best.measurements if each.goal.name == "paths")
    if reason := next(filter(None, map(flaw, duels)), ""):
        yield f"Under these rules, {reason}."
    if found.conflict:
        one, other = (wishes([goal]) for goal in found.conflict)
        yield f"Two goals conflict. Rules can give {one}, or {other}, but none were found for both."
    elif goals := found.unmoved or found.out_of_reach:
        yield (
            f"No values of {listing(spec.keys, 'or')} were found that give {wishes(goals)}. "
            "Widen a range, or name another rule with --vary."
        )
    elif not all_met(best.measurements):
        yield "A higher --effort plays more games, and --vary lets other rules change."


def _main_chart(today: Edition, best: Edition, title: str) -> Chart:
    """Of the goal that today's rules miss most."""
    name = max(today.measurements, key=lambda each: each.miss).goal.name
    sides = {"today": today} if best is today else {"before": today, "new rules": best}
    cases = {
        f"{size} players, {side}": each
        for size in today.sizes
        for side, edition in sides.items()
        for each in edition.measurements
        if (each.goal.name, each.goal.size) == (name, size)
    }
    return goal_chart("goal", title, verdict_in_words(today, best), cases)


def _trust_chart(today: Edition, best: Edition, size: int, checks: Mapping[str, Pairs]) -> Chart:
    """Of the goal that the tests miss most often."""
    tests = {"The main test": pairs_at(today, best, size)}
    tests |= {condition_in_words(name): pairs for name, pairs in checks.items()}
    by_goal = ([new for _, new in each] for each in zip(*tests.values(), strict=True))
    shown = dict(zip(tests, max(by_goal, key=lambda it: len(goals_with(MISSED, it))), strict=True))
    failed = [f"“{n}”" for n, it in tests.items() if goals_with(MISSED, (new for _, new in it))]
    title, note = "No other test shows a missed goal", CHECKS
    if failed:
        title = "Under other conditions, the goals are not always met"
        note = f"{CHECKS} A goal was missed in {listing(failed)}."
    return goal_chart(f"checked-{size}", title, note, shown)


def _at_size(
    today: Edition, best: Edition, size: int, checks: Mapping[str, Pairs]
) -> dict[str, Any]:
    advice = "this edition is no clear gain"
    if best is today:
        advice = "no change is proposed"
    elif any(gains(new, old) for old, new in pairs_at(today, best, size)):
        advice = "this edition gains on a goal"
    listed = [{"name": name, "goals": [*starmap(goal_summary, it)]} for name, it in checks.items()]
    return {"players": size, "recommendation": advice, "checks": listed}
