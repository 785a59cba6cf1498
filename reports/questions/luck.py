import math

import numpy as np

from reports.answer import Answer, Chart, Finding
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.measures import careful
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.question import question
from reports.text.numbers import counted, games

CERTAINTY = 0.95
MOST_GAMES = 2000
METHOD = (
    f"Fairly sure means that the careful player is then ahead of a given rival {CERTAINTY:.0%} of "
    "the time. The command tournament ranks more kinds of player."
)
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
    charts = [_chart(each) for each in experiments.values()]
    return EDGE.answer(list(map(_finding, experiments.values())), charts, [METHOD])


def _chart(experiment: Experiment) -> Chart:
    won, size = careful(experiment), experiment.size
    bars = {"the careful player": won, "each careless rival": won.short_of(1).times(1 / (size - 1))}
    return wins_chart(f"wins-{size}", "", bars, size)


def _finding(experiment: Experiment) -> Finding:
    won = careful(experiment)
    needed = games_to_tell(won.value, experiment.size)
    telling = counted(int(needed), "game") if needed < math.inf else f"over {MOST_GAMES:,} games"
    evidence = [
        "A careless player makes one move in five at random.",
        f"Among such rivals, a careful player wins {games(won.value)}.",
        f"It takes {telling} to be fairly sure who is better.",
    ]
    shares = {"is careful, among careless players": won}
    return EDGE.finding(experiment, evidence, details={"games_to_tell": needed}, shares=shares)


def games_to_tell(won: float, size: int) -> float:
    """Follows the exact distribution of the lead in wins over one rival, game by game."""
    rival = (1 - won) / (size - 1)
    lead = np.ones(1)
    for played in range(1, MOST_GAMES + 1):
        lead = np.convolve(lead, [rival, 1 - won - rival, won])
        if lead[played + 1 :].sum() >= CERTAINTY:
            return played
    return math.inf
