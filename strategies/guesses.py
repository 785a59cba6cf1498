"""The ways in which the cards that a player cannot see may lie."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from simulator.engine.cards import CARDS, NONE
from simulator.engine.state import LAID_CARD, Array
from simulator.engine.view import View

MOST_LISTED = 20_000  # ways


class Guesses:
    """A deal lists the hidden cards on the table and in hands, and then the pile.

    More cards can be unseen than that, if some have left the game unnoticed. Which ones those are
    is guessed too, among all but the `accounted` cards.
    """

    def __init__(self, view: View, knower: int, accounted: Sequence[int] = ()) -> None:
        rules, unseen = view.rules, view._unshown.copy()
        self.hidden = int(view.cards_left.sum() + view.face_down.sum() + view.face_down_taken.sum())
        if knower != NONE:
            laid = np.bincount(view._laid[: view._laid_count, LAID_CARD], minlength=CARDS)
            unseen -= view.hand + view._cleared + laid
            self.hidden -= int(view.hand.sum() + laid.sum())
        dealt = rules.opening + (view.round + 1) * view.players * rules.hand
        self.size = self.hidden + int(rules.deck.sum()) - dealt
        self._sure = np.where(np.isin(np.arange(CARDS), accounted), unseen, 0)
        self._doubtful = unseen - self._sure

    def drawn(self, count: int, chance: np.random.Generator) -> Array:
        sure, doubtful = (
            np.tile(np.repeat(np.arange(CARDS, dtype=np.int8), each), (count, 1))
            for each in (self._sure, self._doubtful)
        )
        if (still_there := self.size - sure.shape[1]) < doubtful.shape[1]:
            doubtful = chance.permuted(doubtful, axis=1)[:, :still_there]
        return np.ascontiguousarray(chance.permuted(np.hstack([sure, doubtful]), axis=1))

    def listed(self) -> tuple[Array, Array] | None:
        """Every way for the hidden cards, with its probability, unless there are too many."""
        ways = self._ways(self._sure.tolist(), self._doubtful.tolist(), self.hidden, self.size)
        if len(found := list(islice(ways, MOST_LISTED + 1))) > MOST_LISTED:
            return None
        deals = np.zeros((len(found), self.size), np.int8)  # the pile is never reached
        deals[:, : self.hidden] = [cards for cards, _ in found]
        return deals, np.array([probability for _, probability in found])

    def _ways(
        self, sure: list[int], doubtful: list[int], draws: int, size: int
    ) -> Iterator[tuple[tuple[int, ...], float]]:
        if not draws:
            yield (), 1.0
            return
        for counts, share in ((sure, sum(sure) / size), (doubtful, 1 - sum(sure) / size)):
            for card in np.flatnonzero(counts).tolist() if share else ():
                probability = share * counts[card] / sum(counts)
                counts[card] -= 1
                for cards, rest in self._ways(sure, doubtful, draws - 1, size - 1):
                    yield (card, *cards), probability * rest
                counts[card] += 1
