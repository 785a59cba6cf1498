"""The network: four layers, with the same weights for every row, so that colours do not matter.

The first layer gives each row its own features and the table's. The later ones give it its own
result so far, and a summary of all four. The last one's outputs rate the options.
"""

from typing import Any

import numpy as np

from simulator.native.int16_layers import WIDTH, Tensor, layer, layer_layout, pooled
from simulator.native.intrinsics import record_at
from simulator.plugins.weights import CACHE_LINE
from simulator.toolkit import View

DEPTH, OUTPUTS = 3, 32  # hidden layers, and outputs for each row
HIDDEN_LAYER = layer_layout(WIDTH)
_FIELDS: list[Any] = [("hidden", HIDDEN_LAYER, DEPTH), ("last", layer_layout(OUTPUTS))]
LAYERS = np.dtype(_FIELDS)
# Networks of format 1 read the path weights differently, so each says what it was made in.
NETWORK = np.dtype([*_FIELDS, ("format", "u1"), ("padding", "u1", CACHE_LINE - 1)])
NETWORK_BYTES, _LAYER_BYTES = NETWORK.itemsize, HIDDEN_LAYER.itemsize
_hidden, _last = layer(WIDTH, rectified=True), layer(OUTPUTS, rectified=False)
_FORMAT_AT, _format_at = LAYERS.itemsize, record_at(np.dtype([("number", "u1")]))


def network_of(view: View) -> int:
    """The address of the player's network."""
    return int(view._weights + int(view.params.network) * NETWORK_BYTES)


def has_format_1(view: View) -> bool:
    return bool(_format_at(network_of(view) + _FORMAT_AT).number == 1)


def forward(network: int, rows: Tensor, shared: Tensor) -> Tensor:
    for depth in range(DEPTH):
        rows = _hidden(network + depth * _LAYER_BYTES, rows, shared)
        shared = pooled(rows)
    return _last(network + DEPTH * _LAYER_BYTES, rows, shared)
