"""A Δ node's box: a frame with its prior, and its live posterior and truth."""

import numpy as np

from core.adapt.inference.posterior import CERTAIN, Estimate, Posterior
from core.adapt.network import Network
from core.adapt.network.shifts import ShiftVariable
from core.figures.adapt.scales import shift_range, smoothed_histogram
from core.figures.adapt.slot import HEIGHT, PAD, WIDTH, Slot
from core.figures.adapt.wording import size_text
from core.figures.palette import Ink
from core.figures.plot import Bars, Box, Mark, Text

MOST_STACKED = 3


def _given(shift: ShiftVariable) -> str:
    """The parents' states beside a strip: a short one in full, or else their initials."""
    whole = len(shift.given) == 1 and len(shift.given[0]) <= 5
    return shift.given[0] if whole else "".join(state[0] for state in shift.given[:2])


def _strips(shifts: tuple[ShiftVariable, ...], slot: Slot) -> list[Slot]:
    """A slot for each shift: stacked if there are up to `MOST_STACKED`, or else overlaid."""
    inside = slot.inside
    if not 1 < len(shifts) <= MOST_STACKED:
        return [inside] * len(shifts)
    named = max(16, 2 + 7.4 * max(len(_given(shift)) for shift in shifts))
    room = Slot(inside.left + named, inside.right, inside.bottom, inside.top + 2)
    return [room.strip(i, len(shifts)) for i in range(len(shifts))]


def shift_title(shifts: tuple[ShiftVariable, ...]) -> str:
    return shifts[0].symbol if len(shifts) == 1 else f"Δ{shifts[0].node}"


def shift_size(shifts: tuple[ShiftVariable, ...]) -> tuple[float, float]:
    return max(WIDTH, min(190.0, 2 * PAD + 8.4 * len(shift_title(shifts)))), HEIGHT


def shift_frame(
    network: Network, shifts: tuple[ShiftVariable, ...], slot: Slot, prior: Posterior
) -> list[Mark]:
    def handle(shift: ShiftVariable, area: Slot, width: float, tint: float | None) -> Box:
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
        heights = smoothed_histogram(prior.estimates[shift.name].draws, shift_range(network, shift))
        marks.append(strip.filled_curve(0.35 * heights, Ink.MUTED, 0.22))
        if 1 < len(shifts) <= MOST_STACKED:
            name = _given(shift)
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
            marks.append(slot.corner(text, Ink.SHIFT))
    for estimate, strip in zip(estimates, _strips(shifts, slot), strict=True):
        span = shift_range(network, estimate.shift)
        if estimate.shift.name in truth:
            marks.append(strip.truth(truth[estimate.shift.name], span))
        heights = smoothed_histogram(estimate.draws, span)
        marks.append(strip.filled_curve(0.78 * heights, Ink.SHIFT, 0.9))
    return marks


def badge(estimates: list[Estimate], slot: Slot, *, compact: bool) -> list[Mark]:
    """A Δ badge in a node's corner, shaded by the probability of its likeliest shift."""
    likeliest = max(estimates, key=lambda estimate: estimate.p_shifted)
    sure, scale = likeliest.p_shifted > CERTAIN, 1.5 if compact else 1
    x, y = (slot.right - 13, slot.top + 3) if compact else (slot.right - 16, slot.top - 12)
    marks: list[Mark] = [
        Box(
            (x - 13 - 3 * compact, x + 13 + 3 * compact),
            (y - 9 * scale, y + 9 * scale),
            ink=Ink.SHIFT,
            tint=round(0.08 + 0.92 * likeliest.p_shifted**2, 2),
            width=1,
            radius=9 * scale,
            key=f"shift:{likeliest.shift.name}",
            label=f"{likeliest.shift.label}: shifted at {likeliest.p_shifted:.0%}",
        ),
        Text(
            x,
            y,
            "Δ!" if sure else "Δ",
            size=12 * scale,
            bold=True,
            ink=Ink.PAPER if sure else Ink.TEXT,
        ),
    ]
    ring = Box(slot.x, slot.y, ink=Ink.SHIFT, tint=None, width=5 * scale)
    return [ring, *marks] if sure else marks
