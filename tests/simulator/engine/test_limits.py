"""What is packed into a fixed width fails loudly when it outgrows that."""

import numba
import numpy as np
import pytest

from simulator.engine.cards import FOLLOWER
from simulator.native import bits
from simulator.native.int16_layers import ONE, quantized, store
from strategies.common import cache
from strategies.heuristic import notes
from strategies.heuristic.worth import plan as plan_heuristic
from strategies.network.plan import PER_POINT, unit
from strategies.network.plan import plan as plan_network
from tests.support import match_of, turns_of

BOTH_WAYS = pytest.mark.parametrize("run", [lambda f: f, numba.njit], ids=["Python", "compiled"])


@BOTH_WAYS
def test_a_set_of_cards_has_24_bits(run):
    nth = run(lambda cards, index: bits.nth(cards, index))
    assert nth(1 << FOLLOWER | 1, 1) == FOLLOWER
    with pytest.raises(OverflowError, match="24 bits"):
        nth(1 << 24, 0)


@BOTH_WAYS
def test_a_layer_has_64_inputs(run):
    quantize, row = run(lambda values, out: store(quantized(values), out)), np.zeros(64, np.int16)
    quantize((1.0,) * 64, row)
    assert (row == ONE).all()
    with pytest.raises(OverflowError, match="65 features"):
        quantize((1.0,) * 65, row)


def test_the_cache_lies_above_the_plugins_slots_and_within_the_memory():
    assert cache.allocate(100, 59) == [41, 141]
    with pytest.raises(ValueError, match="201 slots"):
        cache.allocate(100, 60)


def test_two_built_ins_can_take_turns_with_one_seats_cache():
    match = match_of("balanced", "learned")
    position = next(turns_of(match))
    heuristic, network = (position.view(params=each.params) for each in match.lineup)
    position.game["seats"]["_weights"] = match.lineup[1].weights.address
    heuristic.memory[:32] = 7
    plan_heuristic(heuristic)
    alone = notes.unit(heuristic)
    plan_network(network)
    assert network.memory[PER_POINT] == 1 / unit(network)
    plan_heuristic(heuristic)
    assert notes.unit(heuristic) == alone
    assert (heuristic.memory[:32] == 7).all()
