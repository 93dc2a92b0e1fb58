"""The drawing vocabulary. The window draws it live; export draws it through matplotlib.

Positions are in data units. Widths and sizes are in screen pixels, except in a diagram, where
they are in data units too, so that text always fits its box. All text is plain, never markup.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import pairwise
from typing import Literal, TypeAlias

import numpy as np

from core.figures.palette import Ink
from core.phrases import with_minus

Range: TypeAlias = tuple[float, float]
Dash: TypeAlias = Literal[
    "solid", "dashed", "dotted", "dashdot", "long", "dashdotdot", "sparse", "twodash"
]
Shape: TypeAlias = Literal["circle", "triangle", "square", "diamond", "ring", "cross"]

PINNED = ", pinned"
"""Ends the label of a mark that shows a pinned state."""
PIN_KEY = " (pale)"
"""Ends the one legend entry that stands for all such marks."""

DASH_PATTERNS: dict[Dash, tuple[float, ...]] = {
    "solid": (),
    "dashed": (3.5, 2),
    "dotted": (1, 1.6),
    "dashdot": (5, 1.6, 1, 1.6),
    "long": (9, 2),
    "dashdotdot": (4, 1.3, 1, 1.3, 1, 1.3),
    "sparse": (1, 3.6),
    "twodash": (7, 1.3, 2.5, 1.3),
}
"""Lengths of strokes and gaps, in line widths."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Mark:
    ink: Ink = Ink.TEXT
    opacity: float = 1.0
    label: str = ""
    """Names the mark on hover and in CSV. Marks with one label share one legend entry."""
    legend: bool = True

    def looks_like(self, other: "Mark") -> bool:
        return self is other or (
            type(self) is type(other) and all(map(_same, vars(self).values(), vars(other).values()))
        )


def _same(one: object, other: object) -> bool:
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return one is other or np.asarray(one).tobytes() == np.asarray(other).tobytes()
    return one == other


@dataclass(frozen=True, eq=False, kw_only=True)
class Stroke(Mark):
    width: float = 2.0
    dash: Dash = "solid"

    @property
    def pattern(self) -> tuple[float, ...]:
        return DASH_PATTERNS["dashed" if self.ink is Ink.TRUTH else self.dash]


@dataclass(frozen=True, eq=False)
class Curve(Stroke):
    """A line through points. NaN breaks the line, so one curve can hold many."""

    x: np.ndarray
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class Rule(Stroke):
    """A line across the whole plot, with a note beside it."""

    at: float
    _: KW_ONLY
    vertical: bool = True
    note: str = ""


@dataclass(frozen=True, eq=False)
class Arrow(Stroke):
    start: tuple[float, float]
    end: tuple[float, float]
    _: KW_ONLY
    via: tuple[tuple[float, float], ...] = ()
    """The corners between `start` and `end`."""

    @property
    def head(self) -> float:
        return 4 + 2.5 * self.width


@dataclass(frozen=True, eq=False)
class Points(Mark):
    x: np.ndarray
    y: np.ndarray
    _: KW_ONLY
    shape: Shape = "circle"
    size: float = 7.0
    hollow: bool = False
    """Only the outline is drawn, as it always is for a ring."""
    key: str = ""
    """If set, the points can be clicked and dragged, and the view's signals carry this key."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Fill(Mark):
    hatch: str = ""
    """In matplotlib's notation. Only an export draws it."""


@dataclass(frozen=True, eq=False)
class Band(Fill):
    """The area between two curves: an interval, or a density over its base line."""

    x: np.ndarray
    low: np.ndarray
    high: np.ndarray


@dataclass(frozen=True, eq=False)
class Bars(Fill):
    """Bars centred on `at`, from `base` to `base + length`."""

    at: np.ndarray
    length: np.ndarray
    thickness: float
    _: KW_ONLY
    base: float = 0.0
    horizontal: bool = False

    def rectangles(self) -> np.ndarray:
        """(bars, 4): x, y, width, height."""
        start, across = self.at - self.thickness / 2, self.thickness
        upright = (start, self.base, across, self.length)
        lying = (self.base, start, self.length, across)
        return np.column_stack(np.broadcast_arrays(*(lying if self.horizontal else upright)))


@dataclass(frozen=True, eq=False)
class Image(Fill):
    """A heat map over a rectangle: transparent at 0 or NaN, and the full ink at `top`."""

    values: np.ndarray
    """(rows, columns), with row 0 at the bottom."""
    x: Range
    y: Range
    _: KW_ONLY
    top: float = 1.0
    smooth: bool = True

    def strength(self) -> np.ndarray:
        return self.opacity * np.clip(np.nan_to_num(self.values / self.top), 0, 1)


