"""What a question is given: a run's rules, table sizes, players and budget of games."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from reports.experiments.budgets import EFFORTS, Effort
from reports.experiments.experiment import LEVELS, OTHER_LEVEL, Experiment, strongest_levels
from reports.text.numbers import listing, usual_size
from simulator.matches.game_loop import SEATINGS
from simulator.matches.match import Match
from simulator.matches.runner import MAX_GAMES, Runner
from simulator.matches.statistics import Estimate, share
from simulator.matches.tallies import Tally
from simulator.plugins.strategy import Player, Strategy, default_player
from simulator.rules.keys import find_key
from simulator.rules.rule_set import Rules, written
from simulator.warnings import warn
from strategies.builtin.learned import learned
from strategies.builtin.registry import read_player, shipped_player
from strategies.network.scope import untrained
from strategies.network.weights import NETWORKS
from strategies.training.tuned_players import TUNED, Role, TunedPlayers
from strategies.training.tuning import at_a_table, derived_seed

HOW_TO_TRAIN = (
    "`cardcassonne train` with the same rules writes a trained.toml for them. Give that as the "
    "player, or with --learned."
)
QUESTION_WEIGHT = 1 / 3  # of the games that a measure gets where rule sets are compared
DUEL_WEIGHT = 3  # times the usual games, since the duel is the headline
SLOW_PART = 1 / 200  # of the usual games, where a slow strategy plays


@dataclass
class Study:
    """It hands out experiments, and makes and plays single matches."""

    runner: Runner
    rules: Rules
    sizes: Sequence[int]
    strategies: Mapping[str, Strategy]
    seed: int = 0
    effort: str = "normal"
    games: int | None = None  # exactly this many in each match
    precision: float | None = None  # or as many as this half-width, in games in 100, takes
    given_level: str | None = None
    learned: Player | None = None  # in place of the shipped networks
    announce: Callable[[str], None] = lambda text: None  # puts a headline on the screen at once

    def __post_init__(self) -> None:
        self._tuned_players: dict[tuple[str, str], TunedPlayers] = {}
        self.tuned_players = self.tuned_players_for(self.effort)
        self._untrained: set[tuple[str, str]] = set()
        self.compared: Sequence[Rules] = ()  # rule sets that must share their players
        self.uses_level = False  # whether a plug-in's question has asked for an experiment

    def tuned_players_for(self, effort: str, tunings: str = "") -> TunedPlayers:
        """Another name for the `tunings` gives independent ones."""
        seed = derived_seed(self.seed, tunings) if tunings else self.seed
        tuned_players = TunedPlayers(self.runner, seed, EFFORTS[effort].retuning)
        return self._tuned_players.setdefault((effort, tunings), tuned_players)

    @property
    def retuned(self) -> bool:
        return any(tuned_players.retuned for tuned_players in self._tuned_players.values())

    @property
    def levels(self) -> list[str]:
        """The level in use and the one that checks it, the learned one first."""
        return [each for each in LEVELS if each in (self.level, OTHER_LEVEL[self.level])]

    @property
    def networks(self) -> list[Player]:
        """The learned player, once for each network."""
        if self.learned:
            return [self.learned]
        return [default_player(learned).but(network=each) for each in range(NETWORKS)]

    @cached_property
    def main_levels(self) -> dict[int, str]:
        """By size, whose games give the main figures: by default, the strongest players'."""
        if self.given_level:
            return dict.fromkeys(self.sizes, self.given_level)
        return strongest_levels(self, self.compared or [self.rules])

    def level_at(self, size: int) -> str:
        return self.main_levels.get(size) or self.level

    @property
    def level(self) -> str:
        return self.main_levels[self.main_size]

    @property
    def budget(self) -> Effort:
        return EFFORTS[self.effort]

    def experiment(self, size: int) -> Experiment:
        """The players of the study's level at a table of this size."""
        self.rules.check(size)
        self.uses_level = True
        return Experiment(self, size, self.rules, self.level_at(size), weight=QUESTION_WEIGHT)

    @cached_property
    def experiments(self) -> dict[int, Experiment]:
        """One for each table size. The questions share them, and so their games."""
        return {size: self.experiment(size) for size in self.sizes}

    @cached_property
    def duels(self) -> dict[int, Experiment]:
        return {size: each.longer(DUEL_WEIGHT) for size, each in self.experiments.items()}

    @property
    def main_size(self) -> int:
        """The one table size to play, where playing all would cost too much."""
        return usual_size(self.sizes)

    def player(self, text: str | Strategy, size: int, rules: Rules | None = None) -> Player:
        """A PLAYER as on the command line. The built-in heuristics come tuned for the rules."""
        rules = (rules or self.rules).for_players(size)
        if isinstance(text, Strategy):
            if text.plugin:
                return shipped_player(replace(text), rules, size)  # as it stands now
            text = text.name
        typed = read_player(text, self.strategies, rules, size)
        name = text.partition(":")[0].strip().lower()
        if name not in (*TUNED, "search"):
            return typed
        tuned = self.tuned_players.player(
            Role("balanced" if name == "search" else name, rules, size)
        )
        values = {key: tuned.params[key] for key in tuned.tunable if key not in typed.given}
        return typed if values.items() <= typed.params.items() else typed.but(**values)

    def lineup_match(self, texts: Sequence[str]) -> Match:
        """The match of `run` and `replay`, on the seed's own deals."""
        return Match(self.rules, [self.player(text, len(texts)) for text in texts], self.seed)

    def match(
        self,
        lineup: Sequence[Player | Strategy | str],
        rules: Rules | None = None,
        deals: str = "",
        **options: Any,
    ) -> Match:
        """A match with deals of its own. Name other `deals` to play it again on fresh ones."""
        rules = rules or self.rules
        if self.rules.loaded.keys() - rules.loaded.keys():  # a question has read them from a file
            rules = replace(rules, loaded={**self.rules.loaded, **rules.loaded})
        size = len(lineup)
        players = [p if isinstance(p, Player) else self.player(p, size, rules) for p in lineup]
        named = [(player.strategy.name, player.params) for player in players]
        purpose = repr((rules.identity, named, deals, sorted(options.items())))
        seed = derived_seed(self.seed, purpose)
        return Match(rules, players, seed, **options)

    def among(self, player: Player | str, others: Player | str, size: int) -> Match:
        return self.match([player] + [others] * (size - 1))

    def cost_of(self, player: Player | str, size: int) -> Estimate:
        """How far a player falls short of a fair share at a table of `balanced`."""
        return share(self.play([self.among(player, "balanced", size)])[0], 0).short_of(1 / size)

    def among_each(
        self, player: Player, others: Sequence[Player], size: int, deals: str
    ) -> list[Match]:
        """One match for each turn of the others round the remaining seats."""
        lineups = (at_a_table(player, others, size, turn) for turn in range(len(others)))
        return [self.match(each, deals=f"{deals} {turn}") for turn, each in enumerate(lineups)]

    def play(self, matches: Sequence[Match], weight: float = 1, warns: bool = True) -> list[Tally]:
        """Plays each match. `weight` scales the effort's number of games."""
        for match in matches if warns else ():
            self.warn_of_untrained(match)
        if self.precision:
            return [self._play_until_precise(match, self.precision / 100) for match in matches]
        usual = self.budget.games * weight
        counts = [self.games_for(match.lineup, usual) for match in matches]
        tallies: dict[int, Tally] = {}
        for count in sorted(set(counts)):  # matches of one length share the workers
            places = [place for place, each in enumerate(counts) if each == count]
            played = self.runner.play([matches[place] for place in places], count)
            tallies.update(zip(places, played, strict=True))
        return [tallies[place] for place in range(len(matches))]

    def warn_of_untrained(self, match: Match) -> None:
        """Warns once for each key of a rule set that a learned player was not trained for."""
        rules, size = match.rules, len(match.lineup)
        name = "" if rules.expanded else rules.name  # its variants would repeat the warning
        for player in match.lineup:
            gaps = untrained(player, rules, size)
            if keys := [key for key in gaps if (name, key) not in self._untrained]:
                self._untrained |= {(name, key) for key in keys}
                news = [f"{key} = {written(rules[key])}" if find_key(key) else key for key in keys]
                warn(
                    f"The strong computer player was not trained for {listing(news)}, so it may "
                    f"play badly. {HOW_TO_TRAIN}"
                )

    def games_for(self, lineup: Sequence[Player], usual: float) -> int:
        slow = any(player.strategy.slow for player in lineup)
        return self.games or _whole_rotations(usual * (SLOW_PART if slow else 1))

    def _play_until_precise(self, match: Match, half_width: float) -> Tally:
        """Extends a match in steps that depend only on its games, and not on the workers."""
        games, seats = SEATINGS, range(len(match.lineup))
        while True:
            (tally,) = self.runner.play([match], games)
            shares = (share(tally, each, field=f) for each in seats for f in ("wins", "seat_wins"))
            widest = max(each.half_width for each in shares)
            needed = tally.games * (widest / half_width) ** 2
            if needed < games or games >= MAX_GAMES:
                return tally
            games = _whole_rotations(min(max(needed, games + 1), 8 * games, MAX_GAMES))


def _whole_rotations(games: float) -> int:
    return math.ceil(games / SEATINGS) * SEATINGS
