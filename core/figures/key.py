"""The legend of an exported figure."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend_handler import HandlerTuple

from core.figures.options import Size
from core.figures.palette import LIGHT, Ink
from core.figures.plot import Mark, Plot, Points
from core.figures.renderer import MarkRenderer

Entries = list[tuple[str, list[Mark]]]
_SWATCH_LETTERS = 7


def entries_at(place: str, plots: Sequence[Plot]) -> Entries:
    """The series of the plots whose legend stands there. One that several share is listed once."""
    found: dict[tuple[str, Ink], list[Mark]] = {}
    for plot in plots:
        for label, marks in plot.legend().items() if plot.legend_at == place else ():
            found.setdefault((label, marks[0].ink), []).extend(marks)
    return [(label, marks) for (label, _), marks in found.items()]


def height_below(entries: Entries, size: Size) -> float:
    """The inches that the legend takes under the plots."""
    lines = sum(len(_wrapped(label, "below", size)) for label, _ in entries)
    return math.ceil(lines / _columns(entries, size)) * 1.5 * size.points / 72


def add_legend(
    owner: Figure | Axes, place: str, entries: Entries, renderer: MarkRenderer, size: Size
) -> None:
    if not entries:
        return
    swatches: list[Any] = []
    for _, marks in entries:
        kinds = {mark.shape if isinstance(mark, Points) else type(mark): mark for mark in marks}
        swatches.append(tuple(map(renderer.swatch, kinds.values())))
    where: Any = {"below": "outside lower center", "right": "outside right center"}
    legend = owner.legend(
        swatches,
        ["" for _ in entries],
        loc=where.get(place, "best"),
        ncols=_columns(entries, size) if place == "below" else 1,
        fontsize=0.95 * size.points,
        frameon=place == "inside",
        edgecolor="none",
        handlelength=2.4,
        handletextpad=0.5,
        columnspacing=1.1,
        borderpad=0.1,
        handler_map={tuple: HandlerTuple(ndivide=None, pad=0)},
    )
    legend.set_in_layout(place != "inside")
    # Set afterwards, because matplotlib treats a label that starts with "_" as private.
    for text, (label, _) in zip(legend.get_texts(), entries, strict=True):
        text.set(text="\n".join(_wrapped(label, place, size)), color=LIGHT[Ink.TEXT])


def _wrapped(label: str, place: str, size: Size) -> list[str]:
    room = size.letters_across(0.9 * size.points) - _SWATCH_LETTERS
    return textwrap.wrap(label, room if place == "below" else room // 3, max_lines=3) or [""]


def _columns(entries: Entries, size: Size) -> int:
    room = size.letters_across(0.9 * size.points)
    lengths = np.array([len(label) + _SWATCH_LETTERS for label, _ in entries])
    counts = range(2, len(entries) + 1)
    return max((n for n in counts if sum(map(max, np.array_split(lengths, n))) <= room), default=1)
