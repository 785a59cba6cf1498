"""Why one path leads: how many cards it has, what one is worth, and the duel with equal counts."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from reports.answer import Chart
from reports.experiments.experiment import Experiment
from reports.experiments.measures import path_balance
from reports.questions.paths import PATHS
from reports.text.numbers import games, hundred
from simulator.engine.cards import COLOURS, MAX_DECK
from simulator.matches.statistics import Estimate
from simulator.rules.rule_set import Rules

CARDS = {"animals": "animal", "cities": "city"}
OTHER = {"animals": "cities", "cities": "animals"}
WEIGHT = 0.5  # of the usual games
CLOSE = 1 / 3  # of the greater worth of a card: a difference surely below that is small
MOST = 2 / 3  # of the lead: if equal counts remove that much, the counts explain it


class Why(NamedTuple):
    """The mappings are by path."""

    duel: Experiment
    cards: dict[str, int]
    worth: dict[str, Estimate]
    equal_counts: Experiment | None  # None if the deck has no room for them

    @property
    def summary(self) -> dict[str, Any]:
        return {
            "cards": {CARDS[path]: each for path, each in self.cards.items()},
            "worth": {CARDS[path]: each for path, each in self.worth.items()},
            "lead_with_equal_counts": self.equal_counts and path_balance(self.equal_counts),
        }

    @property
    def chart(self) -> Chart:
        panels: Any = {
            "Cards in the deck": {"cards": list(self.cards.values())},
            "Points that one extra card adds": {"points": list(self.worth.values())},
        }
        name = f"why-{self.duel.size}"
        return Chart(
            name, self.title, PATHS, panels, "number", kind="rows", note=" ".join(self._notes)
        )

    @property
    def title(self) -> str:
        today, commoner = path_balance(self.duel), max(PATHS, key=self.cards.__getitem__)
        are_equal = self.equal_counts is self.duel
        if (leader := today.verdict(*PATHS)) not in PATHS:
            if are_equal:
                return "The deck has about as many cities as animals"
            return f"The deck has more {commoner} than {OTHER[commoner]}"
        is_richer = self.worth[leader].minus(self.worth[OTHER[leader]]).sign > 0
        if leader == commoner and self.equal_counts and not are_equal:
            removed = today.minus(path_balance(self.equal_counts)).times(today.sign)
            if removed.sign > 0 and removed.value > MOST * abs(today.value):
                return f"Why: the deck has more {leader}"
            if removed.sign > 0 and is_richer:
                return f"Why: the deck has more {leader}, and each is worth more"
            if removed.sign > 0:
                return f"Why, in part: the deck has more {leader}"
        if is_richer:
            return f"Why: each {CARDS[leader]} is worth more"
        return "The number and the worth of the cards give no clear reason"

    @property
    def _notes(self) -> Iterator[str]:
        gap = self.worth["animals"].minus(self.worth["cities"])
        if max(map(abs, gap)) < CLOSE * max(each.value for each in self.worth.values()):
            yield "Card for card, the two are close."
        if not self.equal_counts or self.equal_counts is self.duel:
            return
        herder, builder = (self.equal_counts.duel.share(position).value for position in (0, 1))
        yield (
            f"With as many city cards as animal cards, the herder would win {games(herder)}, and "
            f"the builder would win {hundred(builder)}."
        )


def why(experiment: Experiment, duel: Experiment) -> Why:
    cards = {path: _count(experiment.rules, path) for path in PATHS}
    worth = {path: experiment.worth(CARDS[path]).points for path in PATHS}
    added = round(abs(cards["animals"] - cards["cities"]) / COLOURS)  # of each colour
    if not added:
        return Why(duel, cards, worth, duel)
    rules, key = experiment.rules, f"deck.{min(PATHS, key=cards.__getitem__)}"
    if sum(rules.deck) + COLOURS * added > MAX_DECK:
        return Why(duel, cards, worth, None)
    equal = experiment.under(rules.changed({key: rules[key] + added}))
    return Why(duel, cards, worth, equal.longer(WEIGHT))


def _count(rules: Rules, path: str) -> int:
    """With the jokers, and the new cards that join a herd."""
    new = sum(sum(kind.deck) for kind in rules.kinds if kind.animals and path == "animals")
    return int(COLOURS * rules[f"deck.{path}"] + rules[f"deck.{CARDS[path]}_jokers"] + new)
