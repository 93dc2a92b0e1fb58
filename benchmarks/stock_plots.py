"""The same marks as stock pyqtgraph items, with no app around them."""

import time
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QGraphicsItem, QGraphicsRectItem

from core.figures import plot as marks
from core.figures.palette import LIGHT
from core.figures.plot import Mark, Plot


def repaint_times(plots: Sequence[Plot], size: tuple[int, int], frames: int = 100) -> list[float]:
    """Seconds to repaint the items, with no computing and no change of data."""
    window = pg.GraphicsLayoutWidget(size=size)
    window.setAntialiasing(True)
    for index, plot in enumerate(plots):
        axes = (
            window.addPlot(1, index - 1) if index else window.addPlot(0, 0, colspan=len(plots) - 1)
        )
        axes.setRange(xRange=plot.x.range, yRange=plot.y.range, padding=0)
        for mark in plot.marks:
            axes.addItem(_item(mark))
    window.ci.layout.setRowStretchFactor(0, 2)
    window.show()
    assert QTest.qWaitForWindowExposed(window)
    times = []
    for _ in range(frames + 10):
        QApplication.processEvents()
        started = time.perf_counter()
        window.viewport().repaint()
        times.append(time.perf_counter() - started)
    window.close()
    return times[10:]


def _item(mark: Mark) -> QGraphicsItem:
    colour = pg.mkColor(LIGHT[mark.ink])
    colour.setAlphaF(mark.opacity)
    pen = pg.mkPen(
        colour, width=getattr(mark, "width", 1), dash=getattr(mark, "pattern", None) or None
    )
    match mark:
        case marks.Curve():
            return pg.PlotCurveItem(mark.x, mark.y, pen=pen, connect="finite", antialias=True)
        case marks.Points():
            return pg.ScatterPlotItem(mark.x, mark.y, pen=None, brush=colour, size=mark.size)
        case marks.Band():
            edges = (pg.PlotCurveItem(mark.x, edge + 0 * mark.x) for edge in (mark.low, mark.high))
            return pg.FillBetweenItem(*edges, brush=colour)
        case marks.Bars():
            x, y, width, height = mark.rectangles().T
            return pg.BarGraphItem(x0=x, y0=y, width=width, height=height, brush=colour)
        case marks.Image():
            area = mark.x[0], mark.y[0], mark.x[1] - mark.x[0], mark.y[1] - mark.y[0]
            return pg.ImageItem(mark.strength().T, rect=area)
        case marks.Rule():
            return pg.InfiniteLine(mark.at, 90 * mark.vertical, pen)
        case marks.Arrow():
            return pg.PlotCurveItem(
                *map(list, zip(mark.start, mark.end, strict=True)), pen=pen, antialias=True
            )
        case marks.Box():
            box = QGraphicsRectItem(
                mark.x[0], mark.y[0], mark.x[1] - mark.x[0], mark.y[1] - mark.y[0]
            )
            box.setPen(pen)
            return box
        case marks.Text():
            text = pg.TextItem(mark.text, colour)
            text.setPos(mark.x, mark.y)
            return text
    raise TypeError(mark)
