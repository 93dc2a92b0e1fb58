"""A node's box: a frame that stays the same from event to event, and its live posterior."""

import numpy as np

from core.adapt.inference.queries import Density, Marginal
from core.adapt.network import Discrete, Network, Node
from core.figures.adapt.scales import BINS, clipped, node_range, scaled_to_peak
from core.figures.adapt.slot import HEIGHT, PAD, TITLE, WIDTH, Slot
from core.figures.adapt.wording import number
from core.figures.palette import Ink
from core.figures.plot import Band, Bars, Box, Mark, Range, Text

LINE = 16.0
MOST_STATES = 6


def _labels(node: Discrete) -> tuple[str, ...]:
    lumped = len(node.states) > MOST_STATES + 1
    return (*node.states[:MOST_STATES], "others") if lumped else node.states


def _label_width(node: Discrete) -> float:
    return min(76.0, 4 + 7.4 * max(map(len, _labels(node))))


def _heading(node: Node) -> str:
    """Its name or, if that is a bare letter, a title that holds it, such as "Sensor A"."""
    return node.title if len(node.name) == 1 and node.name in node.title.split() else node.name


def node_size(node: Node, *, badge: bool = False) -> tuple[float, float]:
    named = min(190.0, 2 * PAD + 8.6 * len(_heading(node)) + 30 * badge)
    if not isinstance(node, Discrete):
        return max(WIDTH, named), HEIGHT - 16 * badge
    lines = len(_labels(node))
    height = TITLE + 6 + LINE * lines
    return max(WIDTH, named, _label_width(node) + 100), height if badge else max(HEIGHT, height - 2)


def _state_rows(node: Discrete, slot: Slot) -> tuple[list[Slot], float, float]:
    """Each shown state's strip, and where its bar starts and how long it can be."""
    lines = len(_labels(node))
    start = slot.inside.left + _label_width(node) + 3
    return (
        [slot.inside.strip(i, lines) for i in range(lines)],
        start,
        slot.inside.right - 35 - start,
    )


def _bars(rows: list[Slot], start: float, lengths: np.ndarray, ink: Ink) -> Bars:
    at = np.array([sum(row.y) / 2 for row in rows])
    return Bars(at, lengths, 9, base=start, horizontal=True, ink=ink)


def outline(node: Node, slot: Slot, *, seen: bool, width: float) -> Box:
    return Box(
        slot.x,
        slot.y,
        ink=Ink.TRAINING if seen else Ink.MUTED,
        tint=0.08 if seen else 0.0,
        width=width,
        opacity=0.7,
        dash="solid" if seen else "dashed",
        key=f"node:{node.name}",
        label=f"{node.called}: {'observed' if seen else 'hidden'}. Click to see it large.",
    )


def node_frame(node: Node, slot: Slot, *, seen: bool, badge: bool = False) -> list[Mark]:
    box = outline(node, slot, seen=seen, width=2.2 if badge else 1.1)
    marks: list[Mark] = [box, slot.title(_heading(node), 26 * badge)]
    if not isinstance(node, Discrete):
        return marks
    rows, start, length = _state_rows(node, slot)
    marks.append(_bars(rows, start, np.full(len(rows), length), Ink.FAINT))
    for i, (row, state) in enumerate(zip(rows, _labels(node), strict=True)):
        lumped = i == MOST_STATES and len(node.states) > len(rows)
        text = clipped(state, _label_width(node), 12)
        marks.append(Text(row.left, sum(row.y) / 2, text, ink=Ink.MUTED, align="left"))
        if not lumped:
            marks.append(state_handle(node, i, row.x, row.y))
    return marks


def state_handle(node: Discrete, state: int, x: Range, y: Range, note: str = "") -> Box:
    tip = f"{node.name} = {node.states[state]}{note}. Click to set or retract this evidence."
    return Box(x, y, width=0, tint=None, key=f"state:{state}:{node.name}", label=tip, legend=False)


def node_content(
    network: Network, node: Node, slot: Slot, belief: Marginal | float, truth: float = np.nan
) -> list[Mark]:
    """The marks inside a node's box. `belief` is its posterior, or its observed value."""
    inside = slot.inside
    if isinstance(node, Discrete) and not isinstance(belief, Density):
        return _state_content(node, slot, belief, truth)
    if not isinstance(belief, Density):
        middle = sum(inside.x) / 2, sum(inside.y) / 2
        return [Text(*middle, number(float(belief)), size=20, bold=True, ink=Ink.TRAINING)]
    span = node_range(network, node.name)
    marks: list[Mark] = [density_curve(belief, span, inside)]
    if len(_heading(node)) < 9 and slot.top - slot.bottom >= HEIGHT:
        marks.append(slot.corner(number(belief.centre), Ink.INFERENCE))
    return marks if np.isnan(truth) else [inside.truth(truth, span), *marks]


def density_curve(belief: Density, span: Range, slot: Slot) -> Band:
    step = (span[1] - span[0]) / BINS
    blurred = Density(belief.log_weight, belief.mean.clip(*span), belief.variance + (2 * step) ** 2)
    return slot.filled_curve(
        0.85 * scaled_to_peak(blurred.log_at(np.linspace(*span, BINS))), Ink.INFERENCE, 0.75
    )


def _state_content(
    node: Discrete, slot: Slot, belief: np.ndarray | float, truth: float
) -> list[Mark]:
    rows, start, length = _state_rows(node, slot)
    seen = not isinstance(belief, np.ndarray)
    p = np.arange(len(node.states)) == belief if seen else np.asarray(belief)
    p = np.add.reduceat(p.astype(float), np.arange(len(rows)))
    marks: list[Mark] = [_bars(rows, start, length * p, Ink.TRAINING if seen else Ink.INFERENCE)]
    for row, share in zip(rows, p.tolist(), strict=True):
        if share or not seen:
            text = "seen" if seen else f"{share:.0%}"
            marks.append(Text(row.right + 2, sum(row.y) / 2, text, ink=Ink.MUTED, align="right"))
    if not seen and not np.isnan(truth):
        middle = sum(rows[min(int(truth), len(rows) - 1)].y) / 2
        around = (start - 2, start + length + 2), (middle - 7, middle + 7)
        marks.append(Box(*around, ink=Ink.TRUTH, width=1.3, tint=None, radius=2))
    return marks
