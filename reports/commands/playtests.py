"""`playtests`: real games beside simulated ones."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from reports.answer import Answer, Block, Box, Cell, Chart, Fold, ForSize, Table
from reports.experiments.study import Study
from reports.playtests import comparison
from reports.playtests.comparison import (
    AGREES,
    DISAGREES,
    FIRST,
    Comparison,
    Figures,
    Pool,
    mean_of,
)
from reports.playtests.explanations import Explanation, find_explanations
from reports.playtests.plays import Play, Plays
from reports.playtests.selection import check_scores
from reports.playtests.simulation import simulate
from reports.text.numbers import PLAYERS, SOURCE_WORDS, counted, listing, with_players
from simulator.engine.cards import SOURCE_NAMES
from simulator.rules.keys import key_of
from simulator.rules.rule_set import written

LEVELS = ("learned", "medium", "easy")
MOST_GAMES = 200_000  # in a match, since each is kept in memory
LEADS_PART = 1 / 6  # of the games, for each other value of a rule
WORDS = {"score": "the mean score", "spread": "the gap from winner to last"}
WORDS |= {"margin": "the winning margin", FIRST: "the first player's wins"}
WORDS |= {name: f"the points from {words}" for name, words in SOURCE_WORDS.items()}
METHOD = (
    "A measure agrees when the whole 95% interval of the difference is within the tolerance: half "
    "of what one simulated game usually strays from the mean, or 10 games in 100 for the first "
    "player. It disagrees when luck cannot explain the difference. If the simulator is right, at "
    "most 1 report in 20 has that verdict anywhere."
)


class AtSize(NamedTuple):
    """All that was found at one table size."""

    size: int
    real: Figures
    pools: Mapping[str, Pool]  # by level
    levels: Mapping[str, Mapping[str, Comparison]]  # by level and measure

    @property
    def fits(self) -> list[str]:
        """The levels with which nothing disagrees, the nearest first."""
        return [it for it in self._by_distance() if comparison.fits(self.levels[it].values())]

    @property
    def nearest(self) -> str:
        return (self.fits or self._by_distance())[0]

    def _by_distance(self) -> list[str]:
        return sorted(self.levels, key=lambda it: comparison.distance(self.levels[it].values()))

    def with_verdict(self, verdict: str) -> list[str]:
        """Measures, against the nearest level."""
        return [name for name, it in self.levels[self.nearest].items() if it.verdict == verdict]

    @property
    def sides(self) -> list[str]:
        return ["Real games", *(PLAYERS[level].capitalize() for level in self.pools)]

    def means(self, measure: str) -> list[Any]:
        """The real one, and each level's. One game has no interval."""
        sides = [self.real, *(pool.figures for pool in self.pools.values())]
        means = [
            mean_of(measure, it[measure]).times(100 if measure == FIRST else 1) for it in sides
        ]
        return means if len(self.real[measure]) > 1 else [means[0].value, *means[1:]]


