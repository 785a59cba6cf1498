"""For the question `cards`: a new kind of card as it is played."""

from collections.abc import Iterator
from typing import Any

from reports.answer import Block, Cell, Chart, Table
from reports.experiments.experiment import Experiment
from reports.text.numbers import counted, points
from simulator.matches.tallies import MOST_HELD
from simulator.rules.new_kinds import NewKind

Played = dict[str, dict[str, Any]]  # by kind, as in the JSON
RARE = 0.005  # of the players: a number of cards that fewer end with is not charted


def as_played(experiment: Experiment) -> Played:
    kinds = enumerate(experiment.rules.kinds)
    return {kind.name: _figures(experiment, place, kind) for place, kind in kinds if any(kind.deck)}


def _figures(experiment: Experiment, place: int, kind: NewKind) -> dict[str, Any]:
    total = experiment.equals.total
    cards, taken = total("games") * sum(kind.deck), total("new_taken")[place]
    figures = {
        "points": total("new_points")[place] / taken if taken else None,
        "kept": total("new_kept")[place] / cards,
        "given": total("new_given")[place] / cards,
        "undealt": 1 - total("new_dealt")[place] / cards,
    }
    if kind.stays:
        holders, scored = total("holders")[place], total("holders_points")[place]
        figures["by_count"] = [
            {"held": held, "share": players / holders.sum(), "points": scored[held] / players}
            for held, players in enumerate(holders)
            if players
        ]
    return figures


def played_sentences(played: Played) -> list[str]:
    sentences = []
    for name, each in played.items():
        if each["points"] is None:
            sentences.append(f"Nobody took a {name} card.")
        elif each["points"] < 0:
            sentences.append(f"As played, each {name} costs its taker {points(-each['points'])}.")
        else:
            sentences.append(f"As played, each {name} brings its taker {points(each['points'])}.")
    return sentences


def played_blocks(played: Played, size: int) -> Iterator[Block]:
    columns = {"Card": "text", "Points for its taker": "number"}
    columns |= dict.fromkeys(["Taken by who laid it", "Taken by a rival", "Never dealt"], "share")
    rows: list[list[Cell]] = [
        [name, *(each[key] for key in ("points", "kept", "given", "undealt"))]
        for name, each in played.items()
    ]
    note = "The rest lay on the table from the start, or were never claimed."
    title = played_sentences(played)[0].removesuffix(".")
    if len(found := sorted(it["points"] for it in played.values() if it["points"] is not None)) > 1:
        title = f"As played, a new card brings from {found[0]:z.0f} to {points(found[-1])}"
    yield Table(f"played-{size}", title, columns, rows, note)
    for name, each in played.items():
        if counts := [it for it in each.get("by_count", ()) if it["held"] and it["share"] > RARE]:
            yield _count_chart(name, counts, size)


def _count_chart(name: str, counts: list[dict[str, Any]], size: int) -> Chart:
    labels = [
        f"{MOST_HELD} or more" if each["held"] == MOST_HELD else counted(each["held"], "card")
        for each in counts
    ]
    worst, *_, best = sorted([*counts, *counts], key=lambda each: each["points"])
    title = f"Ending with {counted(best['held'], f'{name} card')} pays most"
    if worst["points"] < 0:
        held = counted(worst["held"], f"{name} card")
        title = f"Ending with {held} costs {points(-worst['points'])}"
    panels: Any = {
        "Points for the whole set": {"points": [each["points"] for each in counts]},
        "Players in 100 who end with so many": {
            "players": [100 * each["share"] for each in counts]
        },
    }
    return Chart(f"held-{name}-{size}", title, labels, panels, "number", kind="rows")
