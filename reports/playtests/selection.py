"""Which of the games that were read can be compared, and what to say about them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean, median

from reports.experiments.editions import changed_keys
from reports.playtests.comparison import Pool
from reports.playtests.plays import ParsedPlays, Play, Skipped
from reports.text.numbers import counted, listing
from simulator.errors import InputError
from simulator.rules.rule_set import Rules

ODD = (-4, 6)  # standard deviations from the usual score, which is skewed upwards


def recorded_rules(parsed: ParsedPlays) -> Rules | None:
    """The one set of rules that all the games name, if they do."""
    first, *others = [play.rules for play in parsed.plays] or [None]
    return first if first and all(each and each.values == first.values for each in others) else None


def select(parsed: ParsedPlays, rules: Rules, sizes: Collection[int]) -> dict[int, list[Play]]:
    """The games by table size. Any others go to `parsed.skipped`."""
    plays: dict[int, list[Play]] = {}
    for play in parsed.plays:
        if len(play.scores) not in sizes:
            why = f"It has {len(play.scores)} players, which --players leaves out."
        elif play.rules and (keys := _differences(rules, play.rules)):
            why = f"It was played under other rules than {rules.name}, in {keys}. See --rules."
        else:
            plays.setdefault(len(play.scores), []).append(play)
            continue
        parsed.skipped.append(Skipped(play.where, why))
    for size in plays:
        rules.check(size)
    if not plays:
        reasons = {each.why: each for each in reversed(parsed.skipped)}
        told = " ".join(f"{where}: {why}" for where, why in list(reasons.values())[:3])
        raise InputError(f"No game is left to compare. {told or 'The files hold none.'}")
    parsed.plays = [play for each in plays.values() for play in each]
    parsed.warnings += _repeats(parsed.plays)
    if count := sum(play.computers for play in parsed.plays):
        parsed.warnings.append(
            f"Computer players took part in {counted(count, 'game')}. The figures are for the "
            "whole table, and not for the people alone."
        )
    return dict(sorted(plays.items()))


def _differences(given: Rules, played: Rules) -> str:
    keys = changed_keys(given, played)
    return listing([*keys[:3], *["more"] * (len(keys) > 3)]) if keys else ""


def _repeats(plays: list[Play]) -> list[str]:
    """A log and a sheet may hold the same evenings, which would then count twice."""
    origins: dict[tuple[float, ...], str] = {}
    games, again = Counter[str](), Counter[tuple[str, str]]()
    for play in plays:
        source = play.where.rpartition(", ")[0] or play.where
        games[source] += 1
        if (earlier := origins.setdefault(tuple(sorted(play.scores)), source)) != source:
            again[source, earlier] += 1
    return [
        f"{source} repeats the scores of {counted(count, 'game')} in {earlier}. If they are the "
        "same games, give only one of the two: counted twice, they make the verdicts too sure."
        for (source, earlier), count in again.items()
        if 2 * count >= min(games[source], games[earlier])
    ][:5]


def odd_games(plays: Mapping[int, Sequence[Play]], pools: Mapping[int, Pool]) -> list[str]:
    """A warning of games that stand out even from the sheet's others, as one cell lacking does."""
    simulated = {size: pools[size].figures["score"] for size in plays}
    games = [(play, simulated[size]) for size in plays for play in plays[size] if not play.rules]
    if not games or min(each.mean() for each in simulated.values()) <= 0:
        return []
    scale = median(fmean(play.scores) / scores.mean() for play, scores in games) or 1
    scale = scale if len(games) > 2 else 1  # too few to have a usual score of their own
    odd = [
        play.where
        for play, scores in games
        if not ODD[0] <= (fmean(play.scores) / scale - scores.mean()) / (scores.std() + 1) <= ODD[1]
    ]
    places = "; ".join(odd[:5]) + f"; and {len(odd) - 5:,} more" * (len(odd) > 5)
    text = (
        f"Check for a slip or a missing player, since the scores are far from the usual: {places}."
    )
    return [text] * (len(odd) > len(games) / 500)  # fewer come by chance
