"""Everything that the game page shows, as plain data."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from cardcassonne.table.page.reasons import cost, mark, named, ranking, verdict_on
from cardcassonne.table.page.scenes import Scene
from reports.text.numbers import figure, percent
from simulator.engine.cards import FOLLOWER, NONE, ROWS
from simulator.engine.phases import CHESTS, DEAL, ROUND_END, TURN
from simulator.game.position import Piece, Position, cards_in, claims
from simulator.matches.statistics import Estimate
from strategies.lookahead.move_values import MoveValue, shares
from strategies.lookahead.review import Annotation, Review

Data = dict[str, Any]
SWINGS, MISTAKES = 4, 5  # among the key moments, at most
SMALLEST_SWING = 0.05


def table_frame(position: Position, only: int = NONE, fresh_rows: Sequence[int] = ()) -> Data:
    """The table. Given `only`, it holds no card that this seat does not know.

    `fresh_rows` are those of the latest moves, whose pieces are marked.
    """
    table, names = position.table, position.rules.card_names

    def piece(each: Piece) -> Data:
        hidden = each.face_down and only not in (NONE, each.seat)
        card = None if hidden else names[each.card]
        return {"card": card, "seat": _or_none(each.seat), "down": each.face_down}

    rows: list[list[Data]] = []
    for index, row in enumerate(position.rows):
        rows.append([])
        for owner, pieces in claims(row):
            if lying := [*pieces, Piece(FOLLOWER, owner)] if owner != NONE else pieces:
                rows[-1].append({"owner": _or_none(owner), "pieces": list(map(piece, lying))})
        latest = [each for group in rows[-1] for each in group["pieces"]][::-1]
        for each in latest[: fresh_rows.count(index)]:
            each["fresh"] = True
    seats = [
        {
            "hand": [
                names[card] if only in (NONE, seat) else None
                for card in cards_in(position.view(seat).hand)
            ],
            "follower": bool(table.follower_rows[seat] == NONE),
            "herds": table.herds[seat].tolist(),
            "chest": position.game["chests"][seat].tolist(),
            "kept": table.kept[seat, : table.rules.cards.kinds].tolist(),
            "cities": int(table.chest_sizes[seat]),
            "unknown": int(table.chest_sizes[seat] - position.game["chests"][seat].sum()),
            "score": int(table.scores[seat]),
        }
        for seat in range(position.players)
    ]
    turn = position.mover if position.phase == TURN else None
    shown = {"dealer": table.dealer, "turn": turn, "open_chests": bool(table.rules.open_chests)}
    return {"rows": rows, "seats": seats, **shown}


def options(
    position: Position, values: Sequence[MoveValue], played: int = NONE, most: int | None = None
) -> Data:
    ranked, order = ranking(values)
    lines = [
        {
            "card": position.rules.card_names[value.move // ROWS] * (position.phase == TURN),
            "text": named(position, value),
            "win": _cell(win_chance, "share"),
            "lost": _cell(points_lost, "number"),
            "played": value.move == played,
        }
        for value, win_chance, points_lost in ranked[:most]
    ]
    return {"options": lines, "order": order * (len(lines) > 1)}


def _cell(cell: Estimate | str, unit: str) -> tuple[str, str]:
    if isinstance(cell, str):
        return "", cell
    return figure(cell.value, unit), f"± {figure(cell.half_width, unit)}" * bool(cell.half_width)


def game_frames(scenes: Sequence[Scene], review: Review) -> list[Data]:
    frames: list[Data] = []
    annotations, moves = iter(review.annotations), 0
    for index, (scene, chances) in enumerate(zip(scenes, _chances(scenes, review), strict=True)):
        moves = moves + 1 if scene.phase == TURN else 0
        step = {DEAL: "deal", TURN: f"move {moves}", ROUND_END: "scoring", CHESTS: "the end"}
        frame: Data = table_frame(scene.position, fresh_rows=[scene.row]) | {
            "round": scene.round + 1,
            "where": f"Round {scene.round + 1}, {step[scene.phase]}",
            "says": scene.says,
            "secret": {"seat": scene.seat, "says": scene.secret} if scene.secret else None,
            "chances": [round(each, 3) for each in chances],
        }
        if scene.phase == TURN:
            frame["advice"] = _advice(scenes[index - 1].position, next(annotations))
        elif scene.sums:
            frame["sums"] = scene.sums
        frame["open_chests"] |= scene.phase == CHESTS
        frames.append(frame)
    return frames


def _chances(scenes: Sequence[Scene], review: Review) -> list[list[float]]:
    """A round's scoring has the chances of the next deal, or the result."""
    judged, chances = list(review.win_chances), []
    last = scenes[-1]
    latest = shares(last.position.table.scores).tolist() if last.phase == CHESTS else judged[-1]
    for scene in reversed(scenes):
        chances.append(latest := judged.pop() if scene.phase in (DEAL, TURN) else latest)
    return chances[::-1]


def _advice(before: Position, annotation: Annotation) -> Data:
    return {
        "seat": annotation.seat,
        "mark": mark(annotation),
        "verdict": verdict_on(before, annotation),
        **options(before, annotation.values, annotation.played.move),
    }


def moments(frames: Sequence[Data], review: Review, humans: Sequence[int]) -> list[Data]:
    """Every mistake, and the largest swings in anyone's chances.

    The swings are `key`, and so are the costliest mistakes: those of the humans, if any played.
    """
    found = defaultdict[int, Data](dict)
    changes = [np.subtract(new["chances"], old["chances"]) for old, new in pairwise(frames)]
    for index in sorted(range(len(changes)), key=lambda each: -changes[each].max())[:SWINGS]:
        (before, frame), seat = frames[index : index + 2], changes[index].argmax()
        if changes[index][seat] >= SMALLEST_SWING:
            ends = " to ".join(percent(each["chances"][seat]) for each in (before, frame))
            swing = f"The chances of seat {seat + 1} go from {ends}."
            found[index + 1] |= {"swing": swing, "key": True}
    moves = (index for index, frame in enumerate(frames) if "advice" in frame)
    mistakes = [
        (index, each)
        for index, each in zip(moves, review.annotations, strict=True)
        if each.is_mistake
    ]
    mistakes.sort(key=lambda pair: (not pair[1].is_blunder, -pair[1].played.points_lost.value))
    for index, each in mistakes:
        found[index]["cost"] = cost(each)
    for index in [index for index, each in mistakes if each.seat in humans or not humans][
        :MISTAKES
    ]:
        found[index]["key"] = True
    return [{"frame": index, **found[index]} for index in sorted(found)]


def _or_none(seat: int) -> int | None:
    return None if seat == NONE else seat
