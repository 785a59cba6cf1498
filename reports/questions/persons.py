from reports.answer import Answer, Block, Finding, Table
from reports.experiments.experiment import ALL_PATHS, Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.measures import loss_by_ignoring
from reports.experiments.study import Study
from reports.output.standard_charts import losses_chart
from reports.question import question
from reports.text.numbers import hundred, wins
from simulator.matches.statistics import Estimate, Worth

VALUES = (1, 2, 3)
COST = Effect(
    "The cost of ignoring persons",
    lambda each: loss_by_ignoring(each, "persons"),
    ("pays", "costs"),
    {"pays": "They matter", "costs": "They are best ignored", "even": "Hardly at all"},
    above_fair=-1,
)


@question
def persons(study: Study) -> Answer:
    """How much do the persons matter?"""
    new = [kind for kind in study.rules.kinds if kind.person and any(kind.deck)]
    if not any(study.rules["deck.persons"]) and not new:
        return nothing_to_measure(study, "There are no persons in this deck.")
    experiments = study.experiments
    losses = {
        n: {p: loss_by_ignoring(each, p) for p in ALL_PATHS} for n, each in experiments.items()
    }
    worths = {
        n: [each.worth(f"person-{value}") for value in VALUES] for n, each in experiments.items()
    }
    method: list[Block] = [
        "One player sees no worth in one kind of card, at a table of all-rounders.",
        losses_chart(
            "ignoring",
            "What a player loses by ignoring each kind of card",
            experiments,
            {f"ignoring {path}": [row[path] for row in losses.values()] for path in ALL_PATHS},
        ),
        Table(
            "card-worth",
            "The worth of one more person, given in a random round",
            {"Players": "count", "Person worth": "count"}
            | {"Final points": "number", "Games in 100": "difference"},
            [[n, value, *worths[n][value - 1]] for n in experiments for value in VALUES],
            on_page=False,
        ),
    ]
    return COST.answer(
        [_finding(experiments[n], losses[n], worths[n]) for n in experiments], [], method
    )


def _finding(experiment: Experiment, losses: dict[str, Estimate], worths: list[Worth]) -> Finding:
    animals, cities = (
        hundred(experiment.fair - losses[path].value) for path in ("animals", "cities")
    )
    cards = [{"value": value, **each._asdict()} for value, each in zip(VALUES, worths, strict=True)]
    return COST.finding(
        experiment,
        "a player who ignores them wins "
        + wins(experiment.fair - losses["persons"].value, experiment.size),
        [f"Ignoring animals wins {animals}, and ignoring cities {cities}."],
        details={f"cost_of_ignoring_{path}": each for path, each in losses.items()}
        | {"cards": cards},
        shares={
            f"Ignoring {path}": each.short_of(experiment.fair) for path, each in losses.items()
        },
    )