def playtests_answer(
    study: Study, found: Plays, plays: Mapping[int, Sequence[Play]], levels: Sequence[str]
) -> Answer:
    pools = {level: simulate(study, study.rules, level) for level in levels}
    if not all(pools.values()):
        return Answer("A dry run.")
    check_scores(found.plays, pools[levels[-1]])
    real = {
        size: {  # without the sources that score nothing on either side
            name: values
            for name, values in comparison.real_figures(games).items()
            if name not in SOURCE_NAMES
            or values.any()
            or any(each[size].figures[name].any() for each in pools.values())
        }
        for size, games in plays.items()
    }
    tests = {level: comparison.compared(real, pools[level]) for level in levels}
    sizes = [
        AtSize(n, real[n], {it: pools[it][n] for it in levels}, {it: tests[it][n] for it in levels})
        for n in real
    ]
    unexplained = [play for each in sizes if not each.fits for play in plays[each.size]]
    leads, remarks = [], []
    if unexplained and all(play.rules for play in unexplained):
        remarks = ["The program kept these scores, so the gap lies in the play, not in the rules."]
    elif unexplained:
        leads = find_explanations(
            real, study.rules, pools, lambda rules, level: simulate(study, rules, level, LEADS_PART)
        )
        remarks = [_lead_in_words(leads)]
    read, verdict = _what_was_read(found, plays), _verdict(sizes)
    charts = {each.size: _chart(each) for each in sizes}
    findings = {size: f"{chart.title}. {chart.note}" for size, chart in charts.items()}
    pictures = [ForSize(size, [chart]) for size, chart in charts.items()]
    highlights: list[Block] = [read, *pictures, " ".join([verdict, *remarks])]
    blocks: list[Block] = [
        ForSize(it.size, [Fold("Every measure", [_measures_table(it)])]) for it in sizes
    ]
    if leads:
        blocks.append(Fold("Rules to check against the box", [_leads_table(leads)]))
    blocks.append(Fold("What was read", _tables_of_what_was_read(found)))
    summary = {
        "plays": len(found.plays),
        "skipped": [{"where": str(where), "why": why} for where, why in found.skipped],
        "ignored": [{"where": str(where), "why": why} for where, why in found.ignored],
        "sizes": [_summary(each) | {"headline": findings[each.size]} for each in sizes],
        "leads": [each._asdict() for each in leads],
    }
    text = " ".join([f"{read.title}.", *read.items, verdict, *findings.values(), *remarks])
    title = "Do real games bear the simulator out?"
    return Answer(text, blocks=blocks, title=title, summary=summary, highlights=highlights)


def _what_was_read(found: Plays, plays: Mapping[int, Sequence[Play]]) -> Box:
    items = [f"{counted(len(games), 'game')} with {size} players." for size, games in plays.items()]
    for verb, entries in (("Skipped", found.skipped), ("Ignored", found.ignored)):
        for why in list(dict.fromkeys(each.why for each in entries))[:4]:
            first, *others = [each.where for each in entries if each.why == why]
            places = f"{first} and {len(others):,} more" if others else first
            items.append(f"{verb} {places}: {why}")
    title = f"Read {counted(len(found.plays), 'game')}"
    return Box(f"{title}, and skipped {len(found.skipped):,}" if found.skipped else title, items)


def _verdict(sizes: Sequence[AtSize]) -> str:
    if unexplained := [each.size for each in sizes if not each.fits]:
        return f"The real games do not bear the simulator out {with_players(unexplained)}."
    if any(each.with_verdict(AGREES) for each in sizes):
        return "The real games bear the simulator out, as far as they go."
    return "Nothing contradicts the simulator, but the games are too few to confirm it."


def _chart(found: AtSize) -> Chart:
    """Of the measure that disagrees most, or else the score."""
    tests, players = found.levels[found.nearest], PLAYERS[found.nearest]
    measure = max(found.with_verdict(DISAGREES), key=lambda it: abs(tests[it].z), default="score")
    if len(found.fits) == len(LEVELS):
        title = f"With {found.size} players, the scores could come from any level of play"
    elif found.fits:
        fitting = listing(map(PLAYERS.get, found.fits), "or")
        title = f"With {found.size} players, the scores are like those of {fitting}"
    else:
        title = f"With {found.size} players, the scores are unlike the simulated ones"
    if differing := found.with_verdict(DISAGREES):
        note = f"They differ in {listing(map(WORDS.get, differing))}."
    elif agreeing := found.with_verdict(AGREES):
        note = f"They agree with the {players} in {listing(map(WORDS.get, agreeing))}."
    elif more := tests["score"].more_plays:
        note = f"About {counted(more, 'more game')} would confirm the mean score, or refute it."
    else:
        note = "The simulated games are too few to tell more. Raise --effort."
    series, label = {"": {WORDS[measure]: found.means(measure)}}, _label(measure)
    name = f"scores-{found.size}"
    return Chart(name, title, found.sides, series, "number", y_label=label, kind="rows", note=note)


