from reports.answer import Answer, Block, Cell, Chart, Fold, ForSize, Heading, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import text_of
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import PLAYERS, SOURCE_WORDS, points
from simulator.engine.cards import SOURCE_NAMES
from simulator.matches.score_histograms import SCORE_BINS, TOTAL, WINNER, score_edges
from simulator.matches.statistics import Estimate, quantile

Ranges = dict[str, list[int]]  # by part of the score
RANGE = {"low": 0.05, "typical": 0.5, "high": 0.95}
FINAL, WINNERS = "final score", "winner's score"
PARTS = {FINAL: TOTAL, WINNERS: WINNER} | {
    f"from {SOURCE_WORDS[name]}": index for index, name in enumerate(SOURCE_NAMES)
}


@question
def scores(study: Study) -> Answer:
    """Are your scores usual?"""
    highlights, brief, tables, texts, summary = [], [], [], {}, []
    for size, experiment in study.experiments.items():
        ranges, easy = _ranges(experiment), _ranges(experiment.easy)
        low, _, high = ranges[FINAL]
        title = f"Most final scores lie between {low:,} and {high:,}"
        winner = f"A typical winner has about {points(ranges[WINNERS][1])}."
        texts[size] = f"{title}. {winner}"
        highlights.append(ForSize(size, [_chart(size, title, winner, ranges)]))
        brief.append(ForSize(size, [Heading(title), winner]))
        tables.append(ForSize(size, [_table(experiment, ranges, easy)]))
        summary.append({"players": size, **_keyed(ranges), "levels": {"easy": _keyed(easy)}})
    return Answer(
        text_of(texts),
        blocks=[Fold("Details", tables)],
        summary={"scores": summary},
        highlights=highlights,
        brief=brief,
    )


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


def _chart(size: int, title: str, note: str, ranges: Ranges) -> Chart:
    series = {"points": [Estimate(typical, low, high) for low, typical, high in ranges.values()]}
    note = f"{note} The “from” rows are for all players. A line covers 90% of the scores."
    name, x = f"usual-{size}", list(ranges)
    return Chart(name, title, x, {"": series}, "count", "", "Points", "intervals", note=note)


def _table(experiment: Experiment, ranges: Ranges, easy: Ranges) -> Block:
    columns = {"Points": "text"} | {name.capitalize(): "count" for name in RANGE}
    rows: list[list[Cell]] = [[name.capitalize(), *each] for name, each in ranges.items()]
    if experiment.easy is not experiment:
        columns |= {f"{PLAYERS['easy'].capitalize()}: {name}": "count" for name in RANGE}
        rows = [[*row, *easy.get(n, [0] * len(RANGE))] for row, n in zip(rows, ranges, strict=True)]
    note = "One in 20 lies below the low end, and one in 20 above the high end."
    return Table(f"range-{experiment.size}", "One player's points in one game", columns, rows, note)
