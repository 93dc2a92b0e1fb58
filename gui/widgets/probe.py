"""What lies under the pointer in a plot."""

import numpy as np
from PySide6.QtCore import QPointF

from core.figures.plot import Band, Bars, Box, Curve, Image, Mark, Plot, Points, Rule
from gui.widgets.canvas import Frame

_REACH = 8
_GRAB = 16


def key_at(plot: Plot, frame: Frame, at: QPointF) -> str:
    """The key of the front box or cloud at a pixel, if any."""
    for mark in reversed(plot.marks):
        if isinstance(mark, Box) and mark.key and frame.rectangle(mark.x, mark.y).contains(at):
            return mark.key
        if isinstance(mark, Points) and mark.key and _nearest(mark, frame, at, _GRAB) is not None:
            return mark.key
    return ""


def reading_at(plot: Plot, frame: Frame, at: QPointF) -> str:
    """The name and value of the front mark at a pixel."""
    readings = (_read(mark, plot, frame, at) for mark in reversed(plot.marks))
    return next(filter(None, readings), "")


def _read(mark: Mark, plot: Plot, frame: Frame, at: QPointF) -> str:
    if isinstance(mark, Box):
        return mark.label if frame.rectangle(mark.x, mark.y).contains(at) else ""
    values = "" if plot.diagram else _values(mark, plot, frame, at)
    return f"{mark.label}\n{values}".strip() if values else ""


def _values(mark: Mark, plot: Plot, frame: Frame, at: QPointF) -> str:
    def pair(x: float, y: float) -> str:
        return f"{plot.x.reading(x)}\n{plot.y.reading(y)}"

    x, y = frame.value_at(at)
    match mark:
        case Points() | Curve() if (index := _nearest(mark, frame, at, _REACH)) is not None:
            return pair(mark.x[index], mark.y[index])
        case Rule(vertical=True) if abs(frame.left(mark.at) - at.x()) < _REACH / 2:
            return plot.x.reading(mark.at)
        case Rule(vertical=False) if abs(frame.top(mark.at) - at.y()) < _REACH / 2:
            return plot.y.reading(mark.at)
        case Bars() if len(mark.at):
            along, across = (y, x) if mark.horizontal else (x, y)
            index = int(np.abs(mark.at - along).argmin())
            centre, end = mark.at[index], mark.base + mark.length[index]
            if (
                abs(centre - along) <= mark.thickness / 2
                and (across - mark.base) * (end - across) > 0
            ):
                return pair(end, centre) if mark.horizontal else pair(centre, end)
        case Band() if len(mark.x) and mark.x.min() <= x <= mark.x.max():
            index = int(np.abs(mark.x - x).argmin())
            low, high = mark.low[index], mark.high[index]
            if low <= y <= high:
                return f"{pair(mark.x[index], low)} to {plot.y.describe(high)}"
        case Image() if mark.x[0] < x < mark.x[1] and mark.y[0] < y < mark.y[1]:
            rows, columns = mark.values.shape
            cell = int(np.interp(y, mark.y, (0, rows))), int(np.interp(x, mark.x, (0, columns)))
            if np.isfinite(value := mark.values[cell]):
                return f"{value:.3g}\n{pair(x, y)}"
    return ""


def _nearest(mark: Points | Curve, frame: Frame, at: QPointF, reach: float) -> int | None:
    left, top = frame.pixels(mark.x, mark.y)
    distance = np.nan_to_num(np.hypot(left - at.x(), top - at.y()), nan=np.inf)
    return int(distance.argmin()) if (distance < reach).any() else None
