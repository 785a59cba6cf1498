"""The strategy card: a few numbers, tuned to win. The strategy `strategy_card` follows it."""

from collections.abc import Sequence
from dataclasses import replace

from reports.answer import Answer, Block, Cell, Fold, ForSize, Heading, Table
from reports.experiments.budgets import EFFORTS
from reports.experiments.experiment import Experiment, experiments_of
from reports.experiments.findings import text_of
from reports.experiments.study import Study
from reports.output.strategy_card import ROWS, at_the_end, card_in_words
from reports.question import question
from reports.text.numbers import PLAYERS, counted, hundred
from simulator.matches.extra_cards import BEST_COLOUR, KIND_NAMES
from simulator.matches.runner import Runner
from simulator.matches.statistics import Estimate
from simulator.matches.tallies import FIRST_ROUND, LAST_ROUND
from simulator.plugins.strategy import Player, default_player
from simulator.rules.rule_set import Rules
from strategies.builtin.advised import SORT_NAMES, TURNS, advised
from strategies.builtin.greedy import greedy
from strategies.builtin.player_file import player_toml
from strategies.builtin.registry import setting, shipped, shipped_player
from strategies.builtin.strategy_card import strategy_card
from strategies.training.tuning import Budget, derived_seed, tune

SHEET = "strategy-card.html"
RIVALS = PLAYERS | {"greedy": "players who just grab points"}
METHOD = (
    "The card's numbers were tuned to win among the simpler players, under {}. A program "
    "that follows the card and nothing else then played on fresh deals: it is the PLAYER `{}`, "
    "beside this file. No person's play has been measured."
)


@question
def advice(study: Study) -> Answer:
    """How should I play?"""
    highlights: list[ForSize] = []
    blocks: list[Block] = []
    summary, files = [], {}
    for size, experiment in experiments_of(study).items():
        simpler = replace(experiment, level="heuristic")
        card = _card_for(simpler)
        results, name = _results(experiment.again, card), f"advised-{size}.toml"
        files[name] = player_toml(card, f"The strategy card for {size} players.")
        record = (
            f"Followed exactly, the strategy card wins {hundred(results['heuristic'].value)} games "
            f"in 100 among the simpler computer players, and {hundred(results['easy'].value)} "
            f"among the easy ones. A fair share is {hundred(experiment.fair)}."
        )
        highlights.append(ForSize(size, [f"{record} Print it from `{SHEET}`."]))
        limits = " The learned players beat it." * (results["learned"].high < experiment.fair)
        limits += " It rests on scoring tables that are partly assumed." * bool(study.rules.assumed)
        words = [*card_in_words(study.rules, card, size), Heading("How it does"), record + limits]
        blocks.append(ForSize(size, words))
        tuned = "the nearer preset" if simpler.is_too_short_to_tune else "these rules"
        detail = [METHOD.format(tuned, name), *_tables(study.experiments[size], card, results)]
        blocks.append(ForSize(size, [Fold("How the card was made and tested", detail)]))
        params = _released_params(card, study.rules.hand(size)) | {**card.params}
        summary.append({"players": size, "file": name, "params": params, "among": results})
    text = text_of({each.players: str(each.blocks[0]) for each in highlights})
    return Answer(
        text, blocks=blocks, summary={"advice": summary}, files=files, highlights=highlights
    )


def _enough(card: Player, hand: int, turn: int) -> int:
    """What a row must count on a turn, besides half the fallback."""
    return int(card.params["enough"] + card.params["per_card"] * max(hand + 1 - turn, 0))


def _released_params(card: Player, hand: int) -> dict[str, float]:
    """The released JSON keys, those of `advised`: the card's figure, or else the default."""
    turns = {f"turn_{turn}": _enough(card, hand, turn) for turn in range(1, TURNS + 1)}
    rows = {f"row_{sort}": card.params["decoy_row"] for sort in SORT_NAMES}
    return {**default_player(advised).but(**turns, **rows).params}


def _card_for(simpler: Experiment) -> Player:
    """The shipped card. Under other rules it is tuned again, unless that wins less."""
    study, rules, size = simpler.study, simpler.rules, simpler.size
    start = shipped_player(strategy_card, rules, size)
    if simpler.is_too_short_to_tune or strategy_card.name in shipped().get(
        setting(rules, size), {}
    ):
        return start
    budget, seed = EFFORTS[study.effort].retuning, derived_seed(study.seed, f"card {size}")
    found = tuned_card(study.runner, rules, start, simpler.usual, size, budget, seed)
    return max(start, found, key=lambda each: simpler.wins([each], 1 / 8).value)


def tuned_card(
    runner: Runner,
    rules: Rules,
    start: Player,
    rivals: Sequence[Player],
    size: int,
    budget: Budget,
    seed: int,
) -> Player:
    """Tuned among each of the rivals in turn. Numbers that the rules have no use for are left."""
    unused = {
        "kept": not any(map(at_the_end, rules.kinds)),
        "unknown": not rules["scoring.stray_card"],
    }
    start = replace(start, given=frozenset(filter(unused.get, unused)))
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


def _tables(experiment: Experiment, card: Player, results: dict[str, Estimate]) -> list[Block]:
    size, p, hand = experiment.size, card.params, experiment.rules.hand(experiment.size)
    rounds = {"First round": FIRST_ROUND, "Last round": LAST_ROUND}
    cards = {name: name.replace("-", " ") for name in KIND_NAMES}
    cards |= {BEST_COLOUR["animal"]: "animal for your largest herd"}
    cards |= {kind.name: kind.name for kind in experiment.rules.kinds}
    worths: list[list[Cell]] = [
        [words.capitalize(), *(experiment.worth(name, when).points for when in rounds.values())]
        for name, words in cards.items()
    ]
    return [
        Table(
            f"wins-{size}",
            "Games that the card wins",
            {"Among": "text", "Wins": "share"},
            [[RIVALS[name].capitalize(), wins] for name, wins in results.items()],
        ),
        Table(
            f"cards-{size}",
            "Final points from one more card",
            {"Card": "text"} | dict.fromkeys(rounds, "number"),
            worths,
        ),
        Table(
            f"claim-{size}",
            "What a row must count to be claimed, besides half the fallback",
            {"Your turn": "count"} | {counted(n, "rival"): "count" for n in range(1, size)},
            [[turn, *[_enough(card, hand, turn)] * (size - 1)] for turn in range(1, hand + 1)],
            on_page=False,
        ),
        Table(
            f"face-down-{size}",
            "What to lay face down",
            dict.fromkeys(["Card", "Chosen if held", "Usual row"], "text"),
            [["The one that adds least", "100%", f"{ROWS[int(p['decoy_row']) - 1]} (100%)"]],
            on_page=False,
        ),
    ]
