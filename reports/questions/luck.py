import math
from dataclasses import replace

import numpy as np

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.measures import SLIPS, careful
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import PLAYERS, counted, games
from simulator.matches.statistics import Estimate

CERTAINTY = 0.95
MOST_GAMES = 2000
EDGE = Effect(
    "The careful player's wins above a fair share",
    lambda each: careful(each).plus(-each.fair),
    ("skill", "carelessness"),
    {
        "skill": "Careful play wins more often",
        "carelessness": "Careless play wins more often",
        "even": "Careful play hardly helps",
    },
)


@question
def luck(study: Study) -> Answer:
    """How much is luck: how often does the better player win?"""
    experiments = study.experiments
    ladders = {size: _ladder(each) for size, each in experiments.items()}
    details: list[Block] = [
        "In each line, one player sits at a table of another kind. Greedy players go for this "
        "round's points. Careless ones are all-rounders who make one move in five at random.",
        size_table("ladder", "Games won", ladders, "share"),
        Table(
            "games-to-tell",
            "How many games it takes to tell",
            {"Players": "count", "Step": "text", "Games won": "share", "Games to tell": "count"},
            [
                [size, step, won, _games_needed(won, size)]
                for size, ladder in ladders.items()
                for step, won in ladder.items()
            ],
            "After that many games, the better player is ahead of a given rival "
            f"{CERTAINTY:.0%} of the time. A question mark means over {MOST_GAMES:,}.",
        ),
    ]
    charts = [_chart(each) for each in experiments.values()]
    return EDGE.answer(list(map(_finding, experiments.values())), charts, details)


def _chart(experiment: Experiment) -> Chart:
    won, size = careful(experiment), experiment.size
    bars = {"the careful player": won, "each careless rival": won.short_of(1).times(1 / (size - 1))}
    return wins_chart(f"wins-{size}", "", bars, size)


def _ladder(experiment: Experiment) -> dict[str, Estimate]:
    study = experiment.study
    learned, heuristic = (replace(experiment, level=level) for level in ("learned", "heuristic"))
    random, greedy = (study.player(name, experiment.size) for name in ("random", "greedy"))
    steps = {
        "careful, among careless players": careful(experiment),
        "careless, among greedy players": experiment.wins(experiment.but(slips=SLIPS), 0.2, greedy),
        "greedy, among random players": experiment.wins(greedy, 0.2, random),
        f"strong, among {PLAYERS['heuristic']}": heuristic.wins(learned.usual, 0.2),
    }
    if study.effort == "deep":
        search = study.player("search", experiment.size)
        steps[f"looking ahead, among {PLAYERS['heuristic']}"] = heuristic.wins(search, 0.6)
    return steps


def _finding(experiment: Experiment) -> Finding:
    won = careful(experiment)
    needed = games_to_tell(won.value, experiment.size)
    telling = counted(int(needed), "game") if needed < math.inf else f"over {MOST_GAMES:,} games"
    evidence = [
        "A careless player makes one move in five at random.",
        f"Among such rivals, a careful player wins {games(won.value)}.",
        f"It takes {telling} to be fairly sure who is better.",
    ]
    return EDGE.finding(experiment, evidence, details={"games_to_tell": needed})


def _games_needed(won: Estimate, size: int) -> Estimate:
    return Estimate(*(games_to_tell(each, size) for each in (won.value, won.high, won.low)))


def games_to_tell(won: float, size: int) -> float:
    """Follows the exact distribution of the lead in wins over one rival, game by game."""
    rival = (1 - won) / (size - 1)
    lead = np.ones(1)
    for played in range(1, MOST_GAMES + 1):
        lead = np.convolve(lead, [rival, 1 - won - rival, won])
        if lead[played + 1 :].sum() >= CERTAINTY:
            return played
    return math.inf
