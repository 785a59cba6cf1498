"""The game page: one HTML file that holds a whole game, or one position."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2

from reports.card_words import expansion_in_words
from reports.output.game.frames import game_frames, moments, options, table_frame
from reports.output.game.reasons import with_margin
from reports.output.game.scenes import Scene
from simulator.engine.phases import CHESTS
from simulator.game.game import Game
from simulator.game.position import Position
from simulator.rules.rule_set import Rules
from strategies.lookahead.move_values import NOTHING, MoveValue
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
    "← and → step by move, ↑ and ↓ by round."
)


def game_page(game: Game, scenes: Sequence[Scene], review: Review, notes: Sequence[str]) -> str:
    heading, names, frames = game.heading, game.names, game_frames(scenes, review)
    over = scenes[-1].phase == CHESTS
    totals = scenes[-1].position.table.scores.tolist()
    return _rendered(
        game.rules,
        title=f"Cardcassonne: {' v '.join(names)}",
        outcome=f"Game {heading['game']}, under the rules {game.rules.name}. "
        + (scenes[-1].says if over else "It is unfinished."),
        game={
            "names": names,
            "frames": frames,
            "moments": moments(frames, review, heading.get("you")),
        },
        breakdown=[
            (name, _cells(review.breakdown(seat, totals)))
            for seat, name in enumerate(names)
            if over
        ],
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
        "advice": {"seat": seat, "verdict": advice, "options": options(position, values)},
    }
    return _rendered(
        position.rules,
        title="Cardcassonne: advice for one move",
        outcome=f"Under the rules {position.rules.name}.",
        game={"names": names, "frames": [frame]},
        breakdown=[],
        notes=[METHOD, *notes],
    )


def _cells(breakdown: LeadBreakdown) -> list[tuple[str, str]]:
    mistakes, own, rivals, luck, lead = breakdown
    return [(str(mistakes), ""), *map(with_margin, (own, rivals, luck, NOTHING.plus(lead)))]


def _initials(rules: Rules) -> dict[str, str]:
    """What a new card shows on its face: two letters, or if those are shared, one and a number."""
    letters = [kind.name[:2].capitalize() for kind in rules.kinds]
    return {
        kind.name: two if letters.count(two) == 1 else f"{two[0]}{number}"
        for number, (kind, two) in enumerate(zip(rules.kinds, letters, strict=True), 1)
    }


def _rendered(rules: Rules, notes: Sequence[str], **parts: Any) -> str:
    parts |= {"initials": [*_initials(rules).items()], "expansion": expansion_in_words(rules)}
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("page.html").render(notes=notes, **parts)