def _lead_in_words(leads: Sequence[Explanation]) -> str:
    if not leads:
        return "You have set or confirmed every rule that was in doubt, so none was tried."
    best, *others = leads
    if not best.fits and best.explains < 1 / 2:
        return "No guessed rule explains the gap. Look at how the group plays and scores."
    sentences = [f"Check this rule against your box: {key_of(best.key).words}."]
    if best.fits:
        sentences.append(f"With {best.key} = {written(best.value)}, the games would fit.")
    else:
        sentences.append(f"With {best.key} = {written(best.value)}, most of the gap would close.")
    if rivals := [each.key for each in others if each.fits]:
        sentences.append(f"Another value of {listing(rivals, 'or')} would fit too.")
    return " ".join(sentences)


def _label(measure: str) -> str:
    words = WORDS[measure].removeprefix("the ").capitalize()
    return f"{words} in 100" if measure == FIRST else words


def _measures_table(found: AtSize) -> Table:
    columns = {"Measure": "text"} | dict.fromkeys(found.sides, "number")
    columns |= {f"Against the {PLAYERS[found.nearest]}": "text", "More games to tell": "count"}
    rows: list[list[Cell]] = [
        [_label(name), *found.means(name), test.verdict, test.more_plays]
        for name, test in found.levels[found.nearest].items()
    ]
    return Table(
        f"verdicts-{found.size}", "Real games beside simulated ones", columns, rows, METHOD
    )


def _leads_table(leads: Sequence[Explanation]) -> Table:
    columns = dict.fromkeys(["Rule", "Best value tried", "Level", "Fits"], "text")
    rows: list[list[Cell]] = [
        [it.key, written(it.value), PLAYERS[it.level], "yes" if it.fits else "no", it.explains]
        for it in leads
    ]
    note = (
        "One rule was changed at a time. Points for animals and cities tell the rules apart best."
    )
    return Table("leads", "The likeliest first", columns | {"Gap explained": "share"}, rows, note)


def _tables_of_what_was_read(found: Plays) -> list[Block]:
    sources = [name for name in SOURCE_NAMES if any(name in it.sources for it in found.plays)]
    rows: list[list[Cell]] = [
        [play.where.file, play.lines[at], game, play.seats[at], score, *points]
        for game, play in enumerate(found.plays, 1)
        for at, (score, *points) in enumerate(
            zip_longest(play.scores, *(play.sources.get(name, ()) for name in sources))
        )
    ]
    numbers = ["Line", "Game", "Seat", "Score", *(SOURCE_WORDS[it].capitalize() for it in sources)]
    columns = {"File": "text"} | dict.fromkeys(numbers, "plain")
    blocks: list[Block] = ["tables/plays.csv has every score that was read, with its place."]
    blocks.append(Table("plays", "Every score", columns, rows, on_page=False))
    for name, entries in (("skipped", found.skipped), ("ignored", found.ignored)):
        if rows := [[str(where), why] for where, why in entries]:
            blocks.append(Table(name, name.capitalize(), {"Where": "text", "Why": "text"}, rows))
    return blocks


def _summary(found: AtSize) -> dict[str, Any]:
    def against(level: str, name: str) -> dict[str, Any]:
        test = {key: it for key, it in found.levels[level][name]._asdict().items() if key != "z"}
        return {"expected": mean_of(name, found.pools[level].figures[name]), **test}

    measures = [
        {"measure": name, "plays": len(values), "observed": mean_of(name, values)}
        | {"levels": {level: against(level, name) for level in found.levels}}
        for name, values in found.real.items()
    ]
    head = {"players": found.size, "plays": len(found.real["score"]), "fits": found.fits}
    return head | {"nearest": found.nearest, "measures": measures}
