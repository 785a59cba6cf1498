"""An expansion in plain words, from what its cards do."""

from collections.abc import Sequence

from reports.text.numbers import ORDINALS, clauses, counted, listing
from simulator.engine.cards import COLOURS
from simulator.rules.new_kinds import NewKind
from simulator.rules.rule_set import Rules

TIES = (
    "A majority ranks those who have at least one. Players who tie share the points of their "
    "places, rounded down."
)
MAJORITY_WORDS = {
    "end.largest_herd": "the largest herd",
    "end.most_animals": "the most animals in all herds",
    "end.most_cities": "the most cities in the chest",
}


def expansion_in_words(rules: Rules) -> list[tuple[str, str]]:
    """What each new kind and each majority of `[end]` does, under its name."""
    told = [(kind.name, kind_in_words(kind)) for kind in rules.kinds]
    for key, table in rules.majorities.items():
        told.append(("The end", majority_in_words(key, table)))
    if rules.majorities or any(kind.majority for kind in rules.kinds):
        told.append(("Ties", TIES))
    return told


def majority_in_words(key: str, table: Sequence[int]) -> str:
    return f"The owner of {MAJORITY_WORDS[key]} {_by_place(table)}."


def kind_in_words(kind: NewKind) -> str:
    if kind.per_colour is None:
        count = f"{counted(kind.colourless or 0, 'card')} without a colour, for any row."
    else:
        count = f"{counted(kind.per_colour * COLOURS, 'card')}, {kind.per_colour} of each colour."
    return f"{count} {kind_effects(kind)}"


def kind_effects(kind: NewKind) -> str:
    effects = [_scores(kind.points)] if kind.points else []
    effects += [
        f"{_scores(n)} for each {word} that is taken with it" for word, n in kind.per.items()
    ]
    if kind.person:
        effects.append(f"counts as a person worth {kind.person}")
    if kind.animals:
        effects.append(f"adds {counted(kind.animals, 'animal')} to the herd of its colour")
    sentences = [f"Each {clauses(effects)}."] if effects else []
    if kind.stays:
        sentences.append("Its owner keeps it, face up.")
    if kind.sets:
        sizes = listing(range(1, len(kind.sets) + 1), "or")
        sentences.append(
            f"At the end, having {sizes} scores {listing(kind.sets, 'or')} in all; having more "
            "scores the last of these."
        )
    if kind.majority:
        sentences.append(
            f"At the end, the player with the most of them {_by_place(kind.majority)}."
        )
    return " ".join(sentences) or "It does nothing by itself."


def _scores(points: int, loss: str = "costs its taker") -> str:
    return f"{loss if points < 0 else 'scores'} {counted(abs(points), 'point')}"


def _by_place(table: Sequence[int]) -> str:
    places = ["", *(f"the {each} " for each in ORDINALS[1:])]
    return clauses(place + _scores(n, "loses") for place, n in zip(places, table, strict=False))
