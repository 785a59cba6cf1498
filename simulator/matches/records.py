"""The records of a match's games."""

import pickle
from contextlib import suppress

from simulator.game.records import Record, Scribe
from simulator.matches.blocks import MatchContext


def record_games(pickled: bytes, start: int, stop: int) -> tuple[list[Record], list[str]]:
    """Records, and notices. A game that a strategy's fault cuts short comes last, with `fault`."""
    context, records = MatchContext(pickle.loads(pickled)), []
    for number in range(start, stop):
        fault = context.play(number, number + 1)
        choices = context.game["log"][: context.game["logged"]].tolist()
        scribe = scribe_at(context, number)
        records.append(scribe.record)
        with suppress(*[Exception] if fault else []):  # the fault may come again
            scribe.play(*choices)
        if fault:
            scribe.record["fault"] = fault
            break
    return records, context.notices


def scribe_at(context: MatchContext, number: int) -> Scribe:
    """At the beginning of one of the context's games."""
    position = context.position(number)
    lineup = context.chunk["notes"]["lineup"][: position.players].tolist()
    return Scribe(position, game=number, lineup=lineup, players=context.match.labels)
