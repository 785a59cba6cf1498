"""The strategy card: a few numbers, tuned to win. The strategy `strategy_card` follows it."""

from collections.abc import Sequence
from dataclasses import replace

from reports.answer import Answer, Block, Fold, ForSize, Table
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import text_of
from reports.experiments.study import Study
from reports.output.printouts.strategy_card import Card, card_of_player, strategy_card_page
from reports.output.standard_charts import wins_chart
from reports.question import question
from reports.text.numbers import PLAYERS, games, hundred
from simulator.matches.runner import Runner
from simulator.matches.statistics import Estimate
from simulator.plugins.strategy import Player, default_player
from simulator.rules.rule_set import Rules
from strategies.builtin.greedy import greedy
from strategies.builtin.player_file import player_toml
from strategies.builtin.registry import setting, shipped, shipped_player
from strategies.builtin.strategy_card import strategy_card
from strategies.training.tuning import Budget, derived_seed, tune

SHEET = "strategy-card.html"
RIVALS = PLAYERS | {"greedy": "players who just grab points"}


@question
def advice(study: Study) -> Answer:
    """How should I play?"""
    highlights: list[Block] = []
    blocks: list[Block] = []
    summary, files, cards, records = [], {}, {}, {}
    for size, experiment in experiments_of(study).items():
        player, name = _card_for(replace(experiment, level="heuristic")), f"advised-{size}.toml"
        results = _results(experiment.again, player)
        files[name] = player_toml(player, f"The strategy card for {size} players.")
        cards[size] = card_of_player(experiment.rules, player, size)
        finding = (
            f"Against weak computer players, following our tips wins {games(results['easy'].value)}"
        )
        fair = f"A fair share is {hundred(experiment.fair)}."
        among_others = f"Against rule-of-thumb ones it wins {hundred(results['heuristic'].value)}."
        records[size] = f"{finding}. {among_others} {fair}"
        ranked = sorted(results, key=results.__getitem__, reverse=True)
        shares = {f"Against {RIVALS[level]}": results[level] for level in ranked}
        note = "The tips fit on one page, the strategy card. The top bar has the weakest rivals."
        highlights.append(ForSize(size, [wins_chart(f"wins-{size}", finding, shares, size, note)]))
        method = (
            "A program followed the card and nothing else, on deals that no tuning saw. It is the "
            f"player {name}, beside this file. No person's play has been measured."
        )
        detail: list[Block] = [method, _look_up_table(cards[size], size)]
        blocks.append(ForSize(size, [Fold("How the card was tested", detail)]))
        summary.append({"players": size, "file": name, "params": player.params, "among": results})
    files[SHEET] = strategy_card_page(cards, records)
    return Answer(
        text_of(records),
        blocks=blocks,
        summary={"advice": summary},
        files=files,
        highlights=highlights,
    )


def _card_for(heuristic: Experiment) -> Player:
    """The shipped card. Under other rules it is tuned again, unless that wins less."""
    study, rules, size = heuristic.study, heuristic.rules, heuristic.size
    start = shipped_player(strategy_card, rules, size)
    is_shipped = strategy_card.name in shipped().get(setting(rules, size), {})
    if is_shipped or heuristic.is_too_short_to_tune:
        return start
    budget, seed = study.budget.retuning, derived_seed(study.seed, f"card {size}")
    found = tuned_card(study.runner, rules, start, heuristic.usual, size, budget, seed)
    return max(start, found, key=lambda each: heuristic.wins([each], 1 / 8).value)


def tuned_card(
    runner: Runner,
    rules: Rules,
    start: Player,
    rivals: Sequence[Player],
    size: int,
    budget: Budget,
    seed: int,
) -> Player:
    """Tuned among each of the rivals in turn. A number that the rules have no use for is left."""
    if not (rules.kinds or rules["scoring.house_rules"]):
        start = replace(start, given=start.given | {"points_per_star"})
    return tune(
        runner,
        rules,
        start,
        lambda _, champions: [rivals[len(champions) % len(rivals)]] * (size - 1),
        budget,
        seed,
    )


def _results(experiment: Experiment, card: Player) -> dict[str, Estimate]:
    """Its win share at a table of each level, and of `greedy`."""
    levels = dict.fromkeys(("heuristic", "easy", *experiment.study.levels, "learned"))
    results = {
        level: replace(experiment, level=level).wins([card], 1 / (3 if level == "heuristic" else 8))
        for level in levels
    }
    return results | {"greedy": experiment.wins([card], 1 / 8, among=default_player(greedy))}


def _look_up_table(card: Card, size: int) -> Table:
    fallbacks = {f"Fallback from {2 * n}": "count" for n in range(len(card.needed[0]))}
    rows = [[held, *row] for held, row in enumerate(card.needed, 1)]
    title, columns = "Stars that a row needs to be claimed", {"Cards in hand": "count"} | fallbacks
    return Table(f"claim-{size}", title, columns, rows, on_page=False)
