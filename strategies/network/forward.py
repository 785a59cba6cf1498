"""The network: four layers, with the same weights for every row, so that colours do not matter.

The first layer gives each row its own features and the table's. The later ones give it its own
result so far, and a summary of all four. The last one's outputs rate the options.
"""

import numpy as np

from simulator.engine.state import Array
from simulator.native.int16_layers import (
    WIDTH,
    Tensor,
    layer,
    layer_layout,
    pooled,
    quantized,
    store,
)
from simulator.toolkit import ROWS, View
from strategies.network.plan import plan
from strategies.network.rivals import waiting_rivals
from strategies.network.rows import row_features
from strategies.network.table import table_features

DEPTH, OUTPUTS = 3, 32  # hidden layers, and outputs for each row
HIDDEN_LAYER = layer_layout(WIDTH)
NETWORK = np.dtype([("hidden", HIDDEN_LAYER, DEPTH), ("last", layer_layout(OUTPUTS))])
NETWORK_BYTES, _LAYER_BYTES = NETWORK.itemsize, HIDDEN_LAYER.itemsize
_hidden, _last = layer(WIDTH, rectified=True), layer(OUTPUTS, rectified=False)


def features(view: View) -> tuple[Tensor, Tensor]:
    """Of each row, and of the table."""
    plan(view)
    waiting = waiting_rivals(view)
    return quantized(row_features(view, waiting)), quantized(table_features(view, waiting))


def forward(network: int, rows: Tensor, shared: Tensor) -> Tensor:
    for depth in range(DEPTH):
        rows = _hidden(network + depth * _LAYER_BYTES, rows, shared)
        shared = pooled(rows)
    return _last(network + DEPTH * _LAYER_BYTES, rows, shared)


def outputs_for(view: View, rows: Tensor, table: Tensor) -> Array:
    """The outputs of the player's network, row after row."""
    network = view._weights + int(view.params.network) * NETWORK_BYTES
    outputs = view._network_outputs[: ROWS * OUTPUTS]
    store(forward(network, rows, table), outputs)
    return outputs
