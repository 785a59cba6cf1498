"""Fits strategies/shipped/belief.json to games of `learned`. Run with `python -m tools.belief`."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from simulator.engine.cards import NONE
from simulator.engine.phases import OVER, TURN
from simulator.engine.state import Array
from simulator.files.formats import FORMATS
from simulator.files.writing import write_text
from simulator.game.position import Position, cards_in, claims, counts_of
from simulator.matches.context import MatchContext
from simulator.matches.match import Match
from simulator.plugins.strategy import default_player
from simulator.rules.loading import load_rules
from simulator.rules.rule_set import PRESETS
from simulator.toolkit.determinization import Place, hidden_places
from strategies.builtin.learned import learned
from strategies.lookahead.belief import SHIPPED, case_of, claimant_of, features
from strategies.lookahead.sampling import unseen_in

GAMES = {2: 700, 3: 150, 4: 150, 5: 100}  # by table size, under each preset
SEED, LOOKED_AT = 1009, 0.08  # of the turns
L2_PENALTY = 4.0  # towards a uniform draw, for cases that are rare


def turns(rng: np.random.Generator) -> Iterator[Position]:
    for preset in PRESETS:
        for size, games in GAMES.items():
            context = MatchContext(
                Match(load_rules(preset), [default_player(learned)] * size, SEED)
            )
            for number in range(games):
                position = context.position(number)
                while position.phase != OVER:
                    if position.phase == TURN and rng.random() < LOOKED_AT:
                        yield position
                    position.step(position.decided())


def truly_in(position: Position, place: Place) -> list[int]:
    seat, row, _ = place
    if row == NONE:
        return cards_in(position.view(seat).hand)
    pieces = dict(claims(position.rows[row]))[claimant_of(position.table, place)]
    return [each.card for each in pieces if each.face_down and each.seat == seat]


def fitted(features: Array, unseen: Array, found: Array) -> list[float]:
    """The likeliest weights (a conditional logit), given the cards found among those unseen."""
    prior, draws = np.log(np.maximum(unseen, 1e-9)), found.sum(axis=1, keepdims=True)

    def loss(weights: Array) -> tuple[float, Array]:
        shares = softmax(prior + features @ weights, axis=1)
        gradient = np.tensordot(draws * shares - found, features, 2) + L2_PENALTY * weights
        return L2_PENALTY * weights @ weights / 2 - (found * np.log(shares)).sum(), gradient

    best = minimize(loss, np.zeros(features.shape[-1]), jac=True, method="L-BFGS-B", tol=1e-7)
    return list(best.x.round(2).tolist())


if __name__ == "__main__":
    examples: dict[str, list[Any]] = defaultdict(list)
    for position in turns(np.random.default_rng(SEED)):
        view = position.view()
        unseen = unseen_in(view, view.seat)
        for place in dict.fromkeys(hidden_places(view, view.seat)):
            if case := case_of(view, place):
                found = counts_of(position.rules, truly_in(position, place))
                examples[case].append((features(view, place), unseen, found))
    lines = (
        f' "{case}": {json.dumps(fitted(*map(np.array, zip(*examples[case], strict=True))))}'
        for case in sorted(examples)
    )
    head = f'{{"format": {FORMATS["belief"]}, "weights": {{\n'
    write_text(SHIPPED, head + ",\n".join(lines) + "\n}}\n")
