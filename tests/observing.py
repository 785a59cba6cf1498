"""What the player to move sees of a real game, to check positions that are typed against."""

import numpy as np

from simulator.engine.cards import ANIMAL_JOKER, FOLLOWER, NONE
from simulator.game.observation import CHEST_CARDS, HERD_CARDS, Observation, less_new_animals
from simulator.game.position import Piece, cards_in


def observed(position):
    view, seat, kinds = position.view(), position.mover, len(position.rules.kinds)

    def seen(piece):
        if piece.face_down:
            return piece if piece.seat == seat else piece._replace(card=NONE)
        return piece if piece.card == FOLLOWER else Piece(piece.card)

    rows = [list(map(seen, row)) for row in position.rows]
    herds = np.hstack([view.herds, position.herd_jokers])
    chests = np.column_stack([view.chests, view.chest_sizes - view.chests.sum(axis=1)])
    gone = view.rules.deck - view._unshown + view._cleared
    gone -= view.rows.sum(axis=0) + view.takes.sum(axis=0)
    animals = (view.herds - position.herd_jokers).sum(axis=0)
    gone[HERD_CARDS] -= less_new_animals(position.rules, animals, gone)
    gone[ANIMAL_JOKER] -= position.herd_jokers.sum()
    gone[CHEST_CARDS] -= position.game["chests"].sum(axis=0)
    return Observation(
        *(position.rules, view.players, view.round, view.dealer, seat),
        *(cards_in(view.hand), view.scores.tolist(), rows),
        herds=dict(enumerate(herds.tolist())),
        chests=dict(enumerate(chests.tolist())),
        kept=dict(enumerate(view.kept[:, :kinds].tolist() if kinds else [])),
        gone=cards_in(gone),
        last_follower=int(view._next_dealer) if (view.follower_rows != NONE).any() else NONE,
    )
