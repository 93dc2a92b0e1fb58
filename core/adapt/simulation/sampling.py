"""The simulated world: its true shifts, its events, and models that are sure of their shifts."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from core.adapt.inference.discrete import strides
from core.adapt.inference.extended import Compiled, Observability, compiled
from core.adapt.inference.update import Beliefs, Forecast, Update, target_rows
from core.adapt.network import Discrete, Network

BLOCK = 256
"""Random draws come in blocks of this many events, so any event can be had without its past."""


@dataclass(frozen=True, eq=False)
class ShiftValues:
    """The value of every shift, in each of n events."""

    offsets: np.ndarray
    """(all offsets, n), in their nodes' units."""
    log_noise: np.ndarray
    """(G, n)"""
    cells: np.ndarray
    """(cells, n)"""

    @classmethod
    def at_rest(cls, network: Network, count: int) -> "ShiftValues":
        parts = unfixed(network)
        return cls(
            np.zeros((len(parts.linear.offsets), count)),
            np.zeros((len(parts.linear.nodes), count)),
            np.repeat(parts.tables.nominal[:, None], count, axis=1),
        )

    def lasting(self, count: int) -> "ShiftValues":
        """One event's world as that of many, in no more memory. It cannot be written to."""
        return ShiftValues(*(np.broadcast_to(a, (len(a), count)) for a in vars(self).values()))

    def beliefs(self, network: Network, events: np.ndarray | slice = slice(None)) -> Beliefs:
        offsets = self.offsets[:, events] / unfixed(network).linear.offset_sd[:, None]
        return Beliefs.certain(offsets, self.log_noise[:, events], self.cells[:, events])


@lru_cache(maxsize=8)
def unfixed(network: Network) -> Compiled:
    """The world may shift in ways that the model holds at zero."""
    return compiled(network.changed({"fixed": ()}))


def simulate(network: Network, world: ShiftValues, seed: int, first: int = 0) -> np.ndarray:
    """Complete events (n, nodes), numbered from `first`. The random draws ignore the shifts."""
    parts, count = unfixed(network), world.cells.shape[1]
    tables, linear, each = parts.tables, parts.linear, np.arange(count)
    uniform, normal = _draws(seed, first, count, len(network.nodes))
    states = np.zeros((len(tables.nodes), count), int)
    for node in network.ordered:
        if isinstance(node, Discrete):
            v = tables.index[node.name]
            family = tables.families[v]
            row = tables.first_cell[v] + strides(list(tables.sizes[family])) @ states[family]
            running = world.cells[row + np.arange(len(node.states))[:, None], each].cumsum(axis=0)
            states[v] = (running[:-1] <= uniform[tables.columns[v]] * running[-1]).sum(axis=0)

    events = np.empty((count, len(network.nodes)))
    events[:, tables.columns] = states.T
    switch = linear.switch_strides @ states[linear.switches]
    noise = np.exp(world.log_noise) * normal[linear.columns]
    offsets = world.offsets / linear.offset_sd[:, None]
    for c in np.unique(switch):
        these = np.flatnonzero(switch == c)
        own = np.sqrt(linear.variance[c])[:, None] * noise[:, these]
        values = linear.effect[c] @ offsets[:, these] + linear.mix[c] @ own
        events[np.ix_(these, linear.columns)] = values.T + linear.base[c] + linear.centre
    return events


def sample(network: Network, count: int, seed: int) -> np.ndarray:
    """Complete events (count, nodes) of the unshifted network."""
    sizes = [(first, min(16 * BLOCK, count - first)) for first in range(0, count, 16 * BLOCK)]
    world = ShiftValues.at_rest(network, 1)
    return np.vstack([simulate(network, world.lasting(n), seed, i) for i, n in sizes])


def conceal(network: Network, events: np.ndarray) -> np.ndarray:
    """The events as a model sees them: without the nodes that are not observed."""
    return np.where([node.observed for node in network.nodes], events, np.nan)


def forecast_knowing(
    network: Network, world: ShiftValues, events: np.ndarray, observability: Observability
) -> Forecast:
    """The forecast at each of some events (n, nodes), by a model that is sure of this world."""
    parts = unfixed(network)
    groups: dict[bytes, list[int]] = {}
    for i, blanks in enumerate(np.isnan(events[:, parts.linear.columns])):
        groups.setdefault(blanks.tobytes(), []).append(i)
    found = [
        Update(
            parts,
            parts.plan(observability),
            world.beliefs(network, group),
            events[group],
            target_rows(parts),
        ).forecast()
        for group in map(np.array, groups.values())
    ]
    return Forecast.joined(found, np.argsort(np.concatenate(list(groups.values()))))


def losses(network: Network, forecast: Forecast, truth: np.ndarray) -> np.ndarray:
    """(n,): 1 for a wrong state, or the distance from a continuous target. NaN without a truth."""
    guess = guesses(network, forecast)
    if network.classifies:
        return np.where(np.isnan(truth), np.nan, guess != truth)
    return np.abs(guess - truth)


def guesses(network: Network, forecast: Forecast) -> np.ndarray:
    """(n,): the target's likeliest state or its mean."""
    first = forecast.target[:, 0]
    if network.classifies:
        return np.where(np.isnan(first), -1, forecast.target.argmax(axis=1))
    return first


def column(network: Network, name: str) -> int:
    return list(network.by_name).index(name)


def _draws(seed: int, first: int, count: int, nodes: int) -> np.ndarray:
    """(2, nodes, count): uniform and normal."""
    blocks = range(first // BLOCK, (first + count) // BLOCK + 1)
    drawn = np.concatenate([_block(seed, block, nodes) for block in blocks], axis=-1)
    return drawn[..., first % BLOCK :][..., :count]


@lru_cache(maxsize=4)
def _block(seed: int, block: int, nodes: int) -> np.ndarray:
    rng = np.random.default_rng([seed, 0, block])
    return np.stack([rng.random((nodes, BLOCK)), rng.standard_normal((nodes, BLOCK))])
