from dataclasses import replace

from simulator.plugins.strategy import BLUFF, CLAIM_ON, SLIPS, TEMPERATURE
from simulator.toolkit import Parameter, View, strategy
from strategies.network.choice import chosen
from strategies.network.forward import features, outputs_for
from strategies.network.options import choice_of, options
from strategies.network.weights import NETWORKS, shipped_weights


def choose(view: View) -> int:
    """Makes the move, or the scoring choice, that its network rates highest, or a likely one."""
    listed = options(view)
    if len(listed) == 1:
        return choice_of(listed[0])
    return chosen(view, outputs_for(view, *features(view, listed)), listed)


learned = replace(
    strategy(
        persons=Parameter(1, 0, 3, "weight on what persons score", tuned=False),
        animals=Parameter(1, 0, 3, "weight on what animals score", tuned=False),
        cities=Parameter(1, 0, 3, "weight on what cities score", tuned=False),
        haste=Parameter(0, -0.6, 0.6, "keenness to claim, beyond the network's own"),
        claim_on=CLAIM_ON,
        bluff=BLUFF,
        slips=SLIPS,
        network=Parameter(0, 0, NETWORKS - 1, "which of the networks", tuned=False, whole=True),
        temperature=TEMPERATURE,
        cash_stray=choose,
        place_joker=choose,
    )(choose),
    name="learned",
    about="A small neural network that learned the game by playing against itself.",
    weights=shipped_weights,
)
