"""Learning from samples by proximal policy optimisation. The only module that imports JAX."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from simulator.engine.cards import ANIMAL_JOKER, KINDS, ROWS
from simulator.engine.state import Array
from simulator.native.int16_layers import ONE, WIDTH
from strategies.network.effects import EFFECTS
from strategies.network.layers import OUTPUTS
from strategies.network.options import EFFECTS_ARRIVING, EFFECTS_LEAVING, LEAD, OPTIONS, TERMS, WIN
from strategies.network.weights import Layers

CLIP = 0.25  # how far one batch may change the probability of an option, as a part of itself
MINIBATCHES, MINIBATCH_SIZE = 4, 2048  # updates from each batch of games, and the samples in each
DECAY = 0.01  # of the weights, for each unit of the learning rate
_SLICE = 512  # samples at a time, which stay in the processor's cache
_AS_SAMPLED = ("rows", "table", "what", "allowed", "effects", "option", "probability", "players")
_LOGITS = np.zeros((ROWS * OUTPUTS, OPTIONS), np.float32)  # from outputs to options
np.add.at(_LOGITS, (TERMS, np.arange(OPTIONS)[:, None]), 1)


class Hyperparameters(NamedTuple):
    learning_rate: float
    entropy_coef: float
    win_weight: float  # what a win counts beside the lead, in units
    two_player_entropy_coef: float = 0  # added with two players, where a rival reads one best
    kl_coef: float = 0  # the penalty for diverging from the policy of the averaged weights
    ema_rate: float = 1  # how far each batch moves that average towards the weights


def forward(layers: Layers, rows: Any, shared: Any) -> Any:
    """`layers.forward` in floats. Rows come first: inputs and outputs are [row, sample, place]."""
    for layer in layers:
        own = (rows.reshape(-1, WIDTH) @ layer["own"]).reshape(ROWS, len(shared), -1)
        sums = own + (shared @ layer["shared"] + layer["bias"])
        rows = jax.nn.relu(sums)
        most = jnp.maximum(jnp.maximum(rows[0], rows[1]), jnp.maximum(rows[2], rows[3]))
        mean = (rows[0] + rows[1] + rows[2] + rows[3]) / ROWS
        shared = jnp.where(jnp.arange(rows.shape[-1]) < WIDTH // 2, mean, most)
    return sums


def _logits(outputs: Any, batch: dict[str, Any]) -> Any:
    """`network.choice.logit`, by slot, row and sample. Samples come last, which is fastest."""
    outputs, what = outputs.transpose(0, 2, 1), batch["what"].T
    merits = (_LOGITS.T @ outputs.reshape(ROWS * OUTPUTS, -1)).reshape(-1, ROWS, what.shape[1])
    printed = jnp.take_along_axis(
        merits, what[:, None].astype(int), axis=0, mode="promise_in_bounds"
    )
    effects = batch["effects"].transpose(1, 2, 3, 0) * np.float32(1 / ONE)
    arriving: Any
    leaving: Any
    arriving, leaving = (
        sum(effects[:, :, each] * outputs[:, first + each] for each in range(EFFECTS))
        for first in (EFFECTS_ARRIVING, EFFECTS_LEAVING)
    )
    colour = jnp.where(what < ANIMAL_JOKER, what // KINDS, ROWS)
    at_home = colour[:, None] == jnp.arange(ROWS)[:, None]
    left: Any = sum(jnp.where(at_home[:, row], leaving[:, row], 0) for row in range(ROWS))
    return printed + arriving + jnp.where(at_home, 0, left[:, None])


def policy(layers: Layers, batch: dict[str, Any]) -> tuple[Any, Any]:
    """The outputs, and the log of each option's probability."""
    rows = batch["rows"].transpose(1, 0, 2) * np.float32(1 / ONE)
    outputs = forward(layers, rows, batch["table"] * np.float32(1 / ONE))
    allowed = jnp.where(batch["allowed"].transpose(1, 2, 0), _logits(outputs, batch), -1e4)
    return outputs, jax.nn.log_softmax(allowed.reshape(-1, allowed.shape[-1]), axis=0)


