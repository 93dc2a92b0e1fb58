"""The boxes of a diagram: a node with its posterior, and a Δ node with its prior and truth.

Each comes in two parts, a frame that stays the same from event to event and its live content.
"""

from dataclasses import dataclass

import numpy as np

from core.adapt.network import Discrete, Network, Node
from core.adapt.posterior import CERTAIN, Estimate, Posterior
from core.adapt.queries import Density, Marginal
from core.adapt.shifts import Shift
from core.figures.adapt.scales import BINS, clipped, node_range, peaked, shift_range, silhouette
from core.figures.adapt.wording import number, size_text
from core.figures.palette import Ink
from core.figures.plot import Band, Bars, Box, Curve, Mark, Range, Text

WIDTH, HEIGHT = 120.0, 76.0
TITLE, LINE, PAD = 24.0, 16.0, 9.0
MOST_STATES = 6
MOST_STACKED = 3


@dataclass(frozen=True)
class Slot:
    left: float
    right: float
    bottom: float
    top: float

    @classmethod
    def around(cls, centre: tuple[float, float], size: tuple[float, float]) -> "Slot":
        (x, y), (width, height) = centre, size
        return cls(x - width / 2, x + width / 2, y - height / 2, y + height / 2)

    @property
    def x(self) -> Range:
        return self.left, self.right

    @property
    def y(self) -> Range:
        return self.bottom, self.top

    @property
    def inside(self) -> "Slot":
        return Slot(self.left + PAD, self.right - PAD, self.bottom + 6, self.top - TITLE)

    def strip(self, index: int, count: int) -> "Slot":
        step = (self.top - self.bottom) / count
        return Slot(self.left, self.right, self.top - (index + 1) * step, self.top - index * step)

    def title(self, text: str, reserved: float = 0) -> Text:
        shown = clipped(text, self.right - self.left - 2 * PAD - reserved, 14)
        return Text(self.left + PAD, self.top - 13, shown, size=14, bold=True, align="left")

    def hump(self, heights: np.ndarray, ink: Ink, opacity: float) -> Band:
        """Heights from 0 to 1, across the slot. Flat tails are left out."""
        x = np.linspace(self.left, self.right, len(heights))
        first, last = np.flatnonzero(heights >= 0.004 * heights.max())[[0, -1]]
        kept = slice(max(first - 1, 0), last + 2)
        tops = self.bottom + (self.top - self.bottom) * heights[kept]
        return Band(x[kept], np.full(len(tops), self.bottom), tops, ink=ink, opacity=opacity)

    def truth(self, value: float, span: Range) -> Curve:
        x = float(np.interp(value, span, self.x))
        return Curve(np.array([x, x]), np.array(self.y), ink=Ink.TRUTH, width=1.3)


def _label_width(node: Discrete) -> float:
    return min(76.0, 4 + 7.4 * max(map(len, node.states[:MOST_STATES])))


def node_size(node: Node, *, badge: bool = False) -> tuple[float, float]:
    named = min(190.0, 2 * PAD + 8.6 * len(node.name) + 30 * badge)
    if not isinstance(node, Discrete):
        return max(WIDTH, named), HEIGHT - 16 * badge
    lines = min(len(node.states), MOST_STATES + 1)
    height = TITLE + 6 + LINE * lines
    return max(WIDTH, named, _label_width(node) + 100), height if badge else max(HEIGHT, height - 2)


def _state_rows(node: Discrete, slot: Slot) -> tuple[list[Slot], float, float]:
    """Each shown state's strip, and where its bar starts and how long it can be."""
    lines = min(len(node.states), MOST_STATES + 1)
    start = slot.inside.left + _label_width(node) + 3
    return (
        [slot.inside.strip(i, lines) for i in range(lines)],
        start,
        slot.inside.right - 35 - start,
    )


def _bars(rows: list[Slot], start: float, lengths: np.ndarray, ink: Ink) -> Bars:
    at = np.array([sum(row.y) / 2 for row in rows])
    return Bars(at, lengths, 9, base=start, horizontal=True, ink=ink)


def node_frame(node: Node, slot: Slot, *, seen: bool, badge: bool = False) -> list[Mark]:
    tip = f"{node.called}: {'observed' if seen else 'hidden'}. Click to see it large."
    box = Box(
        slot.x,
        slot.y,
        ink=Ink.TRAINING if seen else Ink.MUTED,
        tint=0.08 if seen else 0.04 * badge,
        width=2.2 if badge else 1.1,
        opacity=0.7,
        dash="solid" if seen else "dashed",
        key=f"node:{node.name}",
        label=tip,
    )
    marks: list[Mark] = [box, slot.title(node.name, 26 * badge)]
    if not isinstance(node, Discrete):
        return marks
    rows, start, length = _state_rows(node, slot)
    marks.append(_bars(rows, start, np.full(len(rows), length), Ink.FAINT))
    for i, (row, state) in enumerate(zip(rows, node.states, strict=False)):
        lumped = i == MOST_STATES and len(node.states) > len(rows)
        text = clipped("others" if lumped else state, _label_width(node), 12)
        marks.append(Text(row.left, sum(row.y) / 2, text, ink=Ink.MUTED, align="left"))
        if not lumped:
            marks.append(state_handle(node, i, row.x, row.y))
    return marks


def state_handle(node: Discrete, state: int, x: Range, y: Range) -> Box:
    tip = f"{node.name} = {node.states[state]}. Click to set or retract this evidence."
    return Box(x, y, width=0, tint=None, key=f"state:{state}:{node.name}", label=tip, legend=False)


