"""The item that paints a live plot's marks."""

from collections import deque
from dataclasses import replace
from itertools import takewhile
from typing import Protocol

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPixmap

from core.figures.palette import Ink
from core.figures.plot import Box, Plot
from gui.theme import theme
from gui.widgets.canvas import Canvas, Frame


class PlotHost(Protocol):
    """The widget that shows the plot."""

    box: pg.ViewBox
    plot: Plot | None
    focused_key: str

    def data_frame(self) -> Frame: ...

    def devicePixelRatioF(self) -> float: ...

    def hasFocus(self) -> bool: ...


class MarksLayer(pg.GraphicsObject):
    """Paints a plot's marks, caching the unchanged ones at the back in a pixmap."""

    def __init__(self, view: PlotHost) -> None:
        super().__init__()
        self._view = view
        self._recent: deque[int] = deque(maxlen=8)
        self._unchanged = 0
        self._pictured = 0
        self._picture = QPixmap()
        self._picture_of: object = None
        self.setParentItem(view.box)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        view.box.sigResized.connect(self._on_new_frame)
        view.box.sigRangeChanged.connect(self._on_new_frame)

    def replace(self, old: Plot | None, new: Plot) -> None:
        pairs = zip(old.marks if old else (), new.marks, strict=False)
        same = sum(1 for _ in takewhile(lambda pair: pair[0].looks_like(pair[1]), pairs))
        if old and same == len(old.marks) == len(new.marks):
            return
        # Cache only the marks that were unchanged over the last few frames.
        self._recent.append(same)
        self._unchanged = min(self._recent) if self._pictured else same
        if same < self._pictured or self._unchanged > self._pictured:
            self._picture_of = None
        self.update()

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self._view.box.size())

    def paint(self, painter: QPainter, *_: object) -> None:
        plot, frame = self._view.plot, self._view.data_frame()
        if plot is None:
            return
        ratio, notes = self._view.devicePixelRatioF(), plot.note_rows()
        if self._picture_of != (subject := (frame, ratio, theme.dark, theme.scale)):
            self._picture_of, self._pictured = subject, self._unchanged
            self._picture = QPixmap(round(frame.width * ratio), round(frame.height * ratio))
            self._picture.setDevicePixelRatio(ratio)
            self._picture.fill(theme.colour(Ink.PAPER))
            with QPainter(self._picture) as still:
                Canvas(still, frame, notes).draw(plot.marks[: self._pictured])
        painter.drawPixmap(0, 0, self._picture)
        Canvas(painter, frame, notes).draw([*plot.marks[self._pictured :], *self._focus_ring(plot)])

    def _focus_ring(self, plot: Plot) -> list[Box]:
        if not self._view.hasFocus():
            return []
        key = self._view.focused_key
        boxes = [
            mark for mark in plot.marks if isinstance(mark, Box) and mark.key and mark.key == key
        ]
        return [replace(box, ink=Ink.TEXT, width=3, dash="dotted", tint=None) for box in boxes[:1]]

    def _on_new_frame(self) -> None:
        self.prepareGeometryChange()
        self.update()
