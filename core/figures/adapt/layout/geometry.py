"""Turns a plan into the coordinates of boxes and arrows."""

from collections.abc import Hashable

import networkx as nx
import numpy as np

from core.figures.adapt.layout.layers import Rows, links, untangled
from core.figures.adapt.layout.plan import (
    BOX_GAP,
    LANE,
    ROW_GAP,
    SIDE_GAP,
    Edge,
    Plan,
    lift,
    with_lanes,
)
from core.figures.adapt.layout.routes import TIP_GAP, Point, straight, tautened

HEAD_ROOM = 12.0
"""Between the ends of two arrows on one side of a box."""


def draw(
    plan: Plan, aspect: float, satellites: set[Edge]
) -> tuple[dict[Hashable, Point], dict[Edge, list[Point]]]:
    rows, steps, chains = with_lanes(plan)
    rows = untangled(rows, steps)
    plan, lifted = lift(plan, rows)
    heights, (width, height) = plan.heights(), plan.extent()
    width = max(width, aspect * height)
    spare = min((width / aspect - height) / len(rows), ROW_GAP)
    arriving = np.array([sum(steps.in_degree[key] for key in row) for row in rows])
    gaps = ROW_GAP + np.maximum(spare, np.clip(2.0 * (arriving - 10), 0, 2 * ROW_GAP))
    levels = (heights + gaps).cumsum() - heights / 2
    flanks = _flanks(plan, rows)
    columns = _columns(plan, rows, steps, flanks, width)
    centres, band = {}, {}
    for row, xs, y, tall in zip(rows, columns, levels, heights, strict=True):
        for key, x in zip(row, xs, strict=True):
            for box, offset in [(key, 0.0), *flanks[key].items()]:
                centres[box], band[box] = (x + offset, y), (y - tall / 2, y + tall / 2)
    steps.add_edges_from(lifted)
    ports = _ports(plan, steps, centres)
    paths = _paths(plan, chains + lifted, ports, centres, band, satellites)
    for box, node in satellites - paths.keys():
        paths[box, node] = [*straight(centres[box], plan.size[box], centres[node], plan.size[node])]
    return centres, paths


def _flanks(plan: Plan, rows: Rows) -> dict[Hashable, dict[str, float]]:
    """How far right of each box its satellites stand. The first takes the outer side."""
    flanks = {}
    for row in rows:
        for column, key in enumerate(row):
            outer = -1 if 2 * column < len(row) else 1
            flanks[key] = {
                box: side * (SIDE_GAP + (plan.size[key][0] + plan.size[box][0]) / 2)
                for box, side in zip(plan.beside.get(key, ()), (outer, -outer), strict=False)
            }
    return flanks


def _columns(
    plan: Plan, rows: Rows, steps: nx.DiGraph, flanks: dict[Hashable, dict], width: float
) -> list[np.ndarray]:
    """Each row's x: every vertex is drawn to its neighbours, within the width and in order."""

    def reach(key: Hashable) -> Point:
        if key not in plan.size:
            return LANE / 2, LANE / 2
        boxes = [(x, (plan.size[b][0] + BOX_GAP) / 2) for b, x in {key: 0, **flanks[key]}.items()]
        return max(half - x for x, half in boxes), max(half + x for x, half in boxes)

    reaches = [np.array([reach(key) for key in row]) for row in rows]
    packed = [both.sum(axis=1).cumsum() - both[:, 1] for both in reaches]
    slack = [width - both.sum() for both in reaches]
    xs = [tight + spare / 2 for tight, spare in zip(packed, slack, strict=True)]
    joins = links(rows, steps)
    for depth in [*range(len(rows)), *reversed(range(len(rows)))] * 15:
        sides = [(joins[depth - 1].T, xs[depth - 1])] if depth else []
        sides += [(joins[depth], xs[depth + 1])] if depth < len(joins) else []
        pull = xs[depth] + sum(ties @ x for ties, x in sides)
        wanted = pull / (1 + sum(ties.sum(axis=1) for ties, _ in sides))
        xs[depth] = _spaced(wanted, packed[depth], slack[depth])
    return xs


def _spaced(wanted: np.ndarray, packed: np.ndarray, slack: float) -> np.ndarray:
    """Places near `wanted`, no closer together than `packed`, and 0 to `slack` right of it."""
    shifts = wanted - packed
    rising = np.maximum.accumulate(shifts) + np.minimum.accumulate(shifts[::-1])[::-1]
    return packed + np.clip(rising / 2, 0, slack)


def _ports(plan: Plan, steps: nx.DiGraph, centres: dict[Hashable, Point]) -> dict[tuple, float]:
    """The x at which each box meets the step to each neighbour: leaning towards it, and apart."""
    ports: dict[tuple, float] = {}
    for key in filter(steps.has_node, plan.size):
        x, room = centres[key][0], 0.8 * plan.size[key][0]
        for side in filter(None, (steps.pred[key], steps.succ[key])):
            others = sorted(side, key=lambda other: centres[other][0])
            leans = np.array([0.25 * (centres[other][0] - x) for other in others])
            packed = min(HEAD_ROOM, room / len(others)) * np.arange(len(others))
            xs = _spaced(np.clip(leans + room / 2, 0, room), packed, room - packed[-1])
            ports |= {(key, o): x - room / 2 + at for o, at in zip(others, xs, strict=True)}
    return ports


def _paths(
    plan: Plan,
    chains: list[list],
    ports: dict[tuple, float],
    centres: dict[Hashable, Point],
    band: dict[Hashable, Point],
    satellites: set[Edge],
) -> dict[Edge, list[Point]]:
    """Arrows run straight down through each row's band, and slant only in the gaps between."""
    index = {key: i for i, key in enumerate(plan.size)}
    places, sizes = np.array([centres[key] for key in index]), np.array([*plan.size.values()])
    paths = {}
    for u, *lanes, v in chains:
        upward = (v, u) in satellites
        start, end = ports[u, [*lanes, v][0]], ports[v, [u, *lanes][-1]]
        path = [
            (start, centres[u][1] + plan.size[u][1] / 2 + TIP_GAP * upward),
            (start, band[u][1] + TIP_GAP),
            *((centres[lane][0], y) for lane in lanes for y in band[lane]),
            (end, band[v][0] - TIP_GAP),
            (end, centres[v][1] - plan.size[v][1] / 2 - TIP_GAP * (not upward)),
        ]
        path = tautened(path, places, sizes, (index[u], index[v]))
        paths[(v, u) if upward else (u, v)] = path[::-1] if upward else path
    return paths
