from collections.abc import Sequence
from typing import NamedTuple

from reports.answer import Answer, Block, Cell, Change, Chart, Finding, Table
from reports.experiments.experiment import Experiment, PooledTallies
from reports.experiments.findings import NO_SIDE, Effect, disagreement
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
from reports.text.numbers import ORDINALS, games, hundred, hundreds, listing
from simulator.matches.statistics import MARGIN, Estimate
from simulator.rules.keys import HEAD_STARTS
from simulator.rules.rule_set import written

SIDES = ("first player", "dealer")


def _judge(experiment: Experiment) -> str:
    """By the two ends of the table, unless they leave a favoured seat unmentioned."""
    ends = first_seat_lead(experiment).verdict(*SIDES)
    whole = seats_verdict(seat_edges(experiment.equals))
    return ends if ends in SIDES or whole == "even" else whole


LEAD = Effect(
    "The first player's lead over the dealer",
    first_seat_lead,
    SIDES,
    {
        "first player": "Yes, the first player over the dealer",
        "dealer": "Yes, the dealer over the first player",
        "uneven": "Yes",
        "even": "No",
    },
    ("the first player's edge over the dealer", "the dealer's edge over the first player"),
    judge=_judge,
)


class Seats(NamedTuple):
    """Edges are wins above a fair share, by seat."""

    edges: list[Estimate]
    needs_change: bool
    starts: list[int]
    tallies: PooledTallies | None  # of those on fresh deals, if they are new

    @property
    def edges_after(self) -> list[Estimate]:
        return seat_edges(self.tallies) if self.tallies else []

    @property
    def outcome(self) -> str | None:
        return seats_verdict(self.edges_after) if self.tallies else None


def _gap(edges: Sequence[Estimate]) -> float:
    return max(edges).value - min(edges).value


def _seats(experiment: Experiment) -> Seats:
    edges, rules, size = seat_edges(experiment.equals), experiment.rules, experiment.size
    starts = given = starts_in(rules, size)
    if needs_change := LEAD.verdict(experiment) not in NO_SIDE and _gap(edges) > MARGIN:
        # Start from no head starts: if today's decide all, a point's worth cannot be measured.
        bare = experiment.under(with_head_starts(rules, [0] * size)) if any(given) else experiment
        starts = head_starts(bare, MARGIN / 2)
    fresh = experiment.again.under(with_head_starts(rules, starts))
    return Seats(edges, needs_change, starts, fresh.play_equals(1.25) if starts != given else None)


@question
def seats(study: Study) -> Answer:
    """Is any seat favoured?"""
    experiments = study.experiments
    found = {size: _seats(each) for size, each in experiments.items()}
    rules = study.rules
    for each in found.values():
        rules = with_head_starts(rules, each.starts) if each.tallies else rules
    panels = {
        f"{size} players": {"as they are": each.edges}
        | ({"with head starts": each.edges_after} if each.tallies else {})
        for size, each in found.items()
    }
    title = "How far each seat is from a fair share"
    labels = ("Seat", "Games in 100 above a fair share")
    x = [str(seat + 1) for seat in range(max(experiments))]
    method: list[Block] = [
        "All the players are alike. Seat 1 starts the game, and the last seat deals first."
        + f" For a rules file, under [deal]: `head_starts = {written(rules[HEAD_STARTS])}`"
        * any(each.tallies for each in found.values()),
        Table(
            "head-starts",
            "Head starts, and the first player's lead over the dealer in games in 100",
            {"Players": "count", "Lead": "difference", "Head starts by seat": "text"}
            | {"Lead with them": "difference", "All seats with them": "text"},
            [_row(experiments[size], each) for size, each in found.items()],
            on_page=False,
        ),
    ]
    return LEAD.answer(
        [_finding(each, found[size]) for size, each in experiments.items()],
        [Chart("seats", title, x, panels, "difference", *labels, reference=0)],
        method,
        summary={HEAD_STARTS: rules[HEAD_STARTS]},
    )


def _row(experiment: Experiment, found: Seats) -> list[Cell]:
    after = _lead(found.tallies) if found.tallies else None
    starts = ", ".join(map(str, found.starts))
    return [experiment.size, first_seat_lead(experiment), starts, after, found.outcome]


def _lead(tallies: PooledTallies) -> Estimate:
    return tallies.lead([0], [tallies.replicates[0].players - 1], "seat_wins")


def _name(seat: int, size: int) -> str:
    return "dealer" if seat == size - 1 else f"{ORDINALS[seat]} player"


def _wins(edges: Sequence[Estimate]) -> str:
    return f"{listing(hundreds([each.value + 1 / len(edges) for each in edges]))} games in 100"


def _change(experiment: Experiment, found: Seats) -> Change:
    if not found.tallies or (gain := _gap(found.edges) - _gap(found.edges_after)) <= 0:
        what = "Play one game from each seat, or change who starts."
        return Change(what, "No head starts were found that level the seats.", 0)
    given = starts_in(experiment.rules, experiment.size)
    what = f"Give head starts of {listing(found.starts)} points, from first player to dealer"
    what += f", instead of {listing(given)}." if any(given) else "."
    does = (
        f"On fresh deals that took the gap between the best seat and the worst from "
        f"{games(_gap(found.edges))} to {hundred(_gap(found.edges_after))}"
        f" (give or take {hundred(max(each.half_width for each in found.edges_after))} a seat)"
        f"{', and the seats are still uneven' * (found.outcome == 'uneven')}. "
        + disagreement(experiment, _lead(found.tallies), LEAD.title.lower())
    )
    changes = {HEAD_STARTS: with_head_starts(experiment.rules, found.starts)[HEAD_STARTS]}
    command = experiment.study.command(
        "ask", "seats", "--players", len(found.edges), changes=changes
    )
    return Change(
        what if any(found.starts) else "Drop the head starts.", does.strip(), gain, command
    )


def _finding(experiment: Experiment, found: Seats) -> Finding:
    size, shares = experiment.size, [each.plus(experiment.fair) for each in found.edges]
    worst, *_, best = sorted(range(size), key=lambda seat: shares[seat].value)
    verdict, more = LEAD.verdict(experiment), []
    evidence = f"in the order of play, the seats win {_wins(found.edges)}"
    if verdict not in NO_SIDE and {best, worst} != {0, size - 1}:
        evidence += f", so the {_name(best, size)} wins most and the {_name(worst, size)} least"
    if verdict not in NO_SIDE and not found.needs_change:
        more.append("That is too little to need head starts.")
    details = {
        "seats": [{"win_share": each} for each in shares],
        "seats_verdict": verdict if verdict in NO_SIDE else "uneven",
        "best_seat": best + 1,
        "worst_seat": worst + 1,
        "head_starts": found.starts,
        "head_starts_verdict": found.outcome,
    }
    return LEAD.finding(
        experiment,
        evidence,
        more,
        [experiment.check, experiment.easy],
        details=details,
        shares={"The best seat": shares[best], "The worst seat": shares[worst]},
        changes=[_change(experiment, found)] if found.needs_change else [],
    )
