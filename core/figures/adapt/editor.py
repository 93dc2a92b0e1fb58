"""The editor's picture of a network: boxes, arrows, and what is d-separated from what."""

from functools import lru_cache
from typing import TypeAlias

import networkx as nx
import numpy as np

from core.adapt.network import Discrete, Network
from core.adapt.network.editing import cannot_link
from core.figures.palette import Ink
from core.figures.plot import Arrow, Axis, Box, Dash, Mark, Plot, Points, Text
from core.phrases import listed, short

_HALF = np.array([52.0, 19.0])
_PITCH = (130.0, 95.0)
_LEAST_VIEW = np.array([300.0, 230.0])


Drawing: TypeAlias = tuple[str, float, float]
"""The node from whose dot an arrow is being dragged, and how far right and up."""


def aimed_at(network: Network, drawing: Drawing) -> str:
    """The node under the arrow's tip, or ""."""
    places, (parent, *moved) = _places(network), drawing
    tip = places[parent] - (0, _HALF[1]) + moved
    under = (name for name, at in places.items() if (np.abs(tip - at) <= _HALF + 6).all())
    return next((name for name in under if name != parent), "")


def editor_plot(network: Network, selected: tuple[str, ...], drawing: Drawing | None) -> Plot:
    """`selected` is the node in question, and then those that are given.

    A box's key is "node:NAME", its dot's "from:NAME", and an arrow's "cut:PLACE:CHILD".
    """
    focus, *given = selected
    places, marks = _places(network), list[Mark]()
    apart = separated(network, focus, frozenset(given))
    for node in network.nodes:
        for place, parent in enumerate(node.parents):
            start, end = places[parent] - (0, _HALF[1]), places[node.name] + (0, _HALF[1])
            end[0] += np.clip((start[0] - end[0]) / 6, -0.7 * _HALF[0], 0.7 * _HALF[0])
            marks.append(Arrow(tuple(start), tuple(end), ink=Ink.MUTED, width=1.5))
            if focus in (parent, node.name):
                x, y = (0.45 * start + 0.55 * end)[:, None]
                marks.append(
                    Points(
                        x, y, shape="cross", size=13, ink=Ink.ALARM, key=f"cut:{place}:{node.name}"
                    )
                )
    for node in network.nodes:
        name, (x, y) = node.name, places[node.name]
        role = (
            "given"
            if name in given
            else "separated"
            if name in apart
            else "selected"
            if name == focus
            else "connected"
        )
        ink, tint, dash = _LOOKS[role]
        across, up = (x - _HALF[0], x + _HALF[0]), (y - _HALF[1], y + _HALF[1])
        radius = 4 if isinstance(node, Discrete) else _HALF[1]
        marks.append(
            Box(
                across,
                up,
                ink=ink,
                tint=tint,
                radius=radius,
                dash=dash,
                width=1.6,
                key=f"node:{name}",
                label=name,
            )
        )
        marks += [
            Text(x, y + 6, short(name, 14), bold=name == focus),
            Text(x, y - 8, role, ink=ink, size=9),
        ]
        marks.append(
            Points(np.array([x]), np.array([up[0]]), ink=Ink.DEPLOYED, size=10, key=f"from:{name}")
        )
    title = _finding(focus, given, apart)
    if drawing:
        (parent, *moved), child = drawing, aimed_at(network, drawing)
        start = places[parent] - (0, _HALF[1])
        tip, why = start + moved, child and cannot_link(network, parent, child)
        title = why or f"An arrow from {parent} to {child or '…'}"
        marks.append(
            Arrow(
                tuple(start), tuple(tip + 1e-6), ink=Ink.ALARM if why else Ink.DEPLOYED, width=2.5
            )
        )
    corners = np.array(list(places.values()))
    centre, reach = (
        (corners.min(0) + corners.max(0)) / 2,
        np.maximum(np.ptp(corners, axis=0) / 2 + _HALF + 14, _LEAST_VIEW),
    )
    x, y = (Axis("", (mid - half, mid + half)) for mid, half in zip(centre, reach, strict=True))
    return Plot("editor", title, x, y, marks, caption=_HOW, diagram=True)


_LOOKS: dict[str, tuple[Ink, float, Dash]] = {
    "selected": (Ink.INFERENCE, 0.3, "solid"),
    "given": (Ink.TRAINING, 0.3, "solid"),
    "connected": (Ink.INFERENCE, 0.06, "solid"),
    "separated": (Ink.MUTED, 0.0, "dashed"),
}
_HOW = "Drag from a dot to add an arrow; click a cross to cut one. Ctrl-click nodes that are given."


@lru_cache(4)
def separated(network: Network, focus: str, given: frozenset[str]) -> list[str]:
    """The nodes that are d-separated from `focus` by `given`."""
    graph = _graph(network)
    others = (name for name in network.by_name if name != focus and name not in given)
    return [name for name in others if nx.is_d_separator(graph, focus, name, set(given))]


def _finding(focus: str, given: list[str], apart: list[str]) -> str:
    knowing = f"Given {listed(given, most=3)}, " * bool(given)
    if not apart:
        return f"{knowing}{focus} is d-connected to every other node"
    return f"{knowing}{focus} is d-separated from {listed(apart, most=3)}"


def _graph(network: Network) -> nx.DiGraph:
    return nx.DiGraph({node.name: node.parents for node in network.nodes}).reverse()


@lru_cache(2)
def _places(network: Network) -> dict[str, np.ndarray]:
    """Rows by depth, each in the order of its nodes' parents. A long row zigzags."""
    places: dict[str, np.ndarray] = {}
    order, top = list(network.by_name), 0.0
    for layer in nx.topological_generations(_graph(network)):
        pulls = {
            n: (np.mean([places[p][0] for p in network[n].parents] or [0]), order.index(n))
            for n in layer
        }
        zigzag = len(layer) > 6
        lone = len(layer) == 1 and len(network[layer[0]].parents) > 1
        for place, name in enumerate(sorted(layer, key=pulls.__getitem__)):
            x = (place - (len(layer) - 1) / 2) * _PITCH[0] / (1 + zigzag)
            # Off the axis, so that arrows which skip a row do not pass behind its node.
            x += lone * _PITCH[0] * (0.9 if len(places) % 2 else -0.9)
            places[name] = np.array([x, top - zigzag * (place % 2) * 0.55 * _PITCH[1]])
        top -= _PITCH[1] * (1 + 0.55 * zigzag)
    return places
