"""From a view to the network's inputs, and on to its outputs."""

from simulator.engine.state import Array
from simulator.native.int16_layers import Tensor, quantized, store
from simulator.toolkit import ROWS, View
from strategies.network.layers import OUTPUTS, forward, network_of
from strategies.network.plan import plan
from strategies.network.rivals import waiting_rivals
from strategies.network.rows import row_features
from strategies.network.table import table_features


def features(view: View, listed: Array) -> tuple[Tensor, Tensor]:
    """Of each row, and of the table. It also notes the effects of the listed options."""
    plan(view)
    waiting = waiting_rivals(view)
    return quantized(row_features(view, waiting, listed)), quantized(table_features(view, waiting))


def outputs_for(view: View, rows: Tensor, table: Tensor) -> Array:
    """The outputs of the player's network, row after row. The view keeps the inputs too."""
    store(rows, view._network_inputs[:ROWS])
    store(table, view._network_inputs[ROWS])
    outputs = view._network_outputs[: ROWS * OUTPUTS]
    store(forward(network_of(view), rows, table), outputs)
    return outputs
