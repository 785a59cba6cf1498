"""`ask`: the questions' answers, shown as they come, and what goes on the first screen."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reports.answer import Answer, Answers, Block, Box, Change, Sized
from reports.commands.brief import NO_MORE, TRYING_CHANGES, changes_at, headline, with_brief
from reports.experiments.experiment import experiments_of
from reports.experiments.findings import text_of
from reports.experiments.fitness import provisional, unfit_sizes
from reports.experiments.study import Study
from reports.question import FOR_PLAYERS, Question

Preview = Callable[[Answers, Sequence[str]], None]  # draws it, with what is still to come


def ask_answers(
    study: Study, questions: Mapping[str, Question], preview: Preview | None
) -> Answers:
    """Without a `preview`, no page is wanted."""
    asking = _Asking(study, questions, study.announce, preview)
    for name in questions:
        asking.ask(name)
    return asking.outcome()


@dataclass
class _Asking:
    """The answers so far. Each goes to the screen and the pages as soon as it is known."""

    study: Study
    questions: Mapping[str, Question]
    announce: Callable[[str], None]
    preview: Preview | None
    answers: dict[str, Answer] = field(default_factory=dict)
    unfit: list[int] | None = None  # until a question uses the level, not players of its own

    def ask(self, name: str) -> None:
        study, question = self.study, self.questions[name]
        names, told = list(self.questions), list[str]()

        def tell(text: str) -> None:
            self.announce(f"{question.title}\n" * (not told) + f"  {text}")
            told.append(text)

        def tell_early(text: str) -> None:
            tell(text)
            self.answers[name] = Answer(" ".join(told), title=question.title)
            self._show(names[names.index(name) :])

        study.announce = tell_early
        answer = question.ask(study)
        if self.unfit is None and (not question.plugin or study.uses_level):
            self.unfit = unfit_sizes(experiments_of(study))
        if not question.plugin:
            answer = _with_headlines(answer, self.unfit or [], name == names[0])
        self.answers[name] = answer
        if pending := names[names.index(name) + 1 :]:
            text = headline(answer, study.main_size)
            size = f"With {study.main_size} players: " * (text != answer.text and not told)
            for each in told:
                text = text.replace(each, "")
            if text.strip():
                tell(size + text.strip())
            self._show(pending)

    def _show(self, pending: Sequence[str]) -> None:
        if self.preview:
            self.preview(self.outcome(), pending)

    def outcome(self) -> Answers:
        study = self.study
        answers = with_brief(study, self.answers, self.unfit or [])
        if boxes := _what_to_change(study, answers):
            name, first = next(iter(answers.items()))
            answers[name] = replace(first, front=[*(first.front or [first.text]), *boxes])
        pages = [n for n in answers if n in FOR_PLAYERS and not self.questions[n].plugin]
        entries = [
            {"question": name, "answer": each.text, "findings": each.findings, **each.summary}
            for name, each in answers.items()
            if name not in pages
        ]
        level = {} if self.unfit is None else {"level": study.level}
        summary = {"effort": study.effort, **level, "answers": entries}
        return answers, summary | {name: answers[name].summary.get(name) for name in pages}


def _with_headlines(answer: Answer, unfit: list[int], is_first: bool) -> Answer:
    """Makes the findings' headlines the answer's text, marked provisional at `unfit` sizes."""
    plain = {each.players: each.headline for each in answer.findings} or {
        each.players: str(each.blocks[0])  # a page for players has its headlines in front
        for each in answer.front
        if isinstance(each, Sized)
    }
    headlines = {size: provisional(text, size in unfit) for size, text in plain.items()}
    findings = [
        replace(
            each,
            headline=headlines[each.players],
            details={**each.details, "provisional": each.players in unfit},
        )
        for each in answer.findings
    ]
    front: list[Block] = [Sized(size, [text]) for size, text in headlines.items()]
    own = answer.front if findings else ()
    front, blocks = ([*front, *own], answer.blocks) if is_first else (front, [*own, *answer.blocks])
    return replace(answer, text=text_of(headlines), findings=findings, front=front, blocks=blocks)


def _what_to_change(study: Study, answers: Mapping[str, Answer]) -> list[Block]:
    boxes: list[Block] = []
    for size in study.sizes:
        items: list[str | Change] = [*changes_at(answers, size)]
        if not items and not answers.keys() & TRYING_CHANGES:
            continue
        items = items or [NO_MORE[0]]
        if study.rules.assumed:
            items.append(f"Our scoring tables are mostly assumed. {study.how_to_enter_tables()}")
        balance = study.command("balance", "--players", size)
        items.append(f"To search for one edition that meets several goals at once: `{balance}`")
        boxes.append(Sized(size, [Box("What to change", items)]))
    return boxes
