"""`tune`: a player's best parameters against given opponents, and what they gain on fresh deals."""

from collections.abc import Sequence
from typing import Any

from reports.answer import Answer, Block, Cell, Fold, Table
from reports.experiments.study import Study
from reports.output.standard_charts import wins_chart
from reports.text.numbers import hundred, listing, shown
from simulator.matches.statistics import Estimate, average, share
from simulator.plugins.strategy import Player
from strategies.builtin.player_file import player_files
from strategies.training.tuning import at_a_table, derived_seed, tune

STEM = "tuned"


def tuned_answer(study: Study, start: Player, against: Sequence[Player]) -> Answer:
    (size,), budget = study.sizes, study.budget.tuning
    budget = budget._replace(games=study.games_for([start, *against], budget.games))

    def field(_: Any, champions: Sequence[Player]) -> list[Player]:
        return at_a_table(start, against, size, len(champions))[1:]

    found = tune(study.runner, study.rules, start, field, budget, derived_seed(study.seed, "tune"))

    def tested(player: Player, deals: str) -> Estimate:
        matches = study.among_each(player, against, size, deals)
        return average([share(tally, 0) for tally in study.play(matches, 1 / len(against))])

    before, after = tested(start, "before"), tested(found, "after")
    gain, kept = after.minus(before).within(-1, 1), found if after.value > before.value else start
    finding = "Tuning helped" if gain.sign > 0 else "Tuning found no clear gain"
    rivals = listing(dict.fromkeys(each.name for each in against))
    text = f"{finding}. {gain_in_words(start, rivals, before, after, STEM)}"
    columns = {"Parameter": "text", "Before": "plain", "After": "plain", "Meaning": "text"}
    rows: list[list[Cell]] = [
        [name, start.params[name], found.params[name], each.about]
        for name, each in start.tunable.items()
    ]
    change = f"The change is {shown(gain, 'difference')} games in 100, in new games."
    blocks: list[Block] = [
        wins_chart("gain", finding, {"before": before, "after": after}, size, change),
        Fold("What was tuned", [Table("parameters", "Parameters", columns, rows)]),
    ]
    summary: dict[str, Any] = {"strategy": start.strategy.name, "before": before, "after": after}
    summary |= {"gain": gain, "improved": gain.sign > 0, "params": dict(kept.params)}
    note = f"Tuned for {size} players against {rivals}, under the rules {study.rules.name}."
    files = player_files(kept, note, STEM)
    return Answer(text, blocks=blocks, title=f"Tuning {start.name}", summary=summary, files=files)


def gain_in_words(start: Player, rivals: str, before: Estimate, after: Estimate, stem: str) -> str:
    wins = f"{hundred(before.value)} games in 100 before, and {hundred(after.value)} after"
    kept = f"the {stem} player, to use as a PLAYER" if after > before else "the starting player"
    return f"Against {rivals}, {start.name} won {wins}. {stem}.toml holds {kept}."
