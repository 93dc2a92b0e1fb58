"""Has Graphviz's dot order each layer of a plan, place the boxes and route the arrows."""

from itertools import pairwise
from threading import Lock

import networkx as nx
import numpy as np
from pygraphviz import AGraph

from core.figures.adapt.layout.plan import BOX_GAP, LAYER_GAP, SIDE_GAP, Edge, LayoutPlan
from core.figures.adapt.layout.routes import TIP_GAP, Obstacles, Point

MOST_PIVOTS = 1000
"""Of dot's network simplex for the coordinates, which is slow if many arrows are long."""
_INCH = 72
_PADDING = 2 * TIP_GAP
"""dot is given boxes this much larger, so that arrows stop short of the real ones."""
_lock = Lock()
"""Graphviz keeps global state."""


def draw(plan: LayoutPlan, aspect: float) -> tuple[dict[str, Point], dict[Edge, list[Point]]]:
    """Each box's centre, with y up, and each arrow's polyline, which may be keyed backwards.

    dot cannot be made to keep two boxes adjacent, so a satellite that it has parted from its node
    is hung below that node instead.
    """
    centres, paths = _run_dot(plan, aspect, LAYER_GAP)
    if (gap := _gap_to_fill(plan, centres, aspect)) > LAYER_GAP:
        centres, paths = _run_dot(plan, aspect, gap)
    boxes = Obstacles(centres, plan.size)
    for node, satellites in plan.beside.items():
        for satellite in satellites:
            line = np.array([centres[satellite], centres[node]])
            if boxes.in_the_way(line, [key for key in centres if key not in (satellite, node)]):
                return draw(plan.hanging(satellite, node), aspect)
    return centres, paths


def _gap_to_fill(plan: LayoutPlan, centres: dict[str, Point], aspect: float) -> float:
    """The gap between rows, up to twice the least, at which the drawing fills the view's height."""
    xs = [x + side * plan.size[key][0] / 2 for key, (x, _) in centres.items() for side in (-1, 1)]
    spare = 0 if plan.sideways else (max(xs) - min(xs)) / aspect - plan.extent()[1]
    return LAYER_GAP + min(max(spare, 0) // len(plan.layers), LAYER_GAP)


def _run_dot(
    plan: LayoutPlan, aspect: float, gap: float
) -> tuple[dict[str, Point], dict[Edge, list[Point]]]:
    name = {key: f"n{i}" for i, key in enumerate(plan.size)}
    key_of = dict(zip(name.values(), name, strict=True))
    with _lock, _dot_graph(plan, name, aspect, gap) as graph:
        graph.layout("dot")
        centres = {key: _points(graph.get_node(name[key]).attr["pos"])[0] for key in name}
        splines = {
            (key_of[edge[0]], key_of[edge[1]]): _points(edge.attr["pos"] or "")
            for edge in graph.edges()
            if edge.attr["style"] != "invis"
        }
    # A polyline comes as a cubic spline, with a corner at every third control point.
    return centres, {edge: [*dict.fromkeys(spline[::3])] for edge, spline in splines.items()}


def _dot_graph(plan: LayoutPlan, name: dict[str, str], aspect: float, gap: float) -> AGraph:
    graph, (width, height) = AGraph(directed=True), plan.extent()
    view_height = max(width / aspect, height) / _INCH
    tree = nx.is_branching(plan.graph)
    graph.graph_attr.update(
        rankdir="LR" if plan.sideways else "TB",
        nodesep=(BOX_GAP - _PADDING) / _INCH,
        ranksep=(gap - _PADDING) / _INCH,
        splines="polyline",
        nslimit=MOST_PIVOTS / len(name),
        ratio="compress",
        size=f"{aspect * view_height},{view_height}",
        # In a tree, children can keep the network's order without any crossing.
        ordering="out" if tree else "",
    )
    graph.node_attr.update(shape="box", fixedsize=True, label="")
    graph.edge_attr.update(arrowhead="none")
    for key, (width, height) in plan.size.items():
        graph.add_node(
            name[key], width=(width + _PADDING) / _INCH, height=(height + _PADDING) / _INCH
        )
    graph.add_edges_from(
        (name[u], name[v]) for u, v, h in plan.graph.edges(data="hanging") if not h
    )
    _add_satellite_edges(graph, plan, name, tree)
    for layer in plan.layers:
        boxes = [box for key in layer for box in plan.flanked(key)]
        graph.add_subgraph([name[box] for box in boxes], rank="same")
    for upper, lower in pairwise(plan.layers):
        if not any(nx.edge_boundary(plan.graph, upper, lower)):
            graph.add_edge(name[upper[0]], name[lower[0]], style="invis", weight=0)
    return graph


def _add_satellite_edges(graph: AGraph, plan: LayoutPlan, name: dict[str, str], tree: bool) -> None:
    # Within a layer, an edge puts its tail first, and its `minlen` counts gaps between boxes.
    gaps = round((SIDE_GAP - _PADDING) / (BOX_GAP - _PADDING))
    for key, children in plan.graph.adjacency():
        for u, v in pairwise(plan.flanked(key)):
            graph.add_edge(name[u], name[v], minlen=gaps, weight=10)
        below = [child for child, edge in children.items() if edge.get("hanging")]
        for i, satellite in enumerate(below):
            if tree and 2 * i == len(below):
                # A point between the middle two satellites centres the node over them.
                graph.add_node(middle := f"{name[key]}middle", width=0, height=0)
                graph.add_edge(name[key], middle, style="invis", weight=10)
                graph.add_subgraph([middle, name[satellite]], rank="same")
            graph.add_edge(name[key], name[satellite], weight=3)


def _points(text: str) -> list[Point]:
    return [(float(x), float(y)) for x, y in (pair.split(",") for pair in text.split())]
