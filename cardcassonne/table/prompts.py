"""The choice at hand in words, with what each answer would score: for terminal and browser."""

from collections.abc import Sequence

import numpy as np

from cardcassonne.table.page.scenes import card_words
from cardcassonne.table.page.worth import joker_gain, keeping_gain, kept_as, row_worth
from reports.text.numbers import counted
from simulator.engine.cards import COLOUR_NAMES, NONE
from simulator.engine.phases import CASH, KEEP, STRAY
from simulator.game.position import Position


def scoring_question(position: Position) -> tuple[str, dict[int, str]]:
    """About a stray or an animal joker. Each answer begins with the word that gives it."""
    table = position.table
    if position.phase == STRAY:
        now = counted(keeping_gain(position), "point")
        keep = f"keep it: {now} now"
        if kept_as(position.rules, table.stray):
            keep = f"keep it: {now} now, and it counts at the end"
        return f"Your {card_words(position.rules, table.stray)} is a stray. Cash it, or keep it?", {
            CASH: f"cash it: {counted(table.rules.stray_card, 'point')}",
            KEEP: keep,
        }
    return "Which herd does your animal joker join?", {
        colour: f"{COLOUR_NAMES[colour]} herd of {table.herds[position.mover, colour]}: "
        f"{counted(joker_gain(position, colour), 'point')} more"
        for colour in position.choices()
    }


def row_prospect(
    position: Position, seat: int, row: int, names: Sequence[str], card: int = NONE
) -> str:
    """What a row would score, perhaps with a card. Once the seat has claimed: for a rival."""
    waiting = np.flatnonzero(position.table.follower_rows == NONE).tolist()
    if seat in waiting:
        return str(row_worth(position, seat, row, card))
    if not waiting:
        return f"{row_worth(position, seat, row, card)}, next round"
    worths = {each: row_worth(position, seat, row, card, each) for each in waiting}
    richest = max(worths, key=lambda each: worths[each].points)
    return f"{worths[richest]} for {names[richest]}"
