"""`compare`: rule sets side by side on the same measures."""

from collections.abc import Mapping, Sequence

from reports.answer import Answer, Block, Cell, Chart, Table
from reports.method.measures import NEGLIGIBLE, Measured, measure, paths_part, worst_imbalance
from reports.method.shifts import by_size, measures_table, shifts_from, shifts_table, side_effects
from reports.method.study import Study
from reports.words import listing, shown
from simulator.matches.match import distinct
from simulator.rules import Rules, written
from simulator.statistics import Estimate

NAMED_IN_TEXT = 3  # rule sets; more are left to the tables


def compare_answer(study: Study, rule_sets: Sequence[Rules], failed: Mapping[str, str]) -> Answer:
    named = dict(zip(distinct([rules.name for rules in rule_sets]), rule_sets, strict=True))
    baseline, *others = named
    measured = {name: measure(study, rules) for name, rules in named.items()}
    among = len(others) * len(study.sizes)
    shifts = {name: shifts_from(measured[baseline], measured[name], among) for name in others}
    worst = {name: worst_imbalance(each) for name, each in measured.items()}
    best, second, *_ = ranked = sorted(named, key=lambda name: worst[name].value)
    retest = worst_imbalance(measure(study, named[best], "again"))
    doubt = "" if retest.high < worst[second].low else ", but not clearly"
    finding = f"{best} balances animals and cities best{doubt}"
    other = second if best == baseline else baseline
    sentences = [
        f"{finding}. The largest gap between them is {shown(worst[best], 'gap')} points of win "
        f"share, against {shown(worst[other], 'gap')} for {other}; on fresh deals it is "
        f"{shown(retest, 'gap')}."
    ]
    if idle := [name for name in named if paths_part(measured[name].values()) < NEGLIGIBLE]:
        sentences.append(f"Under {listing(idle)} neither path matters: they hardly score.")
    for name in [name for name in ranked if name in shifts][:NAMED_IN_TEXT]:
        sentences.append(f"Against {baseline}, {name} {side_effects(shifts[name])}.")
    if failed:
        sentences.append(f"Could not be used: {listing(failed)}.")
    blocks: list[Block] = [
        _ranking(named, {name: worst[name] for name in ranked}, failed),
        _balance(finding, {name: measured[name] for name in ranked}, study.sizes),
        measures_table(measured),
        shifts_table(shifts, f"Changes from {baseline}"),
    ]
    results = [
        {
            "name": name,
            "rank": ranked.index(name) + 1,
            "worst_imbalance": worst[name],
            "measures": by_size(measured[name]),
            "differences": by_size(shifts.get(name, {})),
        }
        for name in named
    ]
    faults = [{"name": name, "error": error} for name, error in failed.items()]
    summary = {"rule_sets": results, "failed": faults}
    title = "What do the rule changes do?"
    return Answer(" ".join(sentences), blocks=blocks, title=title, summary=summary)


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
        "points of win share.",
    )


def _balance(finding: str, measured: Mapping[str, Measured], sizes: Sequence[int]) -> Chart:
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
        y_label="Animals' lead over cities (points of win share)",
        kind="rows",
        reference=0,
    )


def _differences(rules: Rules, baseline: Rules) -> str:
    changed = (key for key in rules.values if rules[key] != baseline[key])
    return "; ".join(f"{key} = {written(rules[key])}" for key in changed) or "none"
