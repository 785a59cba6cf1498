"""One game between people and computer players, for the terminal and the browser alike.

It plays the computer's seats, and saves every choice.
"""

import json
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from cardcassonne.table.page.scenes import Scene, scenes
from simulator.engine.cards import COLOUR_OF, NONE, ROWS
from simulator.engine.phases import ROUND_END
from simulator.errors import InputError, PluginError
from simulator.files.writing import write_private
from simulator.game.game import Game
from simulator.game.position import Position, cards_in
from simulator.game.records import Record
from simulator.plugins.dispatch import Dispatch
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules
from simulator.warnings import mention

ONLY_SAVED = {"secret", "earlier", "undone"}  # and no part of a record


class Setup(BaseModel, strict=True):
    """What a saved game has besides its cards. A player's *place* is that in `players`."""

    game: int
    players: list[str]
    lineup: list[int]  # by seat, a place
    you: int  # the seat of whoever typed the command
    humans: list[int] = []  # seats
    seed: int | None = Field(ge=0, lt=2**63)
    secret: str = ""  # which deals, in place of a seed
    earlier: list[list[int]] = []  # the totals of the evening's earlier games, by place
    undone: int = 0

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        self.humans = self.humans or [self.you]
        seats = list(range(len(self.players)))
        if sorted(self.lineup) != seats or not {self.you, *self.humans} <= {*seats}:
            raise ValueError
        if any(len(each) != len(seats) for each in self.earlier):
            raise ValueError
        return self

    def dealt(self, rules: Rules) -> Position:
        """A secret shuffles here, since the engine's seeds are too short to be one."""
        if self.seed is not None:
            return Position.shuffled(rules, len(self.players), self.seed, self.game)
        rng = random.Random(self.secret)
        start = Position.shuffled(rules, len(self.players), rng.getrandbits(63))
        rng.shuffle(pile := cards_in(np.array(start.rules.deck)))
        colours = COLOUR_OF[pile[: start.table.rules.opening]].tolist()
        start.stack(pile, [rng.randrange(ROWS) if each == NONE else each for each in colours])
        return start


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
    """`rivals` are the computer players, by place. `made` are the choices of a saved game."""

    def __init__(
        self,
        rules: Rules,
        rivals: Mapping[int, Player],
        setup: Setup,
        file: Path,
        made: Sequence[int] = (),
    ) -> None:
        self.setup, self._rivals, self._file = setup, rivals, file
        game = Game(setup.dealt(rules), setup.model_dump(exclude=ONLY_SAVED))
        self.history = History(game, game)
        self._before_answers: list[History] = []
        Dispatch(game.rules, [*rivals.values()])  # compiles them now, rather than in mid-game
        has_changed = False
        for choice in made:
            if self.game.seat not in (*setup.humans, NONE):
                has_changed |= self._rivals_choice() != choice  # which also restores its memory
            self._step(choice)
        if has_changed:
            mention("A rival now plays otherwise than it did. Its moves so far stand.")
        self._play_on()

    @property
    def game(self) -> Game:
        return self.history.game

    @property
    def turn(self) -> str:
        """Names the choice at hand. In one evening, no name comes twice."""
        return f"{len(self.setup.earlier)}.{self.setup.undone}.{len(self.game.choices)}"

    @property
    def can_undo(self) -> bool:
        return len(self.setup.humans) == 1 and bool(self._before_answers) and not self.game.over

    def choose(self, choice: int) -> None:
        """Answers for the person who is asked, plays on until one is asked again, and saves."""
        self._step(choice)
        self._play_on()

    def undo(self) -> None:
        if not self.can_undo:
            alone = len(self.setup.humans) == 1
            raise InputError("There is nothing to undo." if alone else "Among people, moves stand.")
        self.history = self._before_answers.pop()
        self.setup.undone += 1
        self._play_on()

    def _play_on(self) -> None:
        try:
            while not (game := self.game).over and not self._is_asked():
                is_forced = game.seat in self.setup.humans
                self._step(game.legal_moves()[0] if is_forced else self._rivals_choice())
        finally:
            saved = self.history.record() | self.setup.model_dump(exclude_defaults=True)
            write_private(self._file, json.dumps(saved) + "\n")

    def _is_asked(self) -> bool:
        """A person's only choice makes itself, unless that would tell others about the hand."""
        game, humans = self.game, self.setup.humans
        if game.seat not in humans:
            return False
        telling = game.phase == "move" and game.position.table.cards_left[game.seat] > 1
        return len(game.legal_moves()) > 1 or bool(telling and len(humans) > 1)

    def _step(self, choice: int) -> None:
        before, asked = self.history, self._is_asked()
        self.history = before.after(choice, asked)
        if asked:
            self._before_answers.append(before)

    def _rivals_choice(self) -> int:
        try:
            return self.game.choice_of(self._rivals[self.setup.lineup[self.game.seat]])
        except PluginError as error:
            raise PluginError(f"{error} Your game is saved.") from None
