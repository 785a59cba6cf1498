"""How often `learned` and its weaker forms win, over all networks, on fresh deals."""

import itertools
from dataclasses import replace

import numpy as np

from benchmarks import show
from simulator.engine.phases import OVER, TURN
from simulator.matches.context import MatchContext
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.statistics import across, share
from simulator.matches.workers import Cores
from simulator.plugins.strategy import default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import BASIC, Rules
from strategies.builtin.learned import learned
from strategies.builtin.registry import read_player, strategies_with
from strategies.lookahead.move_values import Analysis, leads, seat_learned
from strategies.network.weights import NETWORKS, read_weights
from strategies.training.tuned_players import Role, TunedPlayers
from strategies.training.tuning import Budget
from tests.support import RELEASED_NETWORKS

GAMES, SEARCH_GAMES = 6_000, 60  # for each network
AS_WEAK_AS_EASY = "learned:slips=0.27"
TUNING = Budget(30, 1_200, 0.07)
# Training draws its numbers at random, and none of its tables has any of these sets of changes.
OTHER_RULES = {
    "rich cities": {"scoring.cities": [5, 13, 31, 64], "deck.cities": 7},
    "steep herds": {"scoring.animals": [2, 5, 9, 15, 23, 33, 45, 59, 75], "play.face_down": 2},
    "plain persons": {"scoring.person_multiplier": 1, "scoring.cities": [3, 7, 16, 28]},
    "cleared rows": {"play.clear_rows": True, "scoring.stray_card": 7, "deal.hands": [5, 4, 4, 4]},
    "catching up": {"scoring.catch_up": 9, "deal.dealer": "lowest score", "scoring.person_cap": 24},
    "all herds": {
        "scoring.herds": "all",
        "scoring.animals": [2, 3, 5, 8, 11, 15],
        "deal.rounds": 5,
    },
}


def measure(_repeats: int) -> None:
    runner = Runner(Cores())

    def wins(what: str, rules: Rules, lineup: list, games: int = GAMES) -> None:
        matches = []
        for network in range(NETWORKS):
            players = [
                read_player(each, strategies_with(), rules, len(lineup))
                if isinstance(each, str)
                else each
                for each in lineup
            ]
            players = [each.but(network=network) if each.weights else each for each in players]
            matches.append(Match(rules, players, seed=1 + network))
        shares = [share(tally, 0) for tally in runner.play(matches, games)]
        value, low, high = (100 * each for each in across(shares))
        each_network = ", ".join(f"{100 * each.value:.1f}" for each in shares)
        show(what, value, f"% ({low:.1f} to {high:.1f}); by network {each_network}")

    for preset, size in [*(("basic", size) for size in TABLE_SIZES), ("full", 4)]:
        lineup = ["learned"] + ["balanced"] * (size - 1)
        wins(f"learned among balanced, {size} players, {preset}", load_rules(preset), lineup)
    wins("learned among greedy", load_rules(), ["learned"] + ["greedy"] * 3, GAMES // 4)
    wins("balanced among learned", load_rules(), ["balanced"] + ["learned"] * 3, GAMES // 4)
    wins("search among learned", load_rules(), ["search"] + ["learned"] * 3, SEARCH_GAMES)
    released = replace(default_player(learned), weights=read_weights(*RELEASED_NETWORKS))
    for size in TABLE_SIZES:
        lineup = ["learned"] + [released] * (size - 1)
        wins(f"learned among its released networks, {size} players", BASIC, lineup)
    for player in ("medium", "easy", AS_WEAK_AS_EASY):
        for others in ("learned", "balanced", "greedy"):
            wins(f"{player} among {others}", BASIC, [player] + [others] * 3, GAMES // 2)
    for player in ("easy", AS_WEAK_AS_EASY):
        _show_mistakes(player)
    tuned_players = TunedPlayers(runner, 0, TUNING)
    for name, changes in OTHER_RULES.items():
        rules = load_rules("basic", changes)
        tuned = tuned_players.tune(Role("balanced", rules, 4), 0)
        wins(
            f"learned among balanced tuned for {name}", rules, ["learned"] + [tuned] * 3, GAMES // 4
        )


def _show_mistakes(text: str, count: int = 600, deals: int = 64) -> None:
    """What a player's moves lose where `learned` would move otherwise, by rollouts of both."""
    lineup = [read_player(each, strategies_with(), BASIC, 4) for each in [text] + ["learned"] * 3]
    context, losses, turns = MatchContext(Match(BASIC, lineup, seed=1)), [], 0
    for number in itertools.takewhile(lambda _: len(losses) < count, itertools.count()):
        (position := context.position(number)).play()
        seat = context.match.heading(number)["lineup"].index(0)
        while position.phase != OVER:
            move = position.decided()
            if position.phase == TURN and position.mover == seat:
                seat_learned((careful := position.copy()).game, lineup[1])
                turns += 1
                if (best := careful.decided()) != move:
                    analysis = Analysis(position.view(), turns, lineup[1])
                    better, played = analysis.final_scores([best, move], deals, whole=True)
                    losses.append(leads(better - played)[:, seat].mean())
            position.play(move)
    show(f"{text}: moves that differ", 100 * len(losses) / turns, f"% of {turns}")
    show("  points that each loses", np.mean(losses), f"± {2 * np.std(losses) / count**0.5:.2f}")
    show("  those that lose over 15", 100 * np.mean(np.array(losses) > 15), "%")
