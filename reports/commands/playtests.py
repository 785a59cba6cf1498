"""`playtests`: real games beside simulated ones."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Answer, Block, Box, Cell, Chart, ForSize, Heading, Table
from reports.experiments.study import Study
from reports.playtests.comparison import (
    AGREES,
    DISAGREES,
    FIRST,
    TOO_FEW,
    Comparison,
    Figures,
    Pool,
    compared,
    distance,
    fits,
    mean_of,
    real_figures,
)
from reports.playtests.explanations import Explanation, find_explanations
from reports.playtests.plays import ParsedPlays, Play, Skipped
from reports.playtests.selection import odd_games
from reports.playtests.simulation import simulate
from reports.text.numbers import (
    PLAYERS,
    SOURCE_WORDS,
    counted,
    figure,
    hundred,
    listing,
    with_players,
)
from simulator.engine.cards import SOURCE_NAMES
from simulator.rules.keys import key_of
from simulator.rules.rule_set import written
from simulator.warnings import warn

LEVELS = ("learned", "medium", "easy")
LEADS_PART = 1 / 6  # of the games, for each other value of a rule
MOST_LISTED = 8  # skipped games, on the first screen
WORDS = {"score": "score", "spread": "spread", "margin": "margin", FIRST: "first player's wins"}
WORDS |= {name: f"points from {words}" for name, words in SOURCE_WORDS.items()}
METHOD = (
    "The score is a game's mean, the spread is the winner less the last, and the margin is the "
    "winner less the second. A measure agrees when the whole 95% interval of the difference is "
    "within the tolerance: half of what one simulated game usually strays from the mean, or 10 "
    "games in 100 for the first player. It disagrees when luck cannot explain the difference: "
    "games from a true level get that verdict anywhere in at most 1 report in 20. A level fits "
    "when nothing disagrees with it, which few games make easy."
)


class AtSize(NamedTuple):
    """All that was found at one table size."""

    size: int
    real: Figures
    pools: Mapping[str, Pool]  # by level
    levels: Mapping[str, Mapping[str, Comparison]]  # by level and measure

    @property
    def plays(self) -> int:
        return len(self.real["score"])

    @property
    def fits(self) -> list[str]:
        """The nearest first."""
        return [level for level in self.ranked if fits(self.levels[level].values())]

    @property
    def ranked(self) -> list[str]:
        found = {level: each.values() for level, each in self.levels.items()}
        return sorted(found, key=lambda level: (not fits(found[level]), distance(found[level])))

    def with_verdict(self, verdict: str) -> list[str]:
        """Measures, against the nearest level."""
        return [name for name, it in self.levels[self.ranked[0]].items() if it.verdict == verdict]


def playtests_answer(
    study: Study, parsed: ParsedPlays, plays: Mapping[int, Sequence[Play]], levels: Sequence[str]
) -> Answer:
    pools = {level: simulate(study, study.rules, level) for level in levels}
    if not all(pools.values()):
        return Answer("A dry run.")
    for warning in odd_games(plays, pools[levels[-1]]):
        warn(warning)
    real = {
        size: {  # without the sources that score nothing on either side
            name: values
            for name, values in real_figures(games).items()
            if name not in SOURCE_NAMES
            or values.any()
            or any(each[size].figures[name].any() for each in pools.values())
        }
        for size, games in plays.items()
    }
    found = {level: compared(real, pools[level]) for level in levels}
    sizes = [
        AtSize(n, real[n], {it: pools[it][n] for it in levels}, {it: found[it][n] for it in levels})
        for n in real
    ]
    unfit, leads, remarks = [each.size for each in sizes if not each.fits], [], []
    if unfit and all(play.rules for size in unfit for play in plays[size]):
        remarks = ["The program kept these scores, so the gap lies in the play, not in the rules."]
    elif unfit:
        leads = find_explanations(
            real, study.rules, pools, lambda rules, level: simulate(study, rules, level, LEADS_PART)
        )
        remarks = [_lead_in_words(study, leads)]
    headline, sentences = _headline(sizes), {each.size: _in_words(each) for each in sizes}
    highlights: list[Block] = [" ".join([headline, *remarks])]
    for each in sizes:  # apart, so that the page gives the words and the table its whole width
        parts: list[Block] = [sentences[each.size], _chart(each), _table(each)]
        highlights += [ForSize(each.size, [part]) for part in parts]
    highlights += [_skipped_box(parsed.skipped)] * bool(parsed.skipped)
    blocks: list[Block] = [METHOD, *(ForSize(each.size, _details(each)) for each in sizes)]
    if leads:
        blocks += [Heading("Leads to check against the box"), _leads_table(leads)]
    if parsed.skipped:
        columns = dict.fromkeys(["Where", "Why"], "text")
        blocks.append(Table("skipped", "Every skipped game", columns, parsed.skipped))
    summary = {
        "plays": len(parsed.plays),
        "skipped": [each._asdict() for each in parsed.skipped],
        "sizes": [_summary(each) | {"headline": sentences[each.size]} for each in sizes],
        "leads": [each._asdict() for each in leads],
    }
    text = " ".join([headline, *sentences.values(), *remarks])
    title = "Do real games bear the simulator out?"
    return Answer(text, blocks=blocks, title=title, summary=summary, highlights=highlights)


def _headline(sizes: Sequence[AtSize]) -> str:
    games = counted(sum(each.plays for each in sizes), "real game")
    if unfit := [each.size for each in sizes if not each.fits]:
        return f"In {games}, no level fits {with_players(unfit)}."
    if not (common := [it for it in sizes[0].fits if all(it in each.fits for each in sizes)]):
        return f"In {games}, some level fits at each table size, but no one level at all of them."
    best = min(common, key=lambda it: sum(distance(each.levels[it].values()) for each in sizes))
    text = f"In {games}, the group is nearest to the {PLAYERS[best]}, and nothing disagrees"
    if any(it.verdict == AGREES for each in sizes for it in each.levels[best].values()):
        return f"{text} with them."
    return f"{text} with them, but the games are too few to show that anything agrees."


def _in_words(found: AtSize) -> str:
    nearest, *others = found.ranked
    text = f"With {found.size} players ({counted(found.plays, 'game')}), "
    if found.fits:
        text += f"the nearest level is {nearest}"
        if also := found.fits[1:]:
            text += f", though {listing(also)} {'fit' if also[1:] else 'fits'} too"
        if unfit := [each for each in others if each not in also]:
            text += f"; {listing(unfit)} {'do' if unfit[1:] else 'does'} not fit"
    else:
        text += f"no level fits, and the nearest is {nearest}"
    parts = [text]
    if names := found.with_verdict(DISAGREES):
        gaps = (f"{WORDS[name]} ({_against(found, name, nearest)})" for name in names)
        parts.append(f"The games disagree with {nearest} in {listing(gaps)}")
    if names := found.with_verdict(AGREES):
        parts.append(f"The games agree with {nearest} in {listing(WORDS[name] for name in names)}")
    more = {name: found.levels[nearest][name].more_plays for name in found.with_verdict(TOO_FEW)}
    if counts := {WORDS[name]: count for name, count in more.items() if count}:
        needs = [f"{count:,} for {words}" for words, count in counts.items()]
        if len(needs) > 4:
            needs[3:] = [f"up to {max(list(counts.values())[3:]):,} for the others"]
        needs[0] = needs[0].replace(" ", " more ", 1)
        rest = " the rest" * (len(parts) > 1)
        parts.append(f"There are too few games to tell{rest}: that takes about {listing(needs)}")
    if names := [WORDS[name] for name, count in more.items() if not count]:
        parts.append(f"For {listing(names)}, the simulated side is too unsure: raise --effort")
    return ". ".join(parts) + "."


def _against(found: AtSize, measure: str, level: str) -> str:
    real, expected = found.real[measure].mean(), found.pools[level].figures[measure].mean()
    if measure == FIRST:
        return f"{hundred(real)} against {hundred(expected)} in 100"
    return f"{figure(real)} against {figure(expected)}"


def _lead_in_words(study: Study, leads: Sequence[Explanation]) -> str:
    if not leads:
        return "You have set or confirmed every rule that was in doubt, so none is a lead."
    best, *others = leads
    rule = (
        f"{best.key} ({key_of(best.key).words}): with {written(best.value)} in place of "
        f"{written(study.rules[best.key])}"
    )
    if not best.fits and best.explains < 1 / 2:
        return (
            "No assumed rule explains even half of the gap, so look at how the group plays and "
            f"scores. The nearest is {rule}, the games still disagree."
        )
    outcome = "fit" if best.fits else "come much nearer, though something still disagrees"
    text = f"The assumed rule that best explains the gap is {rule}, "
    text += f"the {PLAYERS[best.level]} {outcome}."
    if rivals := [each.key for each in others if each.fits]:
        text += f" Another value of {listing(rivals, 'or')} would fit too."
    return f"{text} This is a lead to check against the box, and no proof."


def _chart(found: AtSize, sources: bool = False) -> Chart:
    names = [name for name in found.real if name != FIRST and (name in SOURCE_NAMES) == sources]
    sides = {"real games": found.real} | {PLAYERS[it]: p.figures for it, p in found.pools.items()}
    series = {side: [mean_of(name, each[name]) for name in names] for side, each in sides.items()}
    nearest = f"nearest to the {PLAYERS[found.ranked[0]]}" if found.fits else "no level fits"
    title = (
        "Where the points come from"
        if sources
        else f"{counted(found.plays, 'real game')}: {nearest}"
    )
    labels = {"score": "Mean score", "spread": "Spread: winner less last"}
    labels |= {"margin": "Margin: winner less second"}
    return Chart(
        f"{'sources' if sources else 'scores'}-{found.size}",
        f"{found.size} players, {title[0].lower()}{title[1:]}",
        [labels.get(name) or SOURCE_WORDS[name].capitalize() for name in names],
        {"": series},
        "number",
        y_label="Points for one player" if sources else "Points",
        kind="rows",
    )


def _label(measure: str) -> str:
    return WORDS[measure].capitalize() + " in 100" * (measure == FIRST)


def _scale(measure: str) -> int:
    return 100 if measure == FIRST else 1


def _table(found: AtSize) -> Table:
    rows: list[list[Cell]] = []
    for name, values in found.real.items():
        expected = {it: p.figures[name].mean() * _scale(name) for it, p in found.pools.items()}
        verdicts = (f"{figure(expected[it])}: {found.levels[it][name].verdict}" for it in expected)
        rows.append([_label(name), mean_of(name, values).times(_scale(name)), *verdicts])
    columns = {"Measure": "text", "Real games": "number"}
    columns |= {level.capitalize(): "text" for level in found.levels}
    return Table(f"verdicts-{found.size}", "Real games beside each level", columns, rows)


def _details(found: AtSize) -> list[Block]:
    rows: list[list[Cell]] = []
    for level in found.ranked:
        for name, each in found.levels[level].items():
            figures: list[Cell] = [
                each.difference.times(_scale(name)),
                each.tolerance * _scale(name),
            ]
            plays = len(found.real[name])
            rows.append([level, _label(name), plays, *figures, each.verdict, each.more_plays])
    columns = {"Level": "text", "Measure": "text", "Real games": "count"}
    columns |= {"Real less simulated": "change", "Tolerance": "number", "Verdict": "text"}
    columns |= {"More games to tell": "count"}
    table = Table(f"differences-{found.size}", "Every difference", columns, rows)
    return [_chart(found, True), table] if found.real.keys() & SOURCE_NAMES else [table]


def _leads_table(leads: Sequence[Explanation]) -> Table:
    return Table(
        "leads",
        "The rules in doubt, the likeliest first",
        {"Rule": "text", "Best value tried": "text", "Level": "text", "Fits": "text"}
        | {"Gap explained": "share"},
        [
            [each.key, written(each.value), each.level, "yes" if each.fits else "no", each.explains]
            for each in leads
        ],
        "One rule was changed at a time. Sheets with the points for animals and cities tell the "
        "rules apart better than totals do.",
    )


def _skipped_box(skipped: Sequence[Skipped]) -> Box:
    """One by one, or else by reason."""
    items = [f"{where}: {why}" for where, why in skipped]
    if len(items) > MOST_LISTED:
        first = {why: where for where, why in reversed(skipped)}
        reasons = Counter(each.why for each in skipped).most_common(MOST_LISTED)
        items = [f"{first[why]}{f' and {n - 1:,} more' * (n > 1)}: {why}" for why, n in reasons]
        items.append("The report and tables/skipped.csv list them all.")
    return Box(f"Skipped: {len(skipped):,}", items)


def _summary(found: AtSize) -> dict[str, Any]:
    def against(level: str, name: str) -> dict[str, Any]:
        comparison = found.levels[level][name]._asdict()
        del comparison["z"]
        return {"expected": mean_of(name, found.pools[level].figures[name]), **comparison}

    measures = [
        {"measure": name, "plays": len(values), "observed": mean_of(name, values)}
        | {"levels": {level: against(level, name) for level in found.levels}}
        for name, values in found.real.items()
    ]
    head = {"players": found.size, "plays": found.plays, "fits": found.fits}
    return head | {"nearest": found.ranked[0], "measures": measures}