def _loss(
    layers: Layers, average: Layers | None, batch: dict[str, Any], settings: Hyperparameters
) -> Any:
    outputs, logs = policy(layers, batch)
    picked = jnp.sum(logs * jax.nn.one_hot(batch["option"], len(logs), axis=0), axis=0)
    ratio, advantage = jnp.exp(picked) / batch["probability"], batch["advantage"]
    gain = jnp.minimum(ratio * advantage, ratio.clip(1 - CLIP, 1 + CLIP) * advantage)
    entropy = -jnp.sum(jnp.exp(logs) * logs, axis=0)
    gain += settings.entropy_coef * entropy
    gain += settings.two_player_entropy_coef * jnp.where(batch["players"] == 2, entropy, 0)
    if average:
        gain -= settings.kl_coef * jnp.sum(jnp.exp(logs) * (logs - policy(average, batch)[1]), 0)
    lead, win = (outputs[..., which].mean(axis=0) for which in (LEAD, WIN))
    value_loss = optax.huber_loss(lead, batch["lead"], delta=2.0)
    value_loss += optax.sigmoid_binary_cross_entropy(win, batch["win"])
    output_penalty = 1e-4 * jnp.square(outputs).mean(axis=(0, 2))  # keeps them within int16
    return jnp.mean(batch["weight"] * (value_loss + output_penalty - gain))


def _param_labels(layers: Layers) -> list[dict[str, str]]:
    hidden = {"bias": "adam", "own": "muon", "shared": "muon"}
    return [hidden] * (len(layers) - 1) + [dict.fromkeys(hidden, "adam")]


def _as_matrices(layers: Layers) -> Any:
    return jax.tree.map(lambda _: optax.contrib.MuonDimensionNumbers(), layers)


_MUON = optax.chain(
    optax.contrib.scale_by_muon(beta=0.95, weight_dimension_numbers=_as_matrices),
    optax.scale(0.2 * WIDTH**0.5),  # to about the size of Adam's steps
)
_OPTIMISER = optax.multi_transform(
    {"adam": optax.scale_by_adam(b2=0.99), "muon": _MUON}, _param_labels
)
init_optimiser, leaves = _OPTIMISER.init, jax.tree.leaves


def unflatten(tree: Any, arrays: list[Array]) -> Any:
    """The inverse of `leaves`."""
    return jax.tree.unflatten(jax.tree.structure(tree), arrays)


@jax.jit
def _update(
    layers: Layers,
    average: Layers | None,
    state: Any,
    batch: dict[str, Any],
    settings: Hyperparameters,
) -> tuple[Layers, Any]:
    def add_gradient(total: Layers, part: dict[str, Any]) -> tuple[Layers, None]:
        gradient = jax.grad(_loss)(layers, average, part, settings)
        return jax.tree.map(jnp.add, total, gradient), None

    slices = jax.tree.map(lambda each: each.reshape(-1, _SLICE, *each.shape[1:]), batch)
    gradient, _ = jax.lax.scan(add_gradient, jax.tree.map(jnp.zeros_like, layers), slices)
    steps, state = _OPTIMISER.update(gradient, state, layers)
    keep = 1 - settings.learning_rate * DECAY
    layers = jax.tree.map(
        lambda old, step: keep * old - settings.learning_rate * step, layers, steps
    )
    return layers, state


def learn(
    layers: Layers,
    average: Layers,
    state: Any,
    samples: Array,
    settings: Hyperparameters,
    rng: np.random.Generator,
) -> tuple[Layers, Layers, Any]:
    """Playing is cheaper than learning, so samples are drawn by priority.

    That is high for a large advantage, above all after a choice of low probability.
    """
    advantage = samples["lead_advantage"] + settings.win_weight * samples["win_advantage"]
    advantage /= advantage.std() + 1e-6
    priority = np.abs(advantage) * (1.15 - samples["probability"]) + 0.1
    ends = np.cumsum(priority, dtype=float)
    count, returns = MINIBATCHES * MINIBATCH_SIZE, samples["lead"] + samples["lead_advantage"]
    evenly = (rng.random() + np.arange(count)) * (ends[-1] / count)
    for picked in rng.permutation(np.searchsorted(ends, evenly)).reshape(MINIBATCHES, -1):
        part = samples.take(picked)
        batch = {name: part[name] for name in _AS_SAMPLED} | {
            "advantage": advantage[picked],
            "weight": priority.mean() / priority[picked],  # undoes the bias of the picking
            "lead": returns[picked],
            "win": part["win"] + part["win_advantage"],
        }
        layers, state = _update(
            layers, average if settings.kl_coef else None, state, batch, settings
        )
    layers = jax.device_get(layers)
    average = optax.incremental_update(layers, average, np.float32(settings.ema_rate))
    return layers, average, state
