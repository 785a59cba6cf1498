import math
from dataclasses import replace

import numpy as np

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.measures import SLIPS, careful
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import counted, percent, wins
from simulator.matches.statistics import Estimate

CERTAINTY = 0.95
MOST_GAMES = 2000
EDGE = Effect(
    "The careful player's wins above a fair share",
    lambda each: careful(each).plus(-each.fair),
    ("skill", "carelessness"),
    {"skill": "Skill tells", "carelessness": "Carelessness pays", "even": "Care hardly helps"},
    above_fair=1,
)


@question
def luck(study: Study) -> Answer:
    """How much is luck: how often does the better player win?"""
    experiments = study.experiments
    ladders = {size: _ladder(each) for size, each in experiments.items()}
    steps = list(ladders[study.main_size])
    chart = Chart(
        "ladder",
        "What one player wins at a table of another kind",
        steps,
        {"": {f"{size} players": list(each.values()) for size, each in ladders.items()}},
        y_label="Games won",
        kind="rows",
    )
    method: list[Block] = [
        "Random players move at random, greedy ones go for this round's points, and careless ones "
        "are all-rounders with one move in five made at random."
        + " Search is a simpler player that looks ahead."
        * (study.effort == "deep"),
        Table(
            "games-to-tell",
            "How many games it takes to tell",
            {"Players": "count", "Step": "text", "Games won": "share", "Games to tell": "count"},
            [
                [size, step, ladder[step], _games_needed(ladder[step], size)]
                for size, ladder in ladders.items()
                for step in steps
            ],
            "After that many games, the better player is ahead of a given rival "
            f"{percent(CERTAINTY)} of the time. A question mark means over {MOST_GAMES:,}.",
        ),
    ]
    return EDGE.answer(list(map(_finding, experiments.values())), [chart], method)


def _ladder(experiment: Experiment) -> dict[str, Estimate]:
    study = experiment.study
    learned, simpler = (replace(experiment, level=level) for level in ("learned", "heuristic"))
    random, greedy = (study.player(name, experiment.size) for name in ("random", "greedy"))
    steps = {
        "greedy among random": experiment.wins(greedy, 1 / 5, random),
        "careless among greedy": experiment.wins(experiment.but(slips=SLIPS), 1 / 5, greedy),
        "careful among careless": careful(experiment),
        "learned among simpler": simpler.wins(learned.usual, 1 / 5),
    }
    if study.effort == "deep":
        steps["search among simpler"] = simpler.wins(study.player("search", experiment.size), 0.6)
    return steps


def _finding(experiment: Experiment) -> Finding:
    won = careful(experiment)
    needed = games_to_tell(won.value, experiment.size)
    telling = counted(int(needed), "game") if needed < math.inf else f"over {MOST_GAMES:,} games"
    return EDGE.finding(
        experiment,
        "among rivals who make one move in five at random, a careful player wins "
        + wins(won.value, experiment.size),
        [f"It takes {telling} to tell that player from a careless one."],
        details={"games_to_tell": needed},
        shares={"Careful among careless": won},
    )


def _games_needed(won: Estimate, size: int) -> Estimate:
    return Estimate(*(games_to_tell(each, size) for each in (won.value, won.high, won.low)))


def games_to_tell(won: float, size: int) -> float:
    """Follows the exact distribution of the lead in wins over one rival, game by game."""
    rival = (1 - won) / (size - 1)
    lead = np.ones(1)
    for games in range(1, MOST_GAMES + 1):
        lead = np.convolve(lead, [rival, 1 - won - rival, won])
        if lead[games + 1 :].sum() >= CERTAINTY:
            return games
    return math.inf
