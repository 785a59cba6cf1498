from dataclasses import replace

from reports.answer import Answer, Block, Cell, Finding, ForSize
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.measures import CLOSE, close_games, leader_wins
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import games
from simulator.matches.statistics import Estimate, across, median, proportion
from simulator.matches.tallies import MAX_MARGIN

MOST_BARS = 10
EDGE = Effect(
    "The half-way leader's wins above a fair share",
    lambda each: leader_wins(each).plus(-each.fair),
    ("leader", "chasers"),
    {
        "leader": "An early lead helps",
        "chasers": "It is better to be behind half-way",
        "even": "An early lead hardly helps",
    },
)


@question
def comebacks(study: Study) -> Answer:
    """Can a player come back from behind?"""
    experiments = study.experiments
    leaders = {size: _leaders(each) for size, each in experiments.items()}
    charts = []
    for size, shares in leaders.items():
        step = -(-len(shares) // MOST_BARS)
        bars = dict(list(shares.items())[step - 1 :: step])
        charts.append(wins_chart(f"wins-{size}", "", bars, size))
    finishes = {size: _finish(each) for size, each in experiments.items()}
    table = size_table("finishes", "How games end", finishes, "share")
    details: list[Block] = [
        "All the players are alike. The leader has most points so far, which leaves out the chests "
        "and all other scoring at the end.",
        replace(table, columns={**table.columns, "Median margin": "count"}),
        size_table("leaders", "How often the leader goes on to win", leaders, "share"),
    ]
    brief = [ForSize(size, [_half_way(each)]) for size, each in experiments.items()]
    return EDGE.answer(list(map(_finding, experiments.values())), charts, details, brief=brief)


def _leaders(experiment: Experiment) -> dict[str, Estimate]:
    rounds = range(1, experiment.rules.rounds(experiment.size) + 1)
    return {f"leader after round {played}": leader_wins(experiment, played) for played in rounds}


def _finish(experiment: Experiment) -> dict[str, Cell]:
    return {
        "Half-way leader wins": leader_wins(experiment),
        "The final scoring overturns the leader": _overturned(experiment),
        f"Won by {CLOSE} points or fewer": close_games(experiment),
        "Median margin": _margin(experiment),
    }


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


def _half_way(experiment: Experiment) -> str:
    return f"Whoever leads half-way goes on to win {games(leader_wins(experiment).value)}."


def _finding(experiment: Experiment) -> Finding:
    evidence = [
        _half_way(experiment),
        "Cities score only after the last round, so any leader can still lose.",
    ]
    if experiment.rules.rounds(experiment.size) == 1:
        evidence.append("With one round, half-way is its end.")
    details = {"chests_overturn": _overturned(experiment), "median_margin": _margin(experiment)}
    return EDGE.finding(experiment, evidence, details=details)
