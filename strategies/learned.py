from dataclasses import replace

from simulator.toolkit import (
    FOLLOWER,
    Parameter,
    View,
    move_card,
    strategy,
)
from strategies.network.forward import features, outputs_for
from strategies.network.options import choice_of, merit, options
from strategies.network.weights import NETWORKS, shipped_weights

KEENNESS = 10  # the merit that a haste of 1 adds to claiming


def choose(view: View) -> int:
    """Makes the move, or the scoring choice, that its network rates highest."""
    listed = options(view)
    best, most = listed[0], -1e9
    if len(listed) > 1:
        outputs = outputs_for(view, *features(view))
        for option in listed:
            keenness = KEENNESS * view.params.haste if move_card(option) == FOLLOWER else 0.0
            rating = merit(outputs, option) + keenness
            if rating > most:
                best, most = option, rating
    return choice_of(best)


learned = replace(
    strategy(
        persons=Parameter(1, 0, 3, "weight on what persons score", tuned=False),
        animals=Parameter(1, 0, 3, "weight on what animals score", tuned=False),
        cities=Parameter(1, 0, 3, "weight on what cities score", tuned=False),
        haste=Parameter(0, -0.6, 0.6, "keenness to claim, beyond the network's own"),
        claim_on=Parameter(
            0, 0, 13, "always claim on this turn; 0 judges", tuned=False, whole=True
        ),
        bluff=Parameter(
            1, 0, 1, "0 lays the face-down card as if face up", tuned=False, whole=True
        ),
        slips=Parameter(0, 0, 1, "chance of making a move at random", tuned=False),
        network=Parameter(0, 0, NETWORKS - 1, "which of the networks", tuned=False, whole=True),
        cash_stray=choose,
        place_joker=choose,
    )(choose),
    name="learned",
    about="A small neural network that learned the game by playing against itself.",
    weights=shipped_weights,
)
