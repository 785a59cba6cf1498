from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.measures import CLOSE, close_games, leader_wins
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import games, points, size_labels, wins
from simulator.matches.statistics import Estimate, across, median, proportion
from simulator.matches.tallies import MAX_MARGIN
from simulator.plugins.house_rule import scores_the_end

EDGE = Effect(
    "The half-way leader's wins above a fair share",
    lambda each: leader_wins(each).plus(-each.fair),
    ("leader", "chasers"),
    {"leader": "Leading helps", "chasers": "Chasing helps", "even": "Leading hardly helps"},
    above_fair=1,
)


@question
def comebacks(study: Study) -> Answer:
    """Can a player come back from behind?"""
    experiments = study.experiments
    leaders = [
        [leader_wins(each, played + 1) for played in range(study.rules.rounds(size))]
        for size, each in experiments.items()
    ]
    blocks: list[Block] = [
        Chart(
            "leaders",
            "How often the leader goes on to win",
            range(1, max(map(len, leaders)) + 1),
            {"": dict(zip(size_labels(experiments), leaders, strict=True))},
            x_label="Leader after round",
            y_label="Games won",
            kind="lines",
        ),
    ]
    method: list[Block] = [
        "All the players are alike. The leader has most points on the track, which leaves out the "
        f"chests{' and all other scoring at the end' * scores_the_end(study.rules)}.",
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
                [
                    size,
                    leader_wins(experiment),
                    _overturned(experiment),
                    _margin(experiment),
                    close_games(experiment),
                ]
                for size, experiment in experiments.items()
            ],
        ),
    ]
    return EDGE.answer(list(map(_finding, experiments.values())), blocks, method)


def _overturned(experiment: Experiment) -> Estimate:
    return experiment.equals.fraction(
        lambda tally: proportion(tally["chests_decided"], tally.games)
    )


def _margin(experiment: Experiment) -> Estimate:
    """Margins are counted up to a limit. Beyond it, only the median's lower end is known."""
    medians = [median(tally["margins"]) for tally in experiment.equals.replicates]
    if any(each.high > MAX_MARGIN for each in medians):
        return median(experiment.equals.total("margins"))._replace(high=float("inf"))
    return across(medians).within(0, MAX_MARGIN)


def _finding(experiment: Experiment) -> Finding:
    leader, overturned = leader_wins(experiment), _overturned(experiment)
    margin, end = _margin(experiment), " and the end scoring" * scores_the_end(experiment.rules)
    more = [
        f"The chests{end} overturn the last leader in {games(overturned.value)}.",
        f"A typical winner is {points(margin.value)}{' or more' * (margin.value == MAX_MARGIN)} "
        "ahead.",
        "With one round, half-way is its end." * (experiment.rules.rounds(experiment.size) == 1),
    ]
    return EDGE.finding(
        experiment,
        f"the half-way leader wins {wins(leader.value, experiment.size)}",
        more,
        details={"chests_overturn": overturned, "median_margin": margin},
        shares={"Leading half-way": leader},
    )
