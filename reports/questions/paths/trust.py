"""Whether the verdict survives other players, other table sizes and other guesses at the rules."""

from collections.abc import Mapping
from dataclasses import replace

from reports.answer import Cell, Chart, Table
from reports.experiments.experiment import Experiment, sequential
from reports.experiments.measures import path_balance
from reports.experiments.variants import Variant, other_table, variants
from reports.output.standard_charts import lead_chart
from reports.questions.paths import PATHS
from simulator.matches.statistics import Estimate
from simulator.rules.rule_set import Rules

WEIGHT = 0.4  # of the usual games, for a variant under which the duel is close
TABLES = {"scoring.animals": "Herds of 1, 2, 3 and on", "scoring.cities": "Sets of 1 to 4 cities"}


def variant_leads(experiment: Experiment) -> list[tuple[Variant, Estimate]]:
    """The herder's lead under each variant of the rules."""
    tried = variants(experiment.rules)

    def lead(variant: Variant) -> Estimate:
        other = replace(experiment.under(variant.rules), recall=variant.recall).longer(WEIGHT)
        return sequential(lambda part: path_balance(other.longer(part)), len(tried))

    return [(each, lead(each).within(-1, 1)) for each in tried]


def trust_chart(duel: Experiment, checks: Mapping[str, Estimate]) -> Chart:
    """`checks` are the herder's leads, by the words for where they were measured."""
    today = path_balance(duel)
    title = firmness(today.verdict(*PATHS), [each.verdict(*PATHS) for each in checks.values()])
    note = "Each check changes one thing from the main result: the players or a rule."
    return lead_chart(f"checks-{duel.size}", title, {"The main result": today, **checks}, note)


def firmness(own: str, verdicts: list[str]) -> str:
    leaders = [path for path in PATHS if path in (own, *verdicts)]
    if not leaders:
        return "Neither is clearly ahead in any check"
    if len(leaders) == 2:
        return "Some checks favour animals, and some favour cities"
    held, leader = verdicts.count(leaders[0]), leaders[0].capitalize()
    if held == len(verdicts):
        return f"{leader} are ahead in all {held} checks"
    return f"{leader} are clearly ahead in {held} of {len(verdicts)} checks"


def tables_tried(rules: Rules) -> Table:
    keys = [key for key in TABLES if key in rules.assumed]
    tables = {"Our guess": [rules[key] for key in keys]} | {
        f"A {level} guess": [other_table(rules, level, key) for key in keys]
        for level in ("low", "high")
    }
    rows: list[list[Cell]] = [
        [name, *(", ".join(map(str, each)) for each in row)] for name, row in tables.items()
    ]
    columns = dict.fromkeys(["Points", *(TABLES[key] for key in keys)], "text")
    note = "Scoring that favours cities has the low guess for herds and the high one for cities."
    return Table("scoring", "The scoring that was tried", columns, rows, note, bool(keys))
