"""The one judgement of an edition at a table size, from which all that is said of it follows."""

from collections.abc import Callable, Iterable
from typing import Any

from reports.answer import Cell, Chart, Table
from reports.balancing.balancer import Edition, Outcome
from reports.balancing.checks import Check
from reports.balancing.goals import MET, MISSED, Measurement, all_met, gains, goals_with, is_better
from reports.balancing.verdicts import (
    figure_in_words,
    goal_chart,
    goal_summary,
    goals_in_words,
    label,
    scaled,
    verdict_in_words,
)
from reports.experiments.editions import changed_keys
from reports.experiments.experiment import OTHER_LEVEL
from reports.experiments.fitness import provisional
from reports.experiments.rule_differences import distortion
from reports.experiments.study import Study
from reports.text.numbers import PLAYERS, clauses, counted, listing, sentence

Pairs = list[tuple[Measurement, Measurement]]  # for each goal, today and in the edition
WORTH_TESTING = "this edition is worth a play-test"


class Judgement:
    def __init__(self, outcome: Outcome, size: int) -> None:
        self.outcome, self.size = outcome, size
        self.changed = bool(outcome.editions)
        self._subject = "the edition" if self.changed else "the game"
        self.pairs = self._pairs(outcome.today.measurements, outcome.best.measurements)
        self.checks = [(each, self._pairs(each.today, each.edition)) for each in outcome.checks]

    def _pairs(self, old: Iterable[Measurement], new: Iterable[Measurement]) -> Pairs:
        return [pair for pair in zip(old, new, strict=True) if pair[0].goal.size == self.size]

    def _failing(self, fails: Callable[[Measurement, Measurement], bool]) -> dict[str, list[Check]]:
        """Checks, by the goals that fail in them and not in the main test."""
        found: dict[str, list[Check]] = {}
        for check, pairs in self.checks:
            both = zip(pairs, self.pairs, strict=True)
            goals = [pair[0].goal for pair, main in both if fails(*pair) and not fails(*main)]
            if goals:
                found.setdefault(goals_in_words(goals, with_sizes=False), []).append(check)
        return found

    @property
    def upsets(self) -> dict[str, list[Check]]:
        return self._failing(lambda _, new: new.verdict == MISSED)

    @property
    def recommendation(self) -> str:
        if not self.changed:
            return _no_change(old for old, _ in self.pairs)
        if not any(gains(new, old) for old, new in self.pairs):
            return "this edition is no clear gain"
        if any(_is_worse(*pair) for pair in self.pairs):
            return "this edition gains on one goal and loses on another"
        if any(check.is_reading for checks in self.upsets.values() for check in checks):
            return f"{WORTH_TESTING}, once the assumed rules have been checked"
        return WORTH_TESTING

    @property
    def verdict(self) -> str:
        today, best = self.outcome.today, self.outcome.best
        missed = [pair for pair in self.pairs if pair[0].verdict == MISSED]
        was, now = ([figure_in_words(pair[side]) for pair in missed] for side in (0, 1))
        before, after = (distortion(each.measured[self.size]) for each in (today, best))
        sentences = [
            f"With {self.size} players, {self.recommendation}.",
            f"Today {before or clauses(was)}." if before or was else "",
            f"With the changes, {clauses(now)}." if now and self.changed and not after else "",
            verdict_in_words(
                self._subject.capitalize(), [new for _, new in self.pairs], with_sizes=False
            ),
            f"With the changes, {after}." if after and self.changed else "",
        ]
        return provisional(" ".join(filter(None, sentences)), self.outcome.unfit)

    @property
    def trust(self) -> str:
        def told(what: str, found: dict[str, list[Check]]) -> list[str]:
            return [
                f"With {listing((each.name for each in checks), 'or')}, {what} {goals}."
                for goals, checks in found.items()
            ]

        worse = self._failing(lambda old, new: new.goal.name != "score" and _is_worse(old, new))
        sentences = told(f"{self._subject} misses", self.upsets)
        sentences += told("today's rules come nearer to", worse)
        if held := len(self.checks) - sum(map(len, self.upsets.values())):
            further = "further " * any(new.verdict == MISSED for _, new in self.pairs)
            sentences.append(
                f"In {counted(held, 'other test')}, no {further}goal is clearly missed."
            )
        return " ".join(sentences)

    @property
    def tests(self) -> str:
        """What the checks are."""
        told = ["Easy players are a model of casual play, and simpler ones follow rules of thumb."]
        if any(check.is_network for check, _ in self.checks):
            told.append("Each network is one learned player.")
        if self.outcome.today.rules.assumed:
            told.append("“Low” and “high” are other scoring tables that fit what is known.")
        return " ".join(told)

    @property
    def table(self) -> Table:
        def missed(pairs: Pairs) -> str:
            return ", ".join(new.goal.name for _, new in pairs if new.verdict == MISSED) or "none"

        rows: list[list[Cell]] = [
            [check.name, *(scaled(new) for _, new in pairs), missed(pairs)]
            for check, pairs in self.checks
        ]
        columns = {"With": "text"} | {label(new.goal): "number" for _, new in self.pairs}
        title, note = f"{self._subject.capitalize()} in other tests", self.tests
        goals = {new.goal for _, new in self.pairs}
        if any(new.goal not in goals for _, pairs in self.checks for _, new in pairs):
            note += " The score wanted follows today's in each test."
        return Table(f"checks-{self.size}", title, columns | {"Clearly missed": "text"}, rows, note)

    @property
    def chart(self) -> Chart:
        """Of the goal that today's rules miss most, in the main test and in every other."""
        misses = [(old.verdict != MET, old.miss) for old, _ in self.pairs]
        place = misses.index(max(misses)) if self.changed else 0
        tests = {"main test": self.pairs} | {check.name: pairs for check, pairs in self.checks}
        series = {
            side: [scaled(pairs[place][index]) for pairs in tests.values()]
            for index, side in enumerate(["today", "this edition"][: 1 + self.changed])
        }
        return goal_chart(f"checked-{self.size}", [self.pairs[place][0].goal], tests, series)

    @property
    def summary(self) -> dict[str, Any]:
        checks = [
            {"name": check.name, "goals": [goal_summary(*pair) for pair in pairs]}
            for check, pairs in self.checks
        ]
        return {"players": self.size, "recommendation": self.recommendation, "checks": checks}


