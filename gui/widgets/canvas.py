"""Paints marks with Qt."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pyqtgraph as pg
from pyqtgraph.graphicsItems.ScatterPlotItem import renderSymbol
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPixmap, QPolygonF

from core.figures import plot as marks
from core.figures.palette import Ink
from core.figures.plot import Mark, Range
from gui.theme import font_of, theme

_FAR = 3e4
"""Pixels. Qt's rasteriser overflows beyond this."""
_PIECE = 12
"""Points per polyline. Qt's time to stroke a thick, jagged path is quadratic in its length."""
_SYMBOLS = {
    "circle": "o",
    "ring": "o",
    "triangle": "t1",
    "square": "s",
    "diamond": "d",
    "cross": "x",
}
_ANCHORS = {"left": 0.0, "center": 0.5, "right": 1.0}


@dataclass(frozen=True)
class Frame:
    """The visible ranges of a plot, and the pixels that they fill."""

    x: Range
    y: Range
    width: float
    height: float
    diagram: bool = False

    @property
    def unit(self) -> float:
        """Pixels per unit of a mark's size or width."""
        return self.width / (self.x[1] - self.x[0]) if self.diagram else theme.scale

    def left(self, x: Any) -> Any:
        return (x - self.x[0]) * (self.width / (self.x[1] - self.x[0]))

    def top(self, y: Any) -> Any:
        return (self.y[1] - y) * (self.height / (self.y[1] - self.y[0]))

    def point(self, x: float, y: float) -> QPointF:
        return QPointF(self.left(x), self.top(y))

    def value_at(self, at: QPointF) -> tuple[float, float]:
        x = self.x[0] + at.x() / self.width * (self.x[1] - self.x[0])
        return x, self.y[1] - at.y() / self.height * (self.y[1] - self.y[0])

    def pixels(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        left, top = self.left(np.asarray(x, float)), self.top(np.asarray(y, float))
        return left.clip(-_FAR, _FAR), top.clip(-_FAR, _FAR)

    def rectangle(self, x: Range, y: Range) -> QRectF:
        return QRectF(self.point(x[0], y[1]), self.point(x[1], y[0])).normalized()


@dataclass(frozen=True)
class Canvas:
    painter: QPainter
    frame: Frame
    note_rows: Mapping[Mark, int] = field(default_factory=dict)

    def draw(self, drawn: Iterable[Mark]) -> None:
        for mark in drawn:
            self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            getattr(self, f"_{type(mark).__name__.lower()}")(mark)

    def _pen(self, stroke: marks.Stroke) -> QPen:
        boldness = theme.scale  # On a projector, lines need to grow more than type does.
        pen = QPen(
            theme.colour(stroke.ink, stroke.opacity), stroke.width * self.frame.unit * boldness
        )
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        if stroke.pattern:
            pen.setDashPattern(list(stroke.pattern))
        return pen

    def _curve(self, curve: marks.Curve) -> None:
        pen, (x, y) = self._pen(curve), self.frame.pixels(curve.x, curve.y)
        if curve.pattern:
            self._dashes(x, y, pen)
            return
        in_pieces = curve.opacity == 1 and pen.widthF() > 1
        if in_pieces:
            pen.setCapStyle(Qt.PenCapStyle.RoundCap)
        self.painter.setPen(pen)
        for run in _runs(np.isfinite(x + y), _PIECE if in_pieces else len(x)):
            self.painter.drawPolyline(_polygon(x[run], y[run]))

    def _dashes(self, x: np.ndarray, y: np.ndarray, pen: QPen) -> None:
        """Each dash as a straight line, which is many times faster than Qt's own dashing."""
        steps = np.cumsum([0, *pen.dashPattern()]) * max(1, pen.widthF())
        pen.setStyle(Qt.PenStyle.SolidLine)
        self.painter.setPen(pen)
        for run in _runs(np.isfinite(x + y), len(x)):
            along = np.r_[0, np.hypot(np.diff(x[run]), np.diff(y[run])).cumsum()]
            ends = (np.arange(0, along[-1], steps[-1])[:, None] + steps[:-1]).reshape(-1, 2)
            left, top = np.interp(ends, along, x[run]), np.interp(ends, along, y[run])
            seen = (np.abs(left - self.frame.width / 2).min(1) < self.frame.width / 2 + 2) & (
                np.abs(top - self.frame.height / 2).min(1) < self.frame.height / 2 + 2
            )
            for line in np.column_stack([left, top])[seen][:, [0, 2, 1, 3]].tolist():
                self.painter.drawLine(QLineF(*line))

    def _rule(self, rule: marks.Rule) -> None:
        frame = self.frame
        self.painter.setPen(self._pen(rule))
        colour, size = theme.colour(rule.ink), 11.5 * frame.unit
        if rule.vertical:
            x = frame.left(rule.at)
            self.painter.drawLine(QLineF(x, 0, x, frame.height))
            side = 1.0 if x > frame.width / 2 else 0.0
            at = QPointF(x + 5 - 10 * side, size * (0.8 + 1.3 * self.note_rows.get(rule, 0)))
        else:
            y = frame.top(rule.at)
            self.painter.drawLine(QLineF(0, y, frame.width, y))
            side, at = 1.0, QPointF(frame.width - 4, y - 0.8 * size * (1 if y > 2 * size else -1))
        if rule.note:
            self.painter.setFont(font_of(round(size), False))
            width = self.painter.fontMetrics().horizontalAdvance(rule.note)
            behind = QRectF(at.x() - side * width - 2, at.y() - 0.6 * size, width + 4, 1.2 * size)
            self.painter.fillRect(behind, theme.colour(Ink.PAPER, 0.8))
            self._write(rule.note, at, side, colour, size)

    def _arrow(self, arrow: marks.Arrow) -> None:
        *bends, tip = (self.frame.point(*at) for at in (arrow.start, *arrow.via, arrow.end))
        back = QLineF(tip, bends[-1])
        back.setLength(arrow.head * self.frame.unit)
        across = QPointF(-back.dy(), back.dx()) * 0.4
        pen = self._pen(arrow)
        self.painter.setPen(pen)
        self.painter.drawPolyline([*bends, back.p2()])
        self._fill(QPolygonF([tip, back.p2() + across, back.p2() - across]), pen.color())

    def _points(self, points: marks.Points) -> None:
        ratio = self.painter.device().devicePixelRatioF()
        size = min(round(points.size * self.frame.unit, 1), 200)
        rgba = theme.colour(points.ink, points.opacity).rgba()
        stamp = _stamp(points.shape, points.hollow or points.shape == "ring", size, rgba, ratio)
        x, y = self.frame.pixels(points.x, points.y)
        seen = (
            (x > -size)
            & (x < self.frame.width + size)
            & (y > -size)
            & (y < self.frame.height + size)
        )
        half = stamp.width() / ratio / 2
        for corner in _polygon(x[seen] - half, y[seen] - half).toList():
            self.painter.drawPixmap(corner, stamp)

    def _band(self, band: marks.Band) -> None:
        x, (low, high) = self.frame.pixels(band.x, np.array([band.low, band.high]))
        for run in _runs(np.isfinite(x + low + high), len(x)):
            sides = (x, x), (low, high)
            around = (np.concatenate([out[run], back[run][::-1]]) for out, back in sides)
            self._fill(_polygon(*around), theme.colour(band.ink, band.opacity))

    def _bars(self, bars: marks.Bars) -> None:
        colour = theme.colour(bars.ink, bars.opacity)
        for x, y, width, height in np.nan_to_num(bars.rectangles()).tolist():
            if width and height:
                self.painter.fillRect(self.frame.rectangle((x, x + width), (y, y + height)), colour)

    def _image(self, image: marks.Image) -> None:
        alpha = (255 * image.strength()[::-1]).astype(np.uint32)
        pixels = np.ascontiguousarray(alpha << 24 | theme.colour(image.ink, 0).rgba())
        picture = QImage(pixels.data, pixels.shape[1], pixels.shape[0], QImage.Format.Format_ARGB32)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, image.smooth)
        self.painter.drawImage(self.frame.rectangle(image.x, image.y), picture)

    def _box(self, box: marks.Box) -> None:
        radius = box.radius * self.frame.unit
        self.painter.setPen(self._pen(box) if box.width else QPen(Qt.PenStyle.NoPen))
        self.painter.setBrush(
            Qt.BrushStyle.NoBrush if box.tint is None else theme.tint(box.ink, box.tint)
        )
        self.painter.drawRoundedRect(self.frame.rectangle(box.x, box.y), radius, radius)

    def _text(self, text: marks.Text) -> None:
        at, colour = self.frame.point(text.x, text.y), theme.colour(text.ink, text.opacity)
        self._write(
            text.text, at, _ANCHORS[text.align], colour, text.size * self.frame.unit, text.bold
        )

    def _write(
        self, text: str, at: QPointF, anchor: float, colour: QColor, size: float, bold: bool = False
    ) -> None:
        if size >= 3:
            self.painter.setFont(font_of(min(round(size), 400), bold))
            self.painter.setPen(colour)
            width = self.painter.fontMetrics().horizontalAdvance(text) if anchor else 0
            self.painter.drawText(at + QPointF(-anchor * width, 0.36 * size), text)

    def _fill(self, outline: QPolygonF, colour: QColor) -> None:
        path = QPainterPath()
        path.addPolygon(outline)
        self.painter.fillPath(path, colour)


def _polygon(x: np.ndarray, y: np.ndarray) -> QPolygonF:
    return pg.functions.arrayToQPolygonF(x, y) if len(x) else QPolygonF()


def _runs(drawn: np.ndarray, longest: int) -> Iterator[slice]:
    """Slices of consecutive True values, cut every `longest` steps. Pieces share end points."""
    padded = np.concatenate([[False], drawn, [False]])
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        for first in range(start, stop - 1, longest):
            yield slice(first, min(first + longest + 1, stop))


@lru_cache(maxsize=256)
def _stamp(shape: marks.Shape, hollow: bool, size: float, rgba: int, ratio: float) -> QPixmap:
    colour = QColor.fromRgba(rgba)
    pen = pg.mkPen(colour, width=1.4 * ratio) if hollow else pg.mkPen(None)
    brush = pg.mkBrush(None if hollow else colour)
    return QPixmap.fromImage(renderSymbol(_SYMBOLS[shape], size, pen, brush, dpr=ratio))
