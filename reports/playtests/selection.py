"""Which of the games that were read can be compared, and what to say about them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, median

from reports.experiments.editions import changed_keys
from reports.playtests.comparison import Pool
from reports.playtests.plays import Place, Play, Plays, Skipped
from reports.text.numbers import counted
from simulator.errors import InputError
from simulator.rules.rule_set import Rules
from simulator.warnings import warn

WHOLE_GAMES = (1 / 3, 2.5)  # real scores, as a multiple of simulated ones
ODD = (-4, 6)  # standard deviations from the usual score, which is skewed upwards


def recorded_rules(found: Plays) -> Rules | None:
    """The one set of rules that all the games name, if they do."""
    first, *others = [play.rules for play in found.plays] or [None]
    return first if first and all(each and each.values == first.values for each in others) else None


def select(found: Plays, rules: Rules, sizes: Collection[int]) -> dict[int, list[Play]]:
    """The games by table size. Any others move to `found.skipped`."""
    repeats, kept = _repeats(found.plays), []
    recorded = {
        play.where.file for play in found.plays if play.rules
    }  # whose moves tell them apart
    for play in found.plays:
        if (size := len(play.scores)) not in sizes:
            why = f"It has {size} players, which --players leaves out."
        elif play.rules and (keys := changed_keys(rules.for_players(size), play.rules)):
            why = (
                f"It was played under other rules than {rules.name}, as in {keys[0]}. See --rules."
            )
        elif play.where in repeats and not (play.rules and repeats[play.where] in recorded):
            why = f"It repeats a game in {repeats[play.where]}."
        else:
            rules.check(size)
            kept.append(play)
            continue
        found.skipped.append(Skipped(play.where, why))
    if not kept:
        reasons = {why: f"{where}: {why}" for where, why in reversed(found.skipped)}
        raise InputError(" ".join(["No game is left to compare.", *list(reasons.values())[:3]]))
    found.plays = kept
    if count := sum(play.computers for play in kept):
        warn(
            f"Computer players took part in {counted(count, 'game')}. The figures are for the "
            "whole table, and not for the people alone."
        )
    in_order = sorted({len(play.scores) for play in kept})
    return {size: [play for play in kept if len(play.scores) == size] for size in in_order}


def _repeats(plays: Sequence[Play]) -> dict[Place, str]:
    """A log and a sheet may hold the same evenings. A few games are alike by chance."""
    first: dict[tuple[float, ...], str] = {}
    origins = {it.where: first.setdefault(tuple(sorted(it.scores)), it.where.file) for it in plays}
    games = Counter(where.file for where in origins)
    shared = Counter((where.file, origin) for where, origin in origins.items())
    return {
        where: origin
        for where, origin in origins.items()
        if origin != where.file
        and 2 * shared[where.file, origin] >= min(games[where.file], games[origin])
    }


def check_scores(plays: Sequence[Play], pools: Mapping[int, Pool]) -> None:
    """Refuses what can be no final scores, and warns of games that stand out from the others."""
    games = [(it, pools[len(it.scores)].figures["score"]) for it in plays if not it.rules]
    if not games or any(pool.figures["score"].mean() <= 0 for pool in pools.values()):
        return
    scale = median(fmean(play.scores) / scores.mean() for play, scores in games) or 1
    if not WHOLE_GAMES[0] < scale < WHOLE_GAMES[1]:
        raise InputError(
            f"The scores are {scale:.2g} times those of simulated games. Give final scores, and "
            "not single rounds or running totals, or name the rules that were played with --rules."
        )
    scale = scale if len(games) > 2 else 1  # too few to have a usual score of their own
    odd = [
        str(play.where)
        for play, scores in games
        if not ODD[0] <= (fmean(play.scores) / scale - scores.mean()) / (scores.std() + 1) <= ODD[1]
        or 0 < 5 * min(play.scores) < max(play.scores)  # as when a digit is lost
    ]
    if len(odd) > len(games) / 500:  # fewer come by chance
        warn(
            f"The scores of {counted(len(odd), 'game')} are far from the usual. Check for a slip "
            f"or a missing player, starting with: {'; '.join(odd[:5])}."
        )
