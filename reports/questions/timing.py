from collections.abc import Mapping
from functools import partial

from reports.answer import Answer, Block, Chart, Finding, Table
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.fitness import mistimed
from reports.experiments.study import Study
from reports.question import question
from reports.text.numbers import costs, hundred, size_labels, wins
from simulator.matches.statistics import Estimate, proportion
from simulator.matches.tallies import Tally


def _fixed_turns(experiment: Experiment) -> list[Estimate]:
    turns = range(1, experiment.rules.hand(experiment.size) + 2)
    return [experiment.wins(experiment.but(claim_on=turn), 0.1) for turn in turns]


def _top_turn(shares: list[Estimate]) -> int:
    return shares.index(max(shares)) + 1


def _loss(experiment: Experiment) -> Estimate:
    return experiment.again.cost(experiment.but(claim_on=_top_turn(_fixed_turns(experiment))))


def _nudges(experiment: Experiment) -> list[Estimate]:
    return [experiment.cost(player, 0.3) for player in mistimed(experiment)]


COST = Effect(
    "The cost of the best fixed turn",
    _loss,
    ("judgement", "fixed turn"),
    {
        "judgement": "Watch the rows, not the clock",
        "fixed turn": "On a fixed turn",
        "even": "A fixed turn does as well as judging",
    },
    above_fair=-1,
)


@question
def timing(study: Study) -> Answer:
    """When should the follower go down?"""
    experiments = study.experiments
    fixed = {size: _fixed_turns(each) for size, each in experiments.items()}
    method: list[Block] = [
        "One player always claims the best row on the same turn. The others judge the moment.",
        Table(
            "costs",
            "Games in 100 lost by claiming on a fixed turn, or by misjudging the moment",
            {"Players": "count", "Best fixed turn": "count"}
            | dict.fromkeys(["On that turn", "On the first turn", "On the last turn"], "gap")
            | dict.fromkeys(["Too eager", "Too late"], "gap"),
            [
                [
                    *(size, _top_turn(fixed[size]), _loss(experiment)),
                    *(fixed[size][turn].short_of(experiment.fair) for turn in (0, -1)),
                    *_nudges(experiment),
                ]
                for size, experiment in experiments.items()
            ],
            "The best fixed turn was measured again on fresh deals.",
        ),
        _by_turn(
            "claims",
            "When all-rounders place their followers",
            {size: _claims_by_turn(each) for size, each in experiments.items()},
            "Followers placed",
        ),
    ]
    chart = _by_turn("fixed-turns", "What a player wins by always claiming on one turn", fixed)
    return COST.answer([*map(_finding, experiments.values(), fixed.values())], [chart], method)


def _finding(experiment: Experiment, fixed: list[Estimate]) -> Finding:
    loss, (early, late) = _loss(experiment), _nudges(experiment)
    waiting = _claims_by_turn(experiment)[-1].value
    more = [f"Of 100 followers, {hundred(1 - waiting)} go down before the last turn."]
    for nudge, way in ((early, "sooner"), (late, "later")):
        if nudge.adjusted_for(2).verdict("costs", "gains") == "gains":
            more.append(f"These players misjudge it: claiming a little {way} {costs(nudge)}.")
    return COST.finding(
        experiment,
        "a player who always claims on the best fixed turn wins "
        + wins(experiment.fair - loss.value, experiment.size),
        more,
        details={"best_fixed_turn": _top_turn(fixed), "too_early": early, "too_late": late},
        shares={"Claiming on the best fixed turn": loss.short_of(experiment.fair)},
    )


def _claims_by_turn(experiment: Experiment) -> list[Estimate]:
    """Claims within a game are not independent, so each game counts as one observation."""

    def on(turn: int, tally: Tally) -> Estimate:
        claims = tally["claim_turns"].sum(axis=0)
        return proportion(claims[turn] / claims.sum() * tally.games, tally.games)

    turns = range(experiment.rules.hand(experiment.size) + 1)
    return [experiment.equals.fraction(partial(on, turn)) for turn in turns]


def _by_turn(
    name: str, title: str, shares: Mapping[int, list[Estimate]], y_label: str = "Games won"
) -> Chart:
    turns = range(1, max(map(len, shares.values())) + 1)
    series = dict(zip(size_labels(shares), shares.values(), strict=True))
    return Chart(name, title, turns, {"": series}, "share", "Turn of the round", y_label, "lines")
