"""What each change of an edition does, as found by taking it back and keeping the others."""

from collections.abc import Sequence

from reports.answer import Cell, Table
from reports.balancing.balancer import Edition, Outcome
from reports.balancing.goals import MET, MISSED, Measurement, all_met, gains, goals_with
from reports.balancing.verdicts import figure_in_words
from reports.experiments.editions import changes_in_words
from reports.experiments.seating import starts_in
from reports.text.numbers import clauses, listing, sentence
from simulator.rules.keys import HEAD_STARTS

NO_LOSS = "No goal clearly suffers without it."


def is_needed(best: Edition, without: Sequence[Measurement]) -> bool | None:
    """None where the games cannot tell."""
    if _lost(best, without):
        return True
    met = set(goals_with(MET, best.measurements))
    return False if all_met(best.measurements) and met <= set(goals_with(MET, without)) else None


def _lost(best: Edition, without: Sequence[Measurement]) -> list[Measurement]:
    """The goals that are clearly missed without a change, and clearly less so with it."""
    kept = {each.goal: each for each in best.measurements}
    return [
        each
        for each in without
        if each.verdict == MISSED and (each.goal not in kept or gains(kept[each.goal], each))
    ]


def needed_table(outcome: Outcome) -> Table:
    def losses(without: Sequence[Measurement]) -> str:
        return " ".join(
            f"With {each.goal.size} players, {figure_in_words(each)}."
            for each in _lost(outcome.best, without)
        )

    verdicts = {True: "needed", False: "can be dropped", None: "too close to call"}
    rows: list[list[Cell]] = [
        [key, verdicts[is_needed(outcome.best, without)], losses(without) or NO_LOSS]
        for key, without in outcome.without.items()
    ]
    columns = dict.fromkeys(["Change", "Verdict", "Without it"], "text")
    return Table("needed", "Each change taken back, with the others kept", columns, rows)


def changes_at(outcome: Outcome, size: int) -> list[str]:
    """Those that apply at this table size, with the most missed one first."""
    today, best = outcome.today.rules, outcome.best
    kept, found = {each.goal: each for each in best.measurements}, []
    for key, without in outcome.without.items():
        what = " ".join(changes_in_words(today, today.changed({key: best.rules[key]})))
        if key == HEAD_STARTS:
            was, now = (starts_in(rules, size) for rules in (today, best.rules))
            if was == now:
                continue
            instead = listing(was) if any(was) else "none"
            what = f"Points at the start, from seat 1 on: {listing(now)}, instead of {instead}."
        lost = [each for each in _lost(best, without) if each.goal.size == size]
        does = f"With {size} players, {NO_LOSS.lower()}"  # another size may need it
        if lost:
            mended = [figure_in_words(kept[each.goal]) for each in lost if each.goal in kept]
            does = sentence(
                f"Without it, {clauses(map(figure_in_words, lost))}"
                + (f"; with it, {clauses(mended)}" if mended else "")
            )
        found.append(f"{what} {does}")
    return found
