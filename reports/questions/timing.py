from collections.abc import Mapping
from functools import partial

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Cast, casts
from reports.experiments.findings import Effect
from reports.experiments.fitness import NUDGE
from reports.experiments.study import Study
from reports.question import question
from reports.words import costs, fares, hundred, size_labels
from simulator.matches.match import Tally
from simulator.matches.statistics import Estimate, proportion


def _fixed_turns(cast: Cast) -> list[Estimate]:
    turns = range(1, cast.rules.hand(cast.size) + 2)
    return [cast.wins(cast.but(claim_on=turn), 0.15) for turn in turns]


def _top_turn(shares: list[Estimate]) -> int:
    return shares.index(max(shares)) + 1


def _loss(cast: Cast) -> Estimate:
    return cast.again.cost(cast.but(claim_on=_top_turn(_fixed_turns(cast))), 0.4)


def _nudges(cast: Cast) -> list[Estimate]:
    return [cast.cost(cast.nudged("haste", step)) for step in (NUDGE, -NUDGE)]


COST = Effect(
    "The cost of the best fixed turn",
    _loss,
    ("judgement", "fixed turn"),
    ("the cost of a fixed turn", "the gain from a fixed turn"),
    above_fair=-1,
)


@question
def timing(study: Study) -> Answer:
    """When should the follower go down?"""
    tables = casts(study)
    fixed = {size: _fixed_turns(cast) for size, cast in tables.items()}
    blocks: list[Block] = [
        "One player always places the follower on the same turn of the round, in the best row at "
        "that moment. The others judge the moment for themselves.",
        _by_turn("fixed-turns", "What a player wins by always claiming on one turn", fixed),
        Table(
            "costs",
            "Games in 100 lost by claiming on a fixed turn, or by misjudging the moment",
            {"Players": "count", "Best fixed turn": "count"}
            | dict.fromkeys(["On that turn", "On the first turn", "On the last turn"], "gap")
            | dict.fromkeys(["Too eager", "Too late"], "gap"),
            [
                [
                    *(size, _top_turn(fixed[size]), _loss(cast)),
                    *(fixed[size][turn].short_of(cast.fair) for turn in (0, -1)),
                    *_nudges(cast),
                ]
                for size, cast in tables.items()
            ],
            "The best fixed turn was measured again on fresh deals. The eager player judges like "
            "the others, but settles for a little less; the late one holds out for a little more.",
        ),
        _by_turn(
            "claims",
            "When all-rounders place their followers",
            {size: _habits(cast) for size, cast in tables.items()},
            "Followers placed",
        ),
    ]
    return COST.answer([_finding(cast, fixed[size]) for size, cast in tables.items()], blocks)


def _finding(cast: Cast, fixed: list[Estimate]) -> Finding:
    loss, (early, late), habits = _loss(cast), _nudges(cast), _habits(cast)
    headline = (
        f"{'Watch the rows, not the clock. ' * (loss.sign > 0)}A player who always claims on the "
        f"best fixed turn {fares(loss, cast.size)}. Of 100 followers, "
        f"{hundred(1 - habits[-1].value)} go down before the last turn."
    )
    for nudge, way in ((early, "sooner"), (late, "later")):
        if nudge.verdict("costs", "gains") == "gains":
            headline += f" These players misjudge it: claiming a little {way} {costs(nudge)}."
    return COST.finding(
        cast,
        headline,
        details={"best_fixed_turn": _top_turn(fixed), "too_early": early, "too_late": late},
        shares={"Claiming on the best fixed turn": loss.short_of(cast.fair)},
    )


def _habits(cast: Cast) -> list[Estimate]:
    """Claims within a game are not independent, so each game counts as one observation."""

    def on(turn: int, tally: Tally) -> Estimate:
        claims = tally["claim_turns"].sum(axis=0)
        return proportion(claims[turn] / claims.sum() * tally.games, tally.games)

    turns = range(cast.rules.hand(cast.size) + 1)
    return [cast.mirror.fraction(partial(on, turn)) for turn in turns]


def _by_turn(
    name: str, title: str, shares: Mapping[int, list[Estimate]], y_label: str = "Games won"
) -> Chart:
    turns = range(1, max(map(len, shares.values())) + 1)
    series = dict(zip(size_labels(shares), shares.values(), strict=True))
    return Chart(name, title, turns, {"": series}, "share", "Turn of the round", y_label, "lines")
