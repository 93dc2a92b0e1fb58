"""New parameters for a network: random ones to start from, and those of the M step."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np

from core.adapt.learning.expectation import Expected, TrainingEvents
from core.adapt.network import Discrete, Gaussian, Network

Changes: TypeAlias = dict[str, dict[str, Any]]
"""Node -> field -> array."""

LEAST_SD = 1e-3
"""Relative to the node's marginal sd. Without a floor, equal readings are infinitely likely."""
FREED = 0.01
PRIOR_EVENTS = 1.0
"""The pseudo-count of each original row in the last M step, so unseen states stay possible."""


def revised(network: Network, changes: Mapping[str, Mapping[str, Any]]) -> Network:
    nodes = [
        dict(node) | {field: v.tolist() for field, v in changes.get(node.name, {}).items()}
        for node in network.nodes
    ]
    return network.changed({"nodes": nodes})


def regression(node: Gaussian) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The intercepts (rows,), weights (rows, continuous parents) and sds (rows,)."""
    weights = np.array(node.weights or [()] * len(node.sd), float)
    return np.array(node.intercept, float), weights, np.array(node.sd, float)


def fields(intercept: np.ndarray, weights: np.ndarray, sd: np.ndarray) -> dict[str, Any]:
    return {"intercept": intercept, "weights": weights if weights.size else np.zeros(0), "sd": sd}


def without_zeros(network: Network, data: TrainingEvents) -> Network:
    """The network with each table mixed with a uniform one, so that no event is impossible."""
    tables = {n.name: np.array(n.table) for n in _informed(network, data, Discrete)}
    freed = {name: {"table": (1 - FREED) * t + FREED / t.shape[1]} for name, t in tables.items()}
    return revised(network, freed)


def random_start(network: Network, data: TrainingEvents, rng: np.random.Generator) -> Network:
    """Random parameters on the scale of the data. Only the tables' zeros are kept."""
    changes: Changes = {}
    for node in _informed(network, data, Discrete):
        table = rng.gamma(4, size=np.shape(node.table)) * (np.array(node.table) > 0)
        changes[node.name] = {"table": table / table.sum(axis=1, keepdims=True)}
    for node in _informed(network, data, Gaussian):
        mean, sd = data.scales[node.name]
        inputs = [data.scales[p.name] for p in network.continuous_parents(node)]
        means, sds = np.reshape(inputs, (-1, 2)).T
        weights = np.tile(rng.normal(0, 0.5, len(sds)) * sd / sds, (len(node.sd), 1))
        spread = sd * (len(node.sd) > 1) * rng.standard_normal(len(node.sd))
        intercept = mean + spread - weights @ means
        changes[node.name] = fields(intercept, weights, np.full(len(node.sd), sd / 2))
    return revised(network, changes)


def maximised(network: Network, expected: Expected, data: TrainingEvents) -> Network:
    """The M step: the maximum-likelihood network. A row with too few events is unchanged."""
    changes: Changes = {}
    for node in _informed(network, data, Discrete):
        counts = _counts(node, expected)
        totals = counts.sum(axis=1, keepdims=True)
        table = np.divide(counts, totals, out=np.array(node.table, float), where=totals > 1e-9)
        changes[node.name] = {"table": table}
    for node in _informed(network, data, Gaussian):
        changes[node.name] = _least_squares(network, node, expected, data)
    return revised(network, changes)


def smoothed(given: Network, expected: Expected, data: TrainingEvents) -> Network:
    """The last M step, smoothed: a table's row is ∝ counts + `PRIOR_EVENTS` × the given row."""
    changes: Changes = {}
    for node in _informed(given, data, Discrete):
        counts = _counts(node, expected) + PRIOR_EVENTS * np.array(node.table)
        changes[node.name] = {"table": counts / counts.sum(axis=1, keepdims=True)}
    for node in _informed(given, data, Gaussian):
        changes[node.name] = _least_squares(given, node, expected, data)
    return revised(given, changes)


def _least_squares(
    network: Network, node: Gaussian, expected: Expected, data: TrainingEvents
) -> dict:
    linear = expected.parts.linear
    own = linear.index[node.name]
    inputs = [linear.index[parent.name] for parent in network.continuous_parents(node)]
    family = np.ix_([*inputs, own, -1], [*inputs, own, -1])
    intercept, weights, sd = regression(node)
    floor = max(LEAST_SD * data.scales[node.name][1], 1e-9)
    for row in range(len(sd)):
        moments = expected.moments[linear.rows[:, own] == row].sum(axis=0)[family]
        if (count := moments[-1, -1]) < len(inputs) + 3:
            continue
        mean = moments[-1, :-1] / count
        cov = moments[:-1, :-1] / count - np.outer(mean, mean)
        unit = np.array([data.scales[linear.nodes[g].name][1] for g in inputs])
        scaled = cov[:-1, :-1] / np.outer(unit, unit)
        weights[row] = np.linalg.lstsq(scaled, cov[:-1, -1] / unit, rcond=1e-12)[0] / unit
        intercept[row] = (mean + linear.centre[[*inputs, own]]) @ np.append(-weights[row], 1)
        variance = cov[-1, -1] - weights[row] @ cov[:-1, -1]
        sd[row] = np.sqrt(max(variance, min(floor, sd[row]) ** 2))
    return fields(intercept, weights, sd)


def _counts(node: Discrete, expected: Expected) -> np.ndarray:
    return expected.counts[expected.parts.tables.span(node.name)].reshape(-1, len(node.states))


def _informed(network: Network, data: TrainingEvents, kind: type) -> list[Any]:
    return [node for node in network.nodes if isinstance(node, kind) and node.name in data.informed]
