"""The paper's section VI: repair a component of the model, or switch it off."""

from collections.abc import Iterable

import numpy as np

from core.adapt.inference.extended import ExtendedNetwork
from core.adapt.inference.particles import Particles
from core.adapt.network import Discrete, Gaussian, Network
from core.adapt.network.scales import marginals, offset_sd
from core.adapt.network.shifts import shifts_of

VAGUE = 10
"""A Gaussian node that is switched off spreads over this many of its marginal sds."""


def repaired(
    network: Network, model: ExtendedNetwork, particles: Particles, names: Iterable[str]
) -> Network:
    """The network with the posterior means of these nodes' shifts folded into it."""
    parts, linear = model.parts, model.parts.linear
    sizes = [*particles.mean.mean(axis=1) * linear.offset_sd, *particles.log_noise.mean(axis=1)]
    size = dict(zip([*linear.offsets, *linear.noises], sizes, strict=True))
    cells = parts.tables.mean(particles.counts, particles.on[parts.table_flags]).mean(axis=1)
    changes: dict[str, dict[str, object]] = {}
    for node in map(network.__getitem__, names):
        if isinstance(node, Discrete):
            table = cells[parts.tables.span(node.name)].reshape(-1, len(node.states))
            changes[node.name] = {"table": table.tolist()}
        else:
            *offsets, noise = (size.get(shift, 0.0) for shift in shifts_of(network, node))
            intercept, sd = np.add(node.intercept, offsets), np.exp(noise) * np.array(node.sd)
            changes[node.name] = {"intercept": intercept.tolist(), "sd": sd.tolist()}
    return _edited(network, changes)


def switched_off(network: Network, name: str) -> Network:
    """The network with this node independent of its parents, and its shifts held at zero."""
    node = network[name]
    if isinstance(node, Discrete):
        changes: dict[str, object] = {
            "table": np.full(np.shape(node.table), 1 / len(node.states)).tolist()
        }
    else:
        mean, sd = marginals(network)[name]
        changes = {
            "intercept": [mean] * len(node.sd),
            "weights": np.zeros(np.shape(node.weights)).tolist(),
            "sd": [VAGUE * sd] * len(node.sd),
        }
    fixed = dict.fromkeys([*network.fixed, *(shift.name for shift in shifts_of(network, node))])
    return _edited(network, {name: changes}).changed({"fixed": tuple(fixed)})


def _edited(network: Network, changes: dict[str, dict[str, object]]) -> Network:
    """The network with these changes. Each `offset_sd` is made explicit, so no prior changes."""
    nodes = [
        dict(node)
        | ({"offset_sd": offset_sd(network, node)} if isinstance(node, Gaussian) else {})
        | changes.get(node.name, {})
        for node in network.nodes
    ]
    return network.changed({"nodes": nodes})
