"""`advise`, and a hint in `play`: the moves of one position, ranked."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cardcassonne.table.page.reasons import advice, named, ranking
from cardcassonne.table.review import rollout_player
from reports.answer import Table
from reports.experiments.study import Study
from simulator.engine.cards import ROWS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.records import written_move
from strategies.lookahead.move_values import Analysis, MoveValue

COLUMNS = {"Move": "text", "Win chance": "share", "Points lost": "number"}


class Advice(NamedTuple):
    position: Position
    values: list[MoveValue]
    exact: bool

    @property
    def text(self) -> str:
        return " ".join(advice(self.position, self.values))

    @property
    def names(self) -> list[str]:
        seats = range(self.position.players)
        return ["you" if seat == self.position.mover else "rival" for seat in seats]

    def table(self) -> Table:
        """The figures as the JSON has them."""
        rows = [(named(self.position, v), v.win_chance, v.points_lost) for v in self.values]
        return Table("moves", "The moves", COLUMNS, rows)

    def shown(self, most: int | None = None) -> Table:
        """For reading. The note explains the order."""
        ranked, order = ranking(self.values)
        rows = [(named(self.position, value), wins, lost) for value, wins, lost in ranked[:most]]
        return Table("moves", "The moves", COLUMNS, rows, order)

    @property
    def summary(self) -> dict[str, Any]:
        position = self.position
        moves = [
            {
                "move": written_move(position.rules, position.piece(each.move), each.move % ROWS),
                "win_chance": each.win_chance,
                "points_lost": each.points_lost,
                "deals": each.deals,
            }
            for each in self.values
        ]
        return {"exact": self.exact, "moves": moves}


def advise_on(study: Study, game: Game, accounted: Sequence[int] = ()) -> Advice:
    player = rollout_player(study, game.rules, game.players)
    rounds, threads = study.budget.advice_rounds, study.runner.workers.count

    def work(position: Position) -> Advice:
        analysis = Analysis(position.view(), study.seed, player, accounted, threads=threads)
        return Advice(position, analysis.values(rounds), analysis.exact)

    return game.position.run(work)
