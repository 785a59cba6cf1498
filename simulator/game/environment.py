"""`Game` as a PettingZoo environment, in which the seats act in turn."""

import secrets
from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from simulator.engine.cards import FOLLOWER, NONE, ROWS
from simulator.engine.phases import JOKER, STRAY, TURN
from simulator.engine.state import Array
from simulator.engine.view import View
from simulator.errors import unknown
from simulator.game.game import Game
from simulator.toolkit.helpers import laid_card, laid_count, unseen


class Environment(AECEnv):
    """An action is one of the game's choices. The only reward is a share of the win."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "cardcassonne_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        deal: Callable[[Any, int], Game],
        seed: int | None,
        first: int,
        render_mode: str | None,
    ) -> None:
        """`deal` begins the game with a seed and a number. The numbers count from `first`."""
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", str(render_mode), self.metadata["render_modes"])
        self._deal, self._seed, self.render_mode = deal, seed, render_mode
        self._first = self._next = first
        self.game = deal(seed or 0, first)
        self.possible_agents = [f"player_{seat}" for seat in range(self.game.players)]
        self._actions = len(self.game.rules.card_names) * ROWS
        shape, most = encode(self.game.view(0)).shape, np.finfo(np.float32).max
        self.action_spaces = {each: spaces.Discrete(self._actions) for each in self.possible_agents}
        self.observation_spaces = {
            each: spaces.Dict(
                observation=spaces.Box(-most, most, shape, np.float32),
                action_mask=spaces.Box(0, 1, (self._actions,), np.int8),
            )
            for each in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> None:
        """Begins the first game of a seed, or without one the next game."""
        number = self._next if seed is None else self._first
        if seed is None:  # drawn only now, so that copies of a new environment differ
            seed = secrets.randbits(63) if self._seed is None else self._seed
        self.game = self._deal(seed, number)
        self._seed, self._next, self.agents = seed, number + 1, [*self.possible_agents]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, Any] = {agent: {} for agent in self.agents}
        self.agent_selection = self.agents[self.game.seat]

    def observe(self, agent: str) -> dict[str, Array]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self._actions, np.int8)
        mask[self.game.legal_moves()] = seat == self.game.seat
        return {"observation": encode(self.game.view(seat)), "action_mask": mask}

    def step(self, action: Any) -> None:
        if self.game.over:
            self._was_dead_step(action)
            return
        self.game.step(np.asarray(action).item())
        if not self.game.over:
            self.agent_selection = self.agents[self.game.seat]
            return
        scores = self.game.scores
        for agent, score in zip(self.agents, scores, strict=True):
            self.rewards[agent] = (score == max(scores)) / scores.count(max(scores))
            self.terminations[agent], self.infos[agent] = True, {"score": score}
        self._accumulate_rewards()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing that needs closing."""


def encode(view: View) -> Array:
    """All that a seat knows, as counts and flags. Seats go in turn order, starting from its own."""
    seats, cards = np.roll(np.arange(view.players), -view.seat), np.arange(len(view.hand))
    own_face_down = np.zeros((ROWS + view.players, len(cards)))  # by row, and then by claimant
    for card, row, claimant in (laid_card(view, index) for index in range(laid_count(view))):
        place = row if claimant == NONE else ROWS + (claimant - view.seat) % view.players
        own_face_down[place, card] += 1
    by_seat = ("takes", "face_down", "cards_left", "herds", "chests", "chest_sizes", "scores")
    hidden = [unseen(view, card) if card != FOLLOWER else 0 for card in cards.tolist()]
    parts = [
        *(view._phase == np.array([TURN, STRAY, JOKER]), cards == view.stray),
        *(view.round, view.rules.rounds, seats == view._mover, seats == view.dealer),
        *(view.hand, hidden, view.rows, own_face_down, view.kept[seats, : view.rules.cards.kinds]),
        *(view.follower_rows[seats, None] == np.arange(ROWS), seats == view._next_dealer),
        *(view.face_down_taken[seats][:, seats], *(getattr(view, n)[seats] for n in by_seat)),
    ]
    return np.concatenate([np.ravel(part) for part in parts], dtype=np.float32)
