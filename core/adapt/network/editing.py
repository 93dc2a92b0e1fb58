"""Changes to a network's graph. Each gives a valid network, and keeps what numbers it can."""

from collections.abc import Mapping, Sequence
from itertools import count, product
from math import prod

import numpy as np

from core.adapt.network import Discrete, Gaussian, Network, Node
from core.adapt.network.scales import marginals
from core.adapt.network.shifts import all_shifts
from core.errors import InputError

MOST_ENTRIES = 20_000
"""In one table that is drawn here."""


def blank() -> Network:
    node = {"name": "Class", "kind": "discrete", "states": ("no", "yes"), "table": [[0.5, 0.5]]}
    return Network.parse({"name": "My network", "nodes": [node], "target": "Class"})


def added(network: Network, kind: str) -> Network:
    """With one more node, which is last and observed."""
    stem = "State" if kind == "discrete" else "Sensor"
    name = next(name for n in count(1) if (name := f"{stem}{n}") not in network.by_name)
    own = (
        {"states": ("no", "yes"), "table": [[0.5, 0.5]]}
        if kind == "discrete"
        else {"intercept": [0], "sd": [1]}
    )
    return network.changed(
        {"nodes": [*network.nodes, {"kind": kind, "name": name, "observed": True, **own}]}
    )


def renamed(network: Network, old: str, new: str) -> Network:
    def name(each: str) -> str:
        return new if each == old else each

    nodes = [
        {**dict(n), "name": name(n.name), "parents": tuple(map(name, n.parents))}
        for n in network.nodes
    ]
    nodes[list(network.by_name).index(old)]["title"] = ""
    shifts = all_shifts(network)
    fixed = [
        name(shifts[each].node) + each.removeprefix(shifts[each].node) for each in network.fixed
    ]
    return network.changed({"nodes": nodes, "target": name(network.target), "fixed": fixed})


def removed(network: Network, name: str) -> Network:
    if len(network.nodes) == 1:
        raise InputError("A network needs at least one node.")
    for child in (node.name for node in network.nodes if name in node.parents):
        network = unlinked(network, name, child)
    nodes = [node for node in network.nodes if node.name != name]
    return _with(network, nodes, target=nodes[0].name if network.target == name else network.target)


def cannot_link(network: Network, parent: str, child: str) -> str:
    """Why there can be no such arrow, or ""."""
    node = network[child]
    if child in network.ancestry([parent]):
        return f"An arrow from {parent} to {child} would close a cycle."
    if parent in node.parents:
        return f"{parent} is a parent of {child} already."
    if isinstance(node, Discrete) and isinstance(network[parent], Gaussian):
        return f"{child} is discrete, so it cannot have the continuous parent {parent}."
    return ""


def linked(network: Network, parent: str, child: str) -> Network:
    """With an arrow that has no effect until the child's numbers are edited."""
    if why := cannot_link(network, parent, child):
        raise InputError(why)
    return _reshaped(network, {child: (*network[child].parents, parent)}, {})


def unlinked(network: Network, parent: str, child: str) -> Network:
    """Without that arrow. The child's rows are averaged over the parent's states."""
    return _reshaped(network, {child: tuple(p for p in network[child].parents if p != parent)}, {})


def with_states(network: Network, name: str, states: Sequence[str]) -> Network:
    """A state keeps its numbers if it keeps its name, or else its place."""
    if not states:
        raise InputError(f"{name} needs at least one state.")
    children = {n.name: n.parents for n in network.nodes if name in (n.name, *n.parents)}
    return _reshaped(network, children, {name: tuple(states)})


def origins(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """For each new state, the place of the old one that it continues."""
    return [
        old.index(state)
        if state in old
        else place
        if place < len(old) and old[place] not in new
        else None
        for place, state in enumerate(new)
    ]


def _reshaped(
    network: Network, parents: Mapping[str, tuple[str, ...]], states: Mapping[str, tuple[str, ...]]
) -> Network:
    nodes = [
        _refitted(network, n, parents[n.name], states) if n.name in parents else n
        for n in network.nodes
    ]
    return _with(network, nodes, target=network.target)


def _with(network: Network, nodes: Sequence[object], target: str) -> Network:
    """With these nodes, and without held shifts that they no longer have."""
    bare = network.changed({"nodes": nodes, "target": target, "fixed": ()})
    return bare.changed({"fixed": [name for name in network.fixed if name in all_shifts(bare)]})


def _refitted(
    network: Network, node: Node, parents: tuple[str, ...], states: Mapping[str, tuple[str, ...]]
) -> dict[str, object]:
    """The node's fields under these parents. Each row is the mean of the old rows that match it."""
    old = network.discrete_parents(node)
    new = [parent for name in parents if isinstance(parent := network[name], Discrete)]
    sources = [origins(p.states, states.get(p.name, p.states)) for p in new]
    width = len(states.get(node.name, node.states)) if isinstance(node, Discrete) else 2
    if prod(map(len, sources)) * width > MOST_ENTRIES:
        raise InputError(f"The table of {node.name} would have over {MOST_ENTRIES:,} entries.")

    def rows(values: object) -> np.ndarray:
        grid = np.array(values, float).reshape(*(len(p.states) for p in old), -1)
        found = []
        for given in product(*sources):
            kept = {p.name: at for p, at in zip(new, given, strict=True) if at is not None}
            own = grid[tuple(kept.get(p.name, slice(None)) for p in old)]
            found.append(own.reshape(-1, grid.shape[-1]).mean(0))
        return np.array(found)

    fields: dict[str, object] = dict(node) | {"parents": parents}
    if isinstance(node, Discrete):
        own, table = states.get(node.name, node.states), rows(node.table)
        table = np.column_stack(
            [
                np.full(len(table), 1 / len(own)) if at is None else table[:, at]
                for at in origins(node.states, own)
            ]
        )
        table[table.sum(1) == 0] = 1
        return fields | {"states": own, "table": (table / table.sum(1, keepdims=True)).tolist()}
    inputs = [parent.name for parent in network.continuous_parents(node)]
    numbers = rows(np.column_stack([node.intercept, node.sd, *zip(*node.weights, strict=True)]))
    weights = dict(zip(inputs, numbers[:, 2:].T, strict=True))
    kept = [
        weights.pop(p, np.zeros(len(numbers))) for p in parents if isinstance(network[p], Gaussian)
    ]
    # A parent that goes leaves its mean effect behind.
    intercept = numbers[:, 0] + sum(w * marginals(network)[p][0] for p, w in weights.items())
    return fields | {
        "intercept": intercept.tolist(),
        "sd": numbers[:, 1].tolist(),
        "weights": np.transpose(kept).tolist(),
    }
