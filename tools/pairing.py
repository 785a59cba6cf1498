"""Orders networks' hidden units so that they run faster, and play the same moves.

The forward pass skips two neighbouring inputs only if both are zero. So units that are zero at the
same times should be neighbours.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from simulator.engine.state import Array
from simulator.matches.match import Match
from simulator.native.int16_layers import ONE, WIDTH
from simulator.plugins.strategy import default_player
from simulator.rules.keys import TABLE_SIZES
from simulator.rules.rule_set import BASIC
from strategies.builtin.learned import learned
from strategies.network.weights import Layers, packed
from strategies.training.ppo import forward
from strategies.training.selfplay import RolloutCollector, sampling_player

RUNS = 80  # of games, in which the units are observed


def paired(networks: Sequence[Layers]) -> list[Layers]:
    """All get the order that suits the first, so that their weights can still be averaged."""
    layers, player = networks[0], sampling_player(default_player(learned))
    collector = RolloutCollector([Match(BASIC, [player] * size, 0) for size in TABLE_SIZES])
    samples = collector.play(np.frombuffer(packed(layers), np.uint8), range(RUNS))
    inputs = samples["rows"].transpose(1, 0, 2) / ONE, samples["table"] / ONE
    ordered = [[dict(layer) for layer in network] for network in networks]
    for depth in range(1, len(layers)):
        order = _order(np.asarray(forward(layers[:depth], *inputs)).max(axis=0) > 0)
        for network in ordered:
            before, after = network[depth - 1 : depth + 1]
            before |= {name: each[..., order] for name, each in before.items()}
            after |= {name: after[name][order] for name in ("own", "shared")}
    return ordered


def _order(is_active: Array) -> list[int]:
    """Greedily, the two that differ least often. The halves are pooled differently."""
    order: list[int] = []
    for half in (range(WIDTH // 2), range(WIDTH // 2, WIDTH)):
        pairs = combinations(half, 2)
        for pair in sorted(pairs, key=lambda two: np.sum(np.not_equal(*is_active[:, two].T))):
            if not set(pair) & set(order):
                order += pair
    return order
