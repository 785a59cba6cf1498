"""How the game feels: turns that are forced, obvious or real choices, and kingmakers."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reports.answer import Answer, Chart, Finding, Fold, ForSize
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import headlines
from reports.experiments.seating import starts_in
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import plural
from simulator.engine.cards import FROM_HOUSE
from simulator.matches.statistics import Estimate, effective_proportion, proportion
from strategies.lookahead.decisions import HOPELESS, SWING, TURNS, Decisions, judge_game

CLOSE = 0.1  # of what a player scores in a round
# Each game that is judged takes thousands of rollouts, so they are a small part
PART, GIVEN_PART = 1 / 1650, 1 / 100  # of the effort's games, or of --games
SECOND_OPINION = 1 / 5  # of those, at the other level
BATCH = 4  # games
KINDS = {
    "effect": "a real choice",
    "obvious": "one clearly best move",
    "forced": "no choice at all",
}
ANSWERS = {
    "choices": "Most turns are real choices",
    "routine": "Fewer than half of the turns are real choices",
    "undecided": "It is unclear whether most turns are real choices",
}
METHOD = (
    f"On {TURNS} random turns of each game, every move was tried on the same random deals of the "
    "cards that the mover cannot see, and strong computer players played on. A move's worth is the "
    "mover's lead at the end, as they forecast it from the next round.",
    "A turn is forced if all its moves end alike, as when only the order of the cards is left. It "
    "is a real choice if the two best moves that end differently are within a tenth of what a "
    "player scores in a round, and otherwise obvious. A person may not find it so.",
    f"A kingmaker has a chance of at most {HOPELESS:.0%} in the last round, whatever they do, "
    f"and a real choice between moves that change a rival's chance by {SWING:.0%} or more. "
    "Throwing the game away at a cost to oneself is not counted.",
)


@question
def decisions(study: Study) -> Answer:
    """How many turns are real choices?"""
    findings = [_finding(each) for each in experiments_of(study).values()]
    highlights = []
    for each in findings:
        title, shares = ANSWERS[each.verdict], {"effect": each.effect, **each.details}
        note = each.headline.removeprefix(f"{title}. ")
        panels = {"": {"turns": [*map(shares.get, KINDS)]}}
        chart = Chart(f"turns-{each.players}", title, [*KINDS.values()], panels, kind="rows")
        chart, judged = replace(chart, y_label="Turns in 100", note=note), shares["games"]
        kingmakers = (
            f"In {round(shares['kingmaking'].value * judged)} of {judged} games checked, a player "
            "who could no longer win could pick the winner."
        )
        highlights.append(ForSize(each.players, [chart, kingmakers]))
    return Answer(headlines(findings), findings, [Fold("Details", METHOD)], highlights=highlights)


def _finding(experiment: Experiment) -> Finding:
    margin = _margin(experiment)
    games = _judged(experiment, margin, 1, kingmakers=True)
    shares, levels = _shares(games), {}
    for level in experiment.study.levels:
        is_main = level == experiment.level
        theirs = games if is_main else _judged(experiment.other, margin, SECOND_OPINION)
        levels[level] = {"verdict": _verdict(theirs, margin), "effect": _shares(theirs)["effect"]}
    real = shares.pop("effect")
    kingmaking = proportion(sum(each.has_kingmaker for each in games), len(games))
    verdict, within = _verdict(games, margin), plural(format(margin, "g"), "point")
    sentences = [
        f"{ANSWERS[verdict]}.",
        f"A choice counts as real if the two best moves are within {within}.",
    ]
    if _error(games) > margin:
        sentences.append("Under these rules a move's worth is hard to measure, so trust this less.")
    details = {**shares, "kingmaking": kingmaking, "margin": margin, "games": len(games)}
    return Finding(experiment.size, verdict, real, details, " ".join(sentences), levels)


def _margin(experiment: Experiment) -> float:
    """In points. It grows with the scoring tables, and not with head starts."""
    rules, size, tallies = experiment.rules, experiment.size, experiment.play_equals(1 / 20)
    points = tallies.total("points").sum(axis=0) / tallies.total("games")
    points[FROM_HOUSE] -= sum(starts_in(rules, size))
    return float(f"{CLOSE * np.abs(points).sum() / size / rules.rounds(size):.2g}")


def _judged(
    experiment: Experiment, margin: float, weight: float, kingmakers: bool = False
) -> list[Decisions]:
    """Games at a table of all-rounders, whose replicates take turns."""
    study, games = experiment.study, list[Decisions]()
    matches = [
        study.match([each] * experiment.size, experiment.rules, "decisions")
        for each in experiment.usual
    ]
    count = study.games * GIVEN_PART if study.games else study.budget.games * PART
    for step in study.runner.steps(math.ceil(count * weight / BATCH), BATCH):
        numbers = range(step * BATCH, (step + 1) * BATCH)
        tasks = [(matches[n % len(matches)].pickled, n, margin, kingmakers) for n in numbers]
        games += study.runner.workers.map(judge_game, tasks, bool(matches[0].plugins))
    return games


def _shares(games: Sequence[Decisions]) -> dict[str, Estimate]:
    forced, close, _ = np.array([each.turns for each in games]).mean(axis=1).T
    by_game = {"forced": forced, "obvious": 1 - forced - close, "effect": close}
    return {name: _share(each.tolist()) for name, each in by_game.items()}


def _share(by_game: Sequence[float]) -> Estimate:
    """Turns of one game are not independent, so Wilson's interval gets their effective number."""
    value, variance = min(max(float(np.mean(by_game)), 0), 1), float(np.var(by_game, ddof=1))
    games = len(by_game)
    return effective_proportion(value, variance / games, games, games * TURNS)


def _error(games: Sequence[Decisions]) -> float:
    """The median standard error of the gap between two best moves, in points."""
    errors = [turn.error for each in games for turn in each.turns if not math.isnan(turn.error)]
    return float(np.median(errors or [0]))


def _verdict(games: Sequence[Decisions], margin: float) -> str:
    """Whether most turns are real choices."""
    sign = 0 if _error(games) > margin else _shares(games)["effect"].plus(-1 / 2).sign
    return {1: "choices", -1: "routine", 0: "undecided"}[sign]