def overall_verdict(outcome: Outcome) -> str:
    """Over all table sizes."""
    measurements = outcome.best.measurements
    if outcome.editions:
        count = counted(len(changed_keys(outcome.today.rules, outcome.best.rules)), "rule")
        opening, subject = f"This edition changes {count}.", "On fresh deals it"
    else:
        opening = sentence(_no_change(measurements))
        subject = "The game already" if all_met(measurements) else "Today the game"
    return provisional(f"{opening} {verdict_in_words(subject, measurements)}", outcome.unfit)


def _no_change(today: Iterable[Measurement]) -> str:
    return "nothing needs to change" if all_met(today) else "no clearly better rules were found"


def at_other_level(study: Study, best: Edition) -> str:
    """The goals that the other level misses. It plays too few games to show one as met."""
    level = OTHER_LEVEL[study.level]
    among = f"Among {PLAYERS[level]},"
    pairs = zip(best.measurements, best.other_level, strict=True)
    if lost := [theirs.goal for ours, theirs in pairs if theirs.verdict == MISSED != ours.verdict]:
        return f"{among} these rules miss {goals_in_words(lost)}."
    further = "further " * bool(goals_with(MISSED, best.measurements))
    return f"{among} no {further}goal is clearly missed."


def changes_title(judgements: Iterable[Judgement]) -> str:
    """Changes are urged only where the edition is."""
    is_urged = all(each.recommendation.startswith(WORTH_TESTING) for each in judgements)
    return "What to change" if is_urged else "What the edition changes"


def _is_worse(old: Measurement, new: Measurement) -> bool:
    return new.verdict == MISSED and is_better([old], [new])
