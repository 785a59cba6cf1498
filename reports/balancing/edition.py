"""An edition: one rules file for the whole box, and how it fared against the goals."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reports.balancing.goals import Measurement, gains
from reports.balancing.space import derived
from reports.experiments.measures import Measured
from reports.text.numbers import usual_size
from simulator.engine.cards import MIN_PLAYERS
from simulator.rules.keys import HANDS, HEAD_STARTS, TABLE_SIZES, key_for
from simulator.rules.loading import MAX_NAME, with_name
from simulator.rules.rule_set import Rules

SUFFIX = ", balanced"  # of an edition's name


class Edition(NamedTuple):
    rules: Rules
    measurements: Sequence[Measurement]  # on deals that no search had seen

    @property
    def sizes(self) -> list[int]:
        return sorted({each.goal.size for each in self.measurements})

    def beats(self, other: "Edition") -> bool:
        """Whether it misses less on the whole, and clearly gains at a size where it differs."""
        ours, theirs = (sum(each.miss**2 for each in it.measurements) for it in (self, other))
        return ours <= theirs and any(
            gains(new, old) and changes_at(other.rules, self.rules, new.goal.size)
            for new, old in zip(self.measurements, other.measurements, strict=True)
        )

    def with_goals(self, measured: Measured) -> Measured:
        """A measure that is a goal's figure becomes that, so that a report gives it one way."""
        merged = {size: dict(measured.get(size, {})) for size in self.sizes}
        for each in self.measurements:
            merged[each.goal.size] |= each.measures
        return merged


def changes_at(today: Rules, edition: Rules, size: int) -> dict[str, Any]:
    """The values that differ with so many players."""
    old, new = today.for_players(size), edition.for_players(size)
    return {
        key: new[key]
        for key in {**old.values, **new.values}
        if _own_part(old, key, size) != _own_part(new, key, size)
    }


def _own_part(rules: Rules, key: str, size: int) -> Any:
    """Two keys list an entry for each table size."""
    value = rules.for_players(size)[key]
    return value[size - MIN_PLAYERS] if key in (HANDS, HEAD_STARTS) else value


def for_the_box(today: Rules, by_size: Mapping[int, Rules], general: Sequence[str]) -> Rules:
    """One rule set that plays as these do. Of a `general` key, the commonest value serves all."""
    today, changes = today.for_players(None), dict[str, Any]()
    keys = (key for size, rules in by_size.items() for key in changes_at(today, rules, size))
    for key in dict.fromkeys(keys):
        values = {n: _own_part(by_size.get(n, today), key, n) for n in TABLE_SIZES}
        if key in (HANDS, HEAD_STARTS):
            changes[key] = list(values.values())
            continue
        if key in general:
            found = [today[key], values[usual_size(by_size)], *(values[n] for n in by_size)]
            changes[key] = max(found, key=found[2:].count)
            values = {
                size: value
                for size, value in values.items()
                if size in by_size or key in today.by_players.get(size, ())
            }
        changes |= {key_for(size, key): value for size, value in values.items()}
    name = today.name[: MAX_NAME - len(SUFFIX)].removesuffix(SUFFIX) + SUFFIX
    return with_name(derived(today, changes), name)
