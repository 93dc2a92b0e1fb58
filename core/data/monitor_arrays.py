"""A monitor as named plain arrays, fit for `np.savez`. They hold no rows of data."""

from collections.abc import Mapping

import numpy as np
import torch

from core.classifiers.mlp.network import Perceptron
from core.classifiers.model import LinearRivals
from core.errors import InputError
from core.monitoring.dpddm import Dpddm
from core.monitoring.monitor import POOL_SIZE
from core.monitoring.settings import MAX_ROUNDS

_LAYOUT = {
    "sizes": (np.int64, 1),
    "mean": (np.float64, 1),
    "scale": (np.float64, 1),
    "weights": (np.float32, 1),
    "basis": (np.float32, 2),
    "mix": (np.float32, 2),
    "pool": (np.uint8, 2),
}


def to_arrays(monitor: Dpddm) -> dict[str, np.ndarray]:
    rivals, network = monitor.rivals, monitor.rivals.model
    assert isinstance(rivals, LinearRivals) and isinstance(network, Perceptron)
    return {
        "sizes": np.array([network.hidden, network.classes, monitor.rounds, monitor.seed], "i8"),
        "mean": network.mean,
        "scale": network.scale,
        "weights": network.weights.numpy(),
        "basis": rivals.basis,
        "mix": rivals.mix,
        "pool": np.packbits(monitor.pool, axis=1),
    }


def from_arrays(arrays: Mapping[str, np.ndarray], columns: int, classes: int) -> Dpddm:
    """The monitor that `to_arrays` stored. Malformed arrays raise `InputError`."""
    for name, (kind, ndim) in _LAYOUT.items():
        array = arrays.get(name, np.empty(0))
        sound = array.dtype == kind and array.ndim == ndim and array.size > 0
        require_sound(sound and np.isfinite(array).all(), name)
    sizes, mean, scale, weights, basis, mix, pool = (arrays[name] for name in _LAYOUT)
    require_sound(len(sizes) == 4, "sizes")
    hidden, own_classes, rounds, seed = sizes.tolist()
    if (len(mean), own_classes) != (columns, classes):
        raise InputError("It is damaged: its columns and classes do not fit its classifier.")
    require_sound(hidden > 0 and classes > 1 and 0 < rounds <= MAX_ROUNDS and seed >= 0, "sizes")
    network = Perceptron(mean, scale, hidden, classes, torch.tensor(weights))
    require_sound(scale.shape == mean.shape and (scale > 0).all(), "scale")
    require_sound(len(weights) == network.first_size + (hidden + 1) * network.outputs, "weights")
    require_sound(basis.shape == (len(weights), len(mix)), "basis")
    require_sound(len(pool) <= POOL_SIZE and pool.shape[1] == -(-mix.shape[1] // 8), "pool")
    rivals = LinearRivals(network, basis.copy(), mix.copy())
    return Dpddm(rivals, np.unpackbits(pool, axis=1, count=len(rivals)), rounds, seed)


def require_sound(condition: object, name: str) -> None:
    if not condition:
        raise InputError(f"The monitor is damaged: its part “{name}” is missing or malformed.")
