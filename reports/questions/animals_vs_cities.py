from collections.abc import Mapping

from reports.answer import Answer, Block, Chart, Finding, Heading, Table
from reports.method.measures import NEGLIGIBLE, Duel, duel, paths_part, points_by_source
from reports.method.study import Study
from reports.question import question
from reports.questions.paths import PATHS
from reports.questions.paths.break_even import break_even
from reports.questions.paths.card_worth import card_worth
from reports.questions.paths.crowding import crowding
from reports.questions.paths.ignoring import ignoring
from reports.questions.paths.trust import trust
from reports.words import by_verdict, grouped, listing, percent, sentence, size_labels
from strategies.training.roster import TUNINGS


@question
def animals_vs_cities(study: Study) -> Answer:
    """Does it pay more to raise animals or to build cities?"""
    duels = {size: duel(study, study.rules, size) for size in study.sizes}
    parts = [ignoring(study), crowding(study), card_worth(study)]
    part = paths_part(points_by_source(study.mirror(size)) for size in study.sizes)
    if part < NEGLIGIBLE:
        headline = [
            f"Neither matters: animals and cities together bring {percent(part)} of all points.",
            sentence(f"in the duel, {_outcome(duels)}"),
        ]
    else:
        main = duels[study.main_size]
        costly = duels if study.effort == "deep" else {study.main_size: main}
        parts += [trust(study, costly), break_even(study, costly)]
        headline = [
            f"{_in_short(duels)}.",
            sentence(f"in a duel of tuned specialists, {_outcome(duels)}"),
            f"With {study.main_size} players, animals win {percent(main.animals.value)} of games "
            f"and cities {percent(main.cities.value)}.",
        ]
        headline += [each.headline for each in parts if each.headline]
    if absent := [path for path in PATHS if not study.rules[f"deck.{path}"]]:
        headline.insert(1, f"The deck has no {listing(absent, 'or')}.")
    findings = [
        Finding(
            size,
            result.verdict,
            result.lead,
            {key: value for each in parts for key, value in each.details.get(size, {}).items()},
        )
        for size, result in duels.items()
    ]
    blocks = [*_duel_blocks(duels), *(block for each in parts for block in each.blocks)]
    return Answer(" ".join(headline), findings, blocks)


def _in_short(duels: Mapping[int, Duel]) -> str:
    verdicts = set(grouped({size: each.verdict for size, each in duels.items()}))
    winners = verdicts & set(PATHS)
    if len(winners) == 2:
        return "Which pays more depends on the number of players"
    if winners:
        return f"{min(winners).capitalize()} pay more" + " at some table sizes" * (
            len(verdicts) > 1
        )
    return (
        "Animals and cities pay about the same"
        if verdicts == {"even"}
        else "Neither clearly pays more"
    )


def _outcome(duels: Mapping[int, Duel]) -> str:
    return by_verdict(
        {size: each.lead for size, each in duels.items()},
        "the animal player leads the city player by {}",
        "the city player leads the animal player by {}",
        "the two are even",
        "it is too close to call",
    )


def _duel_blocks(duels: Mapping[int, Duel]) -> list[Block]:
    shares = {path: [getattr(each, path) for each in duels.values()] for path in PATHS}
    columns = {"Players": "count", "Animals win": "share", "Cities win": "share"}
    return [
        Heading("The duel"),
        "The animal player is blind to cities, and the city player is blind to animals. Both still "
        "take persons, and score whatever else they happen to get. Any other seats hold all-round "
        f"players. Each was tuned {TUNINGS} separate times, and the intervals include how "
        "much those tunings differ.",
        Chart(
            "duel",
            f"{_in_short(duels)}: the duel at each table size",
            size_labels(duels),
            {"": shares},
            y_label="Games won",
        ),
        Table(
            "duel-verdicts",
            "The verdicts",
            {**columns, "Animals' lead, points of win share": "difference", "Verdict": "text"},
            [[size, *each, each.verdict] for size, each in duels.items()],
        ),
    ]
