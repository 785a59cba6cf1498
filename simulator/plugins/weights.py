"""A player's network weights. They count in a match's key, and go to workers."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from simulator.engine.state import Array

CACHE_LINE = 64  # bytes
_kept: dict[bytes, Array] = {}


@dataclass(frozen=True)
class Weights:
    data: bytes = field(repr=False)
    about: str = ""  # JSON about their training; it changes no game

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    @property
    def address(self) -> int:
        """Where compiled code finds them, for as long as this process lives."""
        if self.data not in _kept:
            # Not functools.cache: of two threads, it would hand one a copy that it then frees.
            _kept.setdefault(self.data, aligned(self.data))
        return int(_kept[self.data].ctypes.data)


def aligned(data: bytes) -> Array:
    """A copy that starts on a cache line, which vector code loads fastest."""
    room = np.empty(len(data) + CACHE_LINE, np.uint8)
    copy = room[-room.ctypes.data % CACHE_LINE :][: len(data)]
    copy[:] = np.frombuffer(data, np.uint8)
    return copy
