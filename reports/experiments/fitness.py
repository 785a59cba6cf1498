"""Cheap probes of whether the players are fit for the rules. If one beats them, they are not."""

from collections.abc import Mapping

from reports.experiments.experiment import WEAKER, Experiment, Replicates
from reports.text.numbers import PLAYERS, usual_size, wins, with_players
from simulator.matches.runner import DryRunner
from simulator.matches.statistics import MARGIN, Estimate
from simulator.warnings import warn
from strategies.training.tuned_players import TUNINGS, Role

# Added to or taken from `haste`, to claim sooner or later. A network hardly moves for less.
NUDGE, NETWORK_NUDGE = 0.15, 0.6
SCREENING, PROBING = 0.1, 0.3  # weights: only a probe that does well in its first games plays on
PROVISIONAL = "Provisional:"


def provisional(text: str, is_unfit: bool) -> str:
    return f"{PROVISIONAL} {text}" if is_unfit else text


def mistimed(experiment: Experiment) -> list[Replicates]:
    """The all-rounder, claiming a little sooner and a little later."""
    step = NETWORK_NUDGE if experiment.usual[0].weights else NUDGE
    return [experiment.nudged("haste", each) for each in (step, -step)]


def _visitor(experiment: Experiment) -> Replicates:
    """A player of the other level. Heuristics come with shipped tunings."""
    if experiment.level != "learned":
        return experiment.study.networks
    role = Role("balanced", experiment.rules, experiment.size)
    return [role.start(each) for each in range(TUNINGS)]


def _winning_probes(experiment: Experiment) -> dict[str, Estimate]:
    sooner, later = mistimed(experiment)
    players = {
        "one who claims a little sooner": sooner,
        "one who claims a little later": later,
        "one who forgets the chests": experiment.but(recall=0),
        f"one of the {PLAYERS[experiment.other.level]}": _visitor(experiment),
    }
    probes = {
        name: experiment.wins(player, PROBING)
        for name, player in players.items()
        if experiment.wins(player, SCREENING).value > experiment.fair + MARGIN / 2
    }
    return {
        name: each
        for name, each in probes.items()
        if each.adjusted_for(len(players)).low > experiment.fair
        and each.value > experiment.fair + MARGIN
    }


def unfit_sizes(experiments: Mapping[int, Experiment]) -> list[int]:
    """The table sizes at which a probe beats the players. The study gets a warning of them.

    The weaker levels are meant to be beaten, so there the probes test the network behind them.
    """
    experiments = {
        n: each.other if each.level in WEAKER else each for n, each in experiments.items()
    }
    beaten = {
        size: found
        for size, experiment in experiments.items()
        if (found := _winning_probes(experiment))
    }
    if beaten and not isinstance(experiments[usual_size(beaten)].study.runner, DryRunner):
        experiment = experiments[size := usual_size(beaten)]
        who, won = max(beaten[size].items(), key=lambda item: item[1])
        warn(
            f"The {PLAYERS[experiment.level]} play “{experiment.rules.name}” badly "
            f"{with_players(beaten)}, so the verdicts there are provisional. At their table, "
            f"{who} wins {wins(won.value, size)}. {_remedy(experiment, list(beaten))}"
        )
    return list(beaten)


def _remedy(experiment: Experiment, sizes: list[int]) -> str:
    if experiment.level == "heuristic" and experiment.cost(_visitor(experiment)).sign < 0:
        return "Run the command again with `--level learned`."
    return experiment.study.how_to_train(experiment.rules, sizes, experiment.study.networks[0])
