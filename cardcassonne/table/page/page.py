"""The pages that draw the table: a whole game's, and the advice for one position."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardcassonne.table.page import frames
from cardcassonne.table.page.reasons import advice, luck_or_play
from cardcassonne.table.page.scenes import Scene
from cardcassonne.table.page.worth import row_worth
from reports.experiments.provenance import caveat
from reports.output.templates import render
from reports.text.cards import kind_effects
from reports.text.how_to_play import how_to_play, scoring_tables, topic_of
from reports.text.numbers import listing
from simulator.engine.cards import NONE, ROWS
from simulator.engine.phases import CHESTS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.warnings import warnings_so_far
from strategies.lookahead.move_values import MoveValue
from strategies.lookahead.review import BLUNDER, MISTAKE, Review


def game_page(game: Game, scenes: Sequence[Scene], review: Review) -> str:
    steps = frames.game_frames(scenes, review)
    data = {"names": game.names, "frames": steps, "mistakes": frames.mistake_steps(scenes, review)}
    told = ["The game is unfinished."]
    if scenes[-1].phase == CHESTS:
        told = [scenes[-1].says, luck_or_play(review, game.scores, game.names)]
        data["sources"] = frames.points_by_source(game.position)
        data["deciding"] = frames.deciding_moment(steps, game.names)
    title, limits = f"A game between {listing(game.names)}", (MISTAKE, round(100 * BLUNDER))
    return rendered("game.html", game.start, title=title, game=data, told=told, limits=limits)


def advice_page(position: Position, names: Sequence[str], values: Sequence[MoveValue]) -> str:
    seat = position.mover
    frame = frames.table_frame(position, only=seat) | {"chests": True}
    if position.table.follower_rows[seat] == NONE:
        frame["worths"] = position.run(lambda p: [str(row_worth(p, seat, r)) for r in range(ROWS)])
    data = {"names": names, "frame": frame, **frames.options(position, values)}
    data["best"] = frames.marked_move(position, values[0].move, "best")
    title, *reasons = advice(position, values)
    return rendered("advice.html", position, title=title, reasons=reasons, advice=data)


def rendered(template: str, position: Position, **parts: Any) -> str:
    """A page that extends table.html, for the rules and the table size of a position."""
    rules = position.rules
    return render(
        Path(__file__).with_name(template),
        rules=rules,
        position=position,
        topics={name: topic_of(rules, n) for n, name in enumerate(rules.card_names) if name},
        new_kinds={kind.name: kind_effects(kind) for kind in rules.kinds},
        how_to_play=how_to_play(rules, position.players),
        scoring_tables=scoring_tables(rules),
        caveat=caveat(rules),
        warnings=warnings_so_far(),
        **parts,
    )
