"""Cheap probes of whether the players are fit for the rules. If one beats them, they are not."""

from collections.abc import Mapping

from reports.experiments.context import WEAKER
from reports.experiments.experiment import Copies, Experiment
from reports.words import PLAYERS, hundred, usual_size, wins, with_players
from simulator.matches.statistics import MARGIN, Estimate
from strategies.training.roster import TUNINGS, Role

NUDGE = 0.15  # added to or taken from `haste`, to claim a little sooner or later
PROVISIONAL = "Provisional, as the players are unfit:"


def other_level_wins(experiment: Experiment) -> Estimate:
    """The win share of one player of the other level. Heuristics come with shipped tunings."""
    visitor: Copies = experiment.study.networks
    if experiment.level == "learned":
        visitor = [
            Role("balanced", experiment.rules, experiment.size).start(each)
            for each in range(TUNINGS)
        ]
    return experiment.wins(visitor, 1 / 4)


def _winning_probes(experiment: Experiment) -> dict[str, Estimate]:
    probes = {
        "one who claims a little sooner": experiment.wins(experiment.nudged("haste", NUDGE)),
        "one who claims a little later": experiment.wins(experiment.nudged("haste", -NUDGE)),
        "one who forgets the chests": experiment.wins(experiment.but(recall=0)),
        f"one of the {PLAYERS[experiment.other.level]}": other_level_wins(experiment),
    }
    return {
        name: each
        for name, each in probes.items()
        if each.picked_from(len(probes)).low > experiment.fair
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
    if beaten:
        size = usual_size(beaten)
        experiment, (first, *others) = experiments[size], beaten[size].items()
        results = [f"{first[0]} wins {wins(first[1].value, size)}"]
        results += [f"{name} wins {hundred(each.value)}" for name, each in others]
        experiment.study.game_warnings.append(
            f"The {PLAYERS[experiment.level]} are unfit for the rules “{experiment.rules.name}” "
            f"{with_players(beaten)}, so the verdicts there are provisional. At their table of "
            f"{size}, {'; '.join(results)}. {_remedy(experiment, list(beaten))}"
        )
    return list(beaten)


def _remedy(experiment: Experiment, sizes: list[int]) -> str:
    if experiment.level == "heuristic" and other_level_wins(experiment).low > experiment.fair:
        return "Run the command again with `--level learned`."
    return experiment.study.how_to_train(experiment.rules, sizes, experiment.study.networks[0])
