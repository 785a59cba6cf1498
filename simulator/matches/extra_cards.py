"""The factorial experiment that prices cards, by adding some from outside the deck to the takes.

In each game, each kind is drawn on its own: it goes to one random seat in a random round, or to
nobody. So a kind's games are independent, and the other kinds' cards are mere noise in them.
"""

from math import ceil
from typing import Annotated, Any

from simulator.engine.cards import ANIMAL_JOKER, CARD_NAMES, CARDS, COLOURLESS, COLOURS, KINDS, NONE
from simulator.engine.new_cards import new_card
from simulator.engine.points import chest_score, person_points
from simulator.engine.rng import below
from simulator.engine.state import CHEST_JOKERS, Array, GameState
from simulator.engine.turns import seats
from simulator.matches.tallies import (
    EXTRA_FIGURES,
    GIVEN,
    MAX_EXTRA_KINDS,
    NOT_GIVEN,
    Counts,
    Scratch,
    add_moments,
)
from simulator.native.jit import compiled, inlined
from simulator.rules.rule_set import Rules

KIND_NAMES = ("person-1", "person-2", "person-3", "animal", "city")
DEALT_PER_EXTRA = 20  # cards: more extra ones would change the game that they measure
RAREST = 12  # a kind is given in at least one game of so many
GAMES, SCORE, WINS, LEAD = range(EXTRA_FIGURES)


class ExtraCards:
    kinds: int  # 0 in a match without extra cards
    one_in: int  # a kind is given in one game of so many
    cards: Annotated[Array, int, MAX_EXTRA_KINDS, COLOURS]
    # In the game at hand:
    seats: Annotated[Array, int, MAX_EXTRA_KINDS]
    rounds: Annotated[Array, int, MAX_EXTRA_KINDS]  # or NONE
    leads: Annotated[Array, int, MAX_EXTRA_KINDS]  # of that seat over the mean, times the players


def card_kinds(rules: Rules) -> dict[str, list[int]]:
    """The card of each colour, by the name of its kind, in the order in which they are tallied."""
    kinds = {name: [*range(kind, ANIMAL_JOKER, KINDS)] for kind, name in enumerate(KIND_NAMES)}
    kinds |= {CARD_NAMES[card]: [card] * COLOURS for card in range(ANIMAL_JOKER, CARDS)}
    for number, kind in enumerate(rules.kinds):
        slots = [COLOURLESS] * COLOURS if kind.per_colour is None else range(COLOURS)
        kinds[kind.name] = [new_card(number, slot) for slot in slots]
    return kinds


def games_per_extra_card(rules: Rules, players: int) -> int:
    """Each kind is given in one game of so many."""
    dealt = rules.rounds(players) * rules.hand(players) * players
    return min(
        max(2, ceil(len(card_kinds(rules.for_players(players))) * DEALT_PER_EXTRA / dealt)),
        RAREST,
    )


def write_extra_cards(record: Any, rules: Rules, players: int) -> None:
    kinds = card_kinds(rules)
    record["kinds"], record["one_in"] = len(kinds), games_per_extra_card(rules, players)
    record["cards"][: len(kinds)] = list(kinds.values())


@inlined
def draw_extra_cards(extras: ExtraCards, game: GameState) -> None:
    """From the deal's stream, which has done its work by now."""
    for kind in range(extras.kinds):
        extras.seats[kind] = below(game.stream, game.table.players)
        given = below(game.stream, extras.one_in) == 0
        extras.rounds[kind] = below(game.stream, game.table.rules.rounds) if given else NONE


@compiled
def give_cards(extras: ExtraCards, game: GameState) -> None:
    """To the take that is about to be scored. Its strays are settled, so these never are."""
    table, seat = game.table, game.table._mover
    for kind in range(extras.kinds):
        if seat == 0 and extras.rounds[kind] == table.round:
            extras.leads[kind] = _lead(game, extras.seats[kind])
    for kind in range(extras.kinds):
        if seat == extras.seats[kind] and extras.rounds[kind] == table.round:
            table.takes[seat, extras.cards[kind, below(game.stream, COLOURS)]] += 1


@inlined
def _lead(game: GameState, seat: int) -> int:
    """A rough one, before a round's extra cards. It explains much of a final score's luck."""
    table, rules, lead = game.table, game.table.rules, 0
    for each in seats(table):
        chest = game.chests[each]
        points = table.scores[each] + person_points(rules, table.takes[each])
        points += chest_score(rules.cities, chest, chest[CHEST_JOKERS])
        lead += points * (table.players * (each == seat) - 1)
    return lead


@compiled
def count_extra_cards(
    counts: Counts, extras: ExtraCards, game: GameState, scratch: Scratch
) -> None:
    """For each kind, the seat that got it; or if none did, the whole table's score."""
    table, values, figures = game.table, scratch.values, range(EXTRA_FIGURES)
    for kind in range(extras.kinds):
        seat, played, moments = extras.seats[kind], extras.rounds[kind], counts.extra_cards[kind]
        values[GAMES], values[SCORE], values[WINS], values[LEAD] = 1, 0, 0, 0
        if played == NONE:
            for each in seats(table):
                values[SCORE] += table.scores[each]
            add_moments(moments[NOT_GIVEN], values, figures)
            continue
        values[SCORE], values[WINS] = table.scores[seat], scratch.wins[seat]
        values[LEAD] = extras.leads[kind]
        add_moments(moments[GIVEN], values, figures)
