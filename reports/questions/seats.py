from dataclasses import replace
from typing import NamedTuple

from reports.answer import Answer, Block, Cell, Chart, Finding, Table
from reports.experiments.experiment import Experiment, PooledTallies, experiments_of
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
    tallies: PooledTallies | None  # of those on fresh deals, if they are new

    @property
    def edges_after(self) -> list[Estimate]:
        return seat_edges(self.tallies) if self.tallies else []

    @property
    def outcome(self) -> str | None:
        return seats_verdict(self.edges_after) if self.edges_after else None


def _seats(experiment: Experiment) -> Seats:
    edges = seat_edges(experiment.mirror)
    starts = given = starts_in(experiment.rules, experiment.size)
    if seats_verdict(edges) == "uneven":
        starts = head_starts(experiment, MARGIN / 2)
    fresh = experiment.again.under(with_head_starts(experiment.rules, starts))
    return Seats(edges, starts, fresh.play_equals(2) if starts != given else None)


@question
def seats(study: Study) -> Answer:
    """Is any seat favoured?"""
    experiments = experiments_of(study)
    found = {size: _seats(each) for size, each in experiments.items()}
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
            [str(seat + 1) for seat in range(max(experiments))],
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
            [_row(experiments[size], each) for size, each in found.items()],
            "Head starts are points, and were tried on fresh deals. For a rules file, under "
            f"[deal]: `head_starts = {written(rules[HEAD_STARTS])}`",
            on_page=any(each.tallies for each in found.values()),
        ),
    ]
    answer = LEAD.answer(
        [_finding(each, found[size]) for size, each in experiments.items()], blocks
    )
    return replace(answer, summary={HEAD_STARTS: rules[HEAD_STARTS]})


def _row(experiment: Experiment, found: Seats) -> list[Cell]:
    after = found.tallies.lead([0], [experiment.size - 1], "seat_wins") if found.tallies else None
    starts = ", ".join(map(str, found.starts))
    return [experiment.size, first_seat_lead(experiment), starts, after, found.outcome]


def _name(seat: int, size: int) -> str:
    return "the dealer" if seat == size - 1 else f"the {ORDINALS[seat]} player"


def _finding(experiment: Experiment, found: Seats) -> Finding:
    size, shares = experiment.size, [each.plus(experiment.fair) for each in found.edges]
    worst, *_, best = sorted(range(size), key=lambda seat: shares[seat].value)
    verdict, suggestions = seats_verdict(found.edges), []
    headline = {
        "uneven": f"Yes: {_name(best, size)} wins most, {games(shares[best].value)}, and "
        f"{_name(worst, size)} least, {hundred(shares[worst].value)}, where "
        f"{hundred(experiment.fair)} is a fair share.",
        "even": f"No: every seat is within {games(MARGIN)} of a fair share.",
        "undecided": f"None clearly is: the seats won from {hundred(shares[worst].value)} to "
        f"{wins(shares[best].value, size)}. Whether they are truly even is undecided.",
    }[verdict]
    if found.outcome:
        starts = f"head starts of {listing(found.starts)} points"
        headline += f" In seat order, {starts} {OUTCOMES[found.outcome]}."
        changes = {HEAD_STARTS: with_head_starts(experiment.rules, found.starts)[HEAD_STARTS]}
        command = experiment.study.command("ask", "seats", "--players", size, changes=changes)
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
        experiment, headline, details=details, shares=best_and_worst, suggestions=suggestions
    )
