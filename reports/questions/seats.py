from typing import NamedTuple

from reports.answer import Answer, Block, Cell, Finding, Table
from reports.balancing.remedies import head_starts
from reports.experiments.experiment import Experiment, PooledTallies
from reports.experiments.findings import NO_SIDE, Effect
from reports.experiments.measures import first_seat_lead
from reports.experiments.seating import seat_edges, seats_verdict, starts_in, with_head_starts
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import ORDINALS, listing
from simulator.matches.statistics import MARGIN, Estimate
from simulator.rules.keys import HEAD_STARTS

SIDES = ("first player", "dealer")


def _judge(experiment: Experiment) -> str:
    """By the two ends of the table, unless they leave a favoured seat unmentioned."""
    ends = first_seat_lead(experiment).verdict(*SIDES)
    whole = seats_verdict(seat_edges(experiment.equals))
    return ends if ends in SIDES or whole == "even" else whole


LEAD = Effect(
    "The first player's lead over the last",
    first_seat_lead,
    SIDES,
    {
        "first player": "The first player wins more often than the last",
        "dealer": "The first player wins less often than the last",
        "uneven": "Some seats win more often than others",
        "even": "No seat is favoured",
    },
    judge=_judge,
)


class Remedy(NamedTuple):
    starts: list[int]
    tallies: PooledTallies | None  # of those on fresh deals, if they are new

    @property
    def verdict(self) -> str | None:
        return seats_verdict(seat_edges(self.tallies)) if self.tallies else None


@question
def seats(study: Study) -> Answer:
    """Is any seat favoured?"""
    experiments, rules = study.experiments, study.rules
    remedies = {size: _remedy(each) for size, each in experiments.items()}
    for each in remedies.values():
        rules = with_head_starts(rules, each.starts) if each.tallies else rules
    shares = {size: _shares(each) for size, each in experiments.items()}
    details: list[Block] = [
        "All the players are alike. The first player starts the game, and the last deals first.",
        size_table("seats", "Games won from each seat", shares, "share"),
        Table(
            "head-starts",
            "Head starts, and the first player's lead over the last in games in 100",
            {"Players": "count", "Lead": "difference", "Head starts by seat": "text"}
            | {"Lead with them": "difference", "All seats with them": "text"},
            [_row(experiments[size], each) for size, each in remedies.items()],
            "These suit today's scoring. An edition that changes the scoring may need others.",
        ),
    ]
    return LEAD.answer(
        [_finding(each, remedies[size]) for size, each in experiments.items()],
        [wins_chart(f"wins-{size}", "", each, size) for size, each in shares.items()],
        details,
        summary={HEAD_STARTS: rules[HEAD_STARTS]},
    )


def _shares(experiment: Experiment) -> dict[str, Estimate]:
    names = [f"{each} player" for each in (*ORDINALS[: experiment.size - 1], "last")]
    edges = seat_edges(experiment.equals)
    return {name: edge.plus(experiment.fair) for name, edge in zip(names, edges, strict=True)}


def _needs_change(experiment: Experiment) -> bool:
    edges = seat_edges(experiment.equals)
    return LEAD.verdict(experiment) not in NO_SIDE and max(edges).value - min(edges).value > MARGIN


def _remedy(experiment: Experiment) -> Remedy:
    rules, size = experiment.rules, experiment.size
    given = starts_in(rules, size)
    # Players who start far apart play another game, which says little about an even one.
    without = experiment.under(with_head_starts(rules, [0] * size)) if any(given) else experiment
    starts = head_starts(without) if _needs_change(experiment) else given
    fresh = experiment.again.under(with_head_starts(rules, starts))
    return Remedy(starts, fresh.play_equals(1.25) if starts != given else None)


def _row(experiment: Experiment, remedy: Remedy) -> list[Cell]:
    after = remedy.tallies and remedy.tallies.lead([0], [experiment.size - 1], "seat_wins")
    starts = ", ".join(map(str, remedy.starts))
    return [experiment.size, first_seat_lead(experiment), starts, after, remedy.verdict]


def _suggestion(remedy: Remedy) -> str:
    if not remedy.tallies:
        return "Play one game from each seat, since no head starts were found that level them."
    if not any(remedy.starts):
        return "Drop the head starts."
    return f"Give head starts of {listing(remedy.starts)} points, from first player to last."


def _finding(experiment: Experiment, remedy: Remedy) -> Finding:
    shares, verdict = _shares(experiment), LEAD.verdict(experiment)
    names = list(shares)
    worst, *_, best = sorted(shares, key=shares.__getitem__)
    evidence = []
    if verdict not in NO_SIDE and {best, worst} != {names[0], names[-1]}:
        evidence.append(f"Counting every seat, the {best} won most, and the {worst} least.")
    if verdict not in NO_SIDE and not _needs_change(experiment):
        evidence.append("The difference is too small to need head starts.")
    details = {
        "seats": [{"win_share": each} for each in shares.values()],
        "seats_verdict": verdict if verdict in NO_SIDE else "uneven",
        "best_seat": names.index(best) + 1,
        "worst_seat": names.index(worst) + 1,
        "head_starts": remedy.starts,
        "head_starts_verdict": remedy.verdict,
    }
    return LEAD.finding(
        experiment,
        evidence,
        [experiment.check, experiment.easy],
        details=details,
        suggestions=[_suggestion(remedy)] if _needs_change(experiment) else [],
    )
