"""`compare`: rule sets side by side on the same measures."""

from collections.abc import Mapping, Sequence

from reports.answer import Answer, Block, Box, Cell, Chart, Sized, Table
from reports.experiments.editions import changed_keys, changes_in_words, kinds_beyond
from reports.experiments.experiment import experiments_of
from reports.experiments.fitness import PROVISIONAL, unfit_sizes
from reports.experiments.measures import (
    NEGLIGIBLE,
    Measured,
    measure,
    measures_under,
    paths_part,
    worst_imbalance,
)
from reports.experiments.rule_differences import (
    Change,
    before_and_after,
    by_size,
    measures_csv,
    measures_table,
)
from reports.experiments.study import Study
from reports.words import figure, games, hundred, listing
from simulator.matches.match import distinct
from simulator.matches.statistics import Estimate
from simulator.rules.keys import key_of
from simulator.rules.rule_set import Rules, written

NAMED_IN_TEXT = 3  # rule sets; more are left to the page


def compare_answer(study: Study, rule_sets: Sequence[Rules], failed: Mapping[str, str]) -> Answer:
    named = dict(zip(distinct([rules.name for rules in rule_sets]), rule_sets, strict=True))
    baseline, *others = named
    measured = {
        name: measure(experiments_of(study, rules), measures_under(rules, *rule_sets))
        for name, rules in named.items()
    }
    unfit = {name: unfit_sizes(experiments_of(study, rules)) for name, rules in named.items()}
    changes = {name: Change(measured[baseline], measured[name]) for name in others}
    worst = {name: worst_imbalance(each) for name, each in measured.items()}
    ranked = sorted(named, key=lambda name: worst[name].value)
    finding, remarks = _balance(study, named, {name: worst[name] for name in ranked})
    if any(unfit.values()):
        remarks = f"{PROVISIONAL} {remarks}"
    if idle := [name for name in named if paths_part(measured[name]) < NEGLIGIBLE]:
        remarks += f" Under {listing(idle)} neither path matters: they hardly score."
    if failed:
        remarks += f" Could not be used: {listing(failed)}."

    def provisional(name: str, size: int) -> str:
        return f"{PROVISIONAL} " * (size in unfit[name] + unfit[baseline])

    def worths(name: str, size: int) -> list[str]:
        added = [
            f"{kind.name} {figure(measured[name][size][f'{kind.name}_card'].value, 'count')}"
            for kind in kinds_beyond(named[name], named[baseline])
        ]
        return [f"One more card is worth, in final points: {listing(added)}."] if added else []

    def box(name: str, size: int) -> Box:
        rules = changes_in_words(named[baseline], named[name]) or ["It changes no rule."]
        effects = (f"{provisional(name, size)}This {each}." for each in changes[name].phrases(size))
        return Box(f"What {name} changes", [*rules, *effects, *worths(name, size)])

    front: list[Block] = [
        *before_and_after(changes, f"What clearly moves, against {baseline}"),
        *(Sized(size, [box(name, size) for name in others]) for size in study.sizes),
        remarks,
    ]
    differences = {name: each.all_differences for name, each in changes.items()}
    blocks: list[Block] = [
        _ranking(named, {name: worst[name] for name in ranked}, failed),
        _chart(finding, {name: measured[name] for name in ranked}, study.sizes),
        measures_table(measured),
        measures_table(differences, "every-change", f"Every change from {baseline}", "change"),
        measures_csv(measured),
        measures_csv(differences, "differences"),
    ]
    results = [
        {
            "name": name,
            "rank": ranked.index(name) + 1,
            "worst_imbalance": worst[name],
            "measures": by_size(measured[name]),
            "differences": changes[name].differences() if name in changes else [],
        }
        for name in named
    ]
    faults = [{"name": name, "error": error} for name, error in failed.items()]
    size = study.main_size
    text = [
        sentence
        for name in others[:NAMED_IN_TEXT]
        for sentence in (
            f"{provisional(name, size)}With {size} players, {name} {changes[name].in_words(size)}.",
            *worths(name, size),
        )
    ]
    return Answer(
        " ".join([*text, remarks]),
        blocks=blocks,
        title="What do the rule changes do?",
        summary={"level": study.level, "rule_sets": results, "failed": faults},
        front=front,
    )


def _balance(
    study: Study, named: Mapping[str, Rules], worst: Mapping[str, Estimate]
) -> tuple[str, str]:
    """A chart title and a sentence on the best rule set, which is the first in `worst`."""
    best, second, *_ = worst
    fresh = experiments_of(study, named[best], deals="again", tunings="again")
    retest = worst_imbalance(measure(fresh, ["path_balance"]))
    if retest.high >= worst[second].low:
        finding = "No rule set clearly balances animals and cities best"
    else:
        finding = f"{best} balances animals and cities best"
    return finding, (
        f"{finding}. The largest gap between them is {games(retest.value)} under {best}, tested "
        f"afresh, and {hundred(worst[second].value)} under {second}."
    )


def _ranking(
    named: Mapping[str, Rules], worst: Mapping[str, Estimate], failed: Mapping[str, str]
) -> Table:
    baseline = next(iter(named.values()))
    rows: list[list[Cell]] = [
        [rank, name, worst[name], _differences(named[name], baseline)]
        for rank, name in enumerate(worst, 1)
    ]
    rows += [[None, name, None, f"Not played. {error}"] for name, error in failed.items()]
    return Table(
        "ranking",
        "Rule sets, the best balanced first",
        {"Rank": "count", "Rules": "text", "Worst imbalance": "gap", "Changed rules": "text"},
        rows,
        "The worst imbalance is the largest gap between animals and cities at any table size, in "
        "games in 100.",
    )


def _chart(finding: str, measured: Mapping[str, Measured], sizes: Sequence[int]) -> Chart:
    leads = {
        f"{size} players": [each[size]["path_balance"] for each in measured.values()]
        for size in sizes
    }
    return Chart(
        "balance",
        finding,
        list(measured),
        {"": leads},
        "difference",
        y_label="Animals' lead over cities (games in 100)",
        kind="rows",
        reference=0,
    )


def _differences(rules: Rules, baseline: Rules) -> str:
    dropped = {f"cards.{kind.name}" for kind in kinds_beyond(baseline, rules)}
    keys = (key for key in changed_keys(baseline, rules) if key_of(key).table not in dropped)
    changes = [f"{key} = {written(rules[key])}" for key in keys]
    return "; ".join([*changes, *(f"no {table}" for table in sorted(dropped))]) or "none"
