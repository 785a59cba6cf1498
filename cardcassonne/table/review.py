"""One game, reviewed and drawn: for `replay --out`, the end of `play`, and a report's sample."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from cardcassonne.table.page.page import game_page
from cardcassonne.table.page.reasons import luck_or_play, mark, mistakes
from cardcassonne.table.page.scenes import Scene, scenes
from reports.experiments.study import Study
from simulator.game.game import Game
from simulator.game.verification import verified
from simulator.matches.match import Match
from simulator.plugins.dispatch import Dispatch
from simulator.plugins.strategy import Player, default_player
from simulator.rules.rule_set import Rules
from simulator.warnings import warn
from strategies.builtin.easy import easy
from strategies.builtin.learned import learned
from strategies.builtin.medium import medium
from strategies.lookahead.move_values import leads
from strategies.lookahead.review import Annotation, Budget, Review, review

SAMPLE = Budget(200, 400)  # for the game beside a report


class Reviewed(NamedTuple):
    game: Game
    scenes: list[Scene]
    review: Review
    page: str

    @property
    def verdict(self) -> str:
        return luck_or_play(self.review, self.game.scores, self.game.names)

    def worst_move(self, seat: int) -> Annotation | None:
        moves = self.review.moves
        return next((moves[n] for n in mistakes(self.review) if moves[n].seat == seat), None)

    def summary(self, seat: int) -> dict[str, Any]:
        """Of a whole game. The lead is the sum of own play, rivals' play and luck."""
        game, effect = self.game, self.review.effect_of_play
        moves = [
            {"round": number, "turn": turn, "move": move}
            for number, played in enumerate(game.record()["rounds"])
            for turn, move in enumerate(played["moves"])
        ]
        seats, weights = range(game.players), leads(np.eye(game.players))[:, seat]
        lead = float(weights @ game.scores)
        return {
            "seat": seat,
            "totals": game.scores,
            "lead": lead,
            "own_play": effect(weights, [seat]),
            "rivals_play": effect(weights, [each for each in seats if each != seat]),
            "luck": effect(weights, seats).short_of(lead),
            "mistakes": [
                move | {"grade": mark(each).lower(), "points_lost": each.played.points_lost}
                for move, each in zip(moves, self.review.moves, strict=True)
                if each.seat == seat and each.is_mistake
            ],
        }


def rollout_player(study: Study, rules: Rules, size: int) -> Player:
    """The `learned` who plays the rollouts. The user is told what spoils or slows them."""
    shipped = default_player(learned)
    player = study.learned or shipped
    study.warn_of_untrained(Match(rules, [player] * size, study.seed))
    warn(*Dispatch(rules).notices)
    return replace(shipped, weights=player.weights)


def reviewed(study: Study, game: Game, budget: Budget | None = None) -> Reviewed:
    player, threads = rollout_player(study, game.rules, game.players), study.runner.workers.count
    rounds = budget or Budget(study.budget.review_rounds, study.budget.mistake_rounds)
    found = game.replay(lambda start: review(start, game.choices, player, rounds, threads))
    told = scenes(game)
    return Reviewed(game, told, found, game_page(game, told, found))


def sample_page(study: Study) -> str:
    """The page of one game, quickly judged. Its players differ, so that it shows skill too."""
    weights = rollout_player(study, study.rules, study.main_size).weights
    kinds = (learned, easy, medium, learned, learned)[: study.main_size]
    lineup = [replace(default_player(each), weights=weights, label=each.name) for each in kinds]
    (record,) = study.runner.records(Match(study.rules, lineup, study.seed), 0, 1)
    return reviewed(study, verified(record, study.rules, named=True), SAMPLE).page
