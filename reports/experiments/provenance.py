"""How a report was made: its command, players, rules and assumed values."""

import textwrap
from collections.abc import Mapping
from typing import Any

from reports.answer import Answer, jsonable
from reports.experiments.editions import guesses, rules_table
from reports.experiments.experiment import Experiment
from reports.experiments.study import Study
from reports.output.stored import Report
from reports.text.numbers import PLAYERS, counted, listing, with_players
from simulator.rules.keys import key_of
from simulator.rules.rule_set import PRESETS, Rules
from simulator.warnings import warnings_so_far

LONGEST_NAME = 60  # of the rules, in a page's title
WHO_PLAYS = (
    "Strong computer players taught themselves the game. Medium and weak ones are looser and "
    "more forgetful forms of them. Rule-of-thumb ones follow tuned formulas."
)


def report_on(
    study: Study, command: str, answers: Mapping[str, Answer], summary: Mapping[str, Any]
) -> Report:
    rules, games = study.rules, study.runner.games
    made = {"Command": command, "Seed": str(study.seed), "Games": f"{games:,}", "Rules": rules.name}
    note = [f"From {counted(games, 'game')} between computer players."]
    if "level" in summary:
        made["Players"] = " ".join([WHO_PLAYS, *_replicates(study)])
        note += _who_answers(study)
    if study.retuned:
        made["Tuning"] = f"The {PLAYERS['heuristic']} were tuned for the rules that they played."
    if "plays" not in summary:  # which counts real games
        note.append("No games between people were measured.")
    whole = {"games": games, "seed": study.seed, **summary, "rules": rules_summary(rules)}
    whole |= {"retuned": study.retuned, "warnings": warnings_so_far()}
    name = f"{rules.name} rules" if rules.name in PRESETS else rules.name
    return Report(
        f"Cardcassonne: {textwrap.shorten(name, LONGEST_NAME, placeholder=' …')}",
        answers,
        made,
        " ".join([*note, caveat(rules)]),
        rules_table(rules, study.sizes),
        jsonable(whole),
        guesses(rules),
        [file for each in answers.values() for file in each.files if file.endswith(".html")],
    )


def _who_answers(study: Study) -> list[str]:
    if not (sizes := [size for size, level in study.main_levels.items() if level != "learned"]):
        return []
    if study.given_level:
        return [f"The figures are those of {PLAYERS[study.level]}."]
    return [
        f"The figures {with_players(sizes)} are those of {PLAYERS['heuristic']}, since under these "
        "rules they beat the self-taught ones."
    ]


def _replicates(study: Study) -> list[str]:
    sentences = ["Each figure is a mean over several versions, and its interval covers them."]
    if study.learned:
        sentences = [
            f"The strong player is {study.learned.name}, so its intervals cover luck alone."
        ]
    if Experiment(study, study.main_size, study.rules, "heuristic").is_too_short_to_tune:
        sentences.append("With so few games, the formulas were not tuned again.")
    return sentences


def rules_summary(rules: Rules) -> dict[str, Any]:
    return {"name": rules.name, "values": rules.values, "assumed": rules.assumed}


def caveat(rules: Rules) -> str:
    if paths := [key_of(key).in_table for key in rules.assumed]:
        return f"We lack the box's scoring card, so most points for {listing(paths)} are our guess."
    return "You set or confirmed the points for animals and cities."
