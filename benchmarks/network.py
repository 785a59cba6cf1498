"""The network's forward pass: ours one position at a time, and JAX's in batches, on one core."""

import subprocess
import sys
import time

import numpy as np
import psutil

from benchmarks import medians, show
from simulator.engine.state import Array
from simulator.native.four import of
from simulator.native.int16_layers import ONE, WIDTH, quantized, store
from simulator.native.jit import compiled
from simulator.toolkit import ROWS
from strategies.network.layers import OUTPUTS, forward
from strategies.network.weights import shipped_weights, unpacked

BATCH, BATCHES = 1024, 100


@compiled
def _one_by_one(network: int, positions: int, outputs: Array) -> None:
    """Each input depends on the last output, so that no two positions overlap."""
    for _ in range(positions):
        last = outputs[0] / ONE
        rows = quantized((of(last, 1.0, 0.5, 0.0),))
        store(forward(network, rows, quantized((last,))), outputs)


def _compare(repeats: int) -> None:
    import jax

    from strategies.training import ppo

    weights, outputs = shipped_weights(), np.zeros(ROWS * OUTPUTS, np.int16)
    inputs = np.random.default_rng(0).random((ROWS + 1, BATCH, WIDTH), np.float32)
    arguments = jax.device_put((unpacked(weights), inputs[:ROWS], inputs[ROWS]))
    batched = jax.jit(ppo.forward)

    def ours() -> float:
        began = time.perf_counter()
        _one_by_one(weights.address, BATCH * BATCHES, outputs)
        return time.perf_counter() - began

    def theirs() -> float:
        began = time.perf_counter()
        for _ in range(BATCHES):
            batched(*arguments).block_until_ready()
        return time.perf_counter() - began

    ours(), theirs()  # compiles
    seconds = medians({"ours": ours, "JAX": theirs}, 3 * repeats)
    for name, each in seconds.items():
        show(f"forward pass, {name}", each / (BATCH * BATCHES) * 1e6, "µs")
    show(
        "forward pass, ours / JAX's on batches of 1,024", seconds["JAX"] / seconds["ours"], "times"
    )


def measure(repeats: int) -> None:
    """In a process of its own, since JAX counts the cores once, as it starts."""
    subprocess.run([sys.executable, "-m", __spec__.name, str(repeats)], check=True)


if __name__ == "__main__":
    if hasattr(process := psutil.Process(), "cpu_affinity"):
        process.cpu_affinity(process.cpu_affinity()[:1])
    _compare(int(sys.argv[1]))
