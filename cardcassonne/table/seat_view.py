"""All that a seat's browser is sent, as plain data. It holds nothing that the seat may not know."""

from collections.abc import Sequence

from cardcassonne.table.advice import Advice
from cardcassonne.table.evening import Evening
from cardcassonne.table.page import frames
from cardcassonne.table.page.frames import Data
from cardcassonne.table.page.reasons import lesson_of
from cardcassonne.table.page.scenes import Scene, card_words
from cardcassonne.table.prompts import row_prospect, scoring_question
from cardcassonne.table.review import Reviewed
from reports.text.how_to_play import topic_of
from simulator.engine.cards import ROWS
from simulator.engine.phases import DEAL, OVER, ROUND_END, STRAY, TURN
from simulator.game.position import Position


def seat_view(evening: Evening, seat: int) -> Data:
    """The `screens` to go through: a scoring since the seat last chose, and the table or the end.

    All but the table have a `key`, by which the browser remembers that they were read.
    """
    session = evening.session
    game, news, setup = session.game, session.news(seat), session.setup
    key, screens = f"{len(setup.earlier)}.{setup.undone}", []
    if end := next((n for n, scene in enumerate(news, 1) if scene.phase == ROUND_END), 0):
        scored = news[end - 1]
        screens.append(_frame(scored.position, seat, news[:end]) | {"key": f"{key}.{scored.round}"})
    now = _frame(game.position, seat, news[end:])
    if game.over:
        now |= {"key": f"{key}.end", "end": _ending(evening, seat)}
    else:
        now |= game.position.run(lambda position: _asked(position, seat, game.names))
    return {
        "turn": session.turn,
        "is_new": not setup.earlier and any(each.phase == DEAL and not each.round for each in news),
        "can_undo": session.can_undo,
        "screens": [each | {"seat": seat, "names": game.names} for each in (*screens, now)],
    }


def _frame(position: Position, seat: int, news: Sequence[Scene]) -> Data:
    table, takes = position.table, frames.takes(news[-1]) if news else []
    frame = frames.table_frame(position, seat, [scene.row for scene in news])
    frame["chests"] |= position.phase == OVER
    if not frame["chests"]:
        for each in frame["seats"]:
            del each["chest"]
    return frame | {
        "round": (news[-1] if takes else table).round + 1,
        "rounds": table.rules.rounds,
        "news": [(scene.seat, scene.heard_by(seat)) for scene in news],
        "takes": takes,
    }


def _asked(position: Position, seat: int, names: Sequence[str]) -> Data:
    asked: Data = {}
    if position.phase == TURN:
        asked["worths"] = [row_prospect(position, seat, row, names) for row in range(ROWS)]
    if position.mover != seat:
        return asked | {"question": f"Waiting for {names[position.mover]}."}
    if position.phase == TURN:
        return asked | {"cards": _cards(position, names)}
    question, answers = scoring_question(position)
    topic = topic_of(position.rules, position.table.stray) if position.phase == STRAY else "Animals"
    return {"question": question, "answers": [*answers.items()], "topic": topic}


def _cards(position: Position, names: Sequence[str]) -> Data:
    """By name: each card that the mover may play, the follower included, with its moves by row."""
    cards: Data = {}
    for move in position.choices():
        piece, row = position.piece(move), move % ROWS
        about = {"words": card_words(position.rules, piece.card), "down": piece.face_down}
        card = cards.setdefault(position.rules.card_names[piece.card], about | {"moves": {}})
        card["moves"][row] = move, row_prospect(position, piece.seat, row, names, piece.card)
    return cards


def _ending(evening: Evening, seat: int) -> Data:
    standings = evening.standings()
    return {
        "sources": frames.points_by_source(evening.session.game.position),
        "standings": {"title": standings.title, "rows": standings.rows},
        "review": evening.reviewed and _lesson(evening.reviewed, seat),
    }


def _lesson(found: Reviewed, seat: int) -> Data:
    if not (worst := found.worst_move(seat)):
        return {"verdict": found.verdict}
    frame = frames.table_frame(worst.position, seat) | {"moves": frames.marked_moves(worst)}
    made = [*worst.position.made, worst.played.move]
    step = next(n for n, scene in enumerate(found.scenes) if scene.position.made == made)
    return {"verdict": found.verdict, "frame": frame, "says": lesson_of(worst), "step": step}


def hint_view(advice: Advice) -> Data:
    position, best = advice.position, advice.values[0].move
    card = position.rules.card_names[best // ROWS] if position.phase == TURN else None
    return {"says": advice.text, "choice": best, "card": card}
