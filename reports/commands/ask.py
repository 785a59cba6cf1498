"""`ask`: the questions' answers, shown as they come, and the edition that follows from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from reports.answer import Answer, Answers
from reports.commands.brief import headline, with_brief
from reports.commands.proposal import with_edition
from reports.experiments.challengers import beaten_sizes, provisional
from reports.experiments.experiment import experiments_of
from reports.experiments.findings import headlines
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
    built_in = {name for name, each in questions.items() if not each.plugin}
    asking.answers, proposal = with_edition(study, asking.answers, built_in)
    answers, summary = asking.outcome()
    return answers, {**summary, "proposal": proposal}


@dataclass
class _Asking:
    """The answers so far. Each goes to the screen and the pages as soon as it is known."""

    study: Study
    questions: Mapping[str, Question]
    announce: Callable[[str], None]
    preview: Preview | None
    answers: dict[str, Answer] = field(default_factory=dict)
    beaten: list[int] | None = None  # until a question uses the level, not players of its own

    def ask(self, name: str) -> None:
        study, question = self.study, self.questions[name]
        names, told = list(self.questions), list[str]()

        def tell(text: str) -> None:
            self.announce(f"  {text}" if told else f"{question.title}\n  {text}")
            told.append(text)

        def tell_early(text: str) -> None:
            tell(text)
            self.answers[name] = Answer(" ".join(told), title=question.title)
            self._show(names[names.index(name) :])

        study.announce = tell_early
        answer = question.ask(study)
        if self.beaten is None and (not question.plugin or study.uses_level):
            self.beaten = beaten_sizes(experiments_of(study))
        if not question.plugin and answer.findings:
            answer = _with_provisional(answer, self.beaten or [])
        self.answers[name] = answer
        if pending := names[names.index(name) + 1 :]:
            text = headline(answer, study.main_size)
            for each in told:
                text = text.replace(each, "")
            if text.strip():
                tell(text.strip())
            self._show(pending)

    def _show(self, pending: Sequence[str]) -> None:
        if self.preview:
            self.preview(self.outcome(), pending)

    def outcome(self) -> Answers:
        study = self.study
        own = {name for name, each in self.questions.items() if each.plugin}
        answers = with_brief(study, self.answers, own)
        pages = [name for name in answers if name in FOR_PLAYERS and name not in own]
        entries = [
            {"question": name, "answer": each.text, "findings": each.findings, **each.summary}
            for name, each in answers.items()
            if name not in pages
        ]
        level = {} if self.beaten is None else {"level": study.level}
        summary = {"effort": study.effort, **level, "answers": entries}
        return answers, summary | {name: answers[name].summary.get(name) for name in pages}


def _with_provisional(answer: Answer, beaten: list[int]) -> Answer:
    """Marks the findings at the table sizes where the level's players are beaten."""
    findings = [
        replace(
            each,
            headline=provisional(each.headline, each.players in beaten),
            details={**each.details, "provisional": each.players in beaten},
        )
        for each in answer.findings
    ]
    return replace(answer, text=headlines(findings), findings=findings)
