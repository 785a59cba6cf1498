"""Random streams (SplitMix64). A stream is an array that holds one word of state."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulator.native.jit import compiled, inlined

Stream = NDArray[np.uint64]
_STEP = np.uint64(0x9E3779B97F4A7C15)


@inlined
def _mix(word: Any) -> Any:
    word = (word ^ (word >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    word = (word ^ (word >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return word ^ (word >> np.uint64(31))


@inlined
def seed_stream(stream: Stream, seed: int, game: int, purpose: int) -> None:
    stream[0] = _mix(_mix(_mix(np.uint64(seed) + _STEP) + np.uint64(game)) + np.uint64(purpose))


@inlined
@compiled
def next_bits(stream: Stream) -> Any:
    """32 random bits."""
    stream[0] += _STEP
    return np.int64(_mix(stream[0]) >> np.uint64(32))


@inlined
def below(stream: Stream, limit: int) -> int:
    return int(next_bits(stream) * limit >> 32)


@inlined
def fraction(stream: Stream) -> float:
    return float(next_bits(stream) / 2**32)
