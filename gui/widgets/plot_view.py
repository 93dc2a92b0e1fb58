"""A live plot: pyqtgraph's axes, zoom and pan around our marks."""

from operator import attrgetter
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QShowEvent
from PySide6.QtWidgets import QToolTip

from core.figures.palette import Ink
from core.figures.plot import Box, Plot
from gui.theme import theme
from gui.widgets.canvas import Frame
from gui.widgets.marks_layer import MarksLayer
from gui.widgets.probe import key_at, reading_at
from gui.widgets.scale import Scale
from gui.widgets.text import plain_tip

_Key = Qt.Key
_ARROWS = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, 1),
    _Key.Key_Down: (0, -1),
}
_ZOOMS = {_Key.Key_Plus: 0.8, _Key.Key_Equal: 0.8, _Key.Key_Minus: 1.25}
_DEEPEST_ZOOM = 200
_WIDEST_ZOOM = 20
_BRUSH_STEP = 8
_frame_of = attrgetter("name", "x", "y", "diagram", "equal_scales")


class PlotView(pg.GraphicsView):
    clicked = Signal(float, float)
    """A click away from any mark that has a key, at (x, y) in data units."""
    picked = Signal(str)
    """A click on the mark with this key, or Enter on it."""
    grabbed = Signal(str)
    dragged = Signal(str, float, float)
    """The key, and how far it has moved since it was grabbed, in data units."""
    dropped = Signal()
    brushed = Signal(float, float)
    """While `brushing`: each place that the pressed mouse passes, or the middle on Space."""

    def __init__(self) -> None:
        super().__init__(background=None)
        self.plot: Plot | None = None
        self.focused_key = ""
        self.brushing = False
        self._zoomed = False
        self._styled: tuple[bool, float] | None = None
        self.box = _ViewBox(self)
        self._scales = {"bottom": Scale("bottom"), "left": Scale("left")}
        self._layer = MarksLayer(self)
        grid = pg.GraphicsLayout()
        grid.setSpacing(0)
        grid.addItem(self._scales["left"], 0, 0)
        grid.addItem(self.box, 0, 1)
        grid.addItem(self._scales["bottom"], 1, 1)
        for scale in self._scales.values():
            scale.linkToView(self.box)
        self.setCentralItem(grid)
        self._grid = grid
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Plot")
        self.setMinimumSize(120, 80)
        self.box.sigRangeChangedManually.connect(self._on_zoom)
        self.box.sigResized.connect(self._fit)
        theme.changed.connect(self._follow_theme)
        self._restyle()

    def set_plot(self, plot: Plot) -> None:
        old, self.plot = self.plot, plot
        if old is None or _frame_of(old) != _frame_of(plot):
            self._zoomed &= old is not None and old.name == plot.name
            self._restyle()
        self._layer.replace(old, plot)

    def data_frame(self) -> Frame:
        x, y = self.box.viewRange()
        diagram = self.plot is not None and self.plot.diagram
        return Frame(
            tuple(x), tuple(y), max(self.box.width(), 1), max(self.box.height(), 1), diagram
        )

    def pixel_of(self, x: float, y: float) -> QPointF:
        """Where in this widget a data point is."""
        return self.data_frame().point(x, y) + self.box.scenePos()

    def reset_zoom(self) -> None:
        self._zoomed = False
        self._fit()

    def key_under(self, at: QPointF) -> str:
        return key_at(self.plot, self.data_frame(), at) if self.plot else ""

    def _on_zoom(self) -> None:
        self._zoomed = True

    def _fit(self) -> None:
        if self.plot is None or self._zoomed:
            return
        (left, right), (bottom, top) = self.plot.x.range, self.plot.y.range
        area = QRectF(left, bottom, (right - left) or 1, (top - bottom) or 1)
        self.box.setLimits(
            minXRange=area.width() / _DEEPEST_ZOOM,
            minYRange=area.height() / _DEEPEST_ZOOM,
            maxXRange=None if self.plot.diagram else area.width() * _WIDEST_ZOOM,
            maxYRange=None if self.plot.diagram else area.height() * _WIDEST_ZOOM,
        )
        self.box.setRange(area, padding=0)

    def _follow_theme(self) -> None:
        """Restyle if visible. A hidden view is restyled in `showEvent`."""
        if self.isVisible() and self._styled != (theme.dark, theme.scale):
            self._restyle()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow_theme()

    def _restyle(self) -> None:
        self._styled = theme.dark, theme.scale
        self.setBackground(theme.colour(Ink.PAPER))
        plot = self.plot
        hidden = plot is None or plot.diagram
        self._scales["bottom"].show_axis(None if hidden or not plot else plot.x)
        self._scales["left"].show_axis(None if hidden or not plot else plot.y)
        self._grid.layout.setContentsMargins(0, 7, 2 if hidden else 17 * theme.scale, 2)
        self.box.setAspectLocked(plot is not None and (plot.diagram or plot.equal_scales))
        self._fit()
        self._layer.update()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.plot:
            at = QPointF(event.pos()) - self.box.scenePos()
            reading = reading_at(self.plot, self.data_frame(), at)
            QToolTip.showText(event.globalPos(), plain_tip(reading), self)
            return True
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() == Qt.MouseButton.NoButton:
            key = self.key_under(event.position() - self.box.scenePos())
            shape = Qt.CursorShape.PointingHandCursor if key else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(Qt.CursorShape.CrossCursor if self.brushing else shape)
        super().mouseMoveEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """+, − and 0 zoom. Arrows pan or, without Shift, go through the boxes; Enter picks one."""
        key = _Key(event.key())
        marks = self.plot.marks if self.plot else ()
        boxes = list(
            dict.fromkeys(mark.key for mark in marks if isinstance(mark, Box) and mark.key)
        )
        if key in _ZOOMS:
            self._zoomed = True
            self.box.scaleBy((_ZOOMS[key], _ZOOMS[key]))
        elif key == _Key.Key_Space and self.brushing:
            self.brushed.emit(*self.box.viewRect().center().toTuple())
        elif key == _Key.Key_0:
            self.reset_zoom()
        elif key in _ARROWS and boxes and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            right, up = _ARROWS[key]
            index = boxes.index(self.focused_key) + right - up if self.focused_key in boxes else 0
            self.focused_key = boxes[index % len(boxes)]
            self._layer.update()
        elif key in _ARROWS:
            self._zoomed, area = True, self.box.viewRect()
            right, up = _ARROWS[key]
            self.box.translateBy(x=right * area.width() / 10, y=up * area.height() / 10)
        elif key in (_Key.Key_Return, _Key.Key_Enter) and self.focused_key in boxes:
            self.picked.emit(self.focused_key)
        else:
            event.ignore()


