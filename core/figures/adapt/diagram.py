"""The positions of the extended network's boxes and arrows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from core.adapt.network import Network
from core.adapt.network.shifts import ShiftVariable, free_shifts
from core.adapt.settings import MOST_NODES_WITH_SHIFTS, AdaptView
from core.figures.adapt.compact_boxes import compact_size
from core.figures.adapt.layout import lay_out, rearranged
from core.figures.adapt.node_boxes import node_size
from core.figures.adapt.shift_boxes import shift_size
from core.figures.adapt.slot import Slot
from core.figures.palette import Ink
from core.figures.plot import Arrow, Axis

MOST_SHIFT_BOXES = 16
Places = tuple[tuple[str, float, float], ...]
Anchors = dict[str, tuple[str, float, float]]
"""For the key of anything that can be grabbed, its box's key and centre."""


@dataclass(frozen=True, eq=False)
class Diagram:
    """A laid-out network. Boxes are keyed "node:NAME", or "shift:NAME" by their first shift."""

    slots: dict[str, Slot]
    groups: dict[str, tuple[ShiftVariable, ...]]
    folded: bool
    """Whether Δ nodes are badges on their nodes, with no boxes of their own."""
    compact: bool
    arrows: dict[tuple[str, str], Arrow]
    x: Axis
    y: Axis


def shift_groups(shifts: Iterable[ShiftVariable]) -> dict[str, tuple[ShiftVariable, ...]]:
    """One box for a node's offsets, one for its noise, and one for a table."""
    groups = (tuple(group) for _, group in groupby(shifts, lambda s: (s.node, s.kind)))
    return {f"shift:{group[0].name}": group for group in groups}


def bounds(
    slots: Iterable[Slot], corners: Iterable[tuple[float, float]] = (), margin: float = 4
) -> tuple[Axis, Axis]:
    points = np.array([*corners, *(end for s in slots for end in zip(s.x, s.y, strict=True))])
    low, high = (points.min(axis=0) - margin).tolist(), (points.max(axis=0) + margin).tolist()
    return Axis("", (low[0], high[0])), Axis("", (low[1], high[1]))


def diagram_of(network: Network, view: AdaptView) -> Diagram:
    return _diagram(network, view.places, view.compact)


@lru_cache(maxsize=4)
def _diagram(network: Network, places: Places, compact: bool) -> Diagram:
    groups = shift_groups(free_shifts(network))
    folded = (
        compact or len(network.nodes) > MOST_NODES_WITH_SHIFTS or len(groups) > MOST_SHIFT_BOXES
    )
    groups = {} if folded else groups
    size = {
        f"node:{node.name}": compact_size(node) if compact else node_size(node, badge=folded)
        for node in network.nodes
    }
    size |= {key: shift_size(group) for key, group in groups.items()}
    sizes = tuple((key, *extent) for key, extent in size.items())
    edges = tuple(
        (f"node:{p}", f"node:{node.name}") for node in network.nodes for p in node.parents
    )
    satellites = tuple((key, f"node:{group[0].node}") for key, group in groups.items())

    centres, routes = drawing = lay_out(sizes, edges, satellites, _slices(network, satellites))
    corners = [corner for path in routes.values() for corner in path]
    # The view keeps the first layout's extent, or it would slide away under a dragged box.
    x, y = bounds((Slot.around(centres[key], size[key]) for key in size), corners, 4 + 14 * compact)
    moved = (
        (key, _within(x, across, size[key][0]), _within(y, up, size[key][1]))
        for key, across, up in places
        if key in size
    )
    centres, routes = rearranged(drawing, sizes, moved)
    arrows = {
        edge: Arrow(
            path[0],
            path[-1],
            via=path[1:-1],
            ink=Ink.SHIFT if edge in satellites else Ink.MUTED,
            opacity=0.7 if edge in satellites else 1.0,
            width=3.2 if compact else 2.2 if folded else 1.6,
        )
        for edge, path in routes.items()
    }
    slots = {key: Slot.around(centres[key], size[key]) for key in size}
    return Diagram(slots, groups, folded, compact, arrows, x, y)


def _within(axis: Axis, centre: float, length: float) -> float:
    """A box dragged past the edge would be cut off in an export."""
    return float(np.clip(centre, axis.range[0] + length / 2, axis.range[1] - length / 2))


def _slices(network: Network, satellites: Iterable[tuple[str, str]]) -> tuple[frozenset[str], ...]:
    """The boxes of each time slice, earliest first."""
    times = {f"node:{node.name}": node.slice for node in network.nodes}
    times |= {key: times[node] for key, node in satellites}
    return tuple(
        frozenset(key for key in times if times[key] == time) for time in sorted({*times.values()})
    )


@lru_cache(maxsize=4)
def anchors(network: Network, diagram: Diagram) -> Anchors:
    owners = {f"shift:{shift.name}": f"node:{shift.node}" for shift in free_shifts(network)}
    owners |= {f"shift:{s.name}": key for key, group in diagram.groups.items() for s in group}
    for node in network.nodes:
        states = (f"state:{i}:{node.name}" for i in range(len(getattr(node, "states", ()))))
        owners |= dict.fromkeys([f"node:{node.name}", *states], f"node:{node.name}")
    slots = diagram.slots
    return {key: (box, sum(slots[box].x) / 2, sum(slots[box].y) / 2) for key, box in owners.items()}
