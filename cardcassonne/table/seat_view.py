"""All that a seat's browser is sent, as plain data. It holds nothing that the seat may not know."""

from collections.abc import Sequence
from itertools import groupby

from cardcassonne.table.advice import Advice
from cardcassonne.table.page.frames import Data, options, table_frame
from cardcassonne.table.page.scenes import Scene, card_words, titles
from cardcassonne.table.prompts import move_prospect, row_prospect, scoring_question
from cardcassonne.table.session import Session
from reports.text.how_to_play import topic_of
from simulator.engine.cards import NONE, ROWS
from simulator.engine.phases import OVER, ROUND_END, STRAY, TURN
from simulator.game.position import Position

HINTED = 3  # moves


def seat_view(session: Session, seat: int) -> Data:
    """The table `now`, and the `scoring` of a round that has ended since the seat last chose."""
    game, news = session.game, session.history.news(seat)
    end = next((n for n, scene in enumerate(news, 1) if scene.phase == ROUND_END), 0)
    return {
        "number": session.number,
        "seat": seat,
        "names": game.names,
        "is_new": seat not in session.history.answered,
        "can_undo": session.can_undo,
        "over": game.over,
        "scoring": _frame(news[end - 1].position, seat, news[:end]) if end else None,
        "now": _frame(game.position, seat, news[end:])
        | game.position.run(lambda position: _asked(position, seat, game.names)),
    }


def _frame(position: Position, seat: int, news: Sequence[Scene]) -> Data:
    table, sums = position.table, news[-1].sums if news else ()
    frame = table_frame(position, seat, [scene.row for scene in news])
    if not (table.rules.open_chests or position.phase == OVER):
        for each in frame["seats"]:
            del each["chest"], each["unknown"]
    return frame | {
        "where": f"Round {(news[-1] if sums else table).round + 1} of {table.rules.rounds}",
        "news": [(scene.seat, scene.heard_by(seat)) for scene in news],
        "sums": sums,
    }


def _asked(position: Position, seat: int, names: Sequence[str]) -> Data:
    if position.phase == OVER:
        return {}
    asked: Data = {}
    if position.phase == TURN:
        asked["worths"] = [row_prospect(position, seat, row) for row in range(ROWS)]
    if position.mover != seat:
        return asked | {"question": f"Waiting for {titles(names)[position.mover]}."}
    if position.phase == TURN:
        return asked | {"cards": _cards(position)}
    question, answers = scoring_question(position)
    stray = position.table.stray if position.phase == STRAY else NONE
    topic = topic_of(position.rules, stray) if stray != NONE else "Animals"
    return {"question": question, "answers": [*answers.items()], "topic": topic}


def _cards(position: Position) -> Data:
    """By name: each card that the mover may play, the follower included, with its moves by row."""
    rules = position.rules
    return {
        rules.card_names[card]: {
            "words": card_words(rules, card),
            "topic": topic_of(rules, card),
            "down": position.piece(card * ROWS).face_down,
            "moves": {move % ROWS: (move, move_prospect(position, move)) for move in moves},
        }
        for card, moves in groupby(position.choices(), lambda move: move // ROWS)
    }


def hint_view(advice: Advice) -> Data:
    best = {"verdict": advice.text, "choice": advice.values[0].move}
    return best | options(advice.position, advice.values, most=HINTED)
