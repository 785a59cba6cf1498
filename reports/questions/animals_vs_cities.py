from collections.abc import Mapping

from reports.answer import Answer, Block, Chart, Heading, Sized, Table
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import Effect
from reports.experiments.measures import (
    NEGLIGIBLE,
    cost_of_ignoring,
    measure,
    path_balance,
    paths_part,
)
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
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
    experiments = experiments_of(study)
    parts = [ignoring(experiments), crowding(experiments), card_worth(experiments)]
    on_paths = paths_part(measure(experiments, SOURCE_NAMES))
    if on_paths >= NEGLIGIBLE:
        tested = (
            experiments
            if study.effort == "deep"
            else {study.main_size: experiments[study.main_size]}
        )
        parts += [break_even(experiments), trust(tested)]
    findings = []
    for size, experiment in experiments.items():
        headline = _headline(experiment, parts)
        if on_paths < NEGLIGIBLE:
            headline = f"Neither matters: together they bring {percent(on_paths)} of all points."
        if absent := [path for path in PATHS if not study.rules[f"deck.{path}"]]:
            headline += (
                f" The deck has no {'printed ' * bool(study.rules.kinds)}{listing(absent, 'or')}."
            )
        findings.append(
            LEAD.finding(
                experiment,
                headline,
                by_level=next((part.levels[size] for part in parts if size in part.levels), {}),
                details={k: v for part in parts for k, v in part.details.get(size, {}).items()},
                shares={
                    "Animal specialist, in the duel": experiment.duel.share(0),
                    "City specialist, in the duel": experiment.duel.share(1),
                },
                suggestions=[part.suggestions[size] for part in parts if size in part.suggestions],
            )
        )
    blocks = [*_duel_blocks(experiments), *(block for part in parts for block in part.blocks)]
    return LEAD.answer(
        findings, blocks, [Sized(n, [_picture(each)]) for n, each in experiments.items()]
    )


def _in_short(experiment: Experiment) -> str:
    return IN_SHORT[path_balance(experiment).verdict(*PATHS)]


def _losers(experiment: Experiment) -> list[str]:
    """The specialists that all-rounders clearly beat: in the duel, if it has room for any."""
    if experiment.size == 2:
        losses = [cost_of_ignoring(experiment, path) for path in reversed(PATHS)]
    else:
        losses = [
            experiment.duel.lead(range(2, experiment.size), [position]) for position in (0, 1)
        ]
    return [kind for kind, loss in zip(("animal", "city"), losses, strict=True) if loss.sign > 0]


def _lesson(experiment: Experiment) -> str:
    losers = _losers(experiment)
    if len(losers) == 2:
        return "But both specialists lose to all-rounders"
    if losers:
        return f"Only the {losers[0]} specialist clearly loses to all-rounders"
    return "Neither specialist clearly loses to all-rounders"


def _headline(experiment: Experiment, parts: list[Part]) -> str:
    animals, cities = (experiment.duel.share(position).value for position in (0, 1))
    if experiment.size == 2:
        against = (
            experiment.fair + cost_of_ignoring(experiment, path).value for path in reversed(PATHS)
        )
        rounders = f"who win {listing(map(hundred, against))} against them"
    else:
        won = hundred(experiment.duel.share(*range(2, experiment.size)).value)
        rounders = f"and the {experiment.size - 2} at that table win {won} each"
        rounders = f"and the one at that table wins {won}" if experiment.size == 3 else rounders
    sentences = [
        f"{_in_short(experiment)}: when they meet, a player who goes for animals and ignores "
        "cities wins "
        f"{games(animals)}, and one who does the reverse wins {hundred(cities)}, where "
        f"{hundred(experiment.fair)} is a fair share.",
        f"{_lesson(experiment)}, {rounders}.",
        *(part.cautions[experiment.size] for part in parts if experiment.size in part.cautions),
    ]
    return " ".join(sentences)


def _picture(experiment: Experiment) -> Chart:
    bars = {
        "animal specialist": experiment.duel.share(0),
        "city specialist": experiment.duel.share(1),
    }
    if experiment.size > 2:
        bars["all-rounder"] = experiment.duel.share(*range(2, experiment.size))
    name, title = f"duel-{experiment.size}", f"Who wins at a table of {experiment.size}"
    label = "Games won (whiskers show the margin of error)"
    return wins_chart(
        name, title, list(bars), {"games won": list(bars.values())}, experiment.size, label
    )


def _duel_blocks(experiments: Mapping[int, Experiment]) -> list[Block]:
    duels = [each.duel for each in experiments.values()]
    shares = {path: [duel.share(index) for duel in duels] for index, path in enumerate(PATHS)}
    leads = [path_balance(each) for each in experiments.values()]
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
            title + " at every table size tried" * (len(experiments) > 1),
            size_labels(experiments),
            {"": shares},
            y_label="Games won",
        ),
        Table(
            "duel-verdicts",
            "The verdicts",
            {**columns, "Animals' lead, games in 100": "difference", "Verdict": "text"},
            list(zip(experiments, *shares.values(), leads, verdicts, strict=True)),
        ),
    ]
