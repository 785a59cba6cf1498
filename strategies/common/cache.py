"""The part of `view.memory` in which a built-in strategy keeps what it works out once a round.

The slots below 32 belong to plug-ins. Slot 32 says which strategy filled the rest, and in which
round, so a plug-in may call several built-ins from one seat.
"""

from itertools import accumulate

from simulator.engine.cards import MAX_PLAYERS, MAX_ROUNDS
from simulator.engine.state import MEMORY
from simulator.toolkit import COLOURS, View, four

HEURISTIC, NETWORK = range(2)  # the cache's users
# Both note the paths that they ignore, and what `extras.plan` finds out about plug-ins' rules.
_KEY, IGNORED, FLAT_ANIMAL, FLAT_CITY, IF_ENDED, _FIRST_FREE = accumulate(
    (1, 1, 1, 1, MAX_PLAYERS), initial=32
)


def allocate(*sizes: int) -> list[int]:
    """The first slot of each of a user's fields, given their sizes."""
    *starts, end = accumulate(sizes, initial=_FIRST_FREE)
    if end > MEMORY:
        raise ValueError(f"These fields need {end} slots, and view.memory has {MEMORY}.")
    return starts


def is_stale(view: View, user: int) -> bool:
    return bool(view.memory[_KEY] != _key(view, user))


def mark_fresh(view: View, user: int) -> None:
    view.memory[_KEY] = _key(view, user)


def _key(view: View, user: int) -> int:
    return 1 + view.round + user * MAX_ROUNDS  # never 0, as in a new game


def read_four(view: View, slot: int) -> four.Four:
    memory = view.memory
    return four.of(memory[slot], memory[slot + 1], memory[slot + 2], memory[slot + 3])


def write_four(view: View, slot: int, values: four.Four) -> None:
    for colour in range(COLOURS):
        view.memory[slot + colour] = values[colour]
