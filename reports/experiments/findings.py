"""What the built-in questions share: an effect, one judgement of it, and the words that follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reports.answer import Answer, Block, Cell, Chart, Finding, Fold, ForSize
from reports.experiments.experiment import LEVELS, Experiment
from reports.experiments.study import Study
from reports.output.standard_charts import size_table
from reports.text.numbers import PLAYERS
from simulator.matches.statistics import MARGIN, Estimate

NO_SIDE = ("even", "undecided")  # the verdicts that call for no change
UNDECIDED = "No clear answer: any effect is within the margin of error"


class Effect(NamedTuple):
    """A difference in win share, and what it means."""

    title: str
    of: Callable[[Experiment], Estimate]
    verdicts: tuple[str, str]  # for a positive one, and for a negative one
    answers: Mapping[str, str]  # in words, by verdict
    judge: Callable[[Experiment], str] | None = None  # where the effect alone cannot tell

    def verdict(self, experiment: Experiment) -> str:
        return self.judge(experiment) if self.judge else self.of(experiment).verdict(*self.verdicts)

    def words(self, verdict: str) -> str:
        return self.answers.get(verdict, UNDECIDED)

    def levels(self, experiments: Sequence[Experiment]) -> dict[str, dict[str, Any]]:
        return {
            each.level: {"verdict": self.verdict(each), "effect": self.of(each)}
            for each in sorted(experiments, key=lambda each: LEVELS.index(each.level))
        }

    def finding(
        self,
        experiment: Experiment,
        evidence: Sequence[str],
        checks: Sequence[Experiment] = (),
        **fields: Any,
    ) -> Finding:
        """The headline is the answer, the sentences of `evidence`, and where `checks` differ.

        `checks` are at other levels of play, and `fields` are those of `Finding`.
        """
        levels = self.levels([*(checks or [experiment.check]), experiment])
        own = levels[experiment.level]
        sentences = [f"{self.words(own['verdict'])}.", *evidence]
        for level, other in levels.items():
            if _differs(own, other):
                words = self.words(other["verdict"])
                sentences.append(
                    f"The answer differs among {PLAYERS[level]}: {words[0].lower()}{words[1:]}."
                )
        fields |= {"headline": " ".join(sentences), "levels": levels}
        return Finding(experiment.size, own["verdict"], own["effect"], **fields)

    def answer(
        self,
        findings: Sequence[Finding],
        charts: Sequence[Chart],
        details: Sequence[Block],
        **fields: Any,
    ) -> Answer:
        """Each finding's headline goes above its chart. `fields` are those of `Answer`."""
        highlights = []
        for finding, chart in zip(findings, charts, strict=True):
            title = self.words(finding.verdict)
            note = finding.headline.removeprefix(f"{title}.").strip()
            highlights.append(ForSize(finding.players, [replace(chart, title=title, note=note)]))
        blocks = [Fold("Details", [*details, self.table(findings)])]
        return Answer(headlines(findings), findings, blocks, highlights=highlights, **fields)

    def table(self, findings: Sequence[Finding]) -> Block:
        rows: dict[int, dict[str, Cell]] = {each.players: {} for each in findings}
        for each in findings:
            for name, level in each.levels.items():
                rows[each.players][f"Among {PLAYERS[name]}"] = level["effect"]
                rows[each.players][f"Verdict, {PLAYERS[name]}"] = level["verdict"]
        return size_table("findings", f"{self.title}, in games in 100", rows, "difference")


def _differs(own: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Whether another level has another verdict, and not by chance."""
    gap, verdicts = other["effect"].minus(own["effect"]), {own["verdict"], other["verdict"]}
    is_apart = gap.sign and abs(gap.value) >= MARGIN / 2
    return len(verdicts) > 1 and "undecided" not in verdicts and (is_apart or "even" in verdicts)


def headlines(findings: Sequence[Finding]) -> str:
    return text_of({each.players: each.headline for each in findings})


def text_of(by_size: Mapping[int, str]) -> str:
    """Every table size's text, or one where all are the same."""
    if len(texts := set(by_size.values())) == 1:
        return texts.pop()
    return " ".join(f"With {size} players: {text}" for size, text in by_size.items())


def nothing_to_measure(study: Study, text: str) -> Answer:
    """For rules that lack a question's subject."""
    none: dict[str, Any] = {"verdict": "none", "effect": Estimate(0, 0, 0)}
    levels, sizes = dict.fromkeys(study.levels, none), study.sizes
    return Answer(text, [Finding(size, **none, headline=text, levels=levels) for size in sizes])
