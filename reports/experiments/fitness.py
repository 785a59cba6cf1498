"""Cheap probes of whether the players are fit for the rules. If one beats them, they are not."""

from collections.abc import Mapping

from reports.experiments.experiment import Cast, Copies
from reports.words import PLAYERS, hundred, usual_size, wins, with_players
from simulator.matches.statistics import MARGIN, Estimate
from strategies.training.roster import TUNINGS, Role

NUDGE = 0.15  # of `haste`: a little keener, or less keen, to claim
PROVISIONAL = "Provisional, as the players are unfit:"


def other_level_wins(cast: Cast) -> Estimate:
    """Of one player of the other level. Heuristics come as they ship, to spare the tuning."""
    visitor: Copies = cast.study.networks
    if cast.level == "learned":
        visitor = [Role("balanced", cast.rules, cast.size).start(each) for each in range(TUNINGS)]
    return cast.wins(visitor, 1 / 4)


def _winning_probes(cast: Cast) -> dict[str, Estimate]:
    probes = {
        "one who claims a little sooner": cast.wins(cast.nudged("haste", NUDGE)),
        "one who claims a little later": cast.wins(cast.nudged("haste", -NUDGE)),
        "one who forgets the chests": cast.wins(cast.but(recall=0)),
        f"one of the {PLAYERS[cast.other.level]}": other_level_wins(cast),
    }
    return {
        name: each
        for name, each in probes.items()
        if each.picked_from(len(probes)).low > cast.fair and each.value > cast.fair + MARGIN
    }


def unfit_sizes(tables: Mapping[int, Cast]) -> list[int]:
    """Where a probe beats the players of one rule set. The study is told, with the remedy."""
    beaten = {size: found for size, cast in tables.items() if (found := _winning_probes(cast))}
    if beaten:
        size = usual_size(beaten)
        cast, (first, *others) = tables[size], beaten[size].items()
        results = [f"{first[0]} wins {wins(first[1].value, size)}"]
        results += [f"{name} wins {hundred(each.value)}" for name, each in others]
        cast.study.doubts.append(
            f"The {PLAYERS[cast.level]} are unfit for the rules “{cast.rules.name}” "
            f"{with_players(beaten)}, so the verdicts there are provisional. At their table of "
            f"{size}, {'; '.join(results)}. {_remedy(cast, list(beaten))}"
        )
    return list(beaten)


def _remedy(cast: Cast, sizes: list[int]) -> str:
    if cast.level == "heuristic" and other_level_wins(cast).low > cast.fair:
        return "Run the command again with `--level learned`."
    return cast.study.how_to_train(cast.rules, sizes, cast.study.networks[0])
