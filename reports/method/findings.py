"""What the built-in questions share: a headline effect, measured at both levels of play."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from reports.answer import Answer, Block, Cell, Finding, Table
from reports.method.cast import Cast
from reports.method.fitness import other_level_wins
from reports.method.study import LEVELS
from reports.words import PLAYERS, games, hundred
from simulator.statistics import MARGIN, Estimate


class Effect(NamedTuple):
    """A difference in win share. Each pair is for a positive one, and for a negative one."""

    title: str
    of: Callable[[Cast], Estimate]
    verdicts: tuple[str, str]
    subjects: tuple[str, str]  # as it reads in a sentence

    def finding(
        self, cast: Cast, headline: str, by_level: Mapping[str, Any] | None = None, **more: Any
    ) -> Finding:
        """The headline gains a few words on the other level.

        `by_level` holds further figures for each level, and `more` are fields of `Finding`.
        """
        effects = {each.level: self.of(each) for each in (cast, cast.other)}
        verdicts = {level: effect.verdict(*self.verdicts) for level, effect in effects.items()}
        levels = {
            n: {"verdict": verdicts[n], "effect": effects[n], **(by_level[n] if by_level else {})}
            for n in LEVELS
        }
        more |= {"headline": f"{headline} {self._second_opinion(cast, **effects)}"}
        return Finding(cast.size, verdicts[cast.level], effects[cast.level], levels=levels, **more)

    def _second_opinion(self, cast: Cast, learned: Estimate, heuristic: Estimate) -> str:
        gap, others = learned.minus(heuristic), PLAYERS[cast.other.level].capitalize()
        if not gap.sign or abs(gap.value) < MARGIN / 2:
            verdicts = {each.verdict(*self.verdicts) for each in (learned, heuristic)}
            alike = len(verdicts) == 1 and "undecided" not in verdicts
            return f"{others} agree." if alike else f"{others} do not clearly differ."
        edge = other_level_wins(cast).plus(-cast.fair).sign
        stronger = edge == (1 if cast.level == "heuristic" else -1)
        who = "Stronger players" if stronger else "Learned players"
        new, old = (self.subjects[each.value < 0] for each in (learned, heuristic))
        now, was = games(abs(learned.value)), hundred(abs(heuristic.value))
        if new == old:
            way = "increase" if abs(learned.value) > abs(heuristic.value) else "shrink"
            return f"{who} {way} {new}: {now}, against {was} for simpler ones."
        return f"{who} change this: {new} is {now}, while for simpler ones {old} is {was}."

    def answer(
        self, findings: Sequence[Finding], blocks: Sequence[Block], front: Sequence[Block] = ()
    ) -> Answer:
        columns = {"Players": "count"}
        for level in LEVELS:
            columns |= {
                PLAYERS[level].capitalize(): "difference",
                f"Verdict, {PLAYERS[level]}": "text",
            }
        rows: list[list[Cell]] = [
            [each.players, *(each.levels[n][key] for n in LEVELS for key in ("effect", "verdict"))]
            for each in findings
        ]
        table = Table("findings", f"{self.title}, in games in 100, at both levels", columns, rows)
        return Answer(text_of(findings), findings, [*blocks, table], front=front)


def text_of(findings: Sequence[Finding]) -> str:
    """Every table size's headline."""
    if len({each.headline for each in findings}) == 1:
        return findings[0].headline
    return " ".join(f"With {each.players} players: {each.headline}" for each in findings)


def nothing_to_measure(sizes: Sequence[int], text: str) -> Answer:
    """For rules that lack a question's subject."""
    none: dict[str, Any] = {"verdict": "none", "effect": Estimate(0, 0, 0)}
    levels = dict.fromkeys(LEVELS, none)
    return Answer(text, [Finding(size, **none, headline=text, levels=levels) for size in sizes])
