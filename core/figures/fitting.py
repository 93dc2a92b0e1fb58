"""Keeps a plot's own text legible in print, where the plot is drawn small."""

import textwrap
from dataclasses import replace

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from core.figures.options import SMALLEST_TEXT
from core.figures.plot import Bars, Box, Mark, Plot, Range, Text

_BODY = 12
"""The size of a diagram's ordinary text, whose rows are 16 apart."""
_MOST_STRETCH = 1.9
_GAP = 0.09
"""The room on each side of a text, as a share of its size, so that two never read as one."""
_LEFT_SHARE = {"left": 0.0, "center": 0.5, "right": 1.0}
_Area = tuple[Range, Range]


def stretch_for(plot: Plot, unit: float) -> float:
    """How much taller to draw the diagram at `unit` points per unit, so that its rows fit."""
    sizes = [mark.size for mark in plot.marks if isinstance(mark, Text)]
    needed = SMALLEST_TEXT / (unit * max(min(sizes, default=float("inf")), _BODY))
    return min(max(0.85 * needed, 1.0), _MOST_STRETCH)


def fitted(plot: Plot, across: float, up: float) -> Plot:
    """The diagram with small text enlarged, and cut short or left out where it has no room.

    `across` and `up` are points per unit. Larger text is given room first.
    """
    least = SMALLEST_TEXT / across
    texts = [mark for mark in plot.marks if isinstance(mark, Text)]
    if all(text.size >= least for text in texts):
        return plot
    boxes = [mark for mark in plot.marks if isinstance(mark, Box) and mark.width]
    placed: dict[Mark, Text] = {}
    taken: list[_Area] = []
    for text in sorted(texts, key=lambda text: -text.size):
        around = [box.x for box in boxes if _meet((box.x, box.y), ((text.x,) * 2, (text.y,) * 2))]
        left, right = min(around, key=lambda x: x[1] - x[0], default=plot.x.range)
        size = max(text.size, least)
        for larger in _attempts(replace(text, size=size), size * across / up):
            area = _area(larger, across / up)
            within = left <= area[0][0] and area[0][1] <= right
            if within and not any(_meet(area, other) for other in taken):
                placed[text] = larger
                taken.append(area)
                break
    kept = [placed.get(m, m) for m in plot.marks if m in placed or not isinstance(m, Text)]
    return replace(plot, marks=[_behind_text(mark, taken) for mark in kept])


def with_text_wrapped(plot: Plot, letters: int) -> Plot:
    """The chart with long notes broken into lines, if `letters` fit across its x axis."""
    low, high = plot.x.range

    def wrapped(text: Text) -> Text:
        room = max(int(letters * (high - text.x) / (high - low)), letters // 2, 12)
        return replace(text, text=textwrap.fill(text.text, room)) if len(text.text) > room else text

    marks = [wrapped(m) if isinstance(m, Text) and m.align == "left" else m for m in plot.marks]
    return replace(plot, marks=marks)


def _behind_text(mark: Mark, texts: list[_Area]) -> Mark:
    """The mark, paled if it is bars that text now lies on."""
    if not isinstance(mark, Bars):
        return mark
    bars = [((x, x + width), (y, y + height)) for x, y, width, height in mark.rectangles().tolist()]
    covered = any(_meet(bar, text) for bar in bars for text in texts)
    return replace(mark, opacity=min(mark.opacity, 0.3)) if covered else mark


def _attempts(text: Text, line: float) -> list[Text]:
    """The text, then ever less of it. A number is never cut, but a bold one may drop a `line`."""
    if text.text[:1].isalpha():
        # In "Detector O" it is the letter that tells one from another.
        letter = text.text[-2:] if text.text[-2:-1] == " " else ""
        ends = range(len(text.text) - len(letter) - 2, 0, -1)
        return [text, *(replace(text, text=f"{text.text[:end]}…{letter}") for end in ends)]
    return [text, *[replace(text, y=text.y - line)] * text.bold]


def _area(text: Text, flatness: float) -> _Area:
    font = FontProperties(size=text.size, weight=600 if text.bold else 400)
    width = text_to_path.get_text_width_height_descent(text.text, font, ismath=False)[0]
    left, half = text.x - _LEFT_SHARE[text.align] * width, 0.4 * text.size * flatness
    gap = _GAP * text.size
    return (left - gap, left + width + gap), (text.y - half, text.y + half)


def _meet(one: _Area, other: _Area) -> bool:
    return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(one, other, strict=True))