class _ViewBox(pg.ViewBox):
    def __init__(self, view: PlotView) -> None:
        super().__init__(enableMenu=False, defaultPadding=0)
        self._view, self._held = view, ""
        self.disableAutoRange()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        event.accept()
        if self._view.brushing:
            self._view.brushed.emit(*self._view.data_frame().value_at(event.pos()))
        elif event.double():
            self._view.reset_zoom()
        elif key := self._view.key_under(event.pos()):
            self._view.picked.emit(key)
        else:
            self._view.clicked.emit(*self._view.data_frame().value_at(event.pos()))

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if self._view.brushing and event.button() == Qt.MouseButton.LeftButton and axis is None:
            event.accept()
            start, end = event.buttonDownPos() if event.isStart() else event.lastPos(), event.pos()
            steps = 1 + int((end - start).length() / _BRUSH_STEP)  # A quick hand leaves no gaps.
            for step in range(0 if event.isStart() else 1, steps + 1):
                at = start + (end - start) * (step / steps)
                self._view.brushed.emit(*self._view.data_frame().value_at(at))
            return
        if event.isStart():
            grabbing = event.button() == Qt.MouseButton.LeftButton and axis is None
            self._held = self._view.key_under(event.buttonDownPos()) if grabbing else ""
            if self._held:
                self._view.grabbed.emit(self._held)
        if self._held:
            event.accept()
            moved = self.mapToView(event.pos()) - self.mapToView(event.buttonDownPos())
            self._view.dragged.emit(self._held, moved.x(), moved.y())
            if event.isFinish():
                self._view.dropped.emit()
        else:
            super().mouseDragEvent(event, axis)