@dataclass(frozen=True, eq=False)
class Box(Stroke):
    """An outlined rectangle with round corners. Its `label` is its tooltip."""

    x: Range
    y: Range
    _: KW_ONLY
    tint: float | None = 0.1
    """How much of the ink is mixed into its opaque fill. None leaves it unfilled."""
    radius: float = 7.0
    key: str = ""
    """With a key, the box can be clicked, dragged and reached from the keyboard."""


@dataclass(frozen=True, eq=False)
class Text(Mark):
    """Centred vertically on `y`."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    size: float = 12.0
    bold: bool = False
    align: Literal["left", "center", "right"] = "center"


@dataclass(frozen=True)
class Axis:
    label: str
    range: Range
    _: KW_ONLY
    percent: bool = False
    """Values are fractions, shown in %."""
    whole: bool = False
    """Ticks fall on whole numbers."""
    log: bool = False
    """The range and all positions are log₁₀ of the values."""
    ticks: tuple[tuple[float, str], ...] | None = None
    """Positions and their text, as for categories. Empty hides the scale."""
    chosen: bool = False
    """The user set its range, so it does not share one with axes that they did not."""

    def describe(self, value: float) -> str:
        ticks = dict(self.ticks or ())
        if value in ticks:
            return ticks[value]
        if self.log:
            value = 10**value
        return f"{value:.1%}" if self.percent else f"{value:.4g}"

    def reading(self, value: float) -> str:
        return f"{self.label}: {self.describe(value)}" if self.label else self.describe(value)

    def marked(self, visible: Range, most: int) -> list[tuple[float, str]]:
        """The ticks to draw: the given ones, or at most `most` round values."""
        low, high = visible
        if self.ticks is not None:
            return [(at, text) for at, text in self.ticks if low <= at <= high]
        if self.percent and high < 1.5:
            high = min(high, 1)  # What lies beyond is room for labels.
        rough = max(high - low, 1e-300) / max(most, 3)
        power = 10.0 ** np.floor(np.log10(rough))
        steps = [power * size for size in (0.5, 1, 2, 5, 10)]
        finer, step = next(pair for pair in pairwise(steps) if pair[1] >= rough)
        step = step if np.floor(high / step) > np.ceil(low / step) else finer  # One gives no scale.
        step = max(step, 1) if self.log or self.whole else step
        values = step * np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
        return [(at, self._tick_text(at + 0.0)) for at in values.tolist()]

    def _tick_text(self, at: float) -> str:
        value = 10**at if self.log else at
        return with_minus(f"{100 * value:.8g}%" if self.percent else f"{value:,.8g}")


@dataclass(frozen=True)
class PlotData:
    header: tuple[str, ...]
    rows: Sequence[Sequence[object]]


@dataclass(frozen=True, eq=False)
class Plot:
    name: str
    """Its file name on export, and the id that lessons use: "alarms-over-zeta"."""
    title: str
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    """Back to front. Put the marks that a drag does not change first: the window caches them."""
    _: KW_ONLY
    caption: str = ""
    """A sentence under the title."""
    diagram: bool = False
    """No axes or legend, equal scales, and sizes in data units."""
    equal_scales: bool = False
    """One unit is as long on both axes, so that angles and circles keep their shape."""
    data: PlotData | None = None
    """The table for CSV export. If None, the marks' coordinates are written."""
    legend_at: str = "below"
    """Where an export puts the legend: one of `figure_choices.LEGENDS`."""
    state: str = ""
    """Which of two compared states it shows. Its panel says so, even without titles."""

    def legend(self) -> dict[str, list[Mark]]:
        entries: dict[str, list[Mark]] = {}
        for mark in () if self.diagram else self.marks:
            if mark.label and mark.legend:
                entries.setdefault(mark.label, []).append(mark)
        return entries

    def texts(self) -> list[str]:
        """Every string drawn on the plot, except numeric tick labels."""
        ticks = [text for axis in (self.x, self.y) for _, text in axis.ticks or ()]
        notes = [mark.note for mark in self.marks if isinstance(mark, Rule)]
        words = [mark.text for mark in self.marks if isinstance(mark, Text)]
        labels = self.title, self.caption, self.state, self.x.label, self.y.label
        return [*labels, *self.legend(), *ticks, *notes, *words]

    def note_rows(self) -> dict[Mark, int]:
        """A separate row index for each vertical rule that has a note, so notes never overlap."""
        noted = [m for m in self.marks if isinstance(m, Rule) and m.note and m.vertical]
        return {rule: row for row, rule in enumerate(noted)}
