"""`advise`, and a hint in `play`: the moves of one position, ranked."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cardcassonne.table.page.page import position_page
from cardcassonne.table.page.reasons import advice, named, ranking
from cardcassonne.table.review import rollout_player
from reports.answer import Table
from reports.experiments.provenance import caveat
from reports.experiments.study import Study
from reports.text.numbers import listing
from simulator.engine.cards import ROWS
from simulator.game.game import Game
from simulator.game.observation import Observation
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
        exact = " These figures are exact, with any hidden card taken as a fair draw."
        return advice(self.position, self.values) + exact * self.exact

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

    def page(self, warnings: Sequence[str]) -> str:
        notes = [caveat(self.position.rules), *warnings]
        return position_page(self.position, self.names, self.values, self.text, notes)

    @property
    def summary(self) -> dict[str, Any]:
        moves = [
            {
                "move": written_move(
                    self.position.rules, self.position.piece(each.move), each.move % ROWS
                ),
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


def gaps_in(observation: Observation) -> list[str]:
    """What a position leaves out that could change the figures."""
    gaps = []
    for what, known in (("herds", observation.herds), ("chests", observation.chests)):
        if observation.round and (
            seats := [n + 1 for n in range(observation.players) if n not in known]
        ):
            whose = f"seats {listing(seats)}" if seats[1:] else f"seat {seats[0]}"
            gaps.append(
                f"The file gives no {what} for {whose}, so there are taken to be none. If that is "
                f"right, write `{seats[0]} = {{}}` under [{what}]."
            )
    return gaps
