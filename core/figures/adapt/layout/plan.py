"""Layer assignment: which boxes share a layer, and whether the layers are rows or columns.

dot cannot limit the width of a layer, so on its own it draws many networks as a thin strip.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from math import ceil
from typing import Self, TypeAlias

import networkx as nx
import numpy as np

from core.figures.adapt.layout.routes import Point

Edge: TypeAlias = tuple[str, str]
Layers: TypeAlias = list[list[str]]

BOX_GAP = 14.0
SIDE_GAP = 34.0
"""Between a node and a satellite, one of its Δ boxes, beside it."""
LAYER_GAP = 42.0
LANE = 12.0
"""The width that an arrow takes in a layer that it passes."""
SIDEWAYS_GAIN = 1.25
"""How much larger columns must make the boxes to be chosen over rows."""
FOLD_GAIN = 1.12
"""How much larger each added layer must make the boxes, since it lengthens arrows."""


@dataclass(frozen=True)
class LayoutPlan:
    """Boxes assigned to layers, without coordinates."""

    size: Mapping[str, Point]
    """Each box's width and height."""
    graph: nx.DiGraph
    """The boxes in `layers`. A satellite below its node has a reversed edge, marked `hanging`."""
    beside: Mapping[str, list[str]]
    """The satellites that share a node's layer. They are not in `graph` or `layers`."""
    layers: Layers
    sideways: bool
    """Whether the layers are columns."""

    def flanked(self, key: str) -> list[str]:
        """A node and the satellites beside it, in their order along the layer."""
        beside = self.beside.get(key, [])
        return [*beside[:1], key, *beside[1:]]

    def hanging(self, satellite: str, node: str) -> Self:
        """The plan with a satellite moved from beside its node to the next layer."""
        graph, layers = self.graph.copy(), [list(layer) for layer in self.layers]
        graph.add_edge(node, satellite, hanging=True)
        next(below for layer, below in pairwise(layers) if node in layer).append(satellite)
        beside = {**self.beside, node: [box for box in self.beside[node] if box != satellite]}
        return replace(self, graph=graph, beside=beside, layers=layers)

    def extent(self) -> Point:
        """The least width and height of a drawing of this plan."""
        lengths, thickness = np.zeros(len(self.layers)), -LAYER_GAP
        depth = {key: i for i, layer in enumerate(self.layers) for key in layer}
        for i, layer in enumerate(self.layers):
            satellites = [box for key in layer for box in self.beside.get(key, ())]
            sizes = np.array([self.size[key] for key in layer + satellites]).T
            along, across = sizes[::-1] if self.sideways else sizes
            lengths[i] = along.sum() + BOX_GAP * len(layer) + SIDE_GAP * len(satellites)
            thickness += across.max() + LAYER_GAP
        for u, v in self.graph.edges:
            lengths[depth[u] + 1 : depth[v]] += LANE
        return (thickness, lengths.max()) if self.sideways else (lengths.max(), thickness)


def best_plan(
    size: Mapping[str, Point], edges: Iterable[Edge], satellites: Iterable[Edge], aspect: float
) -> LayoutPlan:
    """The plan whose boxes are largest when it is fitted to a view of this width over height."""
    graph, beside = _with_satellites(size, edges, dict(satellites))
    layers = shortest_layers(graph)
    longest = max(map(len, layers))
    foldings = [folded(graph, layers, most) for most in range(longest, min(longest, 6) - 1, -1)]

    def view_height(plan: LayoutPlan) -> float:
        width, height = plan.extent()
        penalty = SIDEWAYS_GAIN**plan.sideways * FOLD_GAIN ** (len(plan.layers) - len(layers))
        return max(width / aspect, height) * penalty

    plans = (LayoutPlan(size, graph, beside, f, turn) for turn in (False, True) for f in foldings)
    return min(plans, key=view_height)


def shortest_layers(graph: nx.DiGraph) -> Layers:
    """The layers, parents first, that minimise the total length of the arrows.

    That linear programme is the dual of a minimum-cost flow, whose potentials are the depths.
    """
    flows = nx.DiGraph()
    flows.add_nodes_from((v, {"demand": graph.in_degree[v] - graph.out_degree[v]}) for v in graph)
    flows.add_edges_from(graph.edges, weight=-1)
    _, flow = nx.network_simplex(flows)
    flows.add_edges_from(((v, u) for u, v in graph.edges if flow[u][v]), weight=1)
    flows.add_edges_from(((..., v) for v in graph), weight=0)
    height = nx.single_source_bellman_ford_path_length(flows, ...)
    return [[v for v in graph if height[v] == -d] for d in range(1 - min(height.values()))]


def folded(graph: nx.DiGraph, layers: Layers, most: int) -> Layers:
    """The layers, with each of over `most` nodes split evenly.

    Nodes with more children than parents go in the later parts, nearer those children.
    """
    parts = []
    for layer in layers:
        by_pull = sorted(layer, key=lambda v: graph.out_degree[v] - graph.in_degree[v])
        for part in np.array_split(np.arange(len(layer)), ceil(len(layer) / most)):
            parts.append(sorted((by_pull[i] for i in part), key=layer.index))
    return parts


def _with_satellites(
    boxes: Iterable[str], edges: Iterable[Edge], node_of: Mapping[str, str]
) -> tuple[nx.DiGraph, dict[str, list[str]]]:
    """A plan's `graph` and `beside`. Up to two satellites flank a parent; others hang below."""
    graph = nx.DiGraph()
    graph.add_nodes_from(key for key in boxes if key not in node_of)
    graph.add_edges_from(edges)
    beside: dict[str, list[str]] = {key: [] for key in graph if graph[key]}
    for satellite, node in node_of.items():
        if node in beside and len(beside[node]) < 2:
            beside[node].append(satellite)
        else:
            graph.add_edge(node, satellite, hanging=True)
    return graph, beside
