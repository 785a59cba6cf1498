from collections.abc import Iterable, Mapping

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.method.study import Study
from reports.question import question
from reports.words import costs, size_labels
from simulator.statistics import Estimate, proportion, share

NUDGE = 0.15  # of an average take: how much keener, or less keen, to claim


@question
def timing(study: Study) -> Answer:
    """When should the follower go down?"""
    fixed = {n: _always_on(study, n, range(1, study.rules.hand(n) + 2)) for n in study.sizes}
    best = {size: _top_turn(shares) for size, shares in fixed.items()}
    losses = {n: _always_on(study, n, [best[n]], "again")[0].short_of(1 / n) for n in study.sizes}
    early, late = ([_nudged(study, n, nudge) for n in study.sizes] for nudge in (NUDGE, -NUDGE))
    habits = {size: _habits(study, size) for size in study.sizes}
    judging_pays = all(each.sign > 0 for each in losses.values())
    size = study.main_size
    usual = f"most often go down on turn {_top_turn(habits[size])} of {len(habits[size])}"
    text = (
        f"{'Watch the rows, not the clock: even the' if judging_pays else 'The'} best fixed turn "
        f"{costs(losses.values())}. Claiming a little sooner {costs(early, '')}, and a little "
        f"later {costs(late, '')}. With {size} players, followers {usual}."
    )
    blocks: list[Block] = [
        "One player always places the follower on the same turn of the round, in the best row at "
        "that moment. The others judge the moment for themselves.",
        _by_turn(
            "fixed-turns",
            f"The best fixed turn {costs(losses.values())}",
            fixed,
            "Games won",
        ),
        Table(
            "costs",
            "What bad timing costs, in points of win share",
            {"Players": "count", "Best fixed turn": "count"}
            | dict.fromkeys(["Always then", "Always first", "Always last"], "difference")
            | dict.fromkeys(["Too eager", "Too late"], "difference"),
            [
                [n, best[n], losses[n], *(fixed[n][turn].short_of(1 / n) for turn in (0, -1)), *off]
                for n, *off in zip(study.sizes, early, late, strict=True)
            ],
            "The best fixed turn was measured again on fresh deals. The eager player judges like "
            f"the others, but settles for {NUDGE:.0%} of an average take less; the late one holds "
            "out for that much more.",
        ),
        _by_turn("claims", f"With {size} players, followers {usual}", habits, "Followers placed"),
    ]
    findings = [
        Finding(
            n,
            losses[n].verdict("judgement", "fixed turn"),
            losses[n],
            {"best_fixed_turn": best[n], "too_early": too_early, "too_late": too_late},
        )
        for n, too_early, too_late in zip(study.sizes, early, late, strict=True)
    ]
    return Answer(text, findings, blocks)


def _always_on(study: Study, size: int, turns: Iterable[int], deals: str = "") -> list[Estimate]:
    usual = study.player("balanced", size)
    matches = [study.among(usual.but(claim_on=turn), usual, size, deals=deals) for turn in turns]
    return [share(tally, 0) for tally in study.play(matches, 1 / 5)]


def _nudged(study: Study, size: int, nudge: float) -> Estimate:
    return study.cost_of(study.player("balanced", size).nudged("haste", nudge), size, 1 / 4)


def _habits(study: Study, size: int) -> list[Estimate]:
    """Claims within a game are not independent, so each game counts as one observation."""
    mirror = study.mirror(size)
    claims = mirror["claim_turns"].sum(axis=0)[: study.rules.hand(size) + 1]
    return [proportion(count / claims.sum() * mirror.games, mirror.games) for count in claims]


def _top_turn(shares: list[Estimate]) -> int:
    return shares.index(max(shares)) + 1


def _by_turn(name: str, title: str, shares: Mapping[int, list[Estimate]], y_label: str) -> Chart:
    turns = range(1, max(map(len, shares.values())) + 1)
    series = dict(zip(size_labels(shares), shares.values(), strict=True))
    return Chart(name, title, turns, {"": series}, "share", "Turn of the round", y_label, "lines")
