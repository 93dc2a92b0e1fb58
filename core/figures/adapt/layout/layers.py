"""Sorts a directed acyclic graph into rows, and orders each row so that few arrows cross."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from math import ceil
from typing import TypeAlias

import networkx as nx
import numpy as np

Rows: TypeAlias = list[list[Hashable]]

MOST_STARTS = 24
EFFORT = 3000
"""Orderings are tried until about this many vertices have been sorted."""


def shortest_rows(graph: nx.DiGraph) -> Rows:
    """The rows, parents first, in which the arrows have the least total length.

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


def folded(graph: nx.DiGraph, rows: Rows, most: int) -> Rows:
    """Split rows longer than `most`. Nodes with more children than parents go in the lower part."""
    parts = []
    for row in rows:
        count = ceil(len(row) / most)
        by_pull = sorted(row, key=lambda v: graph.out_degree[v] - graph.in_degree[v])
        for part in np.array_split(np.arange(len(row)), count):
            parts.append(sorted((by_pull[i] for i in part), key=row.index))
    return parts


def links(rows: Rows, steps: nx.DiGraph) -> list[np.ndarray]:
    """For each row but the last, (row, next row): 1 where an arrow joins the two."""
    column = {v: i for row in rows for i, v in enumerate(row)}
    matrices = [np.zeros((len(upper), len(lower))) for upper, lower in pairwise(rows)]
    for row, matrix in zip(rows, matrices, strict=False):
        for u in row:
            matrix[column[u], [column[v] for v in steps[u]]] = 1
    return matrices


def untangled(rows: Rows, steps: nx.DiGraph) -> Rows:
    """Reorder rows whose arrows all go one row down. The given order wins a tie."""
    joins, random = links(rows, steps), np.random.default_rng(0)
    best = [np.arange(len(row)) for row in rows]
    fewest = _crossings(joins, best)
    for start in range(min(MOST_STARTS, ceil(EFFORT / len(steps)))):
        if fewest == 0:
            break
        orders = [random.permutation(order) if start else order for order in best]
        _follow_neighbours(joins, orders)
        for _ in range(3 if len(steps) < EFFORT else 0):
            for depth in range(len(rows)):
                _sift(joins, orders, depth)
        if (count := _crossings(joins, orders)) < fewest:
            best, fewest = orders, count
    return [[row[i] for i in order] for row, order in zip(rows, best, strict=True)]


def _follow_neighbours(joins: Sequence[np.ndarray], orders: list[np.ndarray]) -> None:
    """Sweep down and up, sorting each row by the mean place of its neighbours in the last."""
    down = [(depth + 1, depth, join.T) for depth, join in enumerate(joins)]
    up = [(depth, depth + 1, join) for depth, join in enumerate(joins)][::-1]
    for depth, other, join in (down + up) * 4:
        ties = join[np.ix_(orders[depth], orders[other])]
        tied = np.flatnonzero(ties.any(axis=1))
        means = ties[tied] @ np.arange(ties.shape[1]) / ties[tied].sum(axis=1)
        order = orders[depth].copy()
        order[tied] = order[tied[np.argsort(means, kind="stable")]]
        orders[depth] = order


def _sift(joins: Sequence[np.ndarray], orders: list[np.ndarray], depth: int) -> None:
    """Move each vertex of one row to the place where its arrows cross the fewest others."""
    sides = [joins[depth - 1].T[:, orders[depth - 1]]] if depth else []
    sides += [joins[depth][:, orders[depth + 1]]] if depth < len(joins) else []
    crossed = np.sum([_crossed_if_left(side) for side in sides], axis=0)
    passing, order = crossed.T - crossed, orders[depth].tolist()
    for vertex in orders[depth].tolist():
        order.remove(vertex)
        costs = np.append(0, passing[vertex, order].cumsum())
        order.insert(int(costs.argmin()), vertex)
    orders[depth] = np.array(order)


def _crossed_if_left(ties: np.ndarray) -> np.ndarray:
    """(row, row): how often the arrows of u cross those of v, if u stands left of v."""
    return ties @ (ties.cumsum(axis=1) - ties).T


def _crossings(joins: Sequence[np.ndarray], orders: Sequence[np.ndarray]) -> float:
    pairs = zip(joins, pairwise(orders), strict=True)
    return sum(np.triu(_crossed_if_left(join[np.ix_(*pair)]), 1).sum() for join, pair in pairs)
