from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Cast, casts
from reports.experiments.findings import Effect
from reports.experiments.measures import CLOSE, close_games, leader_wins
from reports.experiments.study import Study
from reports.question import question
from reports.words import hundred, points, size_labels, wins
from simulator.matches.statistics import Estimate, across, median, proportion
from simulator.matches.tallies import MAX_MARGIN

EDGE = Effect(
    "The half-way leader's wins above a fair share",
    lambda cast: leader_wins(cast).plus(-cast.fair),
    ("leader", "chasers"),
    ("the half-way leader's edge", "the chasers' edge"),
)


@question
def comebacks(study: Study) -> Answer:
    """Can a player come back from behind?"""
    tables = casts(study)
    leaders = [
        [leader_wins(cast, played + 1) for played in range(study.rules.rounds(size))]
        for size, cast in tables.items()
    ]
    blocks: list[Block] = [
        "All the players are alike. The leader is whoever has most points on the track, which "
        "leaves out the cities until the chests are opened.",
        Chart(
            "leaders",
            "How often the leader goes on to win",
            range(1, max(map(len, leaders)) + 1),
            {"": dict(zip(size_labels(tables), leaders, strict=True))},
            x_label="Leader after round",
            y_label="Games won",
            kind="lines",
        ),
        Table(
            "finishes",
            "How games end",
            {
                "Players": "count",
                "Half-way leader wins": "share",
                "Chests overturn the leader": "share",
                "Median margin": "count",
                f"Won by {CLOSE} points or fewer": "share",
            },
            [
                [size, leader_wins(cast), _overturned(cast), _margin(cast), close_games(cast)]
                for size, cast in tables.items()
            ],
        ),
    ]
    return EDGE.answer(list(map(_finding, tables.values())), blocks)


def _overturned(cast: Cast) -> Estimate:
    return cast.mirror.fraction(lambda tally: proportion(tally["chests_decided"], tally.games))


def _margin(cast: Cast) -> Estimate:
    """Margins are counted up to a limit. Beyond it, only the median's lower end is known."""
    medians = [median(tally["margins"]) for tally in cast.mirror.tallies]
    if any(each.high > MAX_MARGIN for each in medians):
        return median(cast.mirror.total("margins"))._replace(high=float("inf"))
    return across(medians).within(0, MAX_MARGIN)


def _finding(cast: Cast) -> Finding:
    leader, overturned, margin = leader_wins(cast), _overturned(cast), _margin(cast)
    headline = (
        f"The half-way leader wins {wins(leader.value, cast.size)}, and the chests overturn the "
        f"last round's leader in {hundred(overturned.value)}. A typical winner is "
        f"{points(margin.value)}{' or more' * (margin.value == MAX_MARGIN)} ahead."
    )
    if cast.rules.rounds(cast.size) == 1:
        headline = f"These rules make one round, so half-way is its end. {headline}"
    details = {"chests_overturn": overturned, "median_margin": margin}
    return EDGE.finding(cast, headline, details=details, shares={"Leading half-way": leader})
