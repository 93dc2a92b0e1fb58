"""The extended network, as in the paper's Fig. 3, with every posterior live."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby

import numpy as np

from core.adapt.model import Model
from core.adapt.network import Discrete, Network
from core.adapt.posterior import prior_if_shifted
from core.adapt.queries import Density
from core.adapt.result import Result
from core.adapt.shifts import Shift, free_shifts
from core.figures.adapt.layout import place, route
from core.figures.adapt.node_boxes import node_content, node_frame, node_size
from core.figures.adapt.shift_boxes import (
    badge,
    shift_content,
    shift_frame,
    shift_size,
    shift_title,
)
from core.figures.adapt.slot import Slot
from core.figures.adapt.wording import headline
from core.figures.palette import Ink
from core.figures.plot import Arrow, Axis, Box, Mark, Plot, Table, Text

MOST_NODES, MOST_SHIFT_BOXES = 10, 16
"""Beyond these, Δ nodes fold to badges."""
Places = tuple[tuple[str, float, float], ...]
Anchors = dict[str, tuple[str, float, float]]
"""For the key of anything that can be grabbed, its box's key and centre."""


@dataclass(frozen=True, eq=False)
class Stage:
    """Where all stands. Boxes are keyed "node:NAME", or "shift:NAME" by their first shift."""

    slots: dict[str, Slot]
    groups: dict[str, tuple[Shift, ...]]
    folded: bool
    arrows: dict[tuple[str, str], Arrow]
    x: Axis
    y: Axis


def shift_groups(shifts: Iterable[Shift]) -> dict[str, tuple[Shift, ...]]:
    """One box for a node's offsets, one for its noise, and one for a table."""
    groups = (tuple(group) for _, group in groupby(shifts, lambda s: (s.node, s.kind)))
    return {f"shift:{group[0].name}": group for group in groups}


def bounds(slots: Iterable[Slot], corners: Iterable[tuple[float, float]] = ()) -> tuple[Axis, Axis]:
    points = np.array([*corners, *(end for s in slots for end in zip(s.x, s.y, strict=True))])
    low, high = (points.min(axis=0) - 4).tolist(), (points.max(axis=0) + 4).tolist()
    return Axis("", (low[0], high[0])), Axis("", (low[1], high[1]))


@lru_cache(maxsize=4)
def stage_of(network: Network, places: Places) -> Stage:
    groups = shift_groups(free_shifts(network))
    folded = len(network.nodes) > MOST_NODES or len(groups) > MOST_SHIFT_BOXES
    groups = {} if folded else groups
    size = {f"node:{node.name}": node_size(node, badge=folded) for node in network.nodes}
    size |= {key: shift_size(group) for key, group in groups.items()}
    sizes = tuple((key, *extent) for key, extent in size.items())
    edges = tuple(
        (f"node:{p}", f"node:{node.name}") for node in network.nodes for p in node.parents
    )
    satellites = tuple((key, f"node:{group[0].node}") for key, group in groups.items())

    centres = place(sizes, edges, satellites)
    corners = [corner for path in route(sizes, edges, satellites).values() for corner in path]
    # The view keeps the first layout's extent, or it would slide away under a dragged box.
    x, y = bounds((Slot.around(centres[key], size[key]) for key in size), corners)
    moved = [entry for entry in places if entry[0] in size]
    centres |= {key: (left, up) for key, left, up in moved}
    arrows = {
        edge: Arrow(
            path[0],
            path[-1],
            via=path[1:-1],
            ink=Ink.SHIFT if edge in satellites else Ink.MUTED,
            opacity=0.7 if edge in satellites else 1.0,
            width=2.2 if folded else 1.6,
        )
        for edge, path in route(sizes, edges, satellites, moved).items()
    }
    slots = {key: Slot.around(centres[key], size[key]) for key in size}
    return Stage(slots, groups, folded, arrows, x, y)


