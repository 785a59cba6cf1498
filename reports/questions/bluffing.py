from dataclasses import replace

from reports.answer import Answer, Block, Chart, Heading, Sized
from reports.experiments.experiment import Cast, casts
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.measures import measure
from reports.experiments.rule_differences import Change, before_and_after, measures_csv
from reports.experiments.study import Study
from reports.question import question
from reports.words import fares, size_labels
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.statistics import Estimate

ALL_OPEN = {"play.face_down": 0}
WATCHED = ("score", "seat_fairness", "comebacks", "close_games", "skill", *SOURCE_NAMES)


def _loss(cast: Cast) -> Estimate:
    return cast.cost(cast.but(bluff=0), 0.6)


WORTH = Effect(
    "The worth of the face-down card",
    _loss,
    ("pays", "costs"),
    ("the face-down card's worth", "the gain from wasting it"),
    above_fair=-1,
)


@question
def bluffing(study: Study) -> Answer:
    """What is the face-down card worth?"""
    if not study.rules["play.face_down"]:
        text = "These rules play all cards open, so there is no face-down card."
        return nothing_to_measure(study.sizes, text)
    tables = casts(study)
    losses = {size: _loss(cast) for size, cast in tables.items()}
    opened = {
        size: replace(cast, rules=study.rules.changed(ALL_OPEN), weight=1 / 2)
        for size, cast in tables.items()
    }
    change = Change(measure(tables, WATCHED), measure(opened, WATCHED))
    findings = [
        WORTH.finding(
            cast,
            f"A player who just lays it in its own colour's row {fares(losses[size], size)}.",
            shares={"Wasting the face-down card": losses[size].short_of(cast.fair)},
        )
        for size, cast in tables.items()
    ]
    blocks: list[Block] = [
        "One player lays the face-down card where it would have had to go face up. The others lay "
        "it wherever they like.",
        Chart(
            "bluffing",
            "What a player loses by wasting the face-down card",
            size_labels(tables),
            {"": {"wins lost": list(losses.values())}},
            "difference",
            y_label="Wins lost (games in 100)",
        ),
        Heading("Without a face-down card"),
        *(Sized(size, [f"Playing all cards open {change.in_words(size)}."]) for size in tables),
        *before_and_after({"": change}, "What clearly moves when all cards are open"),
        measures_csv({"all cards open": change.all_shifts}, "differences"),
    ]
    return WORTH.answer(findings, blocks)