def node_content(
    network: Network, node: Node, slot: Slot, belief: Marginal | float, truth: float = np.nan
) -> list[Mark]:
    """`belief` is a posterior, or the observed value."""
    inside = slot.inside
    if isinstance(node, Discrete) and not isinstance(belief, Density):
        return _state_content(node, slot, belief, truth)
    if not isinstance(belief, Density):
        middle = sum(inside.x) / 2, sum(inside.y) / 2
        return [Text(*middle, number(float(belief)), size=20, bold=True, ink=Ink.TRAINING)]
    span = node_range(network, node.name)
    step = (span[1] - span[0]) / BINS
    blurred = Density(belief.weight, belief.mean.clip(*span), belief.variance + (2 * step) ** 2)
    marks: list[Mark] = [
        inside.hump(peaked(blurred.log_at(np.linspace(*span, BINS))), Ink.INFERENCE, 0.75)
    ]
    if len(node.name) < 6 and slot.top - slot.bottom >= HEIGHT:
        marks.append(_corner(slot, number(belief.centre), Ink.INFERENCE))
    return marks if np.isnan(truth) else [*marks, inside.truth(truth, span)]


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


def _corner(slot: Slot, text: str, ink: Ink) -> Text:
    return Text(
        slot.right - PAD + 2, slot.top - 13, text, size=13, bold=True, ink=ink, align="right"
    )


def _strips(shifts: tuple[Shift, ...], slot: Slot) -> list[Slot]:
    """A few offsets of one node stand above each other. More of them share one axis."""
    inside = slot.inside
    if not 1 < len(shifts) <= MOST_STACKED:
        return [inside] * len(shifts)
    room = Slot(inside.left + 16, inside.right, inside.bottom, inside.top + 2)
    return [room.strip(i, len(shifts)) for i in range(len(shifts))]


def shift_title(shifts: tuple[Shift, ...]) -> str:
    return shifts[0].symbol if len(shifts) == 1 else f"Δ{shifts[0].node}"


def shift_size(shifts: tuple[Shift, ...]) -> tuple[float, float]:
    return max(WIDTH, min(190.0, 2 * PAD + 8.4 * len(shift_title(shifts)))), HEIGHT


def shift_frame(
    network: Network, shifts: tuple[Shift, ...], slot: Slot, prior: Posterior
) -> list[Mark]:
    def handle(shift: Shift, area: Slot, width: float, tint: float | None) -> Box:
        tip = f"{shift.label}: its prior in grey, its posterior in yellow. Click to see it large."
        return Box(
            area.x,
            area.y,
            ink=Ink.SHIFT,
            tint=tint,
            width=width,
            opacity=0.45,
            key=f"shift:{shift.name}",
            label=tip,
        )

    marks: list[Mark] = [handle(shifts[0], slot, 1.1, 0.08), slot.title(shift_title(shifts))]
    for shift, strip in zip(shifts[:MOST_STACKED], _strips(shifts, slot), strict=False):
        heights = silhouette(prior.estimates[shift.name].draws, shift_range(network, shift))
        marks.append(strip.hump(0.4 * heights, Ink.MUTED, 0.22))
        if 1 < len(shifts) <= MOST_STACKED:
            name = "".join(state[0] for state in shift.given[:2])
            marks.append(
                Text(slot.inside.left, sum(strip.y) / 2, name, ink=Ink.MUTED, align="left")
            )
            marks.append(handle(shift, strip, 0, None))
    return marks


def shift_content(
    network: Network, estimates: list[Estimate], slot: Slot, truth: dict[str, float]
) -> list[Mark]:
    shifts, marks = tuple(estimate.shift for estimate in estimates), list[Mark]()
    likeliest = max(estimates, key=lambda estimate: estimate.p_shifted)
    if likeliest.p_shifted > CERTAIN:
        glow = np.array([sum(slot.y) / 2]), np.array([slot.right - slot.left - 3]), HEIGHT - 3
        marks.append(
            Bars(*glow, base=slot.left + 1.5, horizontal=True, ink=Ink.SHIFT, opacity=0.14)
        )
        marks.append(Box(slot.x, slot.y, ink=Ink.SHIFT, tint=None, width=2.6))
        text = size_text(likeliest)
        if (
            len(shifts) == 1
            and 8.2 * (len(shift_title(shifts)) + len(text)) < slot.right - slot.left - PAD
        ):
            marks.append(_corner(slot, text, Ink.SHIFT))
    for estimate, strip in zip(estimates, _strips(shifts, slot), strict=True):
        span = shift_range(network, estimate.shift)
        marks.append(strip.hump(0.92 * silhouette(estimate.draws, span), Ink.SHIFT, 0.85))
        if estimate.shift.name in truth:
            marks.append(strip.truth(truth[estimate.shift.name], span))
    return marks


def badge(estimates: list[Estimate], slot: Slot) -> list[Mark]:
    """A node's Δ nodes folded into its corner. It fills as a shift grows likely."""
    likeliest = max(estimates, key=lambda estimate: estimate.p_shifted)
    sure, (x, y) = likeliest.p_shifted > CERTAIN, (slot.right - 16, slot.top - 12)
    marks: list[Mark] = [
        Box(
            (x - 13, x + 13),
            (y - 9, y + 9),
            ink=Ink.SHIFT,
            tint=round(0.08 + 0.92 * likeliest.p_shifted**2, 2),
            width=1,
            radius=9,
            key=f"shift:{likeliest.shift.name}",
            label=f"{likeliest.shift.label}: shifted at {likeliest.p_shifted:.0%}",
        ),
        Text(x, y, "Δ!" if sure else "Δ", bold=True, ink=Ink.PAPER if sure else Ink.TEXT),
    ]
    return [*marks, Box(slot.x, slot.y, ink=Ink.SHIFT, tint=None, width=5)] if sure else marks
