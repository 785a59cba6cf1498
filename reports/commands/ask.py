"""`ask`: the questions' answers, with what goes on the first screen."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reports.answer import Answer, Block, Box, Sized
from reports.experiments.experiment import experiments_of
from reports.experiments.findings import text_of
from reports.experiments.fitness import PROVISIONAL, unfit_sizes
from reports.experiments.study import Study
from reports.question import FOR_PLAYERS, Question

GAME = "game.html"


def ask_answers(
    study: Study, questions: Mapping[str, Question], with_game: bool
) -> tuple[dict[str, Answer], dict[str, Any]]:
    """The answers by name, and the JSON summary."""
    answers = {name: each.ask(study) for name, each in questions.items()}
    built_in = [name for name, each in questions.items() if not each.plugin]
    uses_level = bool(built_in) or study.uses_level  # a plug-in may pick its own players instead
    unfit = unfit_sizes(experiments_of(study)) if uses_level else []
    first = next(iter(answers))
    answers |= {name: _with_headlines(answers[name], unfit, name == first) for name in built_in}
    if boxes := _what_to_change(study, answers):
        front = answers[first].front or [answers[first].text]
        answers[first] = replace(answers[first], front=[*front, *boxes])
    pages = [name for name in built_in if name in FOR_PLAYERS]
    if with_game and "advice" in pages:
        answers["advice"] = _with_game(study, answers["advice"])
    entries = [
        {"question": name, "answer": each.text, "findings": each.findings, **each.summary}
        for name, each in answers.items()
        if name not in pages
    ]
    level = {"level": study.level} if uses_level else {}
    summary = {"effort": study.effort, **level, "answers": entries}
    return answers, summary | {name: answers[name].summary[name] for name in pages}


def _with_headlines(answer: Answer, unfit: list[int], is_first: bool) -> Answer:
    """Makes the findings' headlines the answer's text, marked provisional at `unfit` sizes."""
    plain = {each.players: each.headline for each in answer.findings} or {
        each.players: str(each.blocks[0])  # a page for players has its headlines in front
        for each in answer.front
        if isinstance(each, Sized)
    }
    headlines = {size: f"{PROVISIONAL} " * (size in unfit) + text for size, text in plain.items()}
    findings = [
        replace(
            each,
            headline=headlines[each.players],
            details={**each.details, "provisional": each.players in unfit},
        )
        for each in answer.findings
    ]
    front: list[Block] = [Sized(size, [text]) for size, text in headlines.items()]
    front += answer.front if is_first and findings else ()
    return replace(answer, text=text_of(headlines), findings=findings, front=front)


def _with_game(study: Study, answer: Answer) -> Answer:
    from reports.commands.replay import sample_page

    link = f"To watch computer players, open `{GAME}`, beside this file: one game, move by move."
    files = {**answer.files, GAME: sample_page(study)}
    return replace(answer, blocks=[link, *answer.blocks], files=files)


def _what_to_change(study: Study, answers: Mapping[str, Answer]) -> list[Block]:
    boxes: list[Block] = []
    for size in study.sizes if answers.keys() & {"animals-vs-cities", "seats"} else ():
        findings = [f for answer in answers.values() for f in answer.findings if f.players == size]
        changes = sorted((c for f in findings for c in f.changes), key=lambda each: -each.gain)
        items = [*map(str, changes), *(text for each in findings for text in each.suggestions)]
        items = items or ["These answers gave no clear reason to change a rule."]
        if study.rules.assumed:
            items.insert(0, f"Our scoring tables are mostly assumed. {study.how_to_enter_tables()}")
        balance = study.command("balance", "--players", size)
        items.append(f"To search for one edition that meets several goals at once: `{balance}`")
        boxes.append(Sized(size, [Box("What to change", items)]))
    return boxes
