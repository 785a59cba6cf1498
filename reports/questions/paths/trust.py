"""Whether the verdict survives other players, and other readings of what is not known."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from reports.answer import Block, Box, Cell, Chart, Table
from reports.experiments.experiment import Experiment, sequential
from reports.experiments.findings import copies_name
from reports.experiments.measures import path_balance
from reports.experiments.variants import Variant, other_table, other_tables, variants
from reports.output.standard_charts import lead_chart
from reports.questions.paths import PATHS
from reports.text.numbers import PLAYERS, clauses, figure, hundred, listing, sentence
from simulator.matches.statistics import Estimate, Pooled
from simulator.rules.rule_set import Rules

Leads = Mapping[str, Estimate]  # the animals', by the words for where they were measured
WEIGHT = 0.4  # of the usual games, for a reading under which the duel is close
OUTCOMES = {"even": "the paths are even", "undecided": "it is undecided"}
WHO = PLAYERS | {
    "heuristic": "simpler players (rules of thumb)",
    "easy": "easy players (loose and forgetful)",
}
TABLES = {
    "scoring.animals": "Herds of 1, 2, 3 and on",
    "scoring.cities": "Sets of 1 to 4 cities",
}


def readings(experiment: Experiment) -> dict[str, Estimate]:
    """The animals' lead under each other reading of the rules."""
    tried = variants(experiment.rules)

    def lead(variant: Variant) -> Estimate:
        other = replace(experiment, rules=variant.rules, recall=variant.recall).longer(WEIGHT)
        return sequential(lambda part: path_balance(other.longer(part)), len(tried))

    return {each.name: lead(each).within(-1, 1) for each in tried}


def upset(own: str, leads: Leads) -> str:
    """A sentence for the headline, if a reading gives another verdict. Undecided is none."""
    others = {
        f"with {name}": lead
        for name, lead in leads.items()
        if own != "undecided" and lead.verdict(*PATHS) not in (own, "undecided")
    }
    return f"This depends on how the rules are read: {outcomes(own, others)}." * bool(others)


def outcomes(own: str, leads: Leads) -> str:
    """Such as "animals also lead by 9 with A, and it is undecided with B"."""
    places: dict[str, list[str]] = {}
    for where, lead in leads.items():
        verdict = lead.verdict(*PATHS)
        words = OUTCOMES.get(verdict) or f"{verdict} {'also ' * (verdict == own)}lead"
        by = f"by {hundred(abs(lead.value))} " * (verdict in PATHS)
        places.setdefault(words, []).append(by + where)
    return clauses(f"{words} {listing(each)}" for words, each in places.items()) if places else ""


def trust_blocks(duel: Experiment, levels: Sequence[Experiment], leads: Leads) -> list[Block]:
    own, rules = path_balance(duel).verdict(*PATHS), duel.rules
    players = {f"among {WHO[each.level]}": path_balance(each) for each in levels}
    read = {f"with {name}": lead for name, lead in leads.items()}
    tests = [each.verdict(*PATHS) for each in (*players.values(), *read.values())]
    tables = [f"with {each.name}" for each in other_tables(rules)]
    guessed = {where: read.pop(where) for where in tables}
    items = [
        _firmness(own, tests),
        _margin(duel),
        sentence(outcomes(own, players)),
        f"Under other readings of the rules, {outcomes(own, read)}.",
    ]
    if guessed:
        items.append(
            "The scoring is mostly assumed; “low” and “high” also fit what is known. "
            + sentence(outcomes(own, guessed))
        )
    return [Box("How far to trust it", items), *([_tables(rules)] if guessed else [])]


def _firmness(own: str, tests: Sequence[str]) -> str:
    held, tried = tests.count(own), f"{len(tests)} tests with other players and rules"
    if own == "undecided":
        return "There is no verdict yet. A higher `--effort` may give one."
    if held == len(tests):
        return f"It is firm for computer players: it held in all {tried}."
    if held + tests.count("undecided") == len(tests):
        return f"It held in {held} of {tried}, and the rest were undecided."
    return f"It is not firm: it held in {held} of {tried}."


def _margin(duel: Experiment) -> str:
    lead = path_balance(duel)
    who, lead = ("animals'", lead) if lead.value >= 0 else ("cities'", lead.times(-1))
    value, low, high = (figure(each, "gap") for each in lead)
    text = f"The {who} lead is {value} games in 100, and very likely between {low} and {high}."
    if not isinstance(lead, Pooled):
        return f"{text} Only one network played."
    least, most = (figure(pick(lead.replicates).value, "gap") for pick in (min, max))
    copies = f"{len(lead.replicates)} versions of the computer player ({copies_name(duel.level)})"
    return f"{text} Each of {copies} gives between {least} and {most}."


def _tables(rules: Rules) -> Table:
    keys = rules.assumed
    tables = {"Assumed here": [rules[key] for key in keys]} | {
        level.capitalize(): [other_table(rules, level, key) for key in keys]
        for level in ("low", "high")
    }
    rows: list[list[Cell]] = [
        [name, *(", ".join(map(str, each)) for each in row)] for name, row in tables.items()
    ]
    columns = dict.fromkeys(["Points", *(TABLES[key] for key in keys)], "text")
    return Table("scoring", "The scoring that was tried", columns, rows)


def trust_chart(duels: Mapping[int, Experiment], leads: Mapping[int, Leads]) -> Chart:
    cases = ["these rules", *next(iter(leads.values()))]
    series = {f"{n} players": [path_balance(duels[n]), *leads[n].values()] for n in leads}
    return lead_chart("trust", "The duel under other readings of the game", cases, series)
