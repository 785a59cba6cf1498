from functools import partial

from reports.answer import Answer, Block, Cell, Finding
from reports.experiments.challengers import mistimed
from reports.experiments.experiment import Experiment
from reports.experiments.findings import Effect
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import games
from simulator.matches.statistics import Estimate, proportion
from simulator.matches.tallies import Tally


def _turns(experiment: Experiment) -> range:
    return range(1, experiment.rules.hand(experiment.size) + 2)


def _fixed_turns(experiment: Experiment) -> dict[int, Estimate]:
    return {n: experiment.wins(experiment.but(claim_on=n), 0.1) for n in _turns(experiment)}


def _best_turn(experiment: Experiment) -> int:
    shares = _fixed_turns(experiment)
    return max(shares, key=shares.__getitem__)


def _loss(experiment: Experiment) -> Estimate:
    return experiment.again.cost(experiment.but(claim_on=_best_turn(experiment)))


def _nudges(experiment: Experiment) -> list[Estimate]:
    return [experiment.cost(player, 0.3) for player in mistimed(experiment)]


COST = Effect(
    "The cost of the best fixed turn",
    _loss,
    ("judgement", "fixed turn"),
    {
        "judgement": "Watching the rows beats claiming on a fixed turn",
        "fixed turn": "It is best to claim on a fixed turn",
        "even": "Claiming on a fixed turn does as well as watching the rows",
    },
)


@question
def timing(study: Study) -> Answer:
    """When should you place your follower and claim a row?"""
    experiments = study.experiments
    fixed = {
        size: {f"always on turn {turn}": won for turn, won in _fresh_best(each).items()}
        for size, each in experiments.items()
    }
    claims = {size: _claims_by_turn(each) for size, each in experiments.items()}
    details: list[Block] = [
        "One player always claims the best row on the same turn. The others judge the moment. "
        "The best fixed turn was measured again in new games.",
        size_table("fixed-turns", "Games won by claiming…", fixed, "share"),
        size_table("costs", "Games in 100 lost by claiming…", _costs(study), "gap"),
        size_table("claims", "When all-rounders place their followers", claims, "share"),
    ]
    charts = [wins_chart(f"wins-{size}", "", bars, size) for size, bars in fixed.items()]
    return COST.answer(list(map(_finding, experiments.values())), charts, details)


def _fresh_best(experiment: Experiment) -> dict[int, Estimate]:
    best = _loss(experiment).short_of(experiment.fair)
    return _fixed_turns(experiment) | {_best_turn(experiment): best}


def _costs(study: Study) -> dict[int, dict[str, Cell]]:
    rows: dict[int, dict[str, Cell]] = {}
    for size, experiment in study.experiments.items():
        first, *_, last = (it.short_of(experiment.fair) for it in _fixed_turns(experiment).values())
        early, late = _nudges(experiment)
        rows[size] = {"Best fixed turn": str(_best_turn(experiment))}
        rows[size] |= {"On that turn": _loss(experiment), "On the first turn": first}
        rows[size] |= {"On the last turn": last, "Too eager": early, "Too late": late}
    return rows


def _finding(experiment: Experiment) -> Finding:
    won, best = _loss(experiment).short_of(experiment.fair), _best_turn(experiment)
    early, late = _nudges(experiment)
    evidence = [f"The best fixed turn is turn {best}, which wins {games(won.value)}."]
    for nudge, way in ((early, "sooner"), (late, "later")):
        if nudge.adjusted_for(2).verdict("costs", "gains") == "gains":
            evidence.append(f"These players would win more by claiming a little {way}.")
    return COST.finding(
        experiment,
        evidence,
        details={"best_fixed_turn": best, "too_early": early, "too_late": late},
        shares={"claims on a fixed turn, whatever the rows hold": won},
    )


def _claims_by_turn(experiment: Experiment) -> dict[str, Estimate]:
    """Claims within a game are not independent, so each game counts as one observation."""

    def on(turn: int, tally: Tally) -> Estimate:
        claims = tally["claim_turns"]
        return proportion(claims[turn - 1] / claims.sum() * tally.games, tally.games)

    return {f"Turn {n}": experiment.equals.fraction(partial(on, n)) for n in _turns(experiment)}
