"""One moment of a game, which Python can set up, look at and move on a phase at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from simulator.engine.cards import COLOUR_NAMES, COLOURS, FOLLOWER, NONE, ROWS
from simulator.engine.phases import (
    CASH,
    JOKER,
    KEEP,
    OVER,
    ROUND_END,
    SHOW,
    STRAY,
    TURN,
    begin,
    decide,
    is_a_choice,
    step,
)
from simulator.engine.state import GAME, Array
from simulator.engine.turns import IllegalChoice, goes_face_down
from simulator.engine.view import View
from simulator.errors import InputError
from simulator.native.jit import compiled
from simulator.native.record_view import Parameters
from simulator.plugins.dispatch import Dispatch
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from simulator.toolkit.helpers import legal_moves

Outcome = TypeVar("Outcome")


class Piece(NamedTuple):
    """A card or a follower in a row."""

    card: int
    seat: int = NONE  # who put it there, where that is known
    face_down: bool = False


def cards_in(counts: Array) -> list[int]:
    return [card for card, count in enumerate(counts.tolist()) for _ in range(count)]


def counts_of(rules: Rules, cards: Iterable[int]) -> Array:
    return np.bincount(np.array(list(cards), int), minlength=len(rules.deck))


def claims(row: Sequence[Piece]) -> Iterator[tuple[int, Sequence[Piece]]]:
    """Each follower's seat with the cards that it claims, and then NONE with the unclaimed ones."""
    start = 0
    for place, piece in enumerate(row):
        if piece.card == FOLLOWER:
            yield piece.seat, row[start:place]
            start = place + 1
    yield NONE, row[start:]


def choices_made(game: Any) -> list[int]:
    return list(game["log"][: game["logged"]].tolist())


def choices_in(view: View) -> list[int]:
    """The mover's, from its view."""
    if view._phase == TURN:
        return list(legal_moves(view).tolist())
    if view._phase == JOKER:
        return list(np.flatnonzero(view.herds[view.seat]).tolist())
    return [CASH, KEEP] if view._phase == STRAY else []


