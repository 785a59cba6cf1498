"""A player's weights on persons, animals and cities, as they apply to single cards.

A weight scales what a path's cards score by themselves: by a table, a majority, their own `points`
or a plug-in's flat bonus. A weight of 0 also takes them out of every take before any rule is
asked, so a specialist ignores the *cards*, whatever pays for them.
"""

from simulator.engine.cards import FIRST_NEW, FROM_ANIMALS, FROM_CITIES, FROM_PERSONS
from simulator.engine.new_cards import new_kind
from simulator.engine.paths import paths_of
from simulator.native.bits import bit
from simulator.toolkit import View, person_value
from strategies.common.cache import IGNORED

_MOST_ANIMALS = 12  # that one new card counts as, since a herd's points stop rising


def paths_without_weight(view: View) -> int:
    persons = bit(FROM_PERSONS, when=view.params.persons == 0)
    animals = bit(FROM_ANIMALS, when=view.params.animals == 0)
    return persons | animals | bit(FROM_CITIES, when=view.params.cities == 0)


def ignored_paths(view: View) -> int:
    return int(view.memory[IGNORED])


def kind_weight(view: View, kind: int) -> float:
    """Of a new kind, which may be a person, an animal, both or neither."""
    persons = view.params.persons if view.rules.cards.person[kind] else 1.0
    return float(persons * (view.params.animals if view.rules.cards.animals[kind] else 1.0))


def is_heeded_new_card(view: View, card: int) -> bool:
    is_new = bool(view.rules._expanded) and card >= FIRST_NEW
    return is_new and not paths_of(view.rules, card) & ignored_paths(view)


def as_person(view: View, card: int) -> int:
    """The value of a printed or a new person, and otherwise 0."""
    if is_heeded_new_card(view, card):
        return int(view.rules.cards.person[new_kind(card)])
    return person_value(card)


def as_animals(view: View, card: int) -> int:
    """How many animals a new card adds to the herd of its colour."""
    if is_heeded_new_card(view, card):
        return min(int(view.rules.cards.animals[new_kind(card)]), _MOST_ANIMALS)
    return 0
