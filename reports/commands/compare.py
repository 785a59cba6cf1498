"""`compare`: rule sets side by side on the same measures."""

from collections.abc import Mapping, Sequence

from reports.answer import Answer, Block, Box, Cell, Chart, Fold, Sized, Table
from reports.experiments.editions import changed_keys, changes_in_words, kinds_beyond
from reports.experiments.experiment import experiments_of
from reports.experiments.fitness import provisional, unfit_sizes
from reports.experiments.measures import (
    Measured,
    measure,
    measures_under,
    worst_imbalance,
)
from reports.experiments.rule_differences import (
    Differences,
    before_and_after,
    distortion,
    lead_in_words,
    measures_csv,
    measures_table,
)
from reports.experiments.study import Study
from reports.experiments.winners import winner_changes, winners_table
from reports.output.standard_charts import lead_chart
from reports.text.numbers import figure, listing, sentence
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
    at_baseline = experiments_of(study, named[baseline])
    changes = {
        name: Differences(measured[baseline], measured[name], winner_changes(at_baseline, rules))
        for name, rules in named.items()
    }
    worst = {name: worst_imbalance(each) for name, each in measured.items()}
    distorted = {name: any(map(distortion, each.values())) for name, each in measured.items()}
    ranked = sorted(named, key=lambda name: (distorted[name], worst[name].value))
    conclusions = {
        size: provisional(
            _conclusion(study, named, {name: each[size] for name, each in measured.items()}, size),
            any(size in each for each in unfit.values()),
        )
        for size in study.sizes
    }
    unused = [f"Could not be used: {listing(failed)}."] if failed else []

    def effects(name: str, size: int, subject: str) -> list[str]:
        is_unfit = size in unfit[name] + unfit[baseline]
        worths = [
            f"{kind.name} {figure(measured[name][size][f'{kind.name}_card'].value, 'count')}"
            for kind in kinds_beyond(named[name], named[baseline])
        ]
        return [
            provisional(f"{subject} {changes[name].in_words(size)}.", is_unfit),
            sentence(changes[name].winners[size].in_words),
            *([f"One more card is worth, in final points: {listing(worths)}."] if worths else ()),
        ]

    def box(name: str, size: int) -> Box:
        return Box(f"What “{name}” does", effects(name, size, "It"))

    compared = {name: changes[name] for name in others}
    differences = {name: each.all_differences for name, each in compared.items()}
    front: list[Block] = [
        *(Sized(n, [*(box(name, n) for name in others), conclusions[n]]) for n in study.sizes),
        *unused,
        *before_and_after(compared, f"What clearly moves, against {baseline}"),
    ]
    blocks: list[Block] = [
        *(
            Box(f"What “{name}” changes", changes_in_words(named[baseline], rules) or ["No rule."])
            for name, rules in list(named.items())[1:]
        ),
        _chart({name: measured[name] for name in ranked}, study.sizes),
        Fold(
            "Every figure",
            [
                _ranking(named, {name: worst[name] for name in ranked}, failed),
                winners_table({name: each.winners for name, each in compared.items()}),
                measures_table(measured),
                measures_table(
                    differences, "every-change", f"Every change from {baseline}", "change"
                ),
            ],
        ),
        measures_csv(measured),
        measures_csv(differences, "differences"),
    ]
    results = [
        {"name": name, "rank": ranked.index(name) + 1, "worst_imbalance": worst[name]}
        | changes[name].summary
        for name in named
    ]
    results[0]["differences"] = []
    faults = [{"name": name, "error": error} for name, error in failed.items()]
    size = study.main_size
    text = [
        each
        for name in others[:NAMED_IN_TEXT]
        for each in effects(name, size, f"With {size} players, {name}")
    ]
    return Answer(
        " ".join([*text, conclusions[size], *unused]),
        blocks=blocks,
        title="What do the rule changes do?",
        summary={"level": study.level, "rule_sets": results, "failed": faults},
        front=front,
    )


def _conclusion(
    study: Study, named: Mapping[str, Rules], rows: Mapping[str, dict[str, Estimate]], size: int
) -> str:
    """Which rule set balances the paths best at one table size. Fresh deals must confirm it."""
    gaps = {name: worst_imbalance({size: row}) for name, row in rows.items() if not distortion(row)}
    remarks = [f"Under {name}, {distortion(rows[name])}." for name in rows if name not in gaps]
    if len(gaps) < 2:
        return " ".join(remarks)
    best, second, *_ = sorted(gaps, key=lambda name: gaps[name].value)
    fresh = experiments_of(study, named[best], deals="again", tunings="again")[size]
    is_clear = worst_imbalance(measure({size: fresh}, ["path_balance"])).high < gaps[second].low
    ours, theirs = (lead_in_words(rows[name]["path_balance"]) for name in (best, second))
    leads = f"Under {best}, {ours}; under {second}, {theirs}."
    if ours == theirs:
        leads = f"Under {best} and {second}, {ours}."
    who = best if is_clear else "no rule set clearly"
    return " ".join(
        [f"With {size} players, {who} balances animals and cities best.", leads, *remarks]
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
        "Rule sets, the best balanced over all table sizes first",
        {"Rank": "count", "Rules": "text", "Worst imbalance": "gap", "Changed rules": "text"},
        rows,
        "The worst imbalance is the largest gap between animals and cities at any table size, in "
        "games in 100.",
    )


def _chart(measured: Mapping[str, Measured], sizes: Sequence[int]) -> Chart:
    leads = {
        f"{size} players": [each[size]["path_balance"] for each in measured.values()]
        for size in sizes
    }
    return lead_chart("balance", "Animals' lead over cities, under each rule set", measured, leads)


def _differences(rules: Rules, baseline: Rules) -> str:
    dropped = {f"cards.{kind.name}" for kind in kinds_beyond(baseline, rules)}
    keys = (key for key in changed_keys(baseline, rules) if key_of(key).table not in dropped)
    changes = [f"{key} = {written(rules[key])}" for key in keys]
    return "; ".join([*changes, *(f"no {table}" for table in sorted(dropped))]) or "none"
