"""`compare`: rule sets side by side on the same measures."""

from collections.abc import Mapping, Sequence

from reports.answer import Answer, Block, Box, Cell, Chart, Fold, ForSize, Table
from reports.experiments.challengers import beaten_sizes, provisional
from reports.experiments.editions import changes_in_words
from reports.experiments.experiment import experiments_of
from reports.experiments.measures import (
    MEANINGS,
    Measured,
    measure,
    measures_under,
    worst_imbalance,
)
from reports.experiments.rule_differences import (
    Differences,
    label,
    measures_csv,
    measures_table,
    scaled,
    why_paths_cannot_matter,
)
from reports.experiments.study import Study
from reports.experiments.winners import winner_changes
from reports.output.standard_charts import lead_chart, size_table
from reports.text.numbers import counted
from simulator.engine.cards import CARDS
from simulator.matches.match import distinct
from simulator.matches.statistics import Estimate
from simulator.rules.rule_set import Rules

MOST_PANELS = 4
ALL_ALIKE = {1.0: "Animals stay ahead of cities", -1.0: "Cities stay ahead of animals"}  # by sign
NONE_BEST = "None of these clearly comes nearest to balancing animals and cities"


def compare_answer(study: Study, rule_sets: Sequence[Rules], failed: Mapping[str, str]) -> Answer:
    study.compared = rule_sets
    named = dict(zip(distinct([rules.name for rules in rule_sets]), rule_sets, strict=True))
    baseline, *others = named
    measured = {
        name: measure(experiments_of(study, rules), measures_under(rules, *rule_sets))
        for name, rules in named.items()
    }
    beaten = [size for rules in rule_sets for size in beaten_sizes(experiments_of(study, rules))]
    at_baseline = experiments_of(study, named[baseline])
    changes = {
        name: Differences(measured[baseline], measured[name], winner_changes(at_baseline, rules))
        for name, rules in named.items()
    }
    worst = {name: worst_imbalance(each) for name, each in measured.items()}
    distorted = {
        name: any(map(why_paths_cannot_matter, each.values())) for name, each in measured.items()
    }
    ranked = sorted(named, key=lambda name: (distorted[name], worst[name].value))
    charts = {
        size: [_effects(named, changes, size), _balance(study, named, measured, size)]
        for size in study.sizes
    }
    said = (f"{each.title}. {each.note}".strip() for each in charts[study.main_size])
    text = provisional(" ".join(said), study.main_size in beaten)
    blocks: list[Block] = [
        Box(
            f"What “{name}” changes", changes_in_words(named[baseline], named[name]) or ["No rule."]
        )
        for name in others
    ]
    ranking = _ranking(named, {name: worst[name] for name in ranked}, failed)
    results = [
        {"name": name, "rank": ranked.index(name) + 1, "worst_imbalance": worst[name]}
        | changes[name].summary
        for name in named
    ]
    results[0]["differences"] = []
    faults = [{"name": name, "error": error} for name, error in failed.items()]
    return Answer(
        f"With {study.main_size} players: {text}",
        blocks=[*blocks, Fold("Every figure", [ranking, *_tables(changes)])],
        title=f"What changes, compared with the rules called “{baseline}”?",
        summary={"level": study.level, "rule_sets": results, "failed": faults},
        highlights=[ForSize(size, each) for size, each in charts.items()],
    )


def _effects(named: Mapping[str, Rules], changes: Mapping[str, Differences], size: int) -> Chart:
    """The measures that move most. If none does, the final score."""
    baseline, *others = named
    moved = dict.fromkeys(key for name in others for key in changes[name].largest(size))
    keys = [key for key in moved if key != "path_balance"][:MOST_PANELS] or ["score"]
    panels = {
        label(key): {"value": [scaled(key, each.new[size][key]) for each in changes.values()]}
        for key in keys
        if all(key in each.new[size] for each in changes.values())
    } or {label("score"): {"value": [each.new[size]["score"] for each in changes.values()]}}
    first, *rest = sorted(others, key=lambda name: not changes[name].moved(size))[:MOST_PANELS]
    notes = _dilution(named[baseline], named[first], size)
    notes += [*(MEANINGS.get(key, "") for key in keys), changes[first].winners[size].in_words]
    notes += [f"“{name}” {changes[name].in_words(size)}." for name in rest]
    title, note = f"“{first}” {changes[first].in_words(size)}", " ".join(filter(None, notes))
    return Chart(f"effects-{size}", title, list(named), panels, "number", kind="rows", note=note)


def _dilution(old: Rules, new: Rules, size: int) -> list[str]:
    """Added cards push the usual ones out of the game, unless it grows longer by as much."""
    old, new = old.for_players(size), new.for_players(size)
    usual = sum(map(min, old.deck[:CARDS], new.deck[:CARDS]))

    def usual_dealt(rules: Rules) -> float:
        dealt = rules["deal.opening"] + rules.rounds(size) * rules.hand(size) * size
        return float(dealt * usual / sum(rules.deck))

    fewer = round(usual_dealt(old) - usual_dealt(new))
    if sum(new.deck) <= sum(old.deck) or fewer < 1:
        return []
    rounds = counted(new.rounds(size), "round")
    return [f"Added cards dilute the deck: in {rounds}, {fewer} fewer of the old cards are drawn."]


def _balance(
    study: Study, named: Mapping[str, Rules], measured: Mapping[str, Measured], size: int
) -> Chart:
    """Which rule set balances the paths best at one table size. Fresh deals must confirm it."""
    rows = {name: each[size] for name, each in measured.items()}
    gaps = {
        name: worst_imbalance({size: row})
        for name, row in rows.items()
        if not why_paths_cannot_matter(row)
    }
    notes = [
        f"Under “{name}”, {why_paths_cannot_matter(rows[name])}."
        for name in rows
        if name not in gaps
    ]
    leads = {name: row["path_balance"] for name, row in rows.items()}
    title = ALL_ALIKE.get(sum(each.sign for each in leads.values()) / len(leads), NONE_BEST)
    if len(gaps) > 1:
        best, second, *_ = sorted(gaps, key=lambda name: gaps[name].value)
        fresh = experiments_of(study, named[best], deals="again", tunings="again")[size]
        if worst_imbalance(measure({size: fresh}, ["path_balance"])).high < gaps[second].low:
            title = f"“{best}” comes nearest to balancing animals and cities"
    return lead_chart(f"balance-{size}", title, leads, " ".join([MEANINGS["path_balance"], *notes]))


def _tables(changes: Mapping[str, Differences]) -> list[Block]:
    (baseline, today), *others = changes.items()
    measured = {name: each.new for name, each in changes.items()}
    differences = {name: each.all_differences for name, each in others}
    leads = {
        size: {f"Under {name}": each[size]["path_balance"] for name, each in measured.items()}
        for size in today.new
    }
    return [
        size_table("balance", "The herder's lead, in games in 100", leads, "difference"),
        measures_table(measured),
        measures_table(differences, "every-change", f"Every change from {baseline}", "change"),
        measures_csv(measured),
        measures_csv(differences, "differences"),
    ]


def _ranking(
    named: Mapping[str, Rules], worst: Mapping[str, Estimate], failed: Mapping[str, str]
) -> Table:
    baseline = next(iter(named.values()))
    rows: list[list[Cell]] = [
        [rank, name, worst[name], " ".join(changes_in_words(baseline, named[name])) or "none"]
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