@lru_cache(maxsize=4)
def anchors(network: Network, places: Places) -> Anchors:
    stage = stage_of(network, places)
    owners = {f"shift:{shift.name}": f"node:{shift.node}" for shift in free_shifts(network)}
    owners |= {f"shift:{s.name}": key for key, group in stage.groups.items() for s in group}
    for node in network.nodes:
        states = (f"state:{i}:{node.name}" for i in range(len(getattr(node, "states", ()))))
        owners |= dict.fromkeys([f"node:{node.name}", *states], f"node:{node.name}")
    slots = stage.slots
    return {key: (box, sum(slots[box].x) / 2, sum(slots[box].y) / 2) for key, box in owners.items()}


@lru_cache(maxsize=4)
def _backdrop(stage: Stage, model: Model, seen: frozenset[str]) -> list[Mark]:
    network, prior = model.parts.network, prior_if_shifted(model)
    marks: list[Mark] = list(stage.arrows.values())
    for key, group in stage.groups.items():
        slot = stage.slots[key]
        if group[0].name in prior.estimates:
            marks += shift_frame(network, group, slot, prior)
        else:
            middle = sum(slot.x) / 2, sum(slot.inside.y) / 2
            marks.append(Box(slot.x, slot.y, ink=Ink.FAINT, tint=0.2, width=1.1, key=key))
            marks += [
                slot.title(shift_title(group)),
                Text(*middle, "held at zero", ink=Ink.MUTED),
            ]
    for node in network.nodes:
        slot = stage.slots[f"node:{node.name}"]
        marks += node_frame(node, slot, seen=node.name in seen, badge=stage.folded)
    return marks


def network_plot(result: Result, reveal: bool) -> Plot:
    settings, estimates = result.settings, result.posterior.estimates
    network, stage = settings.network, stage_of(settings.network, settings.view.places)
    values = dict(zip(network.by_name, result.event.tolist(), strict=True))
    seen = frozenset(name for name, value in values.items() if not np.isnan(value))
    marks = [*_backdrop(stage, result.run.model, seen)]

    for node, truth in zip(network.nodes, result.true_values(reveal), strict=True):
        slot = stage.slots[f"node:{node.name}"]
        belief = values[node.name] if node.name in seen else result.marginals[node.name]
        marks += node_content(network, node, slot, belief, truth)
    if stage.folded:
        for name in network.by_name:
            own = [estimate for estimate in estimates.values() if estimate.shift.node == name]
            marks += badge(own, stage.slots[f"node:{name}"]) if own else []
    for key, group in stage.groups.items():
        if group[0].name in estimates:
            own = [estimates[shift.name] for shift in group]
            marks += shift_content(network, own, stage.slots[key], result.truth if reveal else {})
    for remedy in settings.remedies():
        slot, word = (
            stage.slots[f"node:{remedy.node}"],
            "repaired" if remedy.kind == "repair" else "off",
        )
        marks += _tag(slot, word)
    for name, _ in settings.evidence:
        marks += _tag(stage.slots[f"node:{name}"], "what if")
    title, caption = headline(result)
    caption += " Scroll to zoom, and drag to pan." * (len(network.nodes) > MOST_NODES)
    return Plot(
        "network",
        title,
        stage.x,
        stage.y,
        marks,
        caption=caption,
        diagram=True,
        data=beliefs_table(result),
    )


def _tag(slot: Slot, word: str) -> list[Mark]:
    left, right = slot.right - 20 - 7 * len(word), slot.right - 6
    return [
        Box((left, right), (slot.top - 7, slot.top + 10), ink=Ink.INFERENCE, tint=1, width=0),
        Text((left + right) / 2, slot.top + 2, word, bold=True, ink=Ink.PAPER),
    ]


def beliefs_table(result: Result) -> Table:
    rows: list[tuple[object, ...]] = []
    for name, belief in result.marginals.items():
        node = result.run.network[name]
        if isinstance(belief, Density):
            rows.append((name, "", None, belief.centre, None, None))
        elif isinstance(node, Discrete):
            rows += [
                (name, s, p, None, None, None)
                for s, p in zip(node.states, belief.tolist(), strict=True)
            ]
    for name, estimate in result.posterior.estimates.items():
        rows.append((name, "shifted", estimate.p_shifted, *estimate.reported()))
    return Table(("variable", "state", "probability", "mean", "low", "high"), rows)
