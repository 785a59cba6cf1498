from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.measures import half_way, leader_wins
from reports.method.study import Study
from reports.question import question
from reports.words import percents, size_labels, span
from simulator.matches.tallies import MAX_MARGIN
from simulator.statistics import median, proportion

CLOSE = 10  # points


@question
def comebacks(study: Study) -> Answer:
    """Can a player come back from behind?"""
    mirrors = {size: study.mirror(size) for size in study.sizes}
    leaders = {
        size: [leader_wins(mirror, played + 1) for played in range(study.rules.rounds(size))]
        for size, mirror in mirrors.items()
    }
    middle = {size: leaders[size][half_way(study.rules, size) - 1] for size in study.sizes}
    overturned = [proportion(each["chests_decided"], each.games) for each in mirrors.values()]
    margins = [median(each["margins"]) for each in mirrors.values()]
    close = [
        proportion(each["margins"][: CLOSE + 1].sum(), each.games) for each in mirrors.values()
    ]
    typical = [each.value for each in margins]
    beyond = " or more" * (max(typical) == MAX_MARGIN)
    text = (
        f"The half-way leader wins {percents(middle.values())} of games, and the chests overturn "
        f"the last round's leader in {percents(overturned)}. A typical winner is "
        f"{span(typical, digits=0)} points{beyond} ahead."
    )
    if all(len(each) == 1 for each in leaders.values()):
        text = f"These rules make one round, so half-way is its end. {text}"
    blocks: list[Block] = [
        "All the players are alike. The leader is whoever has most points on the track, which "
        "leaves out the cities until the chests are opened.",
        Chart(
            "leaders",
            f"The half-way leader goes on to win {percents(middle.values())} of games",
            range(1, max(map(len, leaders.values())) + 1),
            {"": dict(zip(size_labels(leaders), leaders.values(), strict=True))},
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
            list(zip(study.sizes, middle.values(), overturned, margins, close, strict=True)),
        ),
    ]
    edges = {size: each.plus(-1 / size) for size, each in middle.items()}
    findings = [
        Finding(
            size,
            edge.verdict("leader", "chasers"),
            edge,
            {"chests_overturn": chests, "median_margin": margin},
        )
        for (size, edge), chests, margin in zip(edges.items(), overturned, margins, strict=True)
    ]
    return Answer(text, findings, blocks)
