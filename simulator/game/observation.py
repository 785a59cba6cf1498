"""A turn as the player to move sees it, the checks that it is possible, and its `Position`."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    CARD_NAMES,
    COLOUR_NAMES,
    COLOURS,
    FOLLOWER,
    KINDS,
    NONE,
)
from simulator.engine.phases import TURN
from simulator.engine.points import chest_card
from simulator.engine.state import Array
from simulator.engine.turns import is_astray
from simulator.errors import InputError
from simulator.game.position import Piece, Position, cards_in, check_deck, claims, counts_of
from simulator.native.bits import just
from simulator.rules.rule_set import Rules
from simulator.toolkit.determinization import Place, cards_dealt, deal_hidden, hidden_places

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
    gone: Sequence[int] = ()
    last_follower: int = NONE

    @classmethod
    def of(cls, position: Position) -> "Observation":
        view, seat = position.view(), position.mover

        def seen(piece: Piece) -> Piece:
            if piece.face_down:
                return piece if piece.seat == seat else piece._replace(card=NONE)
            return piece if piece.card == FOLLOWER else Piece(piece.card)

        rows = [list(map(seen, row)) for row in position.rows]
        herds = np.hstack([view.herds, position.herd_jokers])
        chests = np.column_stack([view.chests, view.chest_sizes - view.chests.sum(axis=1)])
        gone = view.rules.deck - view._unshown + view._cleared
        gone -= view.rows.sum(axis=0) + view.takes.sum(axis=0)
        gone[HERD_CARDS] -= (view.herds - position.herd_jokers).sum(axis=0)
        gone[ANIMAL_JOKER] -= position.herd_jokers.sum()
        gone[CHEST_CARDS] -= position.game["chests"].sum(axis=0)
        return cls(
            *(position.rules, view.players, view.round, view.dealer, seat),
            *(cards_in(view.hand), view.scores.tolist(), rows),
            herds=dict(enumerate(herds.tolist())),
            chests=dict(enumerate(chests.tolist())),
            gone=cards_in(gone),
            last_follower=_last_follower(position),
        )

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

    def _by_seat(self, known: Mapping[int, Sequence[int]], width: int) -> Array:
        return np.array([known.get(seat, [0] * width) for seat in range(self.players)])

    @cached_property
    def seen(self) -> Array:
        """How many of each card are known to be out of the pile and of the others' hands."""
        lying = (piece.card for piece in self.pieces if NONE < piece.card < FOLLOWER)
        counts = counts_of([*self.hand, *self.gone, *lying])
        counts[CHEST_CARDS] += self._by_seat(self.chests, COLOURS + 2)[:, :-1].sum(axis=0)
        sizes, jokers = self._by_seat(self.herds, 2 * COLOURS).sum(axis=0).reshape(2, -1)
        counts[ANIMAL_JOKER] += jokers.sum()
        for card, animals in zip(HERD_CARDS, sizes - jokers, strict=True):
            # A herd can be longer than its colour allows, by jokers that nobody has mentioned.
            lacking = min(animals, counts[card] + animals - self.rules.deck[card])
            unlisted = max(0, min(lacking, self.rules.deck[ANIMAL_JOKER] - counts[ANIMAL_JOKER]))
            counts[card] += animals - unlisted
            counts[ANIMAL_JOKER] += unlisted
        return counts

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
        whole_chests = [each for each in self.chests.values() if not each[-1]]
        cards = HERD_CARDS * (len(self.herds) == self.players)
        cards += CHEST_CARDS * (len(whole_chests) == self.players)
        uncertain = np.delete(self.rules.deck - self.seen, cards).sum()
        return cards if uncertain >= self.forgotten else []

    def position(self) -> Position:
        """A game that the mover would observe like this. An impossible table is refused."""
        self._check_turns()
        owners = self._check_face_down()
        self._check_cards()
        position = Position.shuffled(self.rules, self.players)
        self._fill_table(position)
        places = [self._lay(position, row, owners) for row in range(len(self.rows))]
        unseen = cards_in(self.rules.deck - self.seen)
        (pile := position.game["pile"])[sum(self.rules.deck) - len(unseen) :][: len(unseen)] = (
            unseen
        )
        dealt = pile[: cards_dealt(position.table)]
        deal_hidden(position.game, self.seat, dealt)
        hidden = defaultdict(list)
        for place, card in zip(hidden_places(position.table, self.seat), dealt[::-1], strict=False):
            hidden[place].append(int(card))
        position.rows = [
            [
                piece._replace(card=hidden[place].pop()) if piece.card == NONE else piece
                for piece, place in row
            ]
            for row in places
        ]
        return position

    def _lay(self, position: Position, row: int, owners: list[int]) -> list[tuple[Piece, Place]]:
        """Counts a row's pieces on the table, and returns each with its place."""
        table, me, laid = position.game["table"], position.game["seats"][self.seat], []
        for behind, (claimant, cards) in enumerate(claims(self.rows[row])):
            for piece in cards:
                owner = owners.pop() if piece.face_down and piece.seat == NONE else piece.seat
                laid.append((piece, (owner, row, behind)))
                if not piece.face_down:
                    counts = table["rows"][row] if claimant == NONE else table["takes"][claimant]
                    counts[piece.card] += 1
                elif claimant == NONE:
                    table["face_down"][owner, row] += 1
                else:
                    table["face_down_taken"][owner, claimant] += 1
                if piece.face_down and owner == self.seat:
                    me["_laid"][me["_laid_count"]] = piece.card, row, behind
                    me["_laid_count"] += 1
            if claimant != NONE:
                laid.append((Piece(FOLLOWER, claimant), (claimant, row, behind)))
                table["followers"][row, behind], table["follower_rows"][claimant] = claimant, row
                table["_followers_in"][row] += 1
        return laid

    def _fill_table(self, position: Position) -> None:
        game, table, players = position.game, position.game["table"], self.players
        table["round"], table["dealer"], table["_mover"] = self.round, self.dealer, self.seat
        table["_phase"], table["_next_dealer"] = TURN, self._next_dealer()
        table["_turns_left"] = players * (self.rules.hand(players) + 1) - sum(self.turns)
        table["rows"], table["followers"], table["follower_rows"] = 0, NONE, NONE
        table["scores"][:players] = self.scores
        herds, chests = (
            self._by_seat(self.herds, 2 * COLOURS),
            self._by_seat(self.chests, COLOURS + 2),
        )
        table["herds"][:players], position.herd_jokers = np.hsplit(herds, 2)
        table["chest_sizes"][:players] = chests.sum(axis=1)
        game["chests"][:players] = game["seats"]["chests"][:, :players] = chests[:, :-1]
        mine = [piece.card for piece in self.pieces if piece.face_down and piece.card != NONE]
        table["_unshown"] = self.rules.deck - self.seen + counts_of([*self.hand, *mine])
        for seat, played in enumerate(self.played):
            table["cards_left"][seat] = table["rules"]["hand"] - played
            game["seats"][seat]["_held"] = just(FOLLOWER, when=not self.placed[seat])
        game["seats"][self.seat]["hand"] = counts_of(self.hand)
        game["seats"][self.seat]["_held"] |= sum(map(just, set(self.hand)))

    def _next_dealer(self) -> int:
        in_rows = ([piece.seat for piece in row if piece.card == FOLLOWER] for row in self.rows)
        latest = [seats[-1] for seats in in_rows if seats]
        if self.last_follower in latest:
            return self.last_follower
        if self.last_follower != NONE:
            raise InputError(
                f"last_follower cannot be seat {self.last_follower + 1}: its follower is not the "
                "last one in any row."
            )
        return max(latest, key=lambda seat: (seat - self.seat) % self.players, default=self.dealer)

    def _check_turns(self) -> None:
        size, me = self.rules.hand(self.players), self.seat
        for seat, followers in self.placed.items():
            if followers > 1:
                raise InputError(f"Seat {seat + 1} has {followers} followers. Keep one.")
        if len(self.hand) > size:
            raise InputError(
                f"The hand of seat {me + 1} has {len(self.hand)} cards, and only {size} are dealt "
                f"with {self.players} players."
            )
        if self.turns[me] > size:
            raise InputError(f"Seat {me + 1} has no move: no hand, and its follower is placed.")
        for seat, played in enumerate(self.played):
            if played < 0:
                raise self._turn_error(f"seat {seat + 1} has had no turn to place its follower in")
            if played > size:
                raise self._turn_error(f"seat {seat + 1} has had every turn, but has no follower")

    def _turn_error(self, problem: str) -> InputError:
        return InputError(
            f"The table does not fit the turn: {problem}. By its hand of {len(self.hand)}, seat "
            f"{self.seat + 1} is on turn {self.turns[self.seat] + 1} of round {self.round + 1}, "
            f"which seat {self.dealer + 1} dealt. Check the hand, the dealer and the rows."
        )

    def _check_face_down(self) -> list[int]:
        """Returns a rival who may have laid it, for each face-down card whose owner is unknown."""
        rules = self.rules
        each_round = min(rules["play.face_down"], rules.hand(self.players))
        stay = not (rules["play.reveal_leftovers"] or rules["play.clear_rows"])
        laid = Counter(piece.seat for piece in self.pieces if piece.face_down)
        lately = Counter(piece.seat for piece in self._behind_followers() if piece.face_down)
        owners: list[int] = []
        for seat, played in enumerate(self.played):
            due = min(played, each_round)
            most = due + self.round * each_round * stay
            if laid[seat] < due:
                how = '"?blue-3"' if seat == self.seat else f'"?{seat + 1}"'
                raise self._turn_error(
                    f"a face-down card of seat {seat + 1}, like {how}, is missing"
                )
            if laid[seat] > most or lately[seat] > due:
                raise self._turn_error(f"seat {seat + 1} cannot have laid so many cards face down")
            owners += [seat] * (most - laid[seat]) * (seat != self.seat)
        if laid[NONE] > len(owners) or lately[NONE]:
            raise InputError(
                'A bare "?" is a rival\'s card from an earlier round, and these rows cannot hold '
                'one, or so many. Write "?1" for a card of seat 1, and "?blue-3" for your own.'
            )
        return owners

    def _behind_followers(self) -> list[Piece]:
        """Cards that can only have been played in this round."""
        return [piece for row in self.rows for _, each in [*claims(row)][1:] for piece in each]

    def _check_cards(self) -> None:
        rules, first = self.rules, self.round == 0
        turned_up = rules["play.reveal_leftovers"] and not (first or rules["play.clear_rows"])
        for row, pieces in enumerate(self.rows):
            for part, (_, cards) in enumerate(claims(pieces)):
                for card, _, face_down in cards:
                    if not face_down and is_astray(card, row) and (part or not turned_up):
                        raise InputError(
                            f"{CARD_NAMES[card]} cannot lie face up in the {COLOUR_NAMES[row]} "
                            f'row. Move it, or write "?{CARD_NAMES[card]}" if it is face down.'
                        )
        check_deck(rules, self.seen)
        lying = sum(piece.card != FOLLOWER and not piece.face_down for piece in self.pieces)
        played = sum(max(0, each - rules["play.face_down"]) for each in self.played)
        due, exactly = played + rules["deal.opening"] * first, first or rules["play.clear_rows"]
        if lying < due or (lying > due and exactly):
            least = "" if exactly else "at least "
            raise self._turn_error(f"the rows must hold {least}{due} face-up cards, not {lying}")
        if sum(not piece.face_down for piece in self._behind_followers()) > played:
            raise self._turn_error("more cards lie behind followers than have been played")
        if (extra := sum(chest[-1] for chest in self.chests.values()) - self.forgotten) > 0:
            raise InputError(
                f"The rows, herds, chests and gone hold {extra} more cards than have been dealt by "
                f"round {self.round + 1}. Check them, and the round."
            )
        cities = sum(sum(chest) for chest in self.chests.values())
        if cities > (most := sum(rules.deck[card] for card in CHEST_CARDS)):
            raise InputError(f"The chests hold {cities} cities, and the deck has only {most}.")


def _last_follower(position: Position) -> int:
    placed = (position.table.follower_rows != NONE).any()
    return int(position.table._next_dealer) if placed else NONE
