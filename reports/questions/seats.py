from dataclasses import replace
from typing import NamedTuple

from reports.answer import Answer, Block, Cell, Chart, Finding, Table
from reports.experiments.experiment import Cast, Trial, casts
from reports.experiments.findings import Effect
from reports.experiments.measures import first_seat_lead
from reports.experiments.seating import (
    head_starts,
    seat_edges,
    seats_verdict,
    starts_in,
    with_head_starts,
)
from reports.experiments.study import Study
from reports.question import question
from reports.words import games, hundred, listing, wins
from simulator.matches.statistics import MARGIN, Estimate
from simulator.rules.keys import HEAD_STARTS
from simulator.rules.rule_set import written

ORDINALS = ("first", "second", "third", "fourth", "fifth")
LEAD = Effect(
    "The first player's lead over the dealer",
    first_seat_lead,
    ("first player", "dealer"),
    ("the first player's edge over the dealer", "the dealer's edge over the first player"),
)
OUTCOMES = {
    "even": f"bring every seat within {games(MARGIN)} of that",
    "uneven": "were tried, but leave the seats uneven",
    "undecided": "were tried; whether they level the seats is undecided",
}


class Seats(NamedTuple):
    """Edges are wins above a fair share, by seat."""

    edges: list[Estimate]
    starts: list[int]
    trial: Trial | None  # of those on fresh deals, if they are new

    @property
    def edges_after(self) -> list[Estimate]:
        return seat_edges(self.trial) if self.trial else []

    @property
    def outcome(self) -> str | None:
        return seats_verdict(self.edges_after) if self.edges_after else None


def _seats(cast: Cast) -> Seats:
    edges = seat_edges(cast.mirror)
    starts = given = starts_in(cast.rules, cast.size)
    if seats_verdict(edges) == "uneven":
        starts = head_starts(cast, lambda now: all(abs(each.value) < MARGIN / 2 for each in now))
    fresh = replace(cast.again, rules=with_head_starts(cast.rules, starts))
    return Seats(
        edges, starts, fresh.play([fresh.usual] * cast.size, 2) if starts != given else None
    )


@question
def seats(study: Study) -> Answer:
    """Is any seat favoured?"""
    tables = casts(study)
    found = {size: _seats(cast) for size, cast in tables.items()}
    rules = study.rules
    for each in found.values():
        rules = with_head_starts(rules, each.starts) if each.edges_after else rules
    panels = {
        f"{size} players": {"as they are": each.edges}
        | ({"with head starts": each.edges_after} if each.edges_after else {})
        for size, each in found.items()
    }
    blocks: list[Block] = [
        "All the players are alike, so any difference comes from the seat. Seat 1 starts the game, "
        "and the last seat deals first.",
        Chart(
            "seats",
            "How far each seat is from a fair share",
            [str(seat + 1) for seat in range(max(tables))],
            panels,
            "difference",
            "Seat",
            "Games in 100 above a fair share",
            reference=0,
        ),
        Table(
            "head-starts",
            "Head starts, and the first player's lead over the dealer in games in 100",
            {"Players": "count", "Lead": "difference", "Head starts by seat": "text"}
            | {"Lead with them": "difference", "All seats with them": "text"},
            [_row(tables[size], each) for size, each in found.items()],
            "Head starts are points, and were tried on fresh deals. For a rules file, under "
            f"[deal]: `head_starts = {written(rules[HEAD_STARTS])}`",
            on_page=any(each.trial for each in found.values()),
        ),
    ]
    answer = LEAD.answer([_finding(cast, found[size]) for size, cast in tables.items()], blocks)
    return replace(answer, summary={HEAD_STARTS: rules[HEAD_STARTS]})


def _row(cast: Cast, found: Seats) -> list[Cell]:
    after = found.trial.lead([0], [cast.size - 1], "seat_wins") if found.trial else None
    starts = ", ".join(map(str, found.starts))
    return [cast.size, first_seat_lead(cast), starts, after, found.outcome]


def _name(seat: int, size: int) -> str:
    return "the dealer" if seat == size - 1 else f"the {ORDINALS[seat]} player"


def _finding(cast: Cast, found: Seats) -> Finding:
    size, shares = cast.size, [each.plus(cast.fair) for each in found.edges]
    worst, *_, best = sorted(range(size), key=lambda seat: shares[seat].value)
    verdict, suggestions = seats_verdict(found.edges), []
    headline = {
        "uneven": f"Yes: {_name(best, size)} wins most, {games(shares[best].value)}, and "
        f"{_name(worst, size)} least, {hundred(shares[worst].value)}, where "
        f"{hundred(cast.fair)} is a fair share.",
        "even": f"No: every seat is within {games(MARGIN)} of a fair share.",
        "undecided": f"None clearly is: the seats won from {hundred(shares[worst].value)} to "
        f"{wins(shares[best].value, size)}. Whether they are truly even is undecided.",
    }[verdict]
    if found.outcome:
        starts = f"head starts of {listing(found.starts)} points"
        headline += f" In seat order, {starts} {OUTCOMES[found.outcome]}."
        changes = {HEAD_STARTS: with_head_starts(cast.rules, found.starts)[HEAD_STARTS]}
        command = cast.study.command("ask", "seats", "--players", size, changes=changes)
        aim = "To even the seats, give" if found.outcome == "even" else "For fairer seats, try"
        suggestions = [f"{aim} {starts}, from the first player to the dealer. `{command}`"]
    details = {
        "seats": [{"win_share": each} for each in shares],
        "seats_verdict": verdict,
        "best_seat": best + 1,
        "worst_seat": worst + 1,
        "head_starts": found.starts,
        "head_starts_verdict": found.outcome,
    }
    best_and_worst = {"The best seat": shares[best], "The worst seat": shares[worst]}
    return LEAD.finding(
        cast, headline, details=details, shares=best_and_worst, suggestions=suggestions
    )
