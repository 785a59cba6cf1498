"""A game's record, written out from the engine's log."""

import pickle
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from simulator.engine.cards import (
    ANIMAL,
    ANIMAL_JOKER,
    CARD_NAMES,
    COLOUR_NAMES,
    COLOUR_OF,
    FOLLOWER,
    FROM_CITIES,
    KINDS,
    ROWS,
    SOURCE_NAMES,
)
from simulator.matches.blocks import Stage

Record = dict[str, Any]


def record_games(pickled: bytes, start: int, stop: int) -> tuple[list[Record], list[str]]:
    """Records, and notices. A game that a strategy's fault cuts short comes last, with `fault`."""
    stage, records = Stage(pickle.loads(pickled), watched=True), []
    for number in range(start, stop):
        fault = stage.play(number, number + 1)
        records.append(_Scribe(stage, fault).record)
        if fault:
            break
    return records, stage.notices


class _Scribe:
    def __init__(self, stage: Stage, fault: str) -> None:
        game, notes = stage.game, stage.chunk["notes"]
        self.rules, self.seats = game["table"]["rules"], range(game["table"]["players"])
        self.pile: Iterator[int] = iter(game["pile"].tolist())
        self.log = iter(game["log"][: game["logged"] - bool(fault and stage.answered)].tolist())
        self.rows: list[list[int]] = [[] for _ in range(ROWS)]
        self.has_herd: set[int] = set()
        self.dealer = self.seats[-1]
        self.record: Record = {
            "game": int(stage.chunk["number"]),
            "lineup": notes["lineup"][self.seats].tolist(),
            "opening": [
                self._lay(next(self.pile), row)
                for row in game["opening_rows"][: self.rules["opening"]]
            ],
            "rounds": [],
        }
        with suppress(StopIteration):  # a fault ends the log early
            for points in np.diff(notes["history"][: self.rules["rounds"]], axis=0, prepend=0):
                self._round(points)
        if fault:
            self.record["fault"] = fault
        else:
            self.record["cities"] = game["points"][self.seats, FROM_CITIES].tolist()
            self.record["totals"] = game["table"]["scores"][self.seats].tolist()

    def _lay(self, card: int, row: int) -> Record:
        self.rows[row].append(card)
        return {"card": CARD_NAMES[card], "row": COLOUR_NAMES[row]}

    def _round(self, points: Any) -> None:
        hand, first = self.rules["hand"], self.dealer + 1
        hands = [[CARD_NAMES[next(self.pile)] for _ in range(hand)] for _ in self.seats]
        written: Record = {"dealer": self.dealer, "hands": hands, "moves": [], "takes": []}
        self.record["rounds"].append(written)
        played, claims = [0 for _ in self.seats], {}
        for turn in range(len(self.seats) * (hand + 1)):
            seat, (card, row) = (first + turn) % len(self.seats), divmod(next(self.log), ROWS)
            if card == FOLLOWER:
                claims[seat], self.rows[row], self.dealer = (row, self.rows[row]), [], seat
                written["moves"].append({"seat": seat, "follower": COLOUR_NAMES[row]})
            else:
                face = "down" if played[seat] < self.rules["face_down"] else "up"
                written["moves"].append({"seat": seat, **self._lay(card, row), "face": face})
                played[seat] += 1
        written["takes"] = [self._take(seat, *claims[seat], points[seat]) for seat in self.seats]

    def _take(self, seat: int, row: int, cards: list[int], points: Any) -> Record:
        cashed = []
        for card in sorted(cards):
            stray = self.rules["stray_card"] and card < ANIMAL_JOKER and COLOUR_OF[card] != row
            if stray and next(self.log):
                cashed.append(CARD_NAMES[card])
            elif card < ANIMAL_JOKER and card % KINDS == ANIMAL:
                self.has_herd.add(seat)
        joining = cards.count(ANIMAL_JOKER) * (seat in self.has_herd)
        by_source = dict(zip(SOURCE_NAMES, points.tolist(), strict=True))
        del by_source["cities"]
        return {
            "cards": [CARD_NAMES[card] for card in cards],
            "cashed": cashed,
            "jokers_to": [COLOUR_NAMES[next(self.log)] for _ in range(joining)],
            "points": by_source,
        }
