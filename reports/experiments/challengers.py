"""Whether a level plays these rules well: a few simple challengers each take one seat."""

from collections.abc import Mapping

from reports.experiments.experiment import WEAKER, Experiment, Replicates
from reports.experiments.study import HOW_TO_TRAIN
from reports.text.numbers import PLAYERS, usual_size, wins, with_players
from simulator.matches.runner import DryRunner
from simulator.matches.statistics import MARGIN, Estimate
from simulator.warnings import warn
from strategies.training.tuned_players import TUNINGS, Role

# Added to or taken from `haste`, to claim sooner or later. A network hardly moves for less.
NUDGE, NETWORK_NUDGE = 0.15, 0.6
SCREENING, TESTING = 0.1, 0.3  # weights: only one who does well in the first games plays on
PROVISIONAL = "Provisional:"


def provisional(text: str, is_beaten: bool) -> str:
    return f"{PROVISIONAL} {text}" if is_beaten else text


def mistimed(experiment: Experiment) -> list[Replicates]:
    """The all-rounder, claiming a little sooner and a little later."""
    step = NETWORK_NUDGE if experiment.usual[0].weights else NUDGE
    return [[each.nudged("haste", by) for each in experiment.usual] for by in (step, -step)]


def _visitor(experiment: Experiment) -> Replicates:
    """A player of the other level. Heuristics come with shipped tunings."""
    if experiment.level != "learned":
        return experiment.study.networks
    role = Role("balanced", experiment.rules, experiment.size)
    return [role.start(each) for each in range(TUNINGS)]


def _winners(experiment: Experiment) -> dict[str, Estimate]:
    sooner, later = mistimed(experiment)
    players = {
        "one who claims a little sooner": sooner,
        "one who claims a little later": later,
        "one who forgets the chests": experiment.but(recall=0),
        f"one of the {PLAYERS[experiment.other.level]}": _visitor(experiment),
    }
    challengers = {
        name: experiment.wins(player, TESTING)
        for name, player in players.items()
        if experiment.wins(player, SCREENING).value > experiment.fair + MARGIN / 2
    }
    return {
        name: each
        for name, each in challengers.items()
        if each.adjusted_for(len(players)).low > experiment.fair
        and each.value > experiment.fair + MARGIN
    }


def beaten_sizes(experiments: Mapping[int, Experiment]) -> list[int]:
    """The table sizes at which a challenger beats the players. It warns of them.

    The weaker levels are meant to be beaten, so there the network behind them is tested.
    """
    experiments = {
        n: each.other if each.level in WEAKER else each for n, each in experiments.items()
    }
    beaten = {
        size: found for size, experiment in experiments.items() if (found := _winners(experiment))
    }
    if beaten and not isinstance(experiments[usual_size(beaten)].study.runner, DryRunner):
        experiment = experiments[size := usual_size(beaten)]
        who, won = max(beaten[size].items(), key=lambda item: item[1])
        remedy = (
            "Leave out --level."
            if PLAYERS["learned"] in who and experiment.study.given_level
            else HOW_TO_TRAIN
        )
        warn(
            f"The {PLAYERS[experiment.level]} play “{experiment.rules.name}” badly "
            f"{with_players(beaten)}, so the verdicts there are provisional. At their table, "
            f"{who} wins {wins(won.value, size)}. {remedy}"
        )
    return list(beaten)
