"""The extended network, as in the paper's Fig. 3, with each posterior in its box."""

from functools import lru_cache

import numpy as np

from core.adapt.inference.extended import ExtendedNetwork
from core.adapt.inference.posterior import prior_if_shifted
from core.adapt.inference.queries import Density
from core.adapt.network import Discrete
from core.adapt.playback.result import Result
from core.adapt.settings import AdaptSettings
from core.figures.adapt.compact_boxes import compact_content, compact_frame
from core.figures.adapt.diagram import Diagram, diagram_of
from core.figures.adapt.node_boxes import node_content, node_frame
from core.figures.adapt.scales import LETTER
from core.figures.adapt.shift_boxes import badge, shift_content, shift_frame, shift_title
from core.figures.adapt.slot import PAD, TITLE, Slot
from core.figures.adapt.wording import headline
from core.figures.palette import Ink
from core.figures.plot import Box, Mark, Plot, PlotData, Text


@lru_cache(maxsize=4)
def _backdrop(diagram: Diagram, model: ExtendedNetwork, seen: frozenset[str]) -> list[Mark]:
    network, prior = model.parts.network, prior_if_shifted(model)
    marks: list[Mark] = list(diagram.arrows.values())
    for key, group in diagram.groups.items():
        slot = diagram.slots[key]
        if group[0].name in prior.estimates:
            marks += shift_frame(network, group, slot, prior)
        else:
            middle = sum(slot.x) / 2, sum(slot.inside.y) / 2
            marks.append(Box(slot.x, slot.y, ink=Ink.FAINT, tint=0.2, width=1.1, key=key))
            marks += [slot.title(shift_title(group)), Text(*middle, "held at zero", ink=Ink.MUTED)]
    for node in network.nodes:
        slot = diagram.slots[f"node:{node.name}"]
        if diagram.compact:
            marks += compact_frame(node, slot, seen=node.name in seen)
        else:
            marks += node_frame(node, slot, seen=node.name in seen, badge=diagram.folded)
    return marks


def network_plot(result: Result, reveal: bool) -> Plot:
    settings, estimates = result.settings, result.posterior.estimates
    network, diagram = settings.network, diagram_of(settings.network, settings.view)
    values = dict(zip(network.by_name, result.event.tolist(), strict=True))
    seen = frozenset(name for name, value in values.items() if not np.isnan(value))
    marks = [*_backdrop(diagram, result.run.model, seen)]

    for node, truth in zip(network.nodes, result.true_values(reveal), strict=True):
        slot = diagram.slots[f"node:{node.name}"]
        belief = values[node.name] if node.name in seen else result.marginals[node.name]
        if diagram.compact:
            marks += compact_content(network, node, slot, belief)
        else:
            marks += node_content(network, node, slot, belief, truth)
    if diagram.folded:
        for name in network.by_name:
            own = [estimate for estimate in estimates.values() if estimate.shift.node == name]
            marks += (
                badge(own, diagram.slots[f"node:{name}"], compact=diagram.compact) if own else []
            )
    for key, group in diagram.groups.items():
        if group[0].name in estimates:
            own = [estimates[shift.name] for shift in group]
            marks += shift_content(network, own, diagram.slots[key], result.truth if reveal else {})
    marks += _tags(settings, diagram)
    title, caption = headline(result)
    return Plot(
        "network",
        title,
        diagram.x,
        diagram.y,
        marks,
        caption=caption,
        diagram=True,
        data=beliefs_table(result),
    )


def _tags(settings: AdaptSettings, diagram: Diagram) -> list[Mark]:
    """The "repaired", "off" and "what if" labels: beside a node's name, or else below its box."""
    words: dict[str, dict[str, None]] = {}
    done = [(r.node, "repaired" if r.kind == "repair" else "off") for r in settings.remedies()]
    for name, word in [*done, *((name, "what if") for name, _ in settings.evidence)]:
        words.setdefault(name, {})[word] = None
    marks, size = list[Mark](), 24 if diagram.compact else 12
    for name, own in words.items():
        slot, text = diagram.slots[f"node:{name}"], ", ".join(own)
        half = size * (LETTER * len(text) + 1) / 2
        name_ends = slot.left + PAD + LETTER * 14 * len(name)
        centre = slot.right - half - 4, slot.top - TITLE / 2
        if diagram.folded or centre[0] - half < name_ends:
            centre = slot.left + half - size, slot.bottom - size / 3
        tag = Slot.around(centre, (2 * half, 1.3 * size))
        marks += [
            Box(tag.x, tag.y, ink=Ink.INFERENCE, tint=1, width=0),
            Text(sum(tag.x) / 2, sum(tag.y) / 2, text, size=size, bold=True, ink=Ink.PAPER),
        ]
    return marks


def beliefs_table(result: Result) -> PlotData:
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
    return PlotData(("variable", "state", "probability", "mean", "low", "high"), rows)
