from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reports.answer import Answer, Block, Cell, Chart, Finding, Fold, ForSize
from reports.balancing.remedies import break_even
from reports.experiments.experiment import Experiment
from reports.experiments.findings import NO_SIDE, Effect, headlines
from reports.experiments.measures import loss_by_ignoring, path_balance, seats_and_sources
from reports.experiments.rule_differences import why_paths_cannot_matter
from reports.experiments.study import Study
from reports.experiments.variants import condition_in_words
from reports.output.standard_charts import size_table, wins_chart
from reports.question import question
from reports.questions.paths import PATHS
from reports.questions.paths.all_rounders import all_rounder_figures, all_rounder_tables
from reports.questions.paths.crowding import crowding, crowding_table
from reports.questions.paths.trust import tables_tried, trust_chart, variant_leads
from reports.questions.paths.why import why
from reports.text.numbers import BUILDER, HERDER, NUMBER_WORDS, PLAYERS, games, hundred
from simulator.matches.statistics import Estimate

CHECKING_DUEL = 1.5  # times the usual games
LEAD = Effect(
    "The herder's lead over the builder",
    path_balance,
    PATHS,
    {
        "animals": "Animals pay more than cities",
        "cities": "Cities pay more than animals",
        "even": "Animals and cities pay about the same",
        "undecided": "Neither animals nor cities clearly pay more",
    },
)
SEATED = {
    2: "a herder and a builder",
    3: "an all-rounder, a herder and a builder",
    4: "two all-rounders, a herder and a builder",
    5: "three all-rounders, a herder and a builder",
}
METHOD = (
    "The herder plays as if city cards were not there, and the builder as if animal cards were "
    "not. Both take persons, and score whatever they get. All-rounders fill the other seats."
)
RESCORING = (
    "Games under today's rules were scored again with the points for cities multiplied, to find "
    "where the herder and the builder win equally often. Real games there corrected the figure."
)


@question
def animals_vs_cities(study: Study) -> Answer:
    """Does it pay more to raise animals or to build cities?"""
    experiments, duels = study.experiments, study.duels
    study.announce(_headline(experiments[study.main_size], duels[study.main_size]))
    findings, pictures, checks, evens = [], [], {}, {}
    for size, experiment in experiments.items():
        duel = duels[size]
        others = [experiment.other.longer(CHECKING_DUEL), experiment.easy]
        played = {each.level: each for each in (*others, duel)}
        levels = LEAD.levels(list(played.values()))
        details: dict[str, Any] = all_rounder_figures(experiment) | crowding(experiment)
        charts = [_picture(experiment, duel)]
        if not _why_neither_matters(experiment, duel):
            reasons, leads = why(experiment, duel), variant_leads(experiment)
            evens[size] = {level: break_even(each) for level, each in played.items()}
            for level, even in evens[size].items():
                levels[level]["break_even_factor"] = even
            details["break_even_factor"] = levels[duel.level]["break_even_factor"]
            details["why"] = reasons.summary
            details["variants"] = [
                {"name": variant.name, "verdict": lead.verdict(*PATHS), "effect": lead}
                for variant, lead in leads
            ]
            checks[size] = {condition_in_words(variant.name): lead for variant, lead in leads}
            cases = {PLAYERS[level].capitalize(): each for level, each in played.items()}
            cases |= {f"{NUMBER_WORDS[n]} players": each for n, each in duels.items()}
            elsewhere = {name: LEAD.of(each) for name, each in cases.items() if each is not duel}
            charts += [reasons.chart, trust_chart(duel, elsewhere | checks[size])]
        verdict, headline = LEAD.verdict(duel), _headline(experiment, duel)
        findings.append(Finding(size, verdict, LEAD.of(duel), details, headline, levels))
        pictures.append(ForSize(size, charts))
    blocks: list[Block] = [
        Fold("The herder against the builder", [*_duel_tables(duels), LEAD.table(findings)]),
        Fold(
            "The other guesses at the rules",
            [
                size_table("trust", f"{LEAD.title}, in games in 100", checks, "difference"),
                tables_tried(study.rules),
            ],
        ),
        *_break_evens(evens),
        Fold("Among all-rounders", [*all_rounder_tables(experiments), *crowding_table(findings)]),
    ]
    return Answer(headlines(findings), findings, blocks, highlights=pictures, brief=pictures)


def _why_neither_matters(experiment: Experiment, duel: Experiment) -> str:
    if LEAD.verdict(duel) not in NO_SIDE:
        return ""
    return why_paths_cannot_matter(seats_and_sources(experiment))


def _title(experiment: Experiment, duel: Experiment) -> str:
    if reason := _why_neither_matters(experiment, duel):
        return f"Under these rules, {reason}."
    if duel.size == 2:  # the duel has no room for an all-rounder
        losses = [loss_by_ignoring(experiment, path) for path in PATHS]
    else:
        losses = [duel.duel.lead(range(2, duel.size), [position]) for position in (0, 1)]
    verdict = LEAD.words(LEAD.verdict(duel))
    if all(each.sign > 0 for each in losses):
        return f"{verdict}. Collecting both pays most."
    return f"{verdict}."


def _headline(experiment: Experiment, duel: Experiment) -> str:
    herder, builder = (duel.duel.share(position).value for position in (0, 1))
    return (
        f"{_title(experiment, duel)} The herder, who ignores cities, wins {games(herder)}. "
        f"The builder, who ignores animals, wins {hundred(builder)}."
    )


def _picture(experiment: Experiment, duel: Experiment) -> Chart:
    bars = {HERDER: duel.duel.share(0), BUILDER: duel.duel.share(1)}
    notes = [
        f"{NUMBER_WORDS[duel.size]} {PLAYERS[duel.level]} sit at one table: {SEATED[duel.size]}."
    ]
    if duel.size == 2:
        won = loss_by_ignoring(experiment, "cities"), loss_by_ignoring(experiment, "animals")
        notes.append(
            "Against a player who collects both, the better of them wins "
            f"{games(duel.fair - min(won).value)}."
        )
    else:
        who = "The all-rounder (collects both)"
        if duel.size > 3:
            who = "Each all-rounder (collects both)"
        bars = {who: duel.duel.share(*range(2, duel.size)), **bars}
    title = _title(experiment, duel).replace(". ", ".\n")
    return wins_chart(f"duel-{duel.size}", title, bars, duel.size, " ".join(notes))


def _duel_tables(duels: Mapping[int, Experiment]) -> list[Block]:
    shares = {n: {HERDER: it.duel.share(0), BUILDER: it.duel.share(1)} for n, it in duels.items()}
    verdicts: dict[int, dict[str, Cell]] = {
        n: {**shares[n], "The herder's lead": LEAD.of(it), "Verdict": LEAD.verdict(it)}
        for n, it in duels.items()
    }
    as_csv = replace(size_table("duel-verdicts", "The verdicts", verdicts, "share"), on_page=False)
    return [METHOD, size_table("duel", "Games won", shares, "share"), as_csv]


def _break_evens(evens: Mapping[int, Mapping[str, Estimate | None]]) -> list[Block]:
    """From the break-evens by table size, and then by level of play."""
    rows = {
        size: {PLAYERS[level].capitalize(): even or "none found" for level, even in each.items()}
        for size, each in evens.items()
    }
    table = size_table("break-even", "The factor on the city table", rows, "factor", RESCORING)
    return [Fold("What cities would have to score", [table])] if evens else []
