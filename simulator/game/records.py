"""A game's record: every card, choice and score, as JSON."""

from collections.abc import Iterable, Mapping
from copy import deepcopy
from typing import Any

from simulator.engine.cards import (
    COLOUR_NAMES,
    FOLLOWER,
    FROM_CITIES,
    FROM_HOUSE,
    FROM_NEW_CARDS,
    ROWS,
)
from simulator.engine.phases import CASH, CHESTS, DEAL, JOKER, ROUND_END, SHOW, STRAY, TURN
from simulator.files.formats import FORMATS
from simulator.game.position import Piece, Position
from simulator.plugins.house_rule import scores_the_end
from simulator.rules.rule_set import Rules

Record = dict[str, Any]
PLAYED = ("rounds", "cities", "end", "totals")  # the keys that follow from the choices


def written_move(rules: Rules, piece: Piece, row: int) -> Record:
    if piece.card == FOLLOWER:
        return {"follower": COLOUR_NAMES[row]}
    face = "down" if piece.face_down else "up"
    return {"card": rules.card_names[piece.card], "row": COLOUR_NAMES[row], "face": face}


def write_record(position: Position, choices: Iterable[int], heading: Mapping[str, Any]) -> Record:
    """Plays these choices from a position before a deal. The record has the rounds from there."""
    rules, rounds, takes = position.rules, list[Record](), list[Record]()
    opening = [{"card": rules.card_names[c], "row": COLOUR_NAMES[r]} for c, r in position.opening]
    record: Record = deepcopy({"format": FORMATS["record"], **heading, "rules": rules.changes})
    record |= {"edition": rules.name} if rules.named else {}
    record |= {"assumed": rules.derived} if rules.derived else {}
    record |= {"opening": opening, "rounds": rounds}
    points = position.game["table"]["_points"][: position.players]
    counted, stray = points * (position.table.round > 0), position.table.stray
    for phase, seat, choice in position.walk(choices):
        if phase == TURN:
            move = written_move(rules, position.rows[choice % ROWS][-1], choice % ROWS)
            rounds[-1]["moves"].append({"seat": seat, **move})
            continue
        if phase == DEAL:
            dealer, hands = position.table.dealer, list(map(rules.names_of, position.dealt))
            rounds.append({"dealer": dealer, "hands": hands, "moves": [], "takes": []})
        elif phase == SHOW:
            shown = (rules.names_of(position.take(seat)) for seat in range(position.players))
            takes = [{"cards": cards, "cashed": [], "jokers_to": []} for cards in shown]
        elif phase == STRAY and choice == CASH:
            takes[seat]["cashed"].append(rules.card_names[stray])
        elif phase == JOKER:
            takes[seat]["jokers_to"].append(COLOUR_NAMES[choice])
        elif phase == ROUND_END:  # head starts count with the first takes, and catch-up with these
            for take, gained in zip(takes, (points - counted).tolist(), strict=True):
                take["points"] = dict(zip(rules.sources, gained, strict=False))
                del take["points"]["cities"]
            rounds[-1]["takes"], counted = takes, points.copy()
        elif phase == CHESTS:
            record["cities"] = points[:, FROM_CITIES].tolist()
            if scores_the_end(position.rules):
                record["end"] = [
                    {"new_cards": gained[FROM_NEW_CARDS], "house": gained[FROM_HOUSE]}
                    for gained in (points - counted).tolist()
                ]
            record["totals"] = position.table.scores.tolist()
        stray = position.table.stray
    return record


def seated_in(record: Mapping[str, Any]) -> list[str]:
    """The players' names, by seat."""
    lineup = record["lineup"]
    names = record.get("players") or [f"player {each + 1}" for each in range(len(lineup))]
    return [names[each] for each in lineup]
