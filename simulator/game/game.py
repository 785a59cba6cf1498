"""A game that Python steps from one choice to the next."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any, Self, TypeVar

from simulator.engine.cards import NONE
from simulator.engine.phases import JOKER, OVER, STRAY, TURN
from simulator.engine.view import View
from simulator.errors import InputError, PluginError
from simulator.game.position import Position
from simulator.game.records import Record, seated_in, write_record
from simulator.plugins.dispatch import Dispatch, illegal_choice
from simulator.plugins.seeding import seeded_random
from simulator.plugins.serialization import dumps, loads
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules

Outcome = TypeVar("Outcome")
PHASE_NAMES = {TURN: "move", STRAY: "stray", JOKER: "joker", OVER: "over"}


class Game:
    """A starting position, and the choices made since. All else happens by itself.

    `heading` is what the record says of the game's number and its players. Positions are never
    changed in place, so a copy of a game is cheap, and a step that fails changes nothing.
    """

    def __init__(
        self, start: Position, heading: Mapping[str, Any] = {}, choices: Sequence[int] = ()
    ) -> None:
        self.start, self.choices = start, tuple(choices)
        self.heading = {"game": 0, "lineup": list(range(start.players)), **heading}
        self.notices = list(start.dispatch.notices)  # about code that runs interpreted
        self._seated: dict[int, Player] = {}  # by seat: whose memory and random stream it holds
        self._suggested: dict[int, tuple[Player, Position]] = {}  # by choice

    @cached_property
    def position(self) -> Position:
        return self.replay(lambda start: _played(start, self.choices))

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def players(self) -> int:
        return self.start.players

    @property
    def names(self) -> list[str]:
        """The players' names, by seat."""
        return seated_in(self.heading)

    @property
    def phase(self) -> str:
        """The choice at hand: "move", "stray" or "joker". After the last one, "over"."""
        return PHASE_NAMES[self.position.phase]

    @property
    def over(self) -> bool:
        return self.position.phase == OVER

    @property
    def seat(self) -> int:
        """Who chooses now, or NONE once the game is over."""
        return NONE if self.over else self.position.mover

    @property
    def scores(self) -> list[int]:
        """By seat. The chests count once the game is over."""
        return list(self.position.table.scores.tolist())

    def legal_moves(self) -> list[int]:
        """Moves; 0 to keep and 1 to cash a stray; or the colours that a joker may join."""
        return sorted(self.position.choices())

    def step(self, choice: int) -> None:
        """Makes a choice for `seat`, and plays on to the next one. An illegal one is refused."""
        if self.over:
            raise InputError("The game is over, so no choice is left to make.")
        if not isinstance(choice, Integral) or abs(choice) > 2**31:
            raise InputError(f"A choice is one of legal_moves(), not {choice!r:.40}.")
        seat = self.seat
        player, position = self._suggested.get(choice, (None, self.position))
        self.position = position.run(lambda before: _played(before, [int(choice)]))
        self.choices, self._suggested = (*self.choices, int(choice)), {}
        self._seated = self._seated | ({seat: player} if player else {})

    def view(self, seat: int | None = None) -> View:
        """What a strategy in this seat sees now, by default the seat that chooses."""
        if seat is not None and (not isinstance(seat, Integral) or not 0 <= seat < self.players):
            raise InputError(f"A seat is a number from 0 to {self.players - 1}, not {seat!r:.40}.")
        return self.position.copy().view(seat)

    def choice_of(self, player: Player) -> int:
        """What a player would choose now. If that is then stepped, the seat keeps its memory."""
        if self.over:
            raise InputError("The game is over, so no choice is left to make.")

        def decide(dispatch: Dispatch) -> int:
            position = self.position.copy()
            position.seat_player(player, dispatch, is_new=self._seated.get(self.seat) != player)
            with seeded_random(dispatch, f"{position.game['stream']} {len(self.choices)}"):
                choice = position.decided()
            if choice not in position.choices():
                cause = illegal_choice(self.rules, position.game["table"], choice)
                raise PluginError(f"The strategy {player.name} failed: {cause}.")
            self._suggested = self._suggested | {choice: (player, position)}
            return choice

        choice = (dispatch := Dispatch(self.rules, [player])).run(decide)
        self.notices = list(dict.fromkeys([*self.notices, *dispatch.notices]))
        return choice

    def copy(self) -> Self:
        """An independent game."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: Any) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        """Users' code goes with it by value, as it does to a worker."""
        return _unpickled, (type(self), dumps(vars(self)))

    def record(self) -> Record:
        """The game so far, as `replay --json` prints it."""
        return self.replay(lambda start: write_record(start, self.choices, self.heading))

    def replay(self, work: Callable[[Position], Outcome]) -> Outcome:
        """Does some work on a copy of the starting position."""
        return self.start.run(work)


def _unpickled(kind: type[Game], data: bytes) -> Game:
    game = object.__new__(kind)
    vars(game).update(loads(data)[0])
    return game


def _played(position: Position, choices: Sequence[int]) -> Position:
    position.play(*choices)
    return position
