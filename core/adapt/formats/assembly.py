"""Builds a network from what a file declares. A node that cannot be loaded is an error."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any, TypeVar

import networkx as nx

from core.adapt.network import MAX_NODES, MAX_STATES, Discrete, Gaussian, Network, Node
from core.errors import InputError

T = TypeVar("T")

MAX_ENTRIES = 500_000
"""The limit on the entries of all a network's tables together."""
DECAY_PER_ARC = 0.7
"""In choosing a target, a leaf k arrows below a node adds this to the power k to its score."""


def keyed(pairs: Iterable[tuple[str, T]], what: str) -> dict[str, T]:
    """The pairs as a dictionary. Raises if a name repeats."""
    found: dict[str, T] = {}
    for name, value in pairs:
        if name in found:
            raise InputError(f"It has two {what} for {name}.")
        found[name] = value
    return found


def check_structure(
    states: Mapping[str, Sequence[str]], parents: Mapping[str, Sequence[str]]
) -> None:
    """Raises unless declared nodes and tables match one to one, and fit the size limits.

    A continuous node has no states.
    """
    if not 1 <= len(states) <= MAX_NODES:
        raise InputError(f"It has {len(states)} nodes, and a network has 1 to {MAX_NODES}.")
    for name, given in parents.items():
        for used in (name, *given):
            if used not in states:
                raise InputError(f"The table of {name} uses {used}, which is not a declared node.")
        if len(set(given)) < len(given):
            raise InputError(f"The table of {name} lists a parent twice.")
    for name, own in states.items():
        if len(own) > MAX_STATES:
            raise InputError(f"{name} has {len(own):,} states, and the limit is {MAX_STATES}.")
        if name not in parents:
            raise InputError(f"{name} has no table.")
    sizes = {name: prod(len(states[n]) or 1 for n in (name, *parents[name])) for name in states}
    if sum(sizes.values()) > MAX_ENTRIES:
        raise InputError(
            f"Its tables have more entries than the limit of {MAX_ENTRIES:,}. "
            f"The largest is that of {max(sizes, key=sizes.__getitem__)}."
        )


def numbers(text: str, owner: str) -> list[float]:
    found = []
    for word in text.split():
        try:
            found.append(float(word))
        except ValueError:
            raise InputError(f"The table of {owner} has “{word:.30}” for a number.") from None
        if not abs(found[-1]) <= 1e12:
            raise InputError(f"The table of {owner} has {word:.30}, which is out of range.")
    return found


def in_rows(values: Sequence[T], width: int) -> list[Sequence[T]]:
    return [values[start : start + width] for start in range(0, len(values), width or 1)]


def node(kind: type[Discrete] | type[Gaussian], name: str, **fields: Any) -> Node:
    try:
        return kind.parse({"name": name, **fields})
    except InputError as error:
        raise InputError(f"Node {name or 'without a name'}, {error}") from None


def gaussian(
    name: str, rows: Sequence[tuple[float, Sequence[float], float]], **fields: Any
) -> Node:
    """A Gaussian node from rows of (intercept, weights of continuous parents, variance)."""
    if any(variance <= 0 for *_, variance in rows):
        raise InputError(f"The variance of {name} must be above 0.")
    return node(
        Gaussian,
        name,
        intercept=[intercept for intercept, *_ in rows],
        weights=[weights for _, weights, _ in rows if weights],
        sd=[variance**0.5 for *_, variance in rows],
        **fields,
    )


def unsupported(name: str, kind: str) -> InputError:
    return InputError(
        f"{name} is a node of the kind “{kind}”. "
        "Shift Lab reads chance nodes that have a full table, or are noisy-MAX or linear-Gaussian."
    )


def assemble(name: str, nodes: Sequence[Node], story: str = "", target: str = "") -> Network:
    """The network. Without a target, the leaves are observed and an ancestor becomes the target."""
    values = {"name": name, "story": story, "nodes": nodes, "target": target or nodes[0].name}
    network = Network.parse(values)
    if target:
        return network
    graph = nx.DiGraph({n.name: n.parents for n in nodes}).reverse()
    leaves = {key for key in graph if not graph[key]}

    def merit(candidate: Node) -> tuple[bool, bool, bool, float]:
        classes = len(candidate.states) if isinstance(candidate, Discrete) else 0
        distance = nx.shortest_path_length(graph, candidate.name)
        evidence = sum(sorted(DECAY_PER_ARC ** distance[leaf] for leaf in leaves & distance.keys()))
        return candidate.name not in leaves, classes != 1, classes > 1, evidence

    target = max(nodes, key=merit).name
    return network.changed({"target": target}).observing(leaves - {target})
