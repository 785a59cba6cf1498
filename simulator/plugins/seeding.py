"""Seeding Python's and numpy's global generators, for the plug-ins that draw from them."""

import random
import threading
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from simulator.native.jit import compiled
from simulator.plugins.dispatch import Dispatch

_lock = threading.RLock()


@contextmanager
def seeded_random(dispatch: Dispatch, purpose: str) -> Iterator[None]:
    """Seeds them from `purpose` for the block, and restores their states afterwards."""
    if not dispatch.uses_random:
        yield
        return
    with _lock:
        seed, states = zlib.crc32(purpose.encode()), (random.getstate(), np.random.get_state())
        _seed(seed)  # compiled code has generators of its own
        _seed.py_func(seed)  # type: ignore[attr-defined]
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])


@compiled
def _seed(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
