"""An axis of a live plot, with the same ticks as its export."""

import html

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetrics

from core.figures.palette import Ink
from core.figures.plot import Axis
from gui.theme import theme


class Scale(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side, maxTickLength=4)
        self._axis: Axis | None = None
        self._look: object = None
        self.enableAutoSIPrefix(False)
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 1.0)], tickAlpha=255)

    def show_axis(self, axis: Axis | None) -> None:
        self._axis, self.picture = axis, None
        self.setVisible(axis is not None)
        metrics, upright = QFontMetrics(theme.font(11.5)), self.orientation == "left"
        texts = [text for _, text in axis.marked(axis.range, 6)] if axis else []
        ticks = (
            max(map(metrics.horizontalAdvance, texts), default=0) if upright else metrics.height()
        )
        label = axis.label if axis else ""
        gap = 12 if upright else 5
        room = (ticks + gap if texts else gap) + (metrics.height() if label else 0) if axis else 0
        if self._look != (look := (label, room, theme.dark, theme.scale)):
            self._look = look
            self.setPen(theme.tint(Ink.MUTED, 0.45))
            self.setTextPen(theme.colour(Ink.MUTED))
            self.setTickFont(theme.font(11.5))
            self.label.setFont(theme.font(12))
            self.setLabel(html.escape(label), color=theme.palette[Ink.MUTED])
            (self.setWidth if upright else self.setHeight)(room)
        self.update()

    def boundingRect(self) -> QRectF:
        """Wider than pyqtgraph's, which drops the tick labels at either end."""
        overhang = 0 if self.orientation == "left" else 20
        return super().boundingRect().adjusted(-overhang, 0, overhang, 0)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[float, list[float]]]:
        spacing = (30 if self.orientation == "left" else 48) * theme.scale
        marked = self._axis.marked((low, high), int(pixels / spacing)) if self._axis else []
        self._texts = dict(marked)
        return [(1.0, list(self._texts))]

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        return [self._texts[value] for value in values]
