from typing import NamedTuple

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import figure, games, hundred, listing, size_labels
from simulator.matches.statistics import Estimate, per_player, proportion
from simulator.matches.tallies import JOKER_NAMES

NAMES = {"animal": "animal jokers", "city": "city jokers", "bonus": "dragon and fairy"}
LEFT_OUT = " What jokers add to majorities, or to the points of new cards, is left out."


class Kind(NamedTuple):
    kind: str
    points: Estimate  # for each player
    decides: Estimate


def _kinds(experiment: Experiment) -> list[Kind]:
    def measured(index: int) -> tuple[Estimate, Estimate]:
        return (
            experiment.equals.figure(lambda tally: per_player(tally, "jokers", index)),
            experiment.equals.fraction(lambda t: proportion(t["jokers_decided"][index], t.games)),
        )

    present = (
        each for each in enumerate(JOKER_NAMES) if experiment.rules[f"deck.{each[1]}_jokers"]
    )
    return [Kind(NAMES[name], *measured(index)) for index, name in present]


def _most_decisive(experiment: Experiment) -> Estimate:
    kinds = _kinds(experiment)
    return max(each.decides for each in kinds).adjusted_for(len(kinds)).within(0, 1)


DECIDED = Effect(
    "Games that the top kind of joker decides",
    _most_decisive,
    ("decisive", "decisive"),
    {"decisive": "They decide games", "even": "Next to nothing"},
    ("the largest of these figures",) * 2,
)


@question
def jokers(study: Study) -> Answer:
    """What do the jokers add?"""
    if not any(study.rules[f"deck.{name}_jokers"] for name in JOKER_NAMES):
        text = "There are no jokers in this deck, so they add nothing."
        return nothing_to_measure(study, text)
    experiments = study.experiments
    rows = {size: _kinds(each) for size, each in experiments.items()}
    by_kind = zip(*rows.values(), strict=True)
    method: list[Block] = [
        "Each game is scored again without one kind of joker, with the same moves. The kind "
        "decides the game if the winner changes."
        + LEFT_OUT
        * bool(study.rules.kinds or study.rules.majorities),
        Chart(
            "wins",
            "How many games each kind of joker decides",
            size_labels(experiments),
            {"": {sizes[0].kind: [each.decides for each in sizes] for sizes in by_kind}},
            y_label="Games decided",
        ),
        Table(
            "kinds",
            "What each kind adds",
            {"Players": "count", "Kind": "text"}
            | {"Points per player": "number", "Games decided": "share"},
            [[size, *row] for size in rows for row in rows[size]],
            on_page=False,
        ),
    ]
    return DECIDED.answer([_finding(experiments[size], rows[size]) for size in rows], [], method)


def _finding(experiment: Experiment, kinds: list[Kind]) -> Finding:
    first, *others = kinds
    decided = "; ".join(
        [
            f"scored without {first.kind}, {games(first.decides.value)} have another winner",
            *(f"without {each.kind}, {hundred(each.decides.value)}" for each in others),
        ]
    )
    added = listing(figure(each.points.value, "count") for each in kinds)
    more = [f"These jokers add {added} points per player."]
    if absent := [name for name in NAMES.values() if name not in {each.kind for each in kinds}]:
        more.append(f"The deck has no {listing(absent, 'or')}.")
    details = {"kinds": [each._asdict() for each in kinds]}
    return DECIDED.finding(experiment, decided, more, details=details)
