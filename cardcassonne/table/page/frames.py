"""What the pages draw, as plain data. A frame is the table at one moment."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from cardcassonne.table.page.reasons import cost, mark, mistakes, named, ranking, verdict_on
from cardcassonne.table.page.scenes import Scene
from reports.text.numbers import SOURCE_WORDS, cell_text, interval
from simulator.engine.cards import FOLLOWER, NONE, ROWS
from simulator.engine.phases import CHESTS, DEAL, ROUND_END, TURN
from simulator.game.position import Piece, Position, cards_in, claims
from simulator.matches.statistics import Estimate
from strategies.lookahead.move_values import MoveValue, shares
from strategies.lookahead.review import Annotation, Review

Data = dict[str, Any]


def table_frame(position: Position, only: int = NONE, fresh_rows: Sequence[int] = ()) -> Data:
    """Given `only`, it holds no card that this seat does not know.

    `fresh_rows` are those of the latest moves, whose pieces are marked.
    """
    table, names = position.table, position.rules.card_names
    rows: list[list[Data]] = []
    for index, row in enumerate(position.rows):
        rows.append([])
        for owner, pieces in claims(row):
            if lying := [*pieces, Piece(FOLLOWER, owner)] if owner != NONE else pieces:
                drawn = [_piece(position, each, only) for each in lying]
                rows[-1].append({"owner": owner, "pieces": drawn})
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
            "score": int(table.scores[seat]),
        }
        for seat in range(position.players)
    ]
    turn = position.mover if position.phase == TURN else NONE
    return {"rows": rows, "seats": seats, "turn": turn, "chests": bool(table.rules.open_chests)}


def _piece(position: Position, piece: Piece, only: int = NONE) -> Data:
    is_hidden = piece.face_down and only not in (NONE, piece.seat)
    card = None if is_hidden else position.rules.card_names[piece.card]
    return {"card": card, "seat": piece.seat, "down": piece.face_down}


def marked_move(position: Position, move: int, label: str) -> Data:
    """To draw at the end of its row."""
    return {"row": move % ROWS, "piece": _piece(position, position.piece(move)), "label": label}


def marked_moves(annotation: Annotation) -> list[Data]:
    """A follower comes first, so that it does not seem to claim the other move's card."""
    position, played, (best, *_) = annotation
    pair = marked_move(position, played.move, "played"), marked_move(position, best.move, "better")
    return sorted(pair, key=lambda move: move["piece"]["card"] != "follower")


def takes(scene: Scene) -> list[Data]:
    """By seat, in a scene of scoring: the cards taken, if any, beside their arithmetic."""
    cards = [scene.position.rules.names_of(each) for each in scene.takes] or [[]] * len(scene.sums)
    return [{"cards": each, "sums": sums} for each, sums in zip(cards, scene.sums, strict=True)]


def points_by_source(position: Position) -> dict[str, list[int]]:
    """By seat, for the sources that gave any."""
    points = position.game["table"]["_points"][: position.players].T.tolist()
    pairs = zip(position.rules.sources, points, strict=False)
    return {SOURCE_WORDS[source]: each for source, each in pairs if any(each)}


def options(position: Position, values: Sequence[MoveValue], played: int = NONE) -> Data:
    ranked, order = ranking(values)
    lines = [
        {
            "text": named(position, value),
            "cells": [_cell(win_chance, "share"), _cell(points_lost, "number")],
            "played": value.move == played,
        }
        for value, win_chance, points_lost in ranked
    ]
    return {"options": lines, "order": order}


def _cell(cell: Estimate | str, unit: str) -> tuple[str, str]:
    """A figure, and its interval."""
    if isinstance(cell, str):
        return "", cell
    return cell_text(cell, unit), interval(cell, unit) if cell.half_width else ""


def game_frames(scenes: Sequence[Scene], review: Review) -> list[Data]:
    frames: list[Data] = []
    annotations, moves = iter(review.moves), 0
    for scene, chances in zip(scenes, _chances(scenes, review), strict=True):
        moves = moves + 1 if scene.phase == TURN else 0
        step = {DEAL: "deal", TURN: f"move {moves}", ROUND_END: "scoring", CHESTS: "the end"}
        frame: Data = table_frame(scene.position, fresh_rows=[scene.row]) | {
            "round": scene.round + 1,
            "where": f"Round {scene.round + 1}, {step[scene.phase]}",
            "seat": scene.seat,
            "says": scene.says,
            "secret": scene.secret,
            "takes": takes(scene),
            "chances": [round(each, 3) for each in chances],
        }
        if scene.phase == TURN:
            frame["advice"] = _advice(next(annotations))
        frame["chests"] |= scene.phase == CHESTS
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


def _advice(annotation: Annotation) -> Data:
    found: Data = {"verdict": verdict_on(annotation)}
    found |= options(annotation.position, annotation.values, annotation.played.move)
    if annotation.is_mistake:
        found |= {"mark": mark(annotation), "cost": cost(annotation)}
        found["moves"] = marked_moves(annotation)
    return found


def mistake_steps(scenes: Sequence[Scene], review: Review) -> list[int]:
    """The places of the mistakes among the scenes, the worst first."""
    steps = [step for step, scene in enumerate(scenes) if scene.phase == TURN]
    return [steps[each] for each in mistakes(review)]


def deciding_moment(frames: Sequence[Data], names: Sequence[str]) -> Data:
    """The step at which the winner's chance rose the most."""
    winner = int(np.argmax(frames[-1]["chances"]))
    chances = [frame["chances"][winner] for frame in frames]
    step = int(np.diff(chances).argmax()) + 1
    before, after = f"{chances[step - 1]:.0%}", f"{chances[step]:.0%}"
    return {"step": step, "says": f"The chance for {names[winner]} rose from {before} to {after}."}
