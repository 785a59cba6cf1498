from reports.answer import Answer, Finding
from reports.experiments.experiment import ALL_PATHS, Experiment
from reports.experiments.findings import Effect, nothing_to_measure
from reports.experiments.measures import loss_by_ignoring
from reports.experiments.study import Study
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.text.numbers import games
from simulator.rules.rule_set import Rules

COST = Effect(
    "The cost of ignoring persons",
    lambda each: loss_by_ignoring(each, "persons"),
    ("pays", "costs"),
    {
        "pays": "Persons are worth collecting",
        "costs": "Persons are best ignored",
        "even": "Persons hardly matter",
    },
)


@question
def persons(study: Study) -> Answer:
    """How much do the persons matter?"""
    experiments = study.experiments
    if not any(_has_persons(each.rules) for each in experiments.values()):
        return nothing_to_measure(study, "There are no persons in this deck.")
    findings = list(map(_finding, experiments.values()))
    charts = [wins_chart(f"wins-{it.players}", "", it.shares, it.players) for it in findings]
    losses = {
        size: {f"Ignoring {path}": loss_by_ignoring(each, path) for path in ALL_PATHS}
        for size, each in experiments.items()
    }
    table = size_table("ignoring", "Games in 100 lost among all-rounders", losses, "difference")
    return COST.answer(findings, charts, [table])


def _has_persons(rules: Rules) -> bool:
    return any(rules["deck.persons"]) or any(it.person and any(it.deck) for it in rules.kinds)


def _finding(experiment: Experiment) -> Finding:
    losses = {path: loss_by_ignoring(experiment, path) for path in ALL_PATHS}
    shares = {f"ignores {path}": each.short_of(experiment.fair) for path, each in losses.items()}
    won = games(shares["ignores persons"].value)
    cards = [{"value": n, **experiment.worth(f"person-{n}")._asdict()} for n in (1, 2, 3)]
    costs = {f"cost_of_ignoring_{path}": each for path, each in losses.items()}
    evidence = f"Against all-rounders, a player who ignores persons wins {won}."
    return COST.finding(experiment, [evidence], details=costs | {"cards": cards}, shares=shares)
