"""The ways in which the cards that a player cannot see may lie."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from simulator.engine.cards import CARDS, NONE
from simulator.engine.state import LAID_CARD, Array
from simulator.engine.view import View
from strategies.lookahead.belief import hidings, odds

MOST_LISTED = 20_000  # ways


def unseen_in(view: View, observer: int) -> Array:
    """By card. The observer is the view's seat, or NONE for an onlooker."""
    if observer == NONE:
        return view._unshown.copy()
    laid = np.bincount(view._laid[: view._laid_count, LAID_CARD], minlength=CARDS)
    return np.asarray(view._unshown - view.hand - view._cleared - laid)


class BeliefSampler:
    """A deal lists the hidden cards on the table and in hands, and then the pile.

    More cards can be unseen than that, if some have left the game unnoticed. Which ones those are
    is guessed too, among all but the `accounted` cards.
    """

    def __init__(self, view: View, observer: int, accounted: Sequence[int] = ()) -> None:
        rules, unseen = view.rules, unseen_in(view, observer)
        places = [(odds(view, each), each.cards) for each in hidings(view, observer)]
        self._odds = [each for each, count in places[::-1] for _ in range(count)]
        self.hidden = len(self._odds)
        dealt = rules.opening + (view.round + 1) * view.players * rules.hand
        self.size = self.hidden + int(rules.deck.sum()) - dealt
        self._certain = np.where(np.isin(np.arange(CARDS), accounted), unseen, 0)
        self._uncertain = unseen - self._certain

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """The hidden cards are drawn by their odds, the most telling first."""
        left = np.tile([self._certain, self._uncertain], (count, 1, 1))
        gone = int(left[0].sum()) - self.size
        deals, every = np.empty((count, self.size), np.int8), np.arange(count)
        for place in sorted(range(self.hidden), key=lambda place: -np.log(self._odds[place]).std()):
            weights = left * self._odds[place]
            if gone:
                weights[:, 1] *= 1 - gone / left[:, 1].sum(axis=1, keepdims=True)
            reach = weights.reshape(count, -1).cumsum(axis=1)
            found = (reach > rng.random((count, 1)) * reach[:, -1:]).argmax(axis=1)
            deals[:, place] = found % CARDS
            left[every, found // CARDS, found % CARDS] -= 1
        rest = np.repeat(np.tile(np.arange(2 * CARDS, dtype=np.int8), count), left.ravel())
        piles = rest.reshape(count, self.size - self.hidden + gone)
        if gone:  # certain cards sort last, so only uncertain ones are cut off
            order = (rng.random(piles.shape) + (piles < CARDS)).argsort(axis=1)
            piles = np.take_along_axis(piles, order[:, gone:], axis=1)
        deals[:, self.hidden :] = rng.permuted(piles % CARDS, axis=1)
        return deals

    def enumerated(self) -> tuple[Array, Array] | None:
        """Every way for the hidden cards, with its chance in fair draws; None if too many."""
        ways = self._ways(self._certain.tolist(), self._uncertain.tolist(), self.hidden, self.size)
        if len(found := list(islice(ways, MOST_LISTED + 1))) > MOST_LISTED:
            return None
        deals = np.zeros((len(found), self.size), np.int8)  # the pile is never reached
        deals[:, : self.hidden] = [cards for cards, _ in found]
        return deals, np.array([probability for _, probability in found])

    def _ways(
        self, certain: list[int], uncertain: list[int], draws: int, size: int
    ) -> Iterator[tuple[tuple[int, ...], float]]:
        if not draws:
            yield (), 1.0
            return
        for counts, share in ((certain, sum(certain) / size), (uncertain, 1 - sum(certain) / size)):
            for card in np.flatnonzero(counts).tolist() if share else ():
                probability = share * counts[card] / sum(counts)
                counts[card] -= 1
                for cards, rest in self._ways(certain, uncertain, draws - 1, size - 1):
                    yield (card, *cards), probability * rest
                counts[card] += 1
