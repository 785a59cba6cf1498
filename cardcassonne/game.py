"""The public `Game` and its PettingZoo environment, which take the options of the commands."""

from importlib.util import find_spec
from typing import Any

from cardcassonne.job import DEFAULT_SIZE, AnyPlayer, job_for
from cardcassonne.table.page.picture import picture_text
from cardcassonne.values import check_whole
from simulator.engine.cards import MAX_PLAYERS, MIN_PLAYERS
from simulator.errors import InputError
from simulator.game import game as engine
from simulator.game.position import Position
from simulator.matches.runner import MAX_GAMES
from simulator.plugins.loading import Plugin
from simulator.plugins.strategy import Strategy
from simulator.warnings import warn
from strategies.builtin.registry import read_player, strategies_with


class Game(engine.Game):
    """One game, to step from Python. It has the deal of that `game` of a run with this seed.

    The options are `rules`, `set`, `seed` and `plugins`, as `run` has them.
    """

    def __init__(self, players: int = DEFAULT_SIZE, *, game: int = 0, **options: Any) -> None:
        check_whole(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        check_whole(game, "game", 0, MAX_GAMES)
        job = job_for("Game", options)
        self._strategies = job.strategies
        self._begin(
            Position.shuffled(job.loaded_rules, int(players), job.seed, int(game)), int(game)
        )
        warn(*self.notices)

    def _begin(self, start: Position, number: int) -> None:
        names = [f"player {seat + 1}" for seat in range(start.players)]
        super().__init__(start, {"game": number, "players": names})
        vars(self).pop("position", None)

    def _dealt_again(self, seed: int, number: int) -> "Game":
        check_whole(seed, "seed", 0, 2**63 - 1)
        game = self.copy()
        game._begin(Position.shuffled(self.rules, self.players, int(seed), number), number)
        return game

    def choice_of(self, player: AnyPlayer) -> int:  # type: ignore[override]
        """What a PLAYER would choose now: a text as on the command line, or a strategy."""
        if isinstance(player, Strategy):
            text, known = player.name, strategies_with([Plugin.holding(player)])
        else:
            text, known = str(player), self._strategies
        told = len(self.notices)
        choice = super().choice_of(read_player(text, known, self.rules, self.players))
        warn(*self.notices[told:])
        return choice

    def __str__(self) -> str:
        """The table, as the seat that chooses sees it."""
        chests = self.over or self.rules["play.open_chests"]
        return picture_text(self.position, max(self.seat, 0), self.names, chests)


def env(players: int = DEFAULT_SIZE, *, render_mode: str | None = None, **options: Any) -> Any:
    """A PettingZoo AEC environment with an action mask. The options are those of `Game`.

    Without a `seed` or a `game`, it deals at random.
    """
    if not find_spec("pettingzoo"):
        raise InputError("env needs PettingZoo. In the project, run: pip install '.[rl]'")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from simulator.game.environment import Environment

    first = Game(players, **options)
    seed = options.get("seed", 0 if "game" in options else None)
    number = first.heading["game"]
    return OrderEnforcingWrapper(Environment(first._dealt_again, seed, number, render_mode))
