"""Whether the verdict survives other readings of what is not known about the game."""

from collections.abc import Mapping
from dataclasses import replace

from reports.answer import Block, Chart, Heading, Sized
from reports.experiments.experiment import Experiment
from reports.experiments.measures import path_balance
from reports.experiments.readings import variants
from reports.questions.paths import PATHS, Part
from reports.words import clauses, listing, with_players
from simulator.rules.keys import key_of
from simulator.rules.rule_set import Rules

UPSET = "The verdict depends on how the rules are read"
OUTCOMES = {path: f"{path} lead" for path in PATHS}
OUTCOMES |= {"even": "the paths are even", "undecided": "it is undecided"}
STRAYS = (
    "Under the boxed game's stray-card rule, a card claimed from another colour's row may be "
    "cashed for points. Choose it with `--rules full`, or with `extends` in your file."
)


def trust(experiments: Mapping[int, Experiment]) -> Part:
    study = next(iter(experiments.values())).study
    tried = variants(study.rules)
    leads = {
        size: {
            name: path_balance(replace(experiment, rules=rules, recall=recall, weight=1 / 2))
            .picked_from(len(tried) * len(experiments))
            .within(-1, 1)
            for name, rules, recall in tried
        }
        for size, experiment in experiments.items()
    }
    own = {size: path_balance(each) for size, each in experiments.items()}
    verdicts = {
        n: {name: lead.verdict(*PATHS) for name, lead in leads[n].items()} for n in experiments
    }
    sentences = {size: in_words(own[size].verdict(*PATHS), verdicts[size]) for size in experiments}
    left_out = [size for size in study.sizes if size not in experiments]
    blocks: list[Block] = [
        Heading("How far to trust it"),
        f"{_assumptions(study.rules)} The duel was repeated for each other reading of the game."
        + (f" Not tested {with_players(left_out)}: `--effort deep` does that." if left_out else ""),
        *(Sized(size, [text]) for size, text in sentences.items()),
        Chart(
            "trust",
            "The duel under other readings of the game",
            ["these rules", *(each.name for each in tried)],
            {"": {f"{n} players": [own[n], *leads[n].values()] for n in experiments}},
            "difference",
            y_label="Animals' lead over cities (games in 100)",
            kind="rows",
            reference=0,
        ),
        STRAYS,
        *[study.how_to_enter_tables()] * bool(study.rules.assumed),
    ]
    details = {
        size: {
            "variants": [
                {"name": name, "verdict": verdicts[size][name], "effect": lead}
                for name, lead in leads[size].items()
            ]
        }
        for size in experiments
    }
    cautions = {size: text for size, text in sentences.items() if text.startswith(UPSET)}
    return Part(blocks, details, cautions=cautions)


def in_words(own: str, verdicts: Mapping[str, str]) -> str:
    """Whether the verdict holds under the other readings. An undecided one leaves it standing."""
    names = {each: [n for n in verdicts if verdicts[n] == each] for each in verdicts.values()}
    others = [
        f"{OUTCOMES[verdict]} with {listing(readings, 'or')}"
        for verdict, readings in names.items()
        if verdict != own
    ]
    if own == "undecided":
        return (
            f"Under other readings, {clauses(others)}." if others else "No reading gives a verdict."
        )
    if not others:
        return "The verdict holds under every other reading that was tried."
    if names.keys() - {own, "undecided"}:
        return f"{UPSET}: {clauses(others)}."
    return f"No other reading overturns the verdict, but {clauses(others)}."


def _assumptions(rules: Rules) -> str:
    if not rules.assumed:
        return "Both scoring tables are yours, so they were not varied."
    return (
        f"Most points for {listing(key_of(key).in_table for key in rules.assumed)} are assumed: "
        "“low” and “high” are other values that fit what is known."
    )
