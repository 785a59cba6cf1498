"""The public `Game` and its PettingZoo environment, which take the options of the commands."""

from importlib.util import find_spec
from typing import Any

from cardcassonne.job import DEFAULT_SIZE, AnyPlayer, job_for
from cardcassonne.values import check_whole
from simulator.engine.cards import MAX_PLAYERS, MIN_PLAYERS
from simulator.errors import InputError
from simulator.game import game as engine
from simulator.game.position import Position
from simulator.matches.runner import MAX_GAMES
from simulator.plugins.loading import Plugin
from simulator.warnings import warn
from strategies.builtin.registry import read_player, strategies_with


class Game(engine.Game):
    """One game, to step from Python. It has the deal of that `game` of a run with this seed.

    The options are `rules`, `set`, `seed` and `plugins`, as `run` has them.
    """

    def __init__(self, players: int = DEFAULT_SIZE, *, game: int = 0, **options: Any) -> None:
        check_whole(players, "players", MIN_PLAYERS, MAX_PLAYERS)
        check_whole(game, "game", 0, MAX_GAMES)
        self._job = job_for("Game", options)
        self._deal(int(players), self._job.seed, int(game))
        warn(*self.notices)

    def _deal(self, players: int, seed: int, number: int) -> None:
        start = Position.shuffled(self._job.loaded_rules, players, seed, number)
        names = [f"player {seat + 1}" for seat in range(players)]
        super().__init__(start, {"game": number, "players": names})
        vars(self).pop("position", None)

    def choice_of(self, player: AnyPlayer) -> int:  # type: ignore[override]
        """What a PLAYER would choose now: a text as on the command line, or a strategy."""
        is_typed, told = not hasattr(player, "move"), len(self.notices)
        known = strategies_with(self._job.loaded_plugins if is_typed else [Plugin.holding(player)])
        text = str(getattr(player, "name", player) if not is_typed else player)
        choice = super().choice_of(read_player(text, known, self.rules, self.players))
        warn(*self.notices[told:])
        return choice


def env(players: int = DEFAULT_SIZE, *, render_mode: str | None = None, **options: Any) -> Any:
    """A PettingZoo AEC environment with an action mask. The options are those of `Game`."""
    if not find_spec("pettingzoo"):
        raise InputError("env needs PettingZoo. In the project, run: pip install '.[rl]'")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from simulator.game.environment import Environment

    first = Game(players, **options)

    def deal(seed: int, number: int) -> Game:
        check_whole(seed, "seed", 0, 2**63 - 1)
        (game := first.copy())._deal(first.players, int(seed), number)
        return game

    return OrderEnforcingWrapper(Environment(deal, first._job.seed, render_mode))
