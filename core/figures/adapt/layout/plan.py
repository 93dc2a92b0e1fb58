"""Which boxes of a diagram share a row, and where their satellites hang."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeAlias

import networkx as nx
import numpy as np

from core.figures.adapt.layout.layers import Rows, shortest_rows
from core.figures.adapt.layout.routes import Point

Edge: TypeAlias = tuple[str, str]

BOX_GAP = 14.0
SIDE_GAP = 34.0
"""Between a box and a satellite beside it."""
ROW_GAP = 42.0
LANE = 12.0


@dataclass(frozen=True)
class Plan:
    """Boxes in rows. Its y runs down the rows, and its x along them."""

    size: dict[Hashable, Point]
    graph: nx.DiGraph
    """The boxes in `rows`. The arrow of a satellite that hangs below its node is reversed."""
    beside: dict[Hashable, list[str]]
    rows: Rows

    def span(self, key: Hashable) -> float:
        """The width of a box with the satellites beside it."""
        return self.size[key][0] + sum(SIDE_GAP + self.size[s][0] for s in self.beside.get(key, ()))

    def heights(self) -> np.ndarray:
        rows = (
            [box for key in row for box in (key, *self.beside.get(key, ()))] for row in self.rows
        )
        return np.array([max(self.size[box][1] for box in row) for row in rows])

    def depths(self) -> dict[Hashable, int]:
        return {key: depth for depth, row in enumerate(self.rows) for key in row}

    def extent(self) -> Point:
        """The least width and height that it needs."""
        widths = np.array([sum(self.span(key) + BOX_GAP for key in row) for row in self.rows])
        depth = self.depths()
        for u, v in self.graph.edges:
            widths[depth[u] + 1 : depth[v]] += LANE
        return widths.max(), (self.heights() + ROW_GAP).sum()


def hang(
    boxes: Iterable[Hashable], edges: tuple[Edge, ...], satellites: tuple[Edge, ...]
) -> tuple[nx.DiGraph, dict[Hashable, list[str]], Rows]:
    """Satellites go below a leaf that has several or is in the last row, and else beside."""
    graph = nx.DiGraph()
    graph.add_nodes_from(key for key in boxes if key not in dict(satellites))
    graph.add_edges_from(edges)
    rows = [*shortest_rows(graph), []]
    beside = {}
    for row, below in reversed(list(pairwise(rows))):
        for key in [key for key in row if key in graph]:
            own = [satellite for satellite, node in satellites if node == key]
            under = not graph[key] and (len(own) > 1 or (below is rows[-1] and len(row) > 2))
            beside[key] = [] if under else own[:2]
            below.extend(own[len(beside[key]) :])
            graph.add_edges_from((key, satellite) for satellite in own[len(beside[key]) :])
    return graph, beside, [row for row in rows if row]


def with_lanes(plan: Plan) -> tuple[Rows, nx.DiGraph, list[list]]:
    """Break each arrow into a chain of steps of one row, through a new vertex in each row."""
    rows, depth, chains = [list(row) for row in plan.rows], plan.depths(), []
    steps = nx.empty_graph(plan.graph, nx.DiGraph)
    for u, v in plan.graph.edges:
        lanes = [(u, v, passed) for passed in range(depth[u] + 1, depth[v])]
        for lane in lanes:
            rows[lane[2]].append(lane)
        chains.append([u, *lanes, v])
        nx.add_path(steps, chains[-1])
    return rows, steps, chains


def lift(plan: Plan, rows: Rows) -> tuple[Plan, list[list]]:
    """Narrow a crowded row: an inner box's lone satellite takes a free side of its parent."""
    beside, lifted = dict(plan.beside), []
    for above, row in pairwise([key for key in row if key in plan.size] for row in rows):
        for key in row[1:-1]:
            hosts = [p for p in above if key in plan.graph[p] and len(beside[p]) == 1]
            if hosts and len(beside.get(key, ())) == 1 and len(row) > len(above) + 1:
                lifted.append([beside[key][0], key])
                beside[hosts[0]], beside[key] = beside[hosts[0]] + beside[key], []
    return replace(plan, beside=beside), lifted
