from reports.answer import Answer, Block, Cell, Sized, Table
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.study import Study
from reports.question import question
from reports.words import SOURCE_WORDS, figure, points
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.score_histograms import SCORE_BINS, TOTAL, WINNER, score_edges
from simulator.matches.statistics import quantile

RANGE = {"low": 0.05, "typical": 0.5, "high": 0.95}
PARTS = {"final score": TOTAL, "winner's score": WINNER} | {
    f"from {SOURCE_WORDS[name]}": index for index, name in enumerate(SOURCE_NAMES)
}


@question
def scores(study: Study) -> Answer:
    """Are your scores usual?"""
    front: list[Block] = []
    blocks: list[Block] = []
    summary = []
    for size, experiment in experiments_of(study).items():
        ranges = _ranges(experiment)
        low, typical, high = ranges["final score"]
        front.append(
            Sized(
                size,
                [
                    f"A typical player ends on {points(typical)}, and 9 in 10 between "
                    f"{figure(low, 'count')} and {figure(high, 'count')}. A typical winner has "
                    f"{figure(ranges[list(PARTS)[1]][1], 'count')}."
                ],
            )
        )
        blocks.append(Sized(size, [_table(experiment, ranges)]))
        named = {name: dict(zip(RANGE, each, strict=True)) for name, each in ranges.items()}
        summary.append(
            {
                "players": size,
                **{n.replace(" ", "_").replace("'s", ""): each for n, each in named.items()},
            }
        )
    return Answer("", blocks=blocks, summary={"scores": summary}, front=front)


def _ranges(experiment: Experiment) -> dict[str, list[int]]:
    counts = experiment.mirror.total("final_points")
    return {
        name: [quantile(counts[index], score_edges(), part) for part in RANGE.values()]
        for name, index in PARTS.items()
        if index >= TOTAL or counts[index, SCORE_BINS] < counts[index].sum()
    }


def _table(experiment: Experiment, ranges: dict[str, list[int]]) -> Table:
    rows: list[list[Cell]] = [[name.capitalize(), *each] for name, each in ranges.items()]
    note = (
        "One in 20 lies below the low end, and one in 20 above the high end. These are computer "
        "players' scores: no human play was measured."
    )
    columns = {"Points": "text"} | {name.capitalize(): "count" for name in RANGE}
    return Table(f"range-{experiment.size}", "One player's points in one game", columns, rows, note)
