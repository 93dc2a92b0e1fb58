"""Pieces that plots of several pages are made of."""

from collections.abc import Iterable

import numpy as np

from core.figures.palette import Ink
from core.figures.plot import Axis, Bars, Plot, Text


def row_axis(labels: Iterable[str], every: int = 1) -> Axis:
    """The y axis for horizontal bars, top to bottom: row k is at height −k."""
    ticks = tuple((-float(row), label) for row, label in enumerate(labels))
    return Axis("", (0.4 - len(ticks), 0.6), ticks=ticks[::every])


def row_bar(row: int, length: float, ink: Ink, base: float = 0.0) -> Bars:
    return Bars(np.array([-row]), np.array([length]), 0.68, base=base, horizontal=True, ink=ink)


def notice(name: str, title: str, sentence: str) -> Plot:
    """An empty plot with a sentence that says why the real one cannot be drawn."""
    blank = Axis("", (0, 1), ticks=())
    return Plot(name, title, blank, blank, [Text(0.5, 0.5, sentence, ink=Ink.MUTED)])
