"""The brief of `ask`: one verdict, what to change, what is assumed, and the other answers."""

import re
import textwrap
from collections.abc import Mapping
from dataclasses import replace

from reports.answer import Answer, Block, Box, Change, Chart, Sized, shown_at
from reports.experiments.editions import standing, value_in_words
from reports.experiments.fitness import PROVISIONAL, provisional
from reports.experiments.study import Study
from reports.experiments.variants import READINGS
from reports.text.numbers import clauses, counted
from simulator.rules.keys import key_of

TRYING_CHANGES = ("animals-vs-cities", "seats")  # the questions that look for better rules
MOST_CHANGES = 3
LONGEST_VERDICT, LONGEST_OTHER, ALL_OTHERS = 900, 300, 2_400  # in letters
NO_MORE = {
    0: "These answers give no clear reason to change a rule.",
    1: "Only this change is worth making, of those that were tried.",
    2: "Only these two changes are worth making, of those that were tried.",
}


def with_brief(study: Study, answers: Mapping[str, Answer], unfit: list[int]) -> dict[str, Answer]:
    """Gathers the answers' briefs in one. The first to have a chart in its own leads."""
    charted = (
        name
        for name, answer in answers.items()
        if any(isinstance(each, Chart) for each in shown_at(answer.brief, study.main_size))
    )
    lead = next(charted, next(iter(answers)))
    others = [answer for name, answer in answers.items() if name != lead]
    brief = [
        Sized(
            size,
            [
                *_verdict(answers[lead], size, size in unfit),
                _changes(study, answers, size),
                assumptions(study),
                *_in_short(others, size),
            ],
        )
        for size in study.sizes
    ]
    return {name: replace(each, brief=brief * (name == lead)) for name, each in answers.items()}


def changes_at(answers: Mapping[str, Answer], size: int) -> list[Change]:
    """The greatest gain first."""
    findings = [f for answer in answers.values() for f in answer.findings if f.players == size]
    changes = [change for each in findings for change in each.changes]
    changes += [Change("", text, 0) for each in findings for text in each.suggestions]
    return sorted(changes, key=lambda each: -each.gain)


def headline(answer: Answer, size: int) -> str:
    texts = (each for each in shown_at(answer.front, size) if isinstance(each, str))
    found = (each.headline for each in answer.findings if each.players == size and each.headline)
    return next(found, None) or next(texts, answer.text)


def _verdict(answer: Answer, size: int, unfit: bool) -> list[Block]:
    own = list(shown_at(answer.brief, size))
    if any(isinstance(each, Chart) for each in own):
        if isinstance(own[0], str):
            own[0] = provisional(own[0], unfit)
        return own
    charts = (each for each in shown_at(answer.all_blocks, size) if isinstance(each, Chart))
    boxes = (each for each in own if isinstance(each, Box))
    return [_cut(headline(answer, size), LONGEST_VERDICT), *list(charts)[:1], *boxes]


def _changes(study: Study, answers: Mapping[str, Answer], size: int) -> Box:
    changes = changes_at(answers, size)
    items: list[str | Change] = [replace(each, command="") for each in changes[:MOST_CHANGES]]
    if not changes and not answers.keys() & TRYING_CHANGES:
        command = study.command("ask", *TRYING_CHANGES, "--players", size)
        items.append(f"These questions propose no change of rules. For some that do: `{command}`")
    elif len(changes) in NO_MORE:
        items.append(NO_MORE[len(changes)])
    if len(changes) > 1:
        items.append("Each was measured alone. To test them together, run `cardcassonne balance`.")
    return Box("What to change", items)


def assumptions(study: Study) -> Box:
    """What no game here can confirm."""
    rules = study.rules
    items = [
        f"{key_of(key).about.capitalize()}: {value_in_words(rules, key)} ({standing(rules, key)})."
        for key in rules.assumed
    ]
    if items:
        items[-1] += " Check these against your own box before you act."
    chosen = {*rules.own, *rules.changes}
    if readings := [each.assumed for key, each in READINGS.items() if key not in chosen]:
        items.append(
            f"Where the rulebook can be read in two ways, we take it that {clauses(readings)}."
        )
    items.append("That people play like the computer players. No human play was measured.")
    return Box("What is only assumed", items)


def _in_short(answers: list[Answer], size: int) -> list[Box]:
    """As many as fit. An answer that has no words for the brief gives its first sentence."""
    items: list[str] = []
    for answer in answers:
        own = " ".join(each for each in shown_at(answer.brief, size) if isinstance(each, str))
        text = own or re.split(r"(?<=[.!]) (?=[A-Z])", headline(answer, size))[0]
        title = answer.title if answer.title.endswith(("?", ".")) else f"{answer.title}:"
        items.append(_cut(f"{title} {text.removeprefix(f'{PROVISIONAL} ')}", LONGEST_OTHER))
        if sum(map(len, items)) > ALL_OTHERS:
            items[-1] = f"The report has {counted(len(answers) - len(items) + 1, 'more answer')}."
            break
    return [Box("The other answers", items)] if items else []


def _cut(text: str, letters: int) -> str:
    return textwrap.shorten(text, letters, placeholder=" …")
