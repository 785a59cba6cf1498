"""The brief of `ask`: the verdict and why, what to change, what wins games, and the cards."""

import re
import textwrap
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from reports.answer import Answer, Block, Box, Chart, Finding, ForSize, Heading, shown_at
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.text.numbers import counted

MAIN = "animals-vs-cities"
AFTER_MAIN = ("cards", "scores", "comebacks")  # the other built-in answers that it has room for
HABITS = ("persons", "timing", "bluffing", "memory")  # their shares go in one chart
MOST_SUGGESTIONS = 3
LONGEST_VERDICT, LONGEST_OTHER, ALL_OTHERS = 900, 300, 1_500  # in letters


def with_brief(
    study: Study, answers: Mapping[str, Answer], plugins: Collection[str]
) -> dict[str, Answer]:
    """Gathers the answers' briefs in the first. `plugins` names those of users' questions."""
    brief = [ForSize(size, _brief_at(answers, plugins, size)) for size in study.sizes]
    first, *others = answers
    without = {name: replace(answers[name], brief=[]) for name in others}
    return {first: replace(answers[first], brief=brief), **without}


def headline(answer: Answer, size: int) -> str:
    """What an answer says of one table size."""
    found = (each.headline for each in _findings([answer], size) if each.headline)
    titles = (f"{it.title}." for it in shown_at(answer.highlights, size) if isinstance(it, Chart))
    texts = (each for each in shown_at(answer.highlights, size) if isinstance(each, str))
    return next(found, None) or next(texts, None) or next(titles, answer.text)


def _findings(answers: Sequence[Answer], size: int) -> list[Finding]:
    return [each for answer in answers for each in answer.findings if each.players == size]


def _brief_at(answers: Mapping[str, Answer], plugins: Collection[str], size: int) -> list[Block]:
    if MAIN in answers and MAIN not in plugins:
        built_in = {name: each for name, each in answers.items() if name not in plugins}
        later = [built_in[name] for name in AFTER_MAIN if name in built_in]
        blocks = [
            *shown_at(answers[MAIN].brief or [answers[MAIN].text], size),
            *_habits([built_in[name] for name in HABITS if name in built_in], size),
            *(block for each in later for block in shown_at(each.brief, size)),
        ]
        others = suggesting = [each for name, each in answers.items() if name in plugins]
    else:
        first, *others = suggesting = list(answers.values())
        blocks = _opening(first, size)
    suggestions = [text for each in _findings(suggesting, size) for text in each.suggestions]
    if suggestions:
        shortened = [_cut(each, LONGEST_OTHER) for each in suggestions[:MOST_SUGGESTIONS]]
        blocks.append(Box("What to change", shortened))
    return [*blocks, *_in_short(others, size)]


def _opening(answer: Answer, size: int) -> list[Block]:
    if highlights := list(shown_at(answer.highlights, size)):
        return highlights
    own = " ".join(each for each in shown_at(answer.brief, size) if isinstance(each, str))
    charts = [each for each in shown_at(answer.all_blocks, size) if isinstance(each, Chart)]
    return [Heading(answer.title), _cut(own or answer.text, LONGEST_VERDICT), *charts[:1]]


def _habits(answers: Sequence[Answer], size: int) -> list[Chart]:
    """What a player with each bad habit wins."""
    shares = {who: won for each in _findings(answers, size) for who, won in each.shares.items()}
    if len(shares) < 2:
        return []
    *_, second, worst = ranked = sorted(shares, key=shares.__getitem__, reverse=True)
    title = f"A player who {worst} wins least"
    if shares[second].minus(shares[worst]).sign <= 0:
        costly = sum(each.high < 1 / size for each in shares.values())
        title = f"Of these {len(shares)} habits, {costly} clearly cost wins"
        title = "Each bad habit leaves you with fewer wins" if costly == len(shares) else title
    note = "This time, all rivals are all-rounders. The bars show the wins of a player who…"
    return [wins_chart(f"habits-{size}", title, {who: shares[who] for who in ranked}, size, note)]


def _in_short(answers: Sequence[Answer], size: int) -> list[Box]:
    """As many as fit. An answer that has no words for the brief gives its first sentence."""
    items: list[str] = []
    for answer in answers:
        own = " ".join(each for each in answer.brief if isinstance(each, str))
        text = own or re.split(r"(?<=[.!]) (?=[A-Z])", headline(answer, size))[0]
        title = answer.title if answer.title.endswith(("?", ".")) else f"{answer.title}:"
        items.append(_cut(f"{title} {text}", LONGEST_OTHER))
        if sum(map(len, items)) > ALL_OTHERS:
            items[-1] = f"The report has {counted(len(answers) - len(items) + 1, 'more answer')}."
            break
    return [Box("The other answers", items)] if items else []


def _cut(text: str, letters: int) -> str:
    return textwrap.shorten(text, letters, placeholder=" …")
