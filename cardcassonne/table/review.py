"""One game, reviewed and drawn: for `replay --out`, the end of `play`, and a report's sample."""

from dataclasses import replace
from typing import Any, NamedTuple

from cardcassonne.table.page.page import game_page
from cardcassonne.table.page.reasons import luck_and_skill, mark
from cardcassonne.table.page.scenes import scenes
from reports.experiments.provenance import caveat
from reports.experiments.study import Study
from simulator.game.game import Game
from simulator.game.verification import verified
from simulator.matches.match import Match
from simulator.plugins.dispatch import Dispatch
from simulator.plugins.strategy import Player, default_player
from simulator.rules.rule_set import Rules
from simulator.warnings import warn, warnings_so_far
from strategies.builtin.easy import easy
from strategies.builtin.learned import learned
from strategies.builtin.medium import medium
from strategies.lookahead.review import Budget, Review, review

BUDGETS = {"quick": Budget(300, 300), "normal": Budget(1500, 1000), "deep": Budget(15_000, 5000)}
BUDGETS["sample"] = Budget(200, 120)  # for the game beside a report


class Reviewed(NamedTuple):
    game: Game
    review: Review
    page: str

    def text(self, seat: int) -> str:
        """For a seat that has played a whole game."""
        return luck_and_skill(self.review.breakdown(seat, self.game.scores))

    def summary(self, seat: int) -> dict[str, Any]:
        record = self.game.record()
        moves = (
            (n, k, move)
            for n, r in enumerate(record["rounds"])
            for k, move in enumerate(r["moves"])
        )
        mistakes = [
            {"round": number, "turn": turn, "move": move, "grade": mark(each).lower()}
            | {"points_lost": each.played.points_lost}
            for (number, turn, move), each in zip(moves, self.review.annotations, strict=True)
            if each.seat == seat and each.is_mistake
        ]
        breakdown = self.review.breakdown(seat, record["totals"])._asdict()
        return {"seat": seat, "totals": record["totals"], **breakdown, "mistakes": mistakes}


def rollout_player(study: Study, rules: Rules, size: int) -> Player:
    """The `learned` who plays the rollouts. The user is told what spoils or slows them."""
    shipped = default_player(learned)
    player = study.learned or shipped
    study.warn_of_untrained(Match(rules, [player] * size, study.seed))
    warn(*Dispatch(rules).notices)
    return replace(shipped, weights=player.weights)


def reviewed(study: Study, game: Game, effort: str = "") -> Reviewed:
    player, budget = (
        rollout_player(study, game.rules, game.players),
        BUDGETS[effort or study.effort],
    )
    threads = study.runner.workers.count
    found = game.replay(lambda start: review(start, game.choices, player, budget, threads))
    notes = [caveat(game.rules), *warnings_so_far()]
    return Reviewed(game, found, game_page(game, scenes(game), found, notes))


def sample_page(study: Study) -> str:
    """The page of one game, quickly judged. Its players differ, so that it shows skill too."""
    weights = rollout_player(study, study.rules, study.main_size).weights
    kinds = (learned, easy, medium, learned, learned)[: study.main_size]
    lineup = [replace(default_player(each), weights=weights, label=each.name) for each in kinds]
    (record,) = study.runner.records(Match(study.rules, lineup, study.seed), 0, 1)
    return reviewed(study, verified(record, study.rules, named=True), "sample").page
