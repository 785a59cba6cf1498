from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.statistics import Estimate, proportion, share
from reports.method.study import Study
from reports.question import question
from reports.words import grouped, listing, percents, share_points, size_labels, with_players


@question
def timing(study: Study) -> Answer:
    """When should the follower go down?"""
    fixed = {
        size: _always_on(study, size, range(1, study.rules.hand(size) + 2)) for size in study.sizes
    }
    best = {size: shares.index(max(shares)) + 1 for size, shares in fixed.items()}
    retried = {size: _always_on(study, size, [turn], "again")[0] for size, turn in best.items()}
    habits = {size: _habits(study, size) for size in study.sizes}
    usual = {size: f"turn {shares.index(max(shares)) + 1}" for size, shares in habits.items()}
    costs = {
        size: [each.times(-1).plus(1 / size) for each in (shares[0], retried[size], shares[-1])]
        for size, shares in fixed.items()
    }
    first, any_fixed, last = zip(*costs.values(), strict=True)
    when = listing(f"{turn} {with_players(sizes)}" for turn, sizes in grouped(usual).items())
    advice = "Watch the rows, not the clock" if all(each.sign > 0 for each in any_fixed) else ""
    text = (
        f"{advice + ': even the' if advice else 'The'} best fixed turn costs {share_points(any_fixed)}. "
        f"Good players most often claim on {when}. Always claiming first wins "
        f"{percents(shares[0] for shares in fixed.values())} of games, and always claiming last "
        f"{percents(shares[-1] for shares in fixed.values())}."
    )
    turns = range(1, max(map(len, fixed.values())) + 1)
    blocks: list[Block] = [
        "One player always places the follower on the same turn of the round, in the best row at "
        "that moment. The others judge the moment for themselves.",
        Chart(
            "timing",
            "No fixed turn matches judging the moment"
            if advice
            else "A fixed turn can match judging the moment",
            turns,
            {"": dict(zip(size_labels(fixed), fixed.values(), strict=True))},
            x_label="Turn on which the follower always goes down",
            y_label="Games won",
            kind="lines",
        ),
        Table(
            "timing-costs",
            "What a fixed turn costs, in points of win share",
            {
                "Players": "count",
                "Best turn": "count",
                "First turn costs": "difference",
                "Best turn costs": "difference",
                "Last turn costs": "difference",
            },
            list(zip(best, best.values(), first, any_fixed, last, strict=True)),
            "The best turn was measured again on fresh deals.",
        ),
        Chart(
            "claims",
            f"Good players most often claim on {when}",
            turns,
            {"": dict(zip(size_labels(habits), habits.values(), strict=True))},
            x_label="Turn",
            y_label="Followers placed",
            kind="lines",
        ),
    ]
    findings = [
        Finding(n, cost.verdict("judgement", "fixed turn"), cost, {"best_fixed_turn": best[n]})
        for n, cost in zip(study.sizes, any_fixed, strict=True)
    ]
    return Answer(text, findings, blocks)


def _always_on(
    study: Study, size: int, turns: range | list[int], deals: str = ""
) -> list[Estimate]:
    balanced = study.player("balanced", size)
    matches = [
        study.among(balanced.but(claim_on=turn), balanced, size, deals=deals) for turn in turns
    ]
    return [share(tally, 0) for tally in study.play(matches, 1 / 5)]


def _habits(study: Study, size: int) -> list[Estimate]:
    """Claims within a game are not independent, so each game counts as one observation."""
    mirror = study.mirror(size)
    claims = mirror["claim_turns"].sum(axis=0)[: study.rules.hand(size) + 1]
    return [proportion(count / claims.sum() * mirror.games, mirror.games) for count in claims]
