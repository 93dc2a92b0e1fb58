"""A labelled slider with a typed value, arrow keys, and double-click to reset."""

import math

import numpy as np
from PySide6.QtCore import QPointF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QSlider, QWidget

from core.figures.palette import Ink
from core.settings import Number
from gui.theme import theme
from gui.widgets.layout import column, row
from gui.widgets.numbers import NumberBox
from gui.widgets.text import FittedLabel, describe

_MOST_STOPS = 2000
_LOG_STOPS = 240


def _decimals(step: float) -> int:
    return len(f"{step:.8f}".rstrip("0").partition(".")[2])


def _stops(number: Number) -> np.ndarray:
    """The values that the handle can rest on."""
    if number.log:
        values = [float(f"{v:.2g}") for v in np.geomspace(number.low, number.high, _LOG_STOPS)]
        steps = np.round(np.array(values) / number.step)
    else:
        first, last = math.floor(number.low / number.step), math.ceil(number.high / number.step)
        steps = np.round(np.linspace(first, last, min(last - first + 1, _MOST_STOPS)))
    inside = np.round(steps * number.step, _decimals(number.step)).clip(number.low, number.high)
    # np.unique would import numpy.ma, which delays the first paint.
    return np.array(sorted({*inside.tolist(), number.low, number.high}), float)


class NumberSlider(QWidget):
    edited = Signal(object)
    """The user chose this value. It is an int if the default is."""

    def __init__(self, number: Number, default: float, ink: Ink = Ink.INFERENCE) -> None:
        super().__init__()
        self.number, self.default, self._value = number, default, default
        self.stops = _stops(number)
        self._unit = 100 if number.percent else 1
        centred = ink is Ink.DEPLOYED or number.low < 0
        neutral = 0 if number.low < 0 else default
        self.track = _Track(len(self.stops), self._nearest(neutral) if centred else 0, ink)
        self.box = _TypedValue(number, self._unit)
        self.name = name = f"{number.label}  {number.symbol}".strip()
        label = FittedLabel(name)
        for part in (label, self.track, self.box):
            describe(part, name, f"{number.help}\nDouble-click the slider to reset it.")
        top = row(label, self.box, spacing=2, stretch=[1])
        self.setLayout(column(top, self.track, spacing=0))
        self._display(default)
        self.track.valueChanged.connect(lambda stop: self._choose(self.stops[stop]))
        self.track.reset.connect(lambda: self._choose(self.default))
        self.box.valueChanged.connect(lambda shown: self._choose(round(shown / self._unit, 10)))

    def value(self) -> float:
        return self._value

    def set_value(self, value: float) -> None:
        if value != self._value:
            self._display(value)

    def point_of(self, value: float) -> QPointF:
        """Where on `track` the handle sits for `value`."""
        return self.track.point_of(self._nearest(value))

    def _choose(self, value: float) -> None:
        self._display(round(value) if isinstance(self.default, int) else float(value))
        self.edited.emit(self._value)

    def _display(self, value: float) -> None:
        self._value = value
        for part in (self.track, self.box):
            part.blockSignals(True)
        self.track.setValue(self._nearest(value))
        self.box.setValue(value * self._unit)
        for part in (self.track, self.box):
            part.blockSignals(False)

    def _nearest(self, value: float) -> int:
        return int(np.abs(self.stops - value).argmin())


class _TypedValue(NumberBox):
    def __init__(self, number: Number, unit: int) -> None:
        super().__init__()
        self.setObjectName("typed-value")
        self.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setDecimals(_decimals(number.step * unit))
        self.setRange(number.low * unit, number.high * unit)
        self.setSingleStep(number.step * unit)
        self.setSuffix("%" if number.percent else "")

    def sizeHint(self) -> QSize:
        ends = (self.textFromValue(end) + self.suffix() for end in (self.minimum(), self.maximum()))
        metrics = self.fontMetrics()
        return QSize(
            metrics.horizontalAdvance("0") * max(map(len, ends)) + 16, metrics.height() + 4
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # The wheel scrolls the panel.


class _Track(QSlider):
    """A QSlider, for its keys and accessibility, painted filled from `neutral` to the handle."""

    reset = Signal()

    def __init__(self, stops: int, neutral: int, ink: Ink) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._neutral, self._ink = neutral, ink
        self._grip = 0.0
        self.setRange(0, stops - 1)
        self.setPageStep(max(1, stops // 10))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def sizeHint(self) -> QSize:
        return QSize(100, round(22 * theme.scale))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def point_of(self, stop: int) -> QPointF:
        margin = self.height() / 2
        return QPointF(margin + (self.width() - 2 * margin) * stop / max(self.maximum(), 1), margin)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            miss = event.position().x() - self.point_of(self.value()).x()
            on_handle = abs(miss) < self.height() / 2
            self._grip = miss if on_handle else 0.0
            self.setSliderDown(True)
            if not on_handle:
                self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            x = event.position().x() - self._grip - self.height() / 2
            self.setValue(round(x / (self.width() - self.height()) * self.maximum()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        ink, scale = self._ink if self.isEnabled() else Ink.MUTED, theme.scale
        handle = self.point_of(self.value())
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for shade, start, end in (
                (Ink.FAINT, self.point_of(0), self.point_of(self.maximum())),
                (ink, self.point_of(self._neutral), handle),
            ):
                painter.setPen(QPen(theme.colour(shade), 4 * scale, c=Qt.PenCapStyle.RoundCap))
                painter.drawLine(start, end)
            painter.setPen(QPen(theme.colour(ink), 2 * scale))
            painter.setBrush(theme.colour(ink if self.hasFocus() else Ink.PAPER))
            painter.drawEllipse(handle, 7 * scale, 7 * scale)
