"""The ways in which the cards that a player cannot see may lie."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from simulator.engine.cards import CARDS, NONE
from simulator.engine.state import LAID_CARD, Array
from simulator.engine.view import View
from strategies.lookahead.belief import hidings, odds

MOST_LISTED = 20_000  # ways


def unseen_in(view: View, knower: int) -> Array:
    """By card. The knower is the view's seat, or NONE for an onlooker."""
    if knower == NONE:
        return view._unshown.copy()
    laid = np.bincount(view._laid[: view._laid_count, LAID_CARD], minlength=CARDS)
    return np.asarray(view._unshown - view.hand - view._cleared - laid)


class Guesses:
    """A deal lists the hidden cards on the table and in hands, and then the pile.

    More cards can be unseen than that, if some have left the game unnoticed. Which ones those are
    is guessed too, among all but the `accounted` cards.
    """

    def __init__(self, view: View, knower: int, accounted: Sequence[int] = ()) -> None:
        rules, unseen = view.rules, unseen_in(view, knower)
        places = [(odds(view, each), each.cards) for each in hidings(view, knower)]
        self._odds = [each for each, count in places[::-1] for _ in range(count)]
        self.hidden = len(self._odds)
        dealt = rules.opening + (view.round + 1) * view.players * rules.hand
        self.size = self.hidden + int(rules.deck.sum()) - dealt
        self._sure = np.where(np.isin(np.arange(CARDS), accounted), unseen, 0)
        self._doubtful = unseen - self._sure

    def drawn(self, count: int, chance: np.random.Generator) -> Array:
        """The hidden cards are drawn by their odds, the most telling first."""
        left = np.tile([self._sure, self._doubtful], (count, 1, 1))
        gone = int(left[0].sum()) - self.size
        deals, every = np.empty((count, self.size), np.int8), np.arange(count)
        for place in sorted(range(self.hidden), key=lambda place: -np.log(self._odds[place]).std()):
            weights = left * self._odds[place]
            if gone:
                weights[:, 1] *= 1 - gone / left[:, 1].sum(axis=1, keepdims=True)
            reach = weights.reshape(count, -1).cumsum(axis=1)
            found = (reach > chance.random((count, 1)) * reach[:, -1:]).argmax(axis=1)
            deals[:, place] = found % CARDS
            left[every, found // CARDS, found % CARDS] -= 1
        rest = np.repeat(np.tile(np.arange(2 * CARDS, dtype=np.int8), count), left.ravel())
        piles = rest.reshape(count, self.size - self.hidden + gone)
        if gone:  # sure cards sort last, so only doubtful ones are cut off
            order = (chance.random(piles.shape) + (piles < CARDS)).argsort(axis=1)
            piles = np.take_along_axis(piles, order[:, gone:], axis=1)
        deals[:, self.hidden :] = chance.permuted(piles % CARDS, axis=1)
        return deals

    def listed(self) -> tuple[Array, Array] | None:
        """Every way for the hidden cards, with its chance in fair draws; None if too many."""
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
