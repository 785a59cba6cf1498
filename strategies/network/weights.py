"""Files of weights: a line of JSON, then the networks' numbers as they lie in memory."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np

from simulator.engine.state import Array
from simulator.errors import InputError, errors_in
from simulator.files.formats import FORMATS, Data, migration, upgrade
from simulator.native.int16_layers import LARGEST, ONE, WEIGHT_BITS, as_matrix, tiled
from simulator.plugins.weights import Weights
from strategies.network.layers import NETWORK
from strategies.network.options import EFFECTS_ARRIVING, LEAD, TERMS
from strategies.network.rows import RowFeatures
from strategies.network.table import TableFeatures

KIND = "cardcassonne weights"
NETWORKS = 6  # each ended its training on its own
SHIPPED = [Path(__file__).parents[1] / "shipped" / f"learned-{n}.weights" for n in range(NETWORKS)]
MAX_BYTES = 500_000
Layers = list[dict[str, Array]]  # in floats: each layer's `bias`, and its `shared` and `own` matrix
_SCALES = {"bias": ONE << WEIGHT_BITS, "shared": 1 << WEIGHT_BITS, "own": 1 << WEIGHT_BITS}


def feature_names(features: type, prefix: str = "") -> Iterator[str]:
    for name, kind in get_type_hints(features).items():
        if hasattr(kind, "_fields"):
            yield from feature_names(kind, f"{prefix}{name}.")
        else:
            yield prefix + name


@cache
def layout_hash() -> str:
    """Changes with the features, their order, the layers' shapes, and what the outputs mean."""
    names = [list(feature_names(each)) for each in (RowFeatures, TableFeatures)]
    layout = [names, NETWORK.descr, TERMS.tolist(), _SCALES]
    return hashlib.sha256(json.dumps(layout).encode()).hexdigest()[:16]


def packed(layers: Layers) -> bytes:
    (network,) = np.zeros(1, NETWORK)
    for record, layer in zip([*network["hidden"], network["last"]], layers, strict=True):
        record["bias"] = np.rint(layer["bias"] * _SCALES["bias"]).clip(-(2**30), 2**30)
        for name in ("shared", "own"):
            whole = np.rint(layer[name] * _SCALES[name]).clip(-LARGEST, LARGEST)
            record[name] = tiled(whole)
    return bytes(network.tobytes())


def network_in(weights: Weights, number: int) -> bytes:
    return weights.data[number * NETWORK.itemsize :][: NETWORK.itemsize]


def unpacked(weights: Weights, number: int = 0) -> Layers:
    layers = _layers(network_in(weights, number))
    return [{name: each.astype(np.float32) for name, each in layer.items()} for layer in layers]


def _layers(data: bytes) -> Layers:
    def floats(whole: Array, scale: int) -> Array:
        matrix = whole if whole.ndim == 1 else as_matrix(whole)
        return matrix / scale

    (network,) = np.frombuffer(data, NETWORK, 1)
    records = [*network["hidden"], network["last"]]
    return [
        {name: floats(each[name], scale) for name, scale in _SCALES.items()} for each in records
    ]


def weights_of(networks: Sequence[bytes], about: Mapping[str, Any]) -> Weights:
    """A lone network stands for all of them."""
    return Weights(b"".join((list(networks) * NETWORKS)[:NETWORKS]), json.dumps(about))


def file_of(weights: Weights) -> bytes:
    """Holds the first network."""
    network, about = network_in(weights, 0), json.loads(weights.about)
    head = {"kind": KIND, "format": FORMATS["weights"], "layout": layout_hash(), "about": about}
    return json.dumps(head | {"checksum": _checksum(network, about)}).encode() + b"\n" + network


def _checksum(network: bytes, about: Mapping[str, Any]) -> str:
    return hashlib.sha256(json.dumps(about).encode() + network).hexdigest()


def read_weights(*paths: Path) -> Weights:
    networks, abouts = zip(*map(_read, paths), strict=True)
    return weights_of(networks, abouts[0])


def _read(path: Path) -> tuple[bytes, dict[str, Any]]:
    again = "Restore it, or make it again with `cardcassonne train`."
    try:
        with path.open("rb") as file:
            line, _, network = file.read(MAX_BYTES).partition(b"\n")
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read the weights {path}: {cause}. {again}") from None
    if KIND.encode() not in line[:80]:
        raise InputError(f"{path} is no file of cardcassonne's weights. Name one that train wrote.")
    with errors_in(path):
        try:
            head = json.loads(line)
            weights = upgrade("weights", head | {"network": network})
            _check_layout(weights, layout_hash())
            is_whole = len(weights["network"]) == NETWORK.itemsize
            if is_whole and head["checksum"] == _checksum(network, head["about"]):
                return weights["network"], weights["about"]
        except InputError:
            raise
        except (ValueError, LookupError, TypeError, RecursionError):
            pass
        raise InputError(f"The weights are damaged. {again}")


def _check_layout(weights: Data, layout: str) -> None:
    if weights["layout"] != layout:
        raise InputError(
            "These weights are for a network with other features, from another version. "
            "Make them again with `cardcassonne train`."
        )


@cache
def shipped_weights() -> Weights:
    return read_weights(*SHIPPED)


@migration("weights", 1)
def _add_effects(weights: Data) -> Data:
    """The inputs and outputs for new cards get weights of zero."""
    _check_layout(weights, "8030cfc2fb6fa7e2")
    first, *_, last = layers = _layers(weights["network"])
    first["own"][58:] = first["shared"][56:] = 0
    for each in last.values():
        each[..., EFFECTS_ARRIVING:LEAD] = 0
    return weights | {"network": packed(layers), "layout": "d3d6b60f8afcd49d"}


@migration("weights", 2)
def _drop_constant_input(weights: Data) -> Data:
    """The table's input 28 was always 1, so its weights join the bias."""
    _check_layout(weights, "d3d6b60f8afcd49d")
    first, *_ = layers = _layers(weights["network"])
    first["bias"] += first["shared"][28]
    first["shared"][28:-1], first["shared"][-1] = first["shared"][29:], 0
    return weights | {"network": packed(layers), "layout": layout_hash()}
