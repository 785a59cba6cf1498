"""One game between people and computer players, for the terminal and the browser alike.

It plays the computer's seats, and saves every choice.
"""

import json
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import BaseModel, Field, model_validator

from cardcassonne.table.page.scenes import Scene, scenes
from simulator.engine.cards import COLOUR_OF, NONE, ROWS
from simulator.errors import InputError, PluginError
from simulator.files.writing import write_private
from simulator.game.game import Game
from simulator.game.position import Position, cards_in
from simulator.plugins.dispatch import Dispatch
from simulator.plugins.strategy import Player
from simulator.rules.rule_set import Rules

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
        self.game = Game(setup.dealt(rules), setup.model_dump(exclude=ONLY_SAVED))
        self._past: list[Game] = []  # before each choice
        self._answers: list[Game] = []  # those of them in which a person was asked
        Dispatch(self.game.rules, [*rivals.values()])  # compiles them now, and not in mid-game
        for choice in made:
            if self.game.seat not in (*setup.humans, NONE):
                self._rivals_choice()  # which restores its memory
            self._step(choice)
        self._play_on()

    @property
    def turn(self) -> str:
        """Names the choice at hand. In one evening, no name comes twice."""
        return f"{len(self.setup.earlier)}.{self.setup.undone}.{len(self.game.choices)}"

    @property
    def can_undo(self) -> bool:
        return len(self.setup.humans) == 1 and bool(self._answers) and not self.game.over

    def news(self, seat: int) -> list[Scene]:
        """From the seat's latest answer on. It is asked for a move in every round."""
        if not (own := [each for each in self._answers if each.seat == seat]):
            return scenes(self.game)
        moved = next(each for each in reversed(own) if each.phase == "move")
        since = Game(moved.position, moved.heading, self.game.choices[len(moved.choices) :])
        return [it for it in scenes(since) if it.position.game["logged"] > len(own[-1].choices)]

    def choose(self, choice: int) -> None:
        """Answers for the person who is asked, plays on until one is asked again, and saves."""
        self._step(choice)
        self._play_on()

    def undo(self) -> None:
        if not self.can_undo:
            raise InputError("There is nothing to undo.")
        self.game = self._answers.pop()
        del self._past[len(self.game.choices) :]
        self.setup.undone += 1
        self._play_on()

    def _play_on(self) -> None:
        try:
            while not (game := self.game).over and not self._is_asked():
                is_forced = game.seat in self.setup.humans
                self._step(game.legal_moves()[0] if is_forced else self._rivals_choice())
        finally:
            self._save()

    def _save(self) -> None:
        """A record tells of takes once all are scored, so the choices until then are `pending`."""
        saved = self.game.record() | self.setup.model_dump(exclude_defaults=True)
        if self.game.phase in ("stray", "joker"):
            last_move = max(n for n, each in enumerate(self._past) if each.phase == "move")
            saved["pending"] = self.game.choices[last_move + 1 :]
        write_private(self._file, json.dumps(saved) + "\n")

    def _is_asked(self) -> bool:
        """A person's only choice makes itself, unless that would tell others about the hand."""
        game, humans = self.game, self.setup.humans
        if game.seat not in humans:
            return False
        telling = game.phase == "move" and game.position.table.cards_left[game.seat] > 1
        return len(game.legal_moves()) > 1 or bool(telling and len(humans) > 1)

    def _step(self, choice: int) -> None:
        (after := self.game.copy()).step(choice)
        if self._is_asked():
            self._answers.append(self.game)
        self._past.append(self.game)
        self.game = after

    def _rivals_choice(self) -> int:
        try:
            return self.game.choice_of(self._rivals[self.setup.lineup[self.game.seat]])
        except PluginError as error:
            raise PluginError(f"{error} Your game is saved.") from None
