"""Whether one game gets one answer however it is written, and how far `learned` can be beaten.

All on deals that training never saw. `strength`, `scope` and `core` measure the older networks,
unseen expansions, and `balanced`'s speed under a house rule.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from benchmarks import show
from reports.commands.train import SCHEDULE
from simulator.matches.match import Match
from simulator.matches.runner import Runner
from simulator.matches.statistics import Estimate, average, lead, share
from simulator.matches.workers import Cores
from simulator.plugins.strategy import Player, default_player
from simulator.rules.keys import PLUGIN_RULES
from simulator.rules.rule_set import BASIC, Rules
from strategies.builtin.learned import learned
from strategies.network.weights import NETWORKS, packed, unpacked, weights_of
from tests import spellings as rule
from tests.support import match_of

SEED = 2028
GAMES, TEST_GAMES = 1_200, 6_000  # for each network
EXPLOITER_GAMES, SPECIALIST_GAMES = 600_000, 480_000
RULES = {
    "6 for each city": (rule.CITIES, 6),
    "cities score twice": (rule.SETS, 1),
    "20 for most cities": (rule.MOST_CITIES, 20),
    "markets, 4 for each city": (rule.MARKETS, 4),
    "3 for each animal": (rule.ANIMALS, 3),
    "3 for each grown herd": (rule.HERDS, 3),
    "10 more for a dragon": (rule.DRAGONS, 10),
}
LEARNED = default_player(learned)
HERDER, BUILDER = LEARNED.but(cities=0), LEARNED.but(animals=0)


def _tallies(rules: Rules, lineup: Sequence[Player], games: int) -> list:
    matches = [
        Match(rules, [it.but(network=n) if it.weights else it for it in lineup], SEED + n)
        for n in range(NETWORKS)
    ]
    return Runner(Cores()).play(matches, games)


def _lead(rules: Rules, lineup: Sequence[Player], games: int = GAMES) -> Estimate:
    return average([lead(each, [0], [1]) for each in _tallies(rules, lineup, games)])


def _wins(rules: Rules, lineup: Sequence[Player], games: int) -> Estimate:
    return average([share(each, 0) for each in _tallies(rules, lineup, games)])


def _show(what: str, found: Estimate) -> None:
    show(what, 100 * found.value, f"({100 * found.low:.1f} to {100 * found.high:.1f})")


def spellings(_repeats: int) -> None:
    """The herder's lead over the builder, in games in 100."""
    for (name, paid), size in product(RULES.items(), (3, 4)):
        for level in ("learned", "balanced"):
            lineup = [HERDER, BUILDER, LEARNED, LEARNED]
            if level == "balanced":
                lineup = list(match_of("animals", "cities", *[level] * (size - 2)).lineup)
            ways = rule.spellings(*paid)
            leads = {way: 100 * _lead(ways[way], lineup[:size]).value for way in ways}
            each = ", ".join(f"{way} {value:.1f}" for way, value in leads.items())
            spread = max(leads.values()) - min(leads.values())
            show(f"{name}, {size} players, {level}", spread, f"apart: {each}")
    costly = rule.spellings(rule.CITIES, 1)["end rule"].changed(
        {PLUGIN_RULES: f"at_the_end:what={rule.CITIES},points=-12"}
    )
    wins = _wins(costly, [LEARNED, *[HERDER] * 3], GAMES)
    _show("wins among herders, where a city costs 12", wins)


def _trained_against_learned(player: Player, size: int, games: int) -> Player:
    """As `cardcassonne train --against learned` does."""
    from strategies.training.trainer import TrainingConfig, train

    config = TrainingConfig(player, lambda *_: BASIC, [size], games, SCHEDULE, {size: [LEARNED]})
    layers = train(Runner(Cores()), config, unpacked(player.weights), None).average
    return replace(player, weights=weights_of([packed(layers)], {}))


def exploiter(_repeats: int, games: int = EXPLOITER_GAMES) -> None:
    found = _trained_against_learned(LEARNED, 2, games)
    (tally,) = Runner(Cores()).play([Match(BASIC, [found, LEARNED], SEED)], NETWORKS * TEST_GAMES)
    _show(f"wins of an exploiter of {games:,} games", share(tally, 0))


def specialists(_repeats: int, games: int = SPECIALIST_GAMES) -> None:
    """The herder's lead with the first network, before and after each specialist trains alone."""
    trained = [_trained_against_learned(each, 4, games) for each in (HERDER, BUILDER)]
    matches = [Match(BASIC, [*two, LEARNED, LEARNED], SEED) for two in ((HERDER, BUILDER), trained)]
    before, after = Runner(Cores()).play(matches, NETWORKS * TEST_GAMES)
    _show("the herder's lead", lead(before, [0], [1]))
    _show(f"  after {games:,} more games each", lead(after, [0], [1]))
