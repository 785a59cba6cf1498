"""What the built-in questions share: a headline effect, measured at both levels of play."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Answer, Block, Cell, Finding, Heading, Table
from reports.experiments.context import StudyContext
from reports.experiments.experiment import Experiment
from reports.experiments.fitness import other_level_wins
from reports.words import PLAYERS, clauses, games, hundred, sentence, shown
from simulator.matches.statistics import MARGIN, Estimate


class Effect(NamedTuple):
    """A difference in win share. Each pair is for a positive one, and for a negative one."""

    title: str
    of: Callable[[Experiment], Estimate]
    verdicts: tuple[str, str]
    subjects: tuple[str, str]  # as it reads in a sentence
    above_fair: int = 0  # 1 or -1, if it is how far one player wins above or below a fair share

    def finding(
        self,
        experiment: Experiment,
        headline: str,
        by_level: Mapping[str, Any] | None = None,
        **more: Any,
    ) -> Finding:
        """The headline gains a few words on the other level.

        `by_level` holds further figures for each level, and `more` are fields of `Finding`.
        """
        effects = {each.level: self.of(each) for each in (experiment, experiment.other)}
        verdicts = {level: effect.verdict(*self.verdicts) for level, effect in effects.items()}
        levels = {
            n: {"verdict": verdicts[n], "effect": effects[n], **(by_level[n] if by_level else {})}
            for n in experiment.study.levels
        }
        more |= {"headline": f"{headline} {self._second_opinion(experiment, effects)}"}
        verdict, effect = verdicts[experiment.level], effects[experiment.level]
        return Finding(experiment.size, verdict, effect, levels=levels, **more)

    def _second_opinion(self, experiment: Experiment, effects: Mapping[str, Estimate]) -> str:
        learned, weaker = (effects[each] for each in experiment.study.levels)
        ours, theirs = effects[experiment.level], effects[experiment.other.level]
        others = PLAYERS[experiment.other.level].replace(" ", " computer ")
        subject = self.subjects[theirs.value < 0]
        opinion = f"among {others}, {subject} is {games(abs(theirs.value))}"
        if self.above_fair:
            won = hundred(experiment.fair + self.above_fair * theirs.value)
            opinion = f"the same test with {others} gives {won} wins"
        if (gap := learned.minus(weaker)).sign and abs(gap.value) >= MARGIN / 2:
            change = self._change(weaker, learned)
            if subject in change:
                opinion = opinion.replace(subject, "it")
            return f"{_learned_players(experiment)} {change}: {opinion}."
        verdict = theirs.verdict(*self.verdicts)
        if verdict == ours.verdict(*self.verdicts) != "undecided":
            return f"{others.capitalize()} agree."
        if verdict in self.verdicts:
            return sentence(opinion)
        return f"{others.capitalize()} do not clearly differ."

    def _change(self, old: Estimate, new: Estimate) -> str:
        if old.sign * new.sign < 0:
            return "reverse this"
        way, larger = ("increase", new) if abs(new.value) > abs(old.value) else ("shrink", old)
        to = f" to {games(abs(new.value))}" * (not self.above_fair and old.value * new.value > 0)
        return f"{way} {self.subjects[larger.value < 0]}{to}"

    def answer(
        self, findings: Sequence[Finding], blocks: Sequence[Block], front: Sequence[Block] = ()
    ) -> Answer:
        columns, levels = {"Players": "count"}, findings[0].levels
        for level in levels:
            columns |= {
                PLAYERS[level].capitalize(): "difference",
                f"Verdict, {PLAYERS[level]}": "text",
            }
        rows: list[list[Cell]] = [
            [each.players, *(each.levels[n][key] for n in levels for key in ("effect", "verdict"))]
            for each in findings
        ]
        if any(isinstance(each, Heading) for each in blocks):
            blocks = [*blocks, Heading("Both levels of play")]
        title, several = f"{self.title}, in games in 100", len(findings) > 1
        blocks = [
            *blocks,
            Table("findings", f"{title}, at both levels", columns, rows, "", several),
        ]
        if not several:
            figures = (
                f"{shown(level['effect'], 'difference')} among {PLAYERS[name]}"
                for name, level in levels.items()
            )
            blocks.append(f"{title}: {clauses(figures)}.")
        text = text_of({each.players: each.headline for each in findings})
        return Answer(text, findings, blocks, front=front)


def _learned_players(experiment: Experiment) -> str:
    """They are called stronger only where this run saw them beat the other level."""
    edge = other_level_wins(experiment).plus(-experiment.fair).sign
    return (
        "The stronger, learned players"
        if edge == (-1 if experiment.level == "learned" else 1)
        else "The learned players"
    )


def text_of(headlines: Mapping[int, str]) -> str:
    """Every table size's headline, or one where all are the same."""
    if len(texts := set(headlines.values())) == 1:
        return texts.pop()
    return " ".join(f"With {size} players: {text}" for size, text in headlines.items())


def nothing_to_measure(study: StudyContext, text: str) -> Answer:
    """For rules that lack a question's subject."""
    none: dict[str, Any] = {"verdict": "none", "effect": Estimate(0, 0, 0)}
    levels, sizes = dict.fromkeys(study.levels, none), study.sizes
    return Answer(text, [Finding(size, **none, headline=text, levels=levels) for size in sizes])
