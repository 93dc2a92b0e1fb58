"""The key above a plot, drawn with the plot's own marks."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, QSize
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from core.figures.plot import Bars, Box, Curve, Mark, Points, Stroke
from gui.theme import theme
from gui.widgets.canvas import Canvas, Frame

_SIZE = 12
_SWATCH = 17


class Legend(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._entries: dict[str, list[Mark]] = {}
        self.setFixedHeight(0)
        theme.changed.connect(self._reflow)

    def set_entries(self, entries: dict[str, list[Mark]]) -> None:
        old, self._entries = self._entries, entries
        if _look(old) != _look(entries):
            self._reflow()

    def sizeHint(self) -> QSize:
        return QSize(100, self.height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._reflow()

    def paintEvent(self, event: QPaintEvent) -> None:
        frame = Frame((0, 1), (-1, 1), _SWATCH * theme.scale, self._line_height())
        with QPainter(self) as painter:
            painter.setFont(theme.font(_SIZE))
            for corner, (label, marks) in zip(self._corners(), self._entries.items(), strict=True):
                painter.resetTransform()
                painter.translate(corner)
                Canvas(painter, frame).draw(_swatch(marks))
                painter.setPen(theme.colour(marks[-1].ink))
                painter.drawText(round(frame.width + 5), round(0.73 * frame.height), label)

    def _line_height(self) -> int:
        return round(18 * theme.scale)

    def _corners(self) -> Iterator[QPoint]:
        metrics, x, y = QFontMetrics(theme.font(_SIZE)), 0, 0
        for label in self._entries:
            width = round(_SWATCH * theme.scale) + 5 + metrics.horizontalAdvance(label)
            if x and x + width > self.width():
                x, y = 0, y + self._line_height()
            yield QPoint(x, y)
            x += width + 12

    def _reflow(self) -> None:
        self.setFixedHeight(
            max((at.y() + self._line_height() for at in self._corners()), default=0)
        )
        self.update()


def _look(entries: dict[str, list[Mark]]) -> list[tuple[object, ...]]:
    return [(label, type(mark), mark.ink) for label, marks in entries.items() for mark in marks]


def _swatch(marks: list[Mark]) -> Iterator[Mark]:
    clouds = list({mark.shape: mark for mark in marks if isinstance(mark, Points)}.values())[:3]
    for index, cloud in enumerate(clouds):
        x = np.array([(index + 0.5) / len(clouds)])
        yield replace(cloud, x=x, y=np.zeros(1), size=min(8, 18 / len(clouds)), opacity=1.0)
    for mark in {type(mark): mark for mark in marks if not isinstance(mark, Points)}.values():
        if isinstance(mark, Stroke) and not isinstance(mark, Box):
            opacity = max(mark.opacity, 0.6)
            style = {
                "ink": mark.ink,
                "width": min(mark.width, 2),
                "dash": mark.dash,
                "opacity": opacity,
            }
            yield Curve(np.array([0, 1]), np.zeros(2), **style)  # type: ignore[arg-type]
        else:
            yield Bars(
                np.array([0.5]),
                np.ones(1),
                1,
                base=-0.5,
                ink=mark.ink,
                opacity=min(mark.opacity, 0.8),
            )
