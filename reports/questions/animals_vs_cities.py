from collections.abc import Mapping

from reports.answer import Answer, Block, Chart, Heading, Sized, Table
from reports.experiments.experiment import Cast, casts
from reports.experiments.findings import Effect
from reports.experiments.measures import (
    NEGLIGIBLE,
    cost_of_ignoring,
    measure,
    path_balance,
    paths_part,
)
from reports.experiments.study import Study
from reports.question import question
from reports.questions.paths import PATHS, Part
from reports.questions.paths.break_even import break_even
from reports.questions.paths.card_worth import card_worth
from reports.questions.paths.crowding import crowding
from reports.questions.paths.ignoring import ignoring
from reports.questions.paths.trust import trust
from reports.words import games, hundred, listing, percent, size_labels
from simulator.engine.cards import SOURCE_NAMES

LEAD = Effect("Animals' lead", path_balance, PATHS, ("the animals' lead", "the cities' lead"))
IN_SHORT = {
    "animals": "Animals pay more",
    "cities": "Cities pay more",
    "even": "Animals and cities pay about the same",
    "undecided": "Neither clearly pays more",
}


@question
def animals_vs_cities(study: Study) -> Answer:
    """Does it pay more to raise animals or to build cities?"""
    tables = casts(study)
    parts = [ignoring(tables), crowding(tables), card_worth(tables)]
    on_paths = paths_part(measure(tables, SOURCE_NAMES))
    if on_paths >= NEGLIGIBLE:
        tested = tables if study.effort == "deep" else {study.main_size: tables[study.main_size]}
        parts += [break_even(tables), trust(tested)]
    findings = []
    for size, cast in tables.items():
        headline = _headline(cast, parts)
        if on_paths < NEGLIGIBLE:
            headline = f"Neither matters: together they bring {percent(on_paths)} of all points."
        if absent := [path for path in PATHS if not study.rules[f"deck.{path}"]]:
            headline += f" The deck has no {listing(absent, 'or')}."
        findings.append(
            LEAD.finding(
                cast,
                headline,
                by_level=next((part.levels[size] for part in parts if size in part.levels), {}),
                details={k: v for part in parts for k, v in part.details.get(size, {}).items()},
                shares={
                    "Animal specialist, in the duel": cast.duel.share(0),
                    "City specialist, in the duel": cast.duel.share(1),
                },
                suggestions=[part.suggestions[size] for part in parts if size in part.suggestions],
            )
        )
    blocks = [*_duel_blocks(tables), *(block for part in parts for block in part.blocks)]
    return LEAD.answer(findings, blocks, [Sized(n, [_picture(cast)]) for n, cast in tables.items()])


def _in_short(cast: Cast) -> str:
    return IN_SHORT[path_balance(cast).verdict(*PATHS)]


def _losers(cast: Cast) -> list[str]:
    """The specialists that all-rounders clearly beat: in the duel, if it has room for any."""
    if cast.size == 2:
        losses = [cost_of_ignoring(cast, path) for path in reversed(PATHS)]
    else:
        losses = [cast.duel.lead(range(2, cast.size), [position]) for position in (0, 1)]
    return [kind for kind, loss in zip(("animal", "city"), losses, strict=True) if loss.sign > 0]


def _lesson(cast: Cast) -> str:
    losers = _losers(cast)
    if len(losers) == 2:
        return "But both specialists lose to all-rounders"
    if losers:
        return f"Only the {losers[0]} specialist clearly loses to all-rounders"
    return "Neither specialist clearly loses to all-rounders"


def _headline(cast: Cast, parts: list[Part]) -> str:
    animals, cities = (cast.duel.share(position).value for position in (0, 1))
    if cast.size == 2:
        against = (cast.fair + cost_of_ignoring(cast, path).value for path in reversed(PATHS))
        rounders = f"who win {listing(map(hundred, against))} against them"
    else:
        won = hundred(cast.duel.share(*range(2, cast.size)).value)
        rounders = f"and the {cast.size - 2} at that table win {won} each"
        rounders = f"and the one at that table wins {won}" if cast.size == 3 else rounders
    sentences = [
        f"{_in_short(cast)}: when they meet, a player who goes for animals and ignores "
        "cities wins "
        f"{games(animals)}, and one who does the reverse wins {hundred(cities)}, where "
        f"{hundred(cast.fair)} is a fair share.",
        f"{_lesson(cast)}, {rounders}.",
        *(part.cautions[cast.size] for part in parts if cast.size in part.cautions),
    ]
    return " ".join(sentences)


def _picture(cast: Cast) -> Chart:
    bars = {"animal specialist": cast.duel.share(0), "city specialist": cast.duel.share(1)}
    if cast.size > 2:
        bars["all-rounder"] = cast.duel.share(*range(2, cast.size))
    return Chart(
        f"duel-{cast.size}",
        f"Who wins at a table of {cast.size}",
        list(bars),
        {"": {"games won": list(bars.values())}},
        y_label="Games won (whiskers show the margin of error)",
        kind="rows",
        reference=cast.fair,
    )


def _duel_blocks(tables: Mapping[int, Cast]) -> list[Block]:
    duels = [cast.duel for cast in tables.values()]
    shares = {path: [duel.share(index) for duel in duels] for index, path in enumerate(PATHS)}
    leads = [path_balance(cast) for cast in tables.values()]
    verdicts = [each.verdict(*PATHS) for each in leads]
    title = IN_SHORT[verdicts[0]] if len(set(verdicts)) == 1 else "The verdict is not the same"
    columns = {"Players": "count", "Animals win": "share", "Cities win": "share"}
    return [
        Heading("The duel"),
        "The animal specialist sees no worth in cities, and the city specialist none in animals. "
        "Both still take persons, and score whatever else they happen to get. They share a table, "
        "and any other seats hold all-rounders, who value every card.",
        Chart(
            "duel",
            title + " at every table size tried" * (len(tables) > 1),
            size_labels(tables),
            {"": shares},
            y_label="Games won",
        ),
        Table(
            "duel-verdicts",
            "The verdicts",
            {**columns, "Animals' lead, games in 100": "difference", "Verdict": "text"},
            list(zip(tables, *shares.values(), leads, verdicts, strict=True)),
        ),
    ]
