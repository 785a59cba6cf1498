from reports.answer import Answer, Block, Cell, Sized, Table
from reports.experiments.experiment import Experiment
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import SOURCE_WORDS, points
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.score_histograms import SCORE_BINS, TOTAL, WINNER, score_edges
from simulator.matches.statistics import quantile

Ranges = dict[str, list[int]]  # by part of the score
RANGE = {"low": 0.05, "typical": 0.5, "high": 0.95}
WINNERS = "winner's score"
PARTS = {"final score": TOTAL, WINNERS: WINNER} | {
    f"from {SOURCE_WORDS[name]}": index for index, name in enumerate(SOURCE_NAMES)
}


@question
def scores(study: Study) -> Answer:
    """Are your scores usual?"""
    front: list[Block] = []
    blocks: list[Block] = []
    summary = []
    for size, experiment in study.experiments.items():
        ranges, easy = _ranges(experiment), _ranges(experiment.easy)
        low, typical, high = ranges["final score"]
        text = (
            f"A typical player ends on {points(typical)}, and 9 in 10 between {low:,} and "
            f"{high:,}. A typical winner has about {ranges[WINNERS][1]:,}."
        )
        if experiment.easy is not experiment:
            low, typical, high = easy["final score"]
            text += f" Easy players typically end on {typical:,}, and between {low:,} and {high:,}."
        front.append(Sized(size, [text]))
        blocks.append(Sized(size, [_table(experiment, ranges, easy)]))
        summary.append({"players": size, **_keyed(ranges), "levels": {"easy": _keyed(easy)}})
    return Answer("", blocks=blocks, summary={"scores": summary}, front=front)


def _ranges(experiment: Experiment) -> Ranges:
    counts = experiment.equals.total("final_points")
    return {
        name: [_rounded(quantile(counts[index], score_edges(), part)) for part in RANGE.values()]
        for name, index in PARTS.items()
        if index >= TOTAL or counts[index, SCORE_BINS] < counts[index].sum()
    }


def _rounded(score: int) -> int:
    """Large scores are counted in wide bins, so only two of their digits are known."""
    return score if abs(score) < 1000 else int(float(f"{score:.2g}"))


def _keyed(ranges: Ranges) -> dict[str, dict[str, int]]:
    return {
        name.replace(" ", "_").replace("'s", ""): dict(zip(RANGE, each, strict=True))
        for name, each in ranges.items()
    }


def _table(experiment: Experiment, ranges: Ranges, easy: Ranges) -> Table:
    columns = {"Points": "text"} | {name.capitalize(): "count" for name in RANGE}
    rows: list[list[Cell]] = [[name.capitalize(), *each] for name, each in ranges.items()]
    if experiment.easy is not experiment:
        columns |= {f"Easy: {name}": "count" for name in RANGE}
        rows = [[*row, *easy.get(n, [0] * len(RANGE))] for row, n in zip(rows, ranges, strict=True)]
    note = "One in 20 lies below the low end, and one in 20 above the high end."
    return Table(f"range-{experiment.size}", "One player's points in one game", columns, rows, note)
