"""The records of a match's games."""

import pickle
from contextlib import suppress

from simulator.matches.blocks import Stage
from simulator.records import Record, Scribe


def record_games(pickled: bytes, start: int, stop: int) -> tuple[list[Record], list[str]]:
    """Records, and notices. A game that a strategy's fault cuts short comes last, with `fault`."""
    stage, records = Stage(pickle.loads(pickled)), []
    for number in range(start, stop):
        fault = stage.play(number, number + 1)
        choices = stage.game["log"][: stage.game["logged"]].tolist()
        scribe = scribe_at(stage, number)
        records.append(scribe.record)
        with suppress(*[Exception] if fault else []):  # the fault may come again
            scribe.play(*choices)
        if fault:
            scribe.record["fault"] = fault
            break
    return records, stage.notices


def scribe_at(stage: Stage, number: int) -> Scribe:
    """At the beginning of one of the stage's games."""
    position = stage.position(number)
    lineup = stage.chunk["notes"]["lineup"][: position.players].tolist()
    return Scribe(position, game=number, lineup=lineup, players=stage.match.labels)
