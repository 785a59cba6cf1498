"""Orders of the unseen cards for `determinize_with`: sampled by belief, or all enumerated."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from simulator.engine.state import Array
from simulator.engine.view import View
from simulator.toolkit.determinization import cards_dealt, hidden_places, unseen_count
from strategies.lookahead.belief import odds

MOST_ENUMERATED = 20_000  # ways


def unseen_in(view: View, observer: int) -> Array:
    """By card. The observer is the view's seat, or NONE for an onlooker."""
    return np.array([unseen_count(view, view, observer, card) for card in range(len(view.hand))])


class BeliefSampler:
    """A deal lists the hidden cards on the table and in hands, and then the pile.

    More cards can be unseen than that, if some have left the game unnoticed. Which ones those are
    is sampled too, among all but the `accounted` cards.
    """

    def __init__(self, view: View, observer: int, accounted: Sequence[int] = ()) -> None:
        unseen, places = unseen_in(view, observer), hidden_places(view, observer)
        by_place = {place: odds(view, place) for place in set(places)}
        self._odds = [by_place[place] for place in reversed(places)]
        self.hidden = len(places)
        self.size = self.hidden + int(view.rules.deck.sum()) - cards_dealt(view)
        self._certain = np.where(np.isin(np.arange(len(unseen)), accounted), unseen, 0)
        self._uncertain = unseen - self._certain

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        """The hidden cards are drawn by their odds, the least uniform place first."""
        left = np.tile([self._certain, self._uncertain], (count, 1, 1))
        gone, cards = int(left[0].sum()) - self.size, len(self._certain)
        deals, every = np.empty((count, self.size), np.int8), np.arange(count)
        for place in sorted(range(self.hidden), key=lambda place: -np.log(self._odds[place]).std()):
            weights = left * self._odds[place]
            if gone:
                weights[:, 1] *= 1 - gone / left[:, 1].sum(axis=1, keepdims=True)
            reach = weights.reshape(count, -1).cumsum(axis=1)
            found = (reach > rng.random((count, 1)) * reach[:, -1:]).argmax(axis=1)
            deals[:, place] = found % cards
            left[every, found // cards, found % cards] -= 1
        rest = np.repeat(np.tile(np.arange(2 * cards, dtype=np.int8), count), left.ravel())
        piles = rest.reshape(count, self.size - self.hidden + gone)
        if gone:  # certain cards sort last, so only uncertain ones are cut off
            order = (rng.random(piles.shape) + (piles < cards)).argsort(axis=1)
            piles = np.take_along_axis(piles, order[:, gone:], axis=1)
        deals[:, self.hidden :] = rng.permuted(piles % cards, axis=1)
        return deals

    def enumerated(self) -> tuple[Array, Array] | None:
        """Every way for the hidden cards, with its uniform probability; None if too many."""
        ways = self._ways(self._certain.tolist(), self._uncertain.tolist(), self.hidden, self.size)
        if len(found := list(islice(ways, MOST_ENUMERATED + 1))) > MOST_ENUMERATED:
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
