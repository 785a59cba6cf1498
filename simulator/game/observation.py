"""A turn as the player to move sees it, and what follows from that about the cards."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simulator.engine.cards import ANIMAL, ANIMAL_JOKER, COLOURS, FOLLOWER, KINDS, NONE, SLOTS
from simulator.engine.new_cards import new_card
from simulator.engine.points import chest_card
from simulator.engine.state import Array
from simulator.errors import InputError
from simulator.game.position import Piece, counts_of
from simulator.rules.rule_set import Rules

HERD_CARDS = [colour * KINDS + ANIMAL for colour in range(COLOURS)]
CHEST_CARDS = [chest_card(slot) for slot in range(COLOURS + 1)]


@dataclass(frozen=True)
class Observation:
    """Seats and rounds count from 0. A face-down card that is not the mover's own is NONE."""

    rules: Rules
    players: int
    round: int
    dealer: int
    seat: int
    hand: Sequence[int]
    scores: Sequence[int]
    rows: Sequence[Sequence[Piece]]
    # By seat, for the seats of which it is known:
    herds: Mapping[int, Sequence[int]] = field(default_factory=dict)  # sizes, then jokers in each
    chests: Mapping[int, Sequence[int]] = field(default_factory=dict)  # by slot, then the unknown
    kept: Mapping[int, Sequence[int]] = field(default_factory=dict)  # by new kind
    gone: Sequence[int] = ()  # discards, and new cards that are kept or lie in a herd
    last_follower: int = NONE

    @cached_property
    def pieces(self) -> list[Piece]:
        return [piece for row in self.rows for piece in row]

    @cached_property
    def placed(self) -> Counter[int]:
        """Followers on the table, by seat."""
        return Counter(piece.seat for piece in self.pieces if piece.card == FOLLOWER)

    @cached_property
    def turns(self) -> list[int]:
        """How many each seat has had this round: as many as the mover, or one more if earlier."""
        mine = self.rules.hand(self.players) - len(self.hand) + self.placed[self.seat]
        order = [(seat - self.dealer - 1) % self.players for seat in range(self.players)]
        return [mine + (place < order[self.seat]) for place in order]

    @cached_property
    def played(self) -> list[int]:
        """Cards, by seat, in this round."""
        return [turns - self.placed[seat] for seat, turns in enumerate(self.turns)]

    @property
    def has_leftovers(self) -> bool:
        """Whether cards from earlier rounds may lie in the rows."""
        return self.round > 0 and not self.rules["play.clear_rows"]

    def face_down_range(self, seat: int) -> tuple[int, int]:
        """How many a seat has laid this round, and the most that it can have in the rows."""
        each_round = min(self.rules["play.face_down"], self.rules.hand(self.players))
        this_round = min(self.played[seat], each_round)
        stay_down = self.has_leftovers and not self.rules["play.reveal_leftovers"]
        return this_round, this_round + (self.round * each_round if stay_down else 0)

    @property
    def possible_owners(self) -> list[int]:
        """A rival for each further face-down card that it may have laid."""
        laid = Counter(piece.seat for piece in self.pieces if piece.face_down)
        rivals = (seat for seat in range(self.players) if seat != self.seat)
        return [seat for seat in rivals for _ in range(laid[seat], self.face_down_range(seat)[1])]

    def by_seat(self, known: Mapping[int, Sequence[int]], width: int) -> Array:
        return np.array([known.get(seat, [0] * width) for seat in range(self.players)], int)

    @cached_property
    def seen(self) -> Array:
        """How many of each card are known to be out of the pile and of the others' hands."""
        lying = (piece.card for piece in self.pieces if piece.card not in (NONE, FOLLOWER))
        counts = counts_of(self.rules, [*self.hand, *lying])
        counts += (gone := self._with_kept(self.rules.deck - counts))
        counts[CHEST_CARDS] += self.by_seat(self.chests, COLOURS + 2)[:, :-1].sum(axis=0)
        sizes, jokers = self.by_seat(self.herds, 2 * COLOURS).sum(axis=0).reshape(2, -1)
        counts[ANIMAL_JOKER] += jokers.sum()
        for colour, animals in enumerate(less_new_animals(self.rules, sizes - jokers, gone)):
            # A herd can be longer than its colour allows, by cards that nobody has mentioned.
            card = HERD_CARDS[colour]
            for number, kind in enumerate(self.rules.kinds):
                new = new_card(number, colour)
                while (
                    kind.animals
                    and counts[card] + animals > self.rules.deck[card]
                    and counts[new] < self.rules.deck[new]
                ):
                    counts[new], animals = counts[new] + 1, max(0, animals - kind.animals)
            lacking = min(animals, counts[card] + animals - self.rules.deck[card])
            unlisted = max(0, min(lacking, self.rules.deck[ANIMAL_JOKER] - counts[ANIMAL_JOKER]))
            counts[card] += animals - unlisted
            counts[ANIMAL_JOKER] += unlisted
        return counts

    def _with_kept(self, available: Array) -> Array:
        """The cards that are gone, and of a likely colour, the kept ones that it does not list."""
        gone = counts_of(self.rules, self.gone)
        for number, kept in enumerate(self.by_seat(self.kept, len(self.rules.kinds)).sum(axis=0)):
            cards = [card for card in _slots(number) if self.rules.card_names[card]]
            if kept > (most := available[cards].sum()):
                raise InputError(
                    f"[kept] has {kept} of {self.rules.kinds[number].name}, and only {most} are "
                    "not in the rows or your hand. Check the cards, and the rules."
                )
            for _ in range(kept - gone[cards].sum()):
                gone[max(cards, key=lambda card: available[card] - gone[card])] += 1
        return gone

    @cached_property
    def forgotten(self) -> int:
        """How many cards have left the game, beyond those that are listed."""
        hand = self.rules.hand(self.players)
        dealt = self.rules["deal.opening"] + self.round * self.players * hand + sum(self.played)
        hidden = sum(piece.card == NONE for piece in self.pieces)
        return int(dealt + len(self.hand) - hidden - self.seen.sum())

    @cached_property
    def accounted(self) -> list[int]:
        """The cards that cannot be among the forgotten ones, since all that left are listed."""
        if self.rules["scoring.stray_card"] or self.rules["play.clear_rows"]:
            return []
        cards = []
        if len(self.herds) == self.players and not any(kind.animals for kind in self.rules.kinds):
            cards += HERD_CARDS
        for number, kind in enumerate(self.rules.kinds):
            if kind.stays and len(self.kept) == self.players:
                cards += _slots(number)
        if sum(not chest[-1] for chest in self.chests.values()) == self.players:
            cards += CHEST_CARDS
        uncertain = np.delete(self.rules.deck - self.seen, cards).sum()
        return cards if uncertain >= self.forgotten else []


def _slots(kind: int) -> list[int]:
    return [new_card(kind, slot) for slot in range(SLOTS)]


def less_new_animals(rules: Rules, animals: Array, gone: Array) -> Array:
    """So many animals by colour, less those that the new cards among the gone ones stand for."""
    for number, kind in enumerate(rules.kinds):
        animals = animals - kind.animals * gone[_slots(number)[:COLOURS]]
    return np.maximum(animals, 0)
