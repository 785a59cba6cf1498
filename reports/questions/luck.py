import math
from itertools import pairwise

import numpy as np

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.measures import SLIPS
from reports.method.study import Study
from reports.question import question
from reports.words import percent, percents, plural, span
from simulator.statistics import Estimate, share

CARELESS = f"balanced:slips={SLIPS}"
LADDER = {"random": "random", "greedy": "greedy", "careless": CARELESS, "balanced": "balanced"}
CERTAINTY = 0.95
MOST_GAMES = 2000


@question
def luck(study: Study) -> Answer:
    """How much is luck: how often does the better player win?"""
    ladder = LADDER | ({"search": "search"} if study.effort == "deep" else {})
    steps = {
        f"{better} among {worse}": (ladder[better], ladder[worse])
        for worse, better in pairwise(ladder)
    }
    shares = {
        name: {size: _share(study, size, *pair) for size in study.sizes}
        for name, pair in steps.items()
    }
    careful = shares["balanced among careless"]
    needed = [games_to_tell(each.value, size) for size, each in careful.items()]
    telling = plural(span(needed, digits=0), "game")
    if max(needed) == math.inf:
        telling = f"over {MOST_GAMES:,} games at some table sizes"
    fair = span((1 / size for size in study.sizes), 100, "%")
    text = (
        f"A careful player wins {percents(careful.values())} of games against players who make one "
        f"move in five at random, where a fair share is {fair}. It takes {telling} to tell them "
        "apart."
    )
    every_step = percents(each for row in shares.values() for each in row.values())
    blocks: list[Block] = [
        "Each player of the ladder sits at a table of the one below. `random` moves at random, "
        "`greedy` goes for this round's points, `balanced` plans for the final score, and "
        "`careless` is `balanced` with one move in five at random. `search` looks ahead"
        + ("." if "search" in ladder else "; it is slow, and plays only at `--effort deep`."),
        Chart(
            "ladder",
            f"A player one step up the ladder wins {every_step} of games",
            list(steps),
            {"": {f"{n} players": [row[n] for row in shares.values()] for n in study.sizes}},
            y_label="Games won by the better player",
            kind="rows",
        ),
        Table(
            "games-to-tell",
            "How many games it takes to tell",
            {"Step": "text", "Players": "count", "Games won": "share", "Games to tell": "count"},
            [
                [name, size, each, _games_needed(each, size)]
                for name, row in shares.items()
                for size, each in row.items()
            ],
            "After that many games, the better player has more wins than a given rival "
            f"{percent(CERTAINTY)} of the time. A question mark is more than {MOST_GAMES:,}.",
        ),
    ]
    edges = {size: each.plus(-1 / size) for size, each in careful.items()}
    findings = [
        Finding(size, edge.verdict("skill", "carelessness"), edge, {"games_to_tell": games})
        for (size, edge), games in zip(edges.items(), needed, strict=True)
    ]
    return Answer(text, findings, blocks)


def _share(study: Study, size: int, better: str, worse: str) -> Estimate:
    match = study.among(better, worse, size)
    return share(study.play([match], 1 / 2 if worse == CARELESS else 1 / 10)[0], 0)


def _games_needed(wins: Estimate, size: int) -> Estimate:
    return Estimate(*(games_to_tell(each, size) for each in (wins.value, wins.high, wins.low)))


def games_to_tell(wins: float, size: int) -> float:
    """Follows the exact distribution of the lead in wins over one rival, game by game."""
    rival = (1 - wins) / (size - 1)
    lead = np.ones(1)
    for games in range(1, MOST_GAMES + 1):
        lead = np.convolve(lead, [rival, 1 - wins - rival, wins])
        if lead[games + 1 :].sum() >= CERTAINTY:
            return games
    return math.inf
