"""A large network's boxes: a name in large type, over a strip for the posterior."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from core.adapt.inference.queries import Density, Marginal
from core.adapt.network import Discrete, Network, Node
from core.figures.adapt.node_boxes import density_curve, outline, state_handle
from core.figures.adapt.scales import LETTER, clipped, node_range
from core.figures.adapt.slot import PAD, Slot
from core.figures.palette import Ink
from core.figures.plot import Bars, Mark, Text

TYPE, HEIGHT, STRIP = 34.0, 60.0, 13.0
LONGEST_NAME = 14
MOST_CELLS = 12
_WIDTHS = dict.fromkeys("MWmw…", 1.6) | dict.fromkeys("Iijltrf", 0.6)


def compact_size(node: Node) -> tuple[float, float]:
    letters = sum(_WIDTHS.get(letter, 1.2 if letter.isupper() else 1.02) for letter in _name(node))
    return 2 * PAD + LETTER * TYPE * max(letters, 4), HEIGHT


def _name(node: Node) -> str:
    return clipped(node.name, LETTER * TYPE * (LONGEST_NAME + 0.5), TYPE)


def compact_frame(node: Node, slot: Slot, *, seen: bool) -> list[Mark]:
    name = Text(sum(slot.x) / 2, slot.top - 0.66 * TYPE, _name(node), size=TYPE)
    return [outline(node, slot, seen=seen, width=3.5), name]


def compact_content(
    network: Network, node: Node, slot: Slot, belief: Marginal | float
) -> list[Mark]:
    """A cell for each state, as dark as it is likely. `belief` is a posterior, or a value."""
    strip = Slot(slot.left + PAD, slot.right - PAD, slot.bottom + 4, slot.bottom + 4 + STRIP)
    if isinstance(belief, Density):
        return [density_curve(belief, node_range(network, node.name), strip)]
    if not isinstance(node, Discrete):
        at = np.interp([float(belief)], node_range(network, node.name), strip.x)
        return [Bars(at, np.array([STRIP]), 8, base=strip.bottom, ink=Ink.TRAINING)]
    ink = Ink.INFERENCE if isinstance(belief, np.ndarray) else Ink.TRAINING
    p = belief if isinstance(belief, np.ndarray) else 1.0 * (np.arange(len(node.states)) == belief)
    if len(p) > MOST_CELLS:
        return [strip.filled_curve(p / p.max(), ink, 0.75)]
    edges = np.linspace(*strip.x, len(p) + 1).tolist()
    marks = list[Mark]()
    for i, ((left, right), share) in enumerate(zip(pairwise(edges), p.tolist(), strict=True)):
        cell = state_handle(node, i, (left + 1, right - 1), strip.y, f": {share:.0%}")
        marks.append(replace(cell, ink=ink, tint=round(0.1 + 0.9 * share, 2), radius=0))
    return marks
