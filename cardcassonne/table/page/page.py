"""The game page: one HTML file that holds a whole game, or one position."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from cardcassonne.table.page.frames import game_frames, moments, options, table_frame
from cardcassonne.table.page.reasons import lead_parts, luck_and_skill, signed
from cardcassonne.table.page.scenes import Scene, titles
from cardcassonne.table.page.worth import row_worths
from reports.text.how_to_play import how_to_play, scoring_tables
from simulator.engine.cards import NONE
from simulator.engine.phases import CHESTS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.game.records import humans_in
from simulator.rules.rule_set import Rules
from strategies.lookahead.move_values import MoveValue
from strategies.lookahead.review import BLUNDER, MISTAKE, LeadBreakdown, Review

METHOD = (
    "Each move is judged from what its player could know, on sampled deals that the computer "
    "player `learned` plays on for every seat. Points are those of the final lead over the rivals' "
    "mean. Ranges are 95% intervals for the luck of those deals; they do not cover players who "
    "go on otherwise than `learned`."
)
MARKS = (
    "A move's figures may rest on its network's forecast after the round, which can be a few "
    "points off; but whole games confirm each mistake, and measure luck and skill. A mistake "
    f"clearly loses over {MISTAKE} points, and a blunder over {BLUNDER * 100:.0f} wins in 100. The "
    "chart is the view of an onlooker who sees no hidden card; its small wiggles are noise. Keys: "
    "← and → step by move, ↑ and ↓ from scoring to scoring."
)


def game_page(game: Game, scenes: Sequence[Scene], review: Review, notes: Sequence[str]) -> str:
    heading, names, frames = game.heading, game.names, game_frames(scenes, review)
    over = scenes[-1].phase == CHESTS
    totals = scenes[-1].position.table.scores.tolist()
    parts = [review.breakdown(seat, totals) for seat in range(game.players) if over]
    humans = [seat for seat in range(game.players) if seat in humans_in(heading)]
    told = humans or [max(range(len(parts)), key=totals.__getitem__, default=0)]
    return rendered(
        "page.html",
        game.start,
        title=f"Cardcassonne: {' v '.join(names)}",
        setting=f"Game {heading['game']}, under the rules {game.rules.name}.",
        outcome=scenes[-1].says if over else "It is unfinished.",
        game={"names": names, "frames": frames, "moments": moments(frames, review, humans)},
        breakdown=[(name, _cells(each)) for name, each in zip(names, parts, strict=False)],
        luck=[luck_and_skill(parts[seat], titles(names)[seat]) for seat in told if over],
        notes=[METHOD, MARKS, *notes],
    )


def position_page(
    position: Position,
    names: Sequence[str],
    values: Sequence[MoveValue],
    advice: str,
    notes: Sequence[str],
) -> str:
    seat, table = position.mover, position.table
    frame = table_frame(position, only=seat) | {
        "where": "",
        "says": f"Round {table.round + 1} of {table.rules.rounds}. Seat {seat + 1} is to move.",
        "advice": {"seat": seat, "verdict": advice, **options(position, values)},
    }
    if table.follower_rows[seat] == NONE:
        frame["worths"] = position.run(lambda trial: row_worths(trial, seat))
    return rendered(
        "page.html",
        position,
        title="Cardcassonne: advice for one move",
        setting=f"Under the rules {position.rules.name}.",
        outcome="",
        game={"names": names, "frames": [frame]},
        breakdown=[],
        notes=[METHOD, *notes],
    )


def _cells(breakdown: LeadBreakdown) -> list[tuple[str, str]]:
    return [(str(breakdown.mistakes), ""), *lead_parts(breakdown), (signed(breakdown.lead), "")]


def _initials(rules: Rules) -> dict[str, str]:
    """What a new card shows on its face: two letters, or if those are shared, one and a number."""
    letters = [kind.name[:2].capitalize() for kind in rules.kinds]
    return {
        kind.name: two if letters.count(two) == 1 else f"{two[0]}{number}"
        for number, (kind, two) in enumerate(zip(rules.kinds, letters, strict=True), 1)
    }


def rendered(template: str | Path, position: Position, **parts: Any) -> str:
    """A page that extends table.html, for the rules and the table size of a position."""
    rules, path = position.rules, Path(template)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([Path(__file__).parent, path.parent]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template(path.name).render(
        initials=_initials(rules),
        how_to_play=how_to_play(rules, position.players),
        scoring_tables=scoring_tables(rules),
        **parts,
    )
