from typing import NamedTuple

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.study import Study
from reports.output.standard_charts import size_table
from reports.question import question
from reports.text.numbers import games
from simulator.matches.statistics import Estimate, per_player, proportion
from simulator.matches.tallies import JOKER_NAMES

NAMES = {"animal": "animal jokers", "city": "city jokers", "bonus": "dragon and fairy"}
METHOD = (
    "Each game is scored again without one kind of joker, with the same moves. The kind decides "
    "the game if the winner changes. What jokers add to majorities or to new cards is left out."
)


class Kind(NamedTuple):
    kind: str
    points: Estimate  # for each player
    decides: Estimate


def _kinds_in_deck(experiment: Experiment) -> list[tuple[int, str]]:
    return [each for each in enumerate(JOKER_NAMES) if experiment.rules[f"deck.{each[1]}_jokers"]]


def _kinds(experiment: Experiment) -> list[Kind]:
    def measured(index: int) -> tuple[Estimate, Estimate]:
        return (
            experiment.equals.figure(lambda tally: per_player(tally, "jokers", index)),
            experiment.equals.fraction(lambda t: proportion(t["jokers_decided"][index], t.games)),
        )

    return [Kind(NAMES[name], *measured(index)) for index, name in _kinds_in_deck(experiment)]


def _most_decisive(experiment: Experiment) -> Estimate:
    kinds = _kinds(experiment)
    return max(each.decides for each in kinds).adjusted_for(len(kinds)).within(0, 1)


DECIDED = Effect(
    "Games that the top kind of joker decides",
    _most_decisive,
    ("decisive", "decisive"),
    {"decisive": "Jokers can change who wins", "even": "Jokers hardly ever decide a game"},
)


@question
def jokers(study: Study) -> Answer:
    """What do the jokers add?"""
    experiments = study.experiments
    if not all(map(_kinds_in_deck, experiments.values())):
        return nothing_to_measure(study, "There are no jokers in this deck, so they add nothing.")
    kinds = {size: _kinds(each) for size, each in experiments.items()}
    decided = {size: {it.kind: it.decides for it in each} for size, each in kinds.items()}
    label = "Games in 100 that each kind decides"
    charts = [
        Chart(
            f"decided-{n}", "", [*it], {"": {"games": [*it.values()]}}, y_label=label, kind="rows"
        )
        for n, it in decided.items()
    ]
    details: list[Block] = [
        METHOD,
        size_table("wins", "Games that each kind of joker decides", decided, "share"),
        Table(
            "kinds",
            "What each kind adds",
            {"Players": "count", "Kind": "text"}
            | {"Points per player": "number", "Games decided": "share"},
            [[size, *row] for size in kinds for row in kinds[size]],
        ),
    ]
    return DECIDED.answer([_finding(experiments[n], kinds[n]) for n in kinds], charts, details)


def _finding(experiment: Experiment, kinds: list[Kind]) -> Finding:
    top = max(kinds, key=lambda each: each.decides)
    evidence = f"Without the {top.kind}, {games(top.decides.value)} would have another winner."
    details = {"kinds": [each._asdict() for each in kinds]}
    return DECIDED.finding(experiment, [evidence], details=details)
