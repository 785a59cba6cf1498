"""What the built-in questions share: an effect, one judgement of it, and the words that follow."""

from collections.abc import Callable, Mapping, Sequence
from math import comb
from typing import Any, NamedTuple

from reports.answer import Answer, Block, Cell, Finding, Fold, Sized, Table
from reports.experiments.experiment import LEVELS, Experiment
from reports.experiments.study import Study
from reports.text.numbers import PLAYERS, games, hundred, listing, sentence, shown
from simulator.matches.statistics import MARGIN, Estimate, Pooled

NO_SIDE = ("even", "undecided")  # the verdicts that call for no change


class Effect(NamedTuple):
    """A difference in win share. Each pair is for a positive one, and for a negative one."""

    title: str
    of: Callable[[Experiment], Estimate]
    verdicts: tuple[str, str]
    answers: Mapping[str, str]  # the words that a headline opens with, by verdict
    subjects: tuple[str, str] = ("", "")  # as it reads in a sentence; or else:
    above_fair: int = 0  # 1 or -1, if it is how far one player wins above or below a fair share
    judge: Callable[[Experiment], str] | None = None  # where the effect alone cannot tell

    def verdict(self, experiment: Experiment) -> str:
        """The one judgement, from which headline, verdict and changes follow."""
        return self.judge(experiment) if self.judge else self.of(experiment).verdict(*self.verdicts)

    def opening(self, experiment: Experiment, evidence: str) -> str:
        return f"{self.answers.get(self.verdict(experiment), 'Undecided')}: {evidence}."

    def finding(
        self,
        experiment: Experiment,
        evidence: str,
        more: Sequence[str] = (),
        checks: Sequence[Experiment] = (),
        by_level: Mapping[str, Any] | None = None,
        **fields: Any,
    ) -> Finding:
        """The headline is the answer and its `evidence`, where `checks` differ, and `more`.

        `checks` are the other levels, `by_level` has further figures for each level, and `fields`
        are those of `Finding`.
        """
        played = {each.level: each for each in (*(checks or [experiment.check]), experiment)}
        levels = {
            level: {"verdict": self.verdict(played[level]), "effect": self.of(played[level])}
            | (by_level or {}).get(level, {})
            for level in LEVELS
            if level in played
        }
        own = levels[experiment.level]
        sentences = [
            self.opening(experiment, evidence),
            disagreement(experiment, own["effect"], self.title.lower()),
            *self._other_levels(experiment, levels),
            *more,
        ]
        fields |= {"headline": " ".join(filter(None, sentences)), "levels": levels}
        return Finding(experiment.size, own["verdict"], own["effect"], **fields)

    def _other_levels(self, experiment: Experiment, levels: Mapping[str, Any]) -> list[str]:
        """Where the answer differs, or only its size. Levels that agree go unmentioned."""
        own, sentences, sizes = levels[experiment.level], [], []
        for level, other in levels.items():
            gap, verdicts = other["effect"].minus(own["effect"]), {own["verdict"], other["verdict"]}
            apart = level != experiment.level and gap.sign and abs(gap.value) >= MARGIN / 2
            subject, amount = self._phrase(other["effect"], experiment.fair)
            if len(verdicts) > 1 and (apart or verdicts & {*NO_SIDE} == {"even"}):
                there = f"{subject} {games(amount)}"
                sentences.append(f"The answer differs among {PLAYERS[level]}, where {there}.")
            elif apart and subject == self._phrase(own["effect"], experiment.fair)[0]:
                sizes.append(f"{hundred(amount)} among {PLAYERS[level]}")
        if sizes:
            subject, amount = self._phrase(own["effect"], experiment.fair)
            here = f"{games(amount)} here, but " * (not self.above_fair)
            sentences.insert(0, sentence(f"{subject} {here}{listing(sizes)}"))
        return sentences

    def _phrase(self, effect: Estimate, fair: float) -> tuple[str, float]:
        if self.above_fair:
            return "such a player wins", fair + self.above_fair * effect.value
        return f"{self.subjects[effect.value < 0]} is", abs(effect.value)

    def answer(
        self,
        findings: Sequence[Finding],
        blocks: Sequence[Block],
        method: Sequence[Block],
        **fields: Any,
    ) -> Answer:
        """`method` goes behind a fold, with each level's figure. `fields` are those of `Answer`."""
        title, levels = f"{self.title}, in games in 100", findings[0].levels
        columns = {"Players": "count"}
        for who in map(PLAYERS.get, levels):
            columns |= {f"{who}".capitalize(): "difference", f"Verdict, {who}": "text"}
        rows: list[list[Cell]] = []
        for each in findings:
            figures = [each.levels[n][key] for n in levels for key in ("effect", "verdict")]
            rows.append([each.players, *figures])
            among = (
                f"{shown(level['effect'], 'difference')} among {PLAYERS[name]}"
                for name, level in each.levels.items()
            )
            method = [*method, Sized(each.players, [f"{title}: {listing(among)}."])]
        table = Table("findings", title, columns, rows, on_page=False)
        text = text_of({each.players: each.headline for each in findings})
        return Answer(text, findings, [*blocks, Fold("Method", [*method, table])], **fields)


def copies_name(level: str) -> str:
    return "tunings" if level == "heuristic" else "networks"


def disagreement(experiment: Experiment, effect: Estimate, subject: str) -> str:
    """A sentence if the players' copies are clearly apart, and on both sides of zero."""
    if not isinstance(effect, Pooled):
        return ""
    low, high = min(effect.replicates), max(effect.replicates)
    gap = high.minus(low).among(comb(len(effect.replicates), 2))
    if low.value * high.value > 0 or not gap.sign or gap.value < 2 * MARGIN:
        return ""
    return (
        f"The {copies_name(experiment.level)} disagree: {subject} runs from {hundred(low.value)} "
        f"to {games(high.value)}."
    )


def text_of(headlines: Mapping[int, str]) -> str:
    """Every table size's headline, or one where all are the same."""
    if len(texts := set(headlines.values())) == 1:
        return texts.pop()
    return " ".join(f"With {size} players: {text}" for size, text in headlines.items())


def nothing_to_measure(study: Study, text: str) -> Answer:
    """For rules that lack a question's subject."""
    none: dict[str, Any] = {"verdict": "none", "effect": Estimate(0, 0, 0)}
    levels, sizes = dict.fromkeys(study.levels, none), study.sizes
    return Answer(text, [Finding(size, **none, headline=text, levels=levels) for size in sizes])
