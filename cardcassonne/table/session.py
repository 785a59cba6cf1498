"""A game between humans and computer players, for the terminal and the browser alike.

It plays the computer's seats, saves every choice, and carries on from the saved game.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from cardcassonne.table.page.scenes import Scene, scenes
from simulator.engine.cards import NONE
from simulator.engine.phases import ROUND_END
from simulator.errors import InputError, PluginError
from simulator.files.writing import write_text
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.records import Record, humans_in
from simulator.game.verification import read_record, verified
from simulator.matches.match import Match
from simulator.plugins.dispatch import Dispatch

SAVED = "game.json"
PER_UNDO = 10_000  # more than the choices of any game


@dataclass(frozen=True)
class History:
    """A game, with its finished rounds already told and recorded, so that none is played again."""

    game: Game
    round: Game  # the present round alone
    rounds: tuple[Record, ...] = ()  # the finished ones
    last_round: Sequence[Scene] = ()
    answered: Mapping[int, int] = field(default_factory=dict)  # by seat: choices up to its latest

    def after(self, choice: int, asked: bool) -> "History":
        (game := self.game.copy()).step(choice)
        choices = (*self.round.choices, game.choices[-1])
        new = replace(self, game=game, round=Game(self.round.start, game.heading, choices))
        if asked:
            new = replace(new, answered={**self.answered, self.game.seat: len(game.choices)})
        if game.over or game.position.table.round == len(self.rounds):
            return new
        following = new.round.replay(lambda start: _before_the_next_deal(start, choices))
        return replace(
            new,
            round=Game(following, game.heading),
            rounds=(*self.rounds, new.round.record()["rounds"][0]),
            last_round=scenes(new.round)[:-1],
        )

    @cached_property
    def _scenes(self) -> list[Scene]:
        return [*self.last_round, *scenes(self.round)]

    def news(self, seat: int) -> list[Scene]:
        """From the seat's latest answer on. It gives one in every round."""
        since = self.answered.get(seat, 0)
        return [scene for scene in self._scenes if scene.position.game["logged"] >= since]

    def record(self) -> Record:
        """A record tells of takes once all are scored, so the choices until then are `pending`."""
        record = self.round.record()
        played = record["rounds"][-1]
        if not played["takes"] and (pending := self.round.choices[len(played["moves"]) :]):
            record["pending"] = list(pending)
        return record | {"rounds": [*self.rounds, *record["rounds"]]}


def _before_the_next_deal(position: Position, choices: Sequence[int]) -> Position:
    next(phase for phase, _, _ in position.walk(choices) if phase == ROUND_END)
    return position


class Session:
    """`humans` are places in the match's line-up. The first has typed the command, and is `you`."""

    def __init__(self, match: Match, number: int, humans: Sequence[int], file: Path) -> None:
        self.file, heading = file, match.heading(number)
        self._players = [match.lineup[each] for each in heading["lineup"]]  # by seat
        self.you = heading["lineup"].index(humans[0])
        self.humans = sorted(map(heading["lineup"].index, humans))
        heading |= {"you": self.you, "humans": self.humans, "seed": match.seed}
        game = Game(Position.shuffled(match.rules, len(match.lineup), match.seed, number), heading)
        self.history = History(game, game)
        self._earlier: list[History] = []  # before each answer
        self._undone = 0
        self.resumed = file.exists()
        self.notes = self._resume() if self.resumed else []
        rivals = [each for place, each in enumerate(match.lineup) if place not in humans]
        Dispatch(match.rules, rivals)  # compiles them now, rather than in mid-game
        self._play_on()

    @property
    def game(self) -> Game:
        return self.history.game

    @property
    def number(self) -> int:
        """Of the choice at hand. After an undo, no number comes again."""
        return len(self.game.choices) + PER_UNDO * self._undone

    @property
    def can_undo(self) -> bool:
        return len(self.humans) == 1 and bool(self._earlier) and not self.game.over

    def choose(self, choice: int) -> None:
        """Answers for the human who is asked, plays on until one is asked again, and saves."""
        self._step(choice)
        self._play_on()

    def undo(self) -> None:
        if not self.can_undo:
            alone = len(self.humans) == 1
            raise InputError("There is nothing to undo." if alone else "Among humans, moves stand.")
        self.history, self._undone = self._earlier.pop(), self._undone + 1
        self._play_on()

    def _play_on(self) -> None:
        try:
            while not (game := self.game).over and not self._is_asked():
                self._step(game.legal_moves()[0] if game.seat in self.humans else self._rivals())
        finally:
            write_text(self.file, json.dumps(self.history.record()) + "\n")

    def _is_asked(self) -> bool:
        """A human's only choice makes itself, unless that would tell others about the hand."""
        game = self.game
        if game.seat not in self.humans:
            return False
        telling = game.phase == "move" and game.position.table.cards_left[game.seat] > 1
        return len(game.legal_moves()) > 1 or bool(telling and len(self.humans) > 1)

    def _step(self, choice: int) -> None:
        before, asked = self.history, self._is_asked()
        self.history = before.after(choice, asked)
        self._earlier += [before] * asked

    def _rivals(self) -> int:
        try:
            return self.game.choice_of(self._players[self.game.seat])
        except PluginError as error:
            raise PluginError(f"{error} Your game is saved.") from None

    def _resume(self) -> list[str]:
        elsewhere = "Move the file away to start again, or choose another --out."
        try:
            record, fresh = read_record(self.file), self.game.record()
        except InputError:
            raise InputError(
                f"The saved game {self.file} is cut short or damaged, and cannot be carried on. "
                + elsewhere
            ) from None
        record["humans"], pending = humans_in(record), record.get("pending", [])
        if any(record.get(key) != fresh[key] for key in (*self.game.heading, "rules", "opening")):
            raise InputError(f"{self.file} is of other players, rules or deals. {elsewhere}")
        changed = False
        try:
            saved = verified(record, self.game.rules, named=True).choices
            for choice in (*saved, *(pending if isinstance(pending, list) else [pending])):
                if self.game.seat not in (*self.humans, NONE):
                    changed |= self._rivals() != choice  # which also restores its memory
                self._step(choice)
        except InputError as error:
            raise InputError(f"{self.file}: {error} {elsewhere}") from None
        other = f"A rival now plays otherwise than it did; its moves so far stand. {elsewhere}"
        return [f"Carrying on from {self.file}.", *[other] * changed]