class Position:
    """The engine's `game`, and what it has no need to keep: the order in which the cards lie."""

    def __init__(self, rules: Rules, games: Array, seed: int, number: int, dispatch: Dispatch):
        """Begins game `number` in `games[0]`, which already holds the rules and the table size."""
        self.players = int(games[0]["table"]["players"])
        self.rules = rules.for_players(self.players)
        self.dispatch = dispatch  # through which the game calls users' code
        self._keep(games)
        begin(self.game, seed, number)
        self._lay_opening()
        self.herd_jokers = np.zeros((self.players, COLOURS), int)

    @classmethod
    def shuffled(cls, rules: Rules, players: int, seed: int = 0, number: int = 0) -> "Position":
        """Before the first deal of a game, with the cards that a match with this seed has."""
        rules.check(players)
        game = (games := np.zeros(1, GAME))[0]
        game["table"]["players"], game["seats"]["_recall"] = players, 1
        rules.write(game["table"]["rules"], players)
        (dispatch := Dispatch(rules.for_players(players))).write_house_rules(game["table"]["rules"])
        return cls(rules, games, seed, number, dispatch)

    def _keep(self, games: Array) -> None:
        self._games, self.game, self._table = games, games[0], games[0]["table"]
        self.table = self.view(0)  # for what everyone knows

    def _lay_opening(self) -> None:
        self.rows: list[list[Piece]] = [[] for _ in range(ROWS)]
        for card, row in self.opening:
            self.rows[row].append(Piece(card))

    def stack(self, cards: Sequence[int], opening_rows: Sequence[int]) -> None:
        """Before the first deal, puts these cards on top of the pile in place of a shuffle."""
        deck, table = np.array(self.rules.deck), self._table
        check_deck(self.rules, stacked := counts_of(self.rules, cards))
        self.game["pile"][: deck.sum()] = [*cards, *cards_in(deck - stacked)]
        self.game["opening_rows"][: len(opening_rows)] = opening_rows
        self._lay_opening()
        table["rows"], table["_unshown"] = 0, table["rules"]["deck"]
        for card, row in self.opening:
            table["rows"][row, card] += 1
            table["_unshown"][card] -= 1

    def copy(self) -> "Position":
        twin = object.__new__(Position)
        vars(twin).update(vars(self))
        twin._keep(self._games.view(np.uint8).copy().view(GAME))  # faster than field by field
        twin.rows, twin.herd_jokers = [list(row) for row in self.rows], self.herd_jokers.copy()
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """Less what merely points into `_games`."""
        return {
            name: it for name, it in vars(self).items() if name not in ("game", "_table", "table")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._keep(self._games.view(np.uint8).copy().view(GAME))
        self._connect(self.dispatch)

    @property
    def phase(self) -> int:
        return int(self._table["_phase"])

    @property
    def mover(self) -> int:
        """Whose turn it is, or whose take is being scored."""
        return int(self._table["_mover"])

    @property
    def opening(self) -> list[tuple[int, int]]:
        """The first cards, each with its row."""
        cards = self.game["pile"][: self.table.rules.opening].tolist()
        return list(zip(cards, self.game["opening_rows"].tolist(), strict=False))

    @property
    def dealt(self) -> list[list[int]]:
        """This round's hands, as they came off the pile."""
        rules, size = self.table.rules, self.players * self.table.rules.hand
        cards = self.game["pile"][rules.opening + self.table.round * size :][:size]
        return list(cards.reshape(self.players, -1).tolist())

    @property
    def made(self) -> list[int]:
        """Every choice so far."""
        return choices_made(self.game)

    def view(self, seat: int | None = None, params: Mapping[str, float] = {}) -> View:
        """What a seat knows, by default the mover. It follows the game as that goes on."""
        player = self.game["seats"][self.mover if seat is None else seat]
        return View(self._table, player, Parameters(params), partial(self.dispatch.connect, None))

    def take(self, seat: int) -> list[int]:
        """The cards that a seat's follower claims, in the order in which they lie."""
        row = self.rows[self._table["follower_rows"][seat]]
        return [piece.card for owner, pieces in claims(row) if owner == seat for piece in pieces]

    def piece(self, move: int) -> Piece:
        """What a move would put at the end of its row."""
        card, seat = move // ROWS, self.mover
        return Piece(card, seat, card != FOLLOWER and goes_face_down(self.table, seat))

    def choices(self) -> list[int]:
        """What `step` accepts now. Empty for a phase that happens by itself."""
        return choices_in(self.view())

    def seat_player(self, player: Player, dispatch: Dispatch, is_new: bool) -> None:
        """Puts a dispatch's one player in the mover's seat. A new one has no notes yet."""
        self._connect(dispatch)
        seat, recall = self.game["seats"][self.mover], player.params["recall"]
        self.game["choices"][self.mover] = dispatch.choices[0]
        seat["_params"][: len(player.params)] = list(player.params.values())
        seat["_recall"], seat["_weights"] = recall, player.weights.address if player.weights else 0
        if is_new:
            rng, is_open = np.random.default_rng(seat["_stream"]), self.table.rules.open_chests
            seat["memory"], seat["chests"] = 0, rng.binomial(self.game["chests"], is_open or recall)

    def decided(self) -> int:
        """The choice of the strategy that sits in the mover's seat."""
        return _decided(self._games)

    def step(self, choice: int = NONE) -> None:
        """Plays the present phase. An illegal choice is explained, and changes nothing."""
        phase, seat = self.phase, self.mover
        piece = self.piece(choice) if phase == TURN else None
        try:
            _step(self._games, int(choice))
        except IllegalChoice:
            self.game["logged"] -= 1
            raise InputError(self._objection(choice)) from None
        if piece:
            self.rows[choice % ROWS].append(piece)
        elif phase == JOKER:
            self.herd_jokers[seat, choice] += 1
        elif phase == SHOW:
            self._turn_up()
        elif phase == ROUND_END:
            self._tidy()

    def run(self, work: Callable[["Position"], Outcome]) -> Outcome:
        """Does work that may call the house rules, on a copy. See `Dispatch.run`."""

        def on_a_copy(dispatch: Dispatch) -> Outcome:
            (position := self.copy())._connect(dispatch)
            return work(position)

        return self.dispatch.run(on_a_copy)

    def _connect(self, dispatch: Dispatch) -> None:
        for table in (self._table, self.game["unscored"]):
            dispatch.write_house_rules(table["rules"])

    def walk(self, choices: Iterable[int] = ()) -> Iterator[tuple[int, int, int]]:
        """Plays on until these choices run out. After each step: its phase, mover and choice."""
        waiting = iter(choices)
        while (phase := self.phase) != OVER:
            seat, choice = self.mover, next(waiting, None) if is_a_choice(phase) else NONE
            if choice is None:
                return
            self.step(choice)
            yield phase, seat, choice

    def play(self, *choices: int) -> None:
        """Makes these choices, and goes on to the next one or to the end."""
        for _ in self.walk(choices):
            pass

    def _turn_up(self) -> None:
        for row, still_hidden in zip(self.rows, self.table.face_down.sum(axis=0), strict=True):
            shown = len(row) - len(_unclaimed(row)) if still_hidden else len(row)
            row[:shown] = [Piece(piece.card, piece.seat) for piece in row[:shown]]

    def _tidy(self) -> None:
        left = self.table.rows.sum(axis=1) + self.table.face_down.sum(axis=0)
        self.rows = [_unclaimed(row) if left[index] else [] for index, row in enumerate(self.rows)]

    def _objection(self, choice: int) -> str:
        who, (card, row) = f"Seat {self.mover + 1}", divmod(choice, ROWS)
        names = self.rules.card_names
        if self.phase == STRAY:
            return f"{who} must cash or keep the stray {names[self.table.stray]}."
        if self.phase == JOKER:
            return f"{who} must put the animal joker with one of its herds."
        if not (0 <= card < len(names) and names[card]):
            return f"{choice} is no move."
        if card == FOLLOWER:
            return f"{who} has placed its follower already."
        if not self.view().hand[card]:
            return f"{who} holds no {names[card]}."
        return f"Face up, {names[card]} goes in its own row, not the {COLOUR_NAMES[row]} one."


@compiled
def _step(games: Array, choice: int) -> None:
    """numba takes an array from Python ten times faster than a record."""
    step(games[0], choice)


@compiled
def _decided(games: Array) -> int:
    return decide(games[0])


def _unclaimed(row: Sequence[Piece]) -> list[Piece]:
    *_, (_, pieces) = claims(row)
    return list(pieces)


def check_deck(rules: Rules, counts: Array) -> None:
    for card, (count, most) in enumerate(zip(counts, rules.deck, strict=True)):
        if count > most:
            raise InputError(
                f"{rules.card_names[card]} appears {count} times, and the deck has only {most}. "
                "Check the cards, and the rules."
            )
