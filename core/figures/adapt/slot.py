"""A slot: the rectangle that one box takes in a diagram."""

from dataclasses import dataclass

import numpy as np

from core.figures.adapt.scales import clipped
from core.figures.palette import Ink
from core.figures.plot import Band, Curve, Range, Text

WIDTH, HEIGHT = 120.0, 76.0
TITLE, PAD = 24.0, 9.0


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

    def filled_curve(self, heights: np.ndarray, ink: Ink, opacity: float) -> Band:
        """A filled curve across the slot, from heights of 0 to 1. Flat tails are left out."""
        x = np.linspace(self.left, self.right, len(heights))
        first, last = np.flatnonzero(heights >= 0.004 * heights.max())[[0, -1]]
        kept = slice(max(first - 1, 0), last + 2)
        tops = self.bottom + (self.top - self.bottom) * heights[kept]
        return Band(x[kept], np.full(len(tops), self.bottom), tops, ink=ink, opacity=opacity)

    def truth(self, value: float, span: Range) -> Curve:
        x = float(np.interp(value, span, self.x))
        return Curve(np.array([x, x]), np.array(self.y), ink=Ink.TRUTH, width=1.3)

    def corner(self, text: str, ink: Ink) -> Text:
        x, y = self.right - PAD + 2, self.top - 13
        return Text(x, y, text, size=13, bold=True, ink=ink, align="right")
