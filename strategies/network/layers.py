"""The network: four layers, with the same weights for every row, so that colours do not matter.

The first layer gives each row its own features and the table's. The later ones give it its own
result so far, and a summary of all four. The last one's outputs rate the options.
"""

import numpy as np

from simulator.native.int16_layers import WIDTH, Tensor, layer, layer_layout, pooled
from simulator.toolkit import View

DEPTH, OUTPUTS = 3, 32  # hidden layers, and outputs for each row
HIDDEN_LAYER = layer_layout(WIDTH)
NETWORK = np.dtype([("hidden", HIDDEN_LAYER, DEPTH), ("last", layer_layout(OUTPUTS))])
NETWORK_BYTES, _LAYER_BYTES = NETWORK.itemsize, HIDDEN_LAYER.itemsize
_hidden, _last = layer(WIDTH, rectified=True), layer(OUTPUTS, rectified=False)


def network_of(view: View) -> int:
    """The address of the player's network."""
    return int(view._weights + int(view.params.network) * NETWORK_BYTES)


def forward(network: int, rows: Tensor, shared: Tensor) -> Tensor:
    for depth in range(DEPTH):
        rows = _hidden(network + depth * _LAYER_BYTES, rows, shared)
        shared = pooled(rows)
    return _last(network + DEPTH * _LAYER_BYTES, rows, shared)
