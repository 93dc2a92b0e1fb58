"""Draws a network's events, parents first, with any faults applied."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any, TypeAlias

import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.network.scales import marginals
from core.adapt.simulation.faults import FAULTS, dials
from core.adapt.simulation.faults.fault import Chances, Readings

BLOCK = 256
"""Random draws come in blocks of this many events, so a run can start at any event."""

Courses: TypeAlias = Mapping[str, np.ndarray]
"""Dial name -> its values in n events, (n, 1) or (n, states). Other dials are at rest."""


def simulate(
    network: Network, courses: Courses, count: int, seed: int, first: int = 0
) -> np.ndarray:
    """Complete events (count, nodes), numbered from `first`, by ancestral sampling.

    The random numbers depend only on the seed and the event's number, not on the faults.
    """
    uniform, normal = _draws(seed, first, count, len(network.nodes))
    places = {name: place for place, name in enumerate(network.by_name)}
    values: dict[str, np.ndarray] = {}
    reported: dict[str, np.ndarray] = {}
    faulty, numbers = _applying(network, courses), np.arange(first, first + count)
    for node, parameters in zip(network.ordered, _parameters(network), strict=True):
        rows = np.zeros(count, int)
        for parent in network.discrete_parents(node):
            rows = rows * len(parent.states) + values[parent.name]
        if isinstance(node, Discrete):
            running = faulty(node.name, Chances(rows, parameters[rows])).probabilities.cumsum(1)
            drawn = uniform[places[node.name]] * running[:, -1]
            values[node.name] = (running[:, :-1] <= drawn[:, None]).sum(1)
        else:
            mean, sd, *weights = parameters[rows].T
            for parent_node, weight in zip(network.continuous_parents(node), weights, strict=True):
                mean = mean + weight * values[parent_node.name]
            place, scale = places[node.name], marginals(network)[node.name]
            earlier = partial(_normal_draws, seed, first, count, len(places), place)
            healthy = Readings(rows, mean, sd * normal[place], numbers, scale, sd, earlier)
            readings = faulty(node.name, healthy)
            values[node.name], reported[node.name] = (
                readings.mean + readings.noise,
                readings.reported,
            )
    return np.stack([reported.get(name, values[name]) for name in places], axis=1, dtype=float)


def sample(network: Network, count: int, seed: int) -> np.ndarray:
    """Complete events (count, nodes) of the healthy network."""
    sizes = [(first, min(16 * BLOCK, count - first)) for first in range(0, count, 16 * BLOCK)]
    return np.vstack([simulate(network, {}, size, seed, first) for first, size in sizes])


def conceal(network: Network, events: np.ndarray) -> np.ndarray:
    """The events as a model sees them: with NaN for the nodes that are not observed."""
    return np.where([node.observed for node in network.nodes], events, np.nan)


def _applying(network: Network, courses: Courses) -> Callable[[str, Any], Any]:
    """A function from a node's name and its healthy `Readings` or `Chances` to the faulty ones."""
    order = list(FAULTS)
    moved = sorted(map(dials(network).__getitem__, courses), key=lambda d: order.index(d.fault))

    def faulty(name: str, state: Any) -> Any:
        for dial in (dial for dial in moved if dial.node == name):
            state = FAULTS[dial.fault].apply(state, dial, courses[dial.name])
        return state

    return faulty


@lru_cache(maxsize=4)
def _parameters(network: Network) -> list[np.ndarray]:
    """For each of `network.ordered`, by row: its table, or its intercept, sd and weights."""
    return [
        np.array(node.table)
        if isinstance(node, Discrete)
        else np.column_stack([node.intercept, node.sd, *zip(*node.weights, strict=True)])
        for node in network.ordered
    ]


def column(network: Network, name: str) -> int:
    return list(network.by_name).index(name)


def _draws(seed: int, first: int, count: int, nodes: int) -> np.ndarray:
    """Uniform and standard normal random numbers, stacked: (2, nodes, count)."""
    blocks = range(first // BLOCK, (first + count) // BLOCK + 1)
    drawn = np.concatenate([_block(seed, block, nodes) for block in blocks], axis=-1)
    return drawn[..., first % BLOCK :][..., :count]


def _normal_draws(
    seed: int, first: int, count: int, nodes: int, node: int, back: int
) -> np.ndarray:
    return _draws(seed, first - back, count + back, nodes)[1, node]


@lru_cache(maxsize=8)
def _block(seed: int, block: int, nodes: int) -> np.ndarray:
    rng = np.random.default_rng([seed, 0, block % 2**32])  # Correlated noise looks before event 0.
    return np.stack([rng.random((nodes, BLOCK)), rng.standard_normal((nodes, BLOCK))])
