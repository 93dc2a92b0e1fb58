"""The paper's Fig. 4: events side by side, sharing one set of Δ nodes."""

from dataclasses import replace

import numpy as np

from core.adapt.inference.posterior import CERTAIN, prior_if_shifted
from core.adapt.inference.queries import marginals_in
from core.adapt.network import Network
from core.adapt.playback.result import Result
from core.figures.adapt.diagram import bounds, shift_groups
from core.figures.adapt.graph import beliefs_table
from core.figures.adapt.layout import lay_out
from core.figures.adapt.node_boxes import node_content, node_frame, node_size
from core.figures.adapt.shift_boxes import shift_content, shift_frame, shift_size
from core.figures.adapt.slot import Slot
from core.figures.palette import Ink
from core.figures.plot import Arrow, Box, Mark, Plot, Text
from core.phrases import counted

EVENTS = 2
MOST_NODES = 7
MARGIN = 16


def events_plot(result: Result, focus: str) -> Plot:
    """The last two events side by side, with at most `MOST_NODES` nodes around `focus`."""
    network, run = result.settings.network, result.run
    names = _neighbourhood(network, focus)
    size = {name: node_size(network[name]) for name in names}
    sizes = tuple((name, *extent) for name, extent in size.items())
    edges = tuple((p, name) for name in names for p in network[name].parents if p in size)
    centres, paths = lay_out(sizes, edges)
    corners = [corner for path in paths.values() for corner in path]
    x, y = bounds((Slot.around(centres[name], size[name]) for name in names), corners)
    stride = x.range[1] - x.range[0] + 3 * MARGIN

    blanks = np.full((max(0, EVENTS - len(run.recent)), len(network.nodes)), np.nan)
    plates, slots, front = [], [], list[Mark]()
    for i, event in enumerate(np.vstack([run.recent[-EVENTS:], blanks])):
        left, right = x.range[0] + i * stride - MARGIN, x.range[1] + i * stride + MARGIN
        plates.append(Slot(left, right, y.range[0] - MARGIN, y.range[1] + MARGIN))
        slots.append(
            {n: Slot.around((centres[n][0] + i * stride, centres[n][1]), size[n]) for n in names}
        )
        number = max(run.seen - EVENTS, 0) + i + 1
        front.append(
            Text(
                left + 12,
                plates[-1].top - 18,
                f"Event {number:,}",
                size=17,
                bold=True,
                align="left",
                ink=Ink.MUTED,
            )
        )
        for path in paths.values():
            start, *via, end = ((across + i * stride, up) for across, up in path)
            front.append(Arrow(start, end, via=tuple(via), ink=Ink.MUTED, width=1.6))
        front += _nodes(result, event, slots[-1])

    links, shared, row = _shared_shifts(
        result, slots, replace(plates[0], right=plates[-1].right), focus
    )
    backs = [Box(p.x, p.y, ink=Ink.FAINT, tint=0.22, width=1, radius=12) for p in plates]
    seen = counted(run.seen, "event")
    part = f" Only the nodes around {focus} are drawn." if len(names) < len(network.nodes) else ""
    return Plot(
        "side-by-side",
        "Each event has its own copy of the network, and all share one set of Δ nodes",
        *bounds([*plates, *row]),
        [*backs, *links, *front, *shared],
        caption=f"The last two of {seen}, read with the shifts learned so far.{part}",
        diagram=True,
        data=beliefs_table(result),
    )


def _neighbourhood(network: Network, focus: str) -> list[str]:
    found = [focus]
    for name in found:
        near = [*network[name].parents, *(n.name for n in network.nodes if name in n.parents)]
        found += [other for other in near if other not in found]
    return [name for name in network.by_name if name in found[:MOST_NODES]]


def _nodes(result: Result, event: np.ndarray, slots: dict[str, Slot]) -> list[Mark]:
    network, marks = result.settings.network, list[Mark]()
    _, beliefs = marginals_in(
        result.run.model.parts, result.point_estimates, event, apart=True, only=slots
    )
    for node, value in zip(network.nodes, event.tolist(), strict=True):
        if slot := slots.get(node.name):
            frame = node_frame(node, slot, seen=not np.isnan(value))
            # Evidence is set on the last event alone, in the other views.
            marks += [m for m in frame if not (isinstance(m, Box) and m.key.startswith("state:"))]
            if node.name in beliefs or not np.isnan(value):
                marks += node_content(network, node, slot, beliefs.get(node.name, value))
    return marks


def _shared_shifts(
    result: Result, slots: list[dict[str, Slot]], above: Slot, focus: str
) -> tuple[list[Mark], list[Mark], list[Slot]]:
    """The background and arrows, the Δ boxes' marks, and the slot that encloses those boxes."""
    network, estimates = result.settings.network, result.posterior.estimates
    shifts = [estimate.shift for estimate in estimates.values() if estimate.shift.node in slots[0]]
    groups = list(
        shift_groups(
            shift
            for shift in shifts
            if shift.kind != "noise"
            or shift.node == focus
            or estimates[shift.name].p_shifted > CERTAIN
        ).values()
    )
    groups.sort(key=lambda group: slots[0][group[0].node].left)
    widest = max((shift_size(group)[0] for group in groups), default=0)
    pitch = max(widest + 8, (above.right - above.left) / max(len(groups), 1))
    links, boxes, row = list[Mark](), list[Mark](), []
    for i, group in enumerate(groups):
        centre = sum(above.x) / 2 + (i - (len(groups) - 1) / 2) * pitch, above.bottom - 96
        row.append(slot := Slot.around(centre, shift_size(group)))
        own = [estimates[shift.name] for shift in group]
        boxes += shift_frame(network, group, slot, prior_if_shifted(result.run.model))
        boxes += shift_content(network, own, slot, {})
        for target in (event[focus] for event in slots) if group[0].node == focus else ():
            side = target.left if centre[0] < target.left else target.right
            via = side + 14 * np.sign(side - sum(target.x) / 2), sum(target.y) / 2
            corners = (centre[0], slot.top + 30), (via[0], slot.top + 30), via
            links.append(Arrow((centre[0], slot.top), (side, via[1]), via=corners, ink=Ink.SHIFT))
    if not row:
        return [], [], []
    plate = Slot(row[0].left - 8, row[-1].right + 8, row[0].bottom - 8, row[0].top + 8)
    feeds = [
        Arrow((x, plate.top), (x, above.bottom), ink=Ink.SHIFT, width=5, opacity=0.6)
        for x in np.interp([0.2, 0.8], [0, 1], above.x).tolist()
    ]
    back = Box(plate.x, plate.y, ink=Ink.SHIFT, tint=0.03, width=1, opacity=0.5, radius=12)
    return [back, *feeds, *links], boxes, [plate]
