"""Large figures and verdict badges."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.layout import column
from gui.widgets.text import FittedLabel, Label


class Figure(QWidget):
    """A large number over a note that says what it is."""

    def __init__(self, note: str, ink: Ink, size: float = 26) -> None:
        super().__init__()
        self.value = FittedLabel("–", size=size, bold=True, ink=ink)
        self.note = FittedLabel(note, size=12, ink=ink)
        self.setLayout(column(self.value, self.note, spacing=0))


class Badge(Label):
    """A verdict on a tinted pill."""

    def __init__(self) -> None:
        super().__init__(size=12, bold=True, ink=Ink.MUTED)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def say(self, alarm: bool | None) -> None:
        """Show Alarm or Quiet, or "…" for None while the test is running."""
        self.setText({True: "Alarm", False: "Quiet", None: "…"}[alarm])
        self.set_ink(Ink.ALARM if alarm else Ink.MUTED)

    def sizeHint(self) -> QSize:
        metrics = QFontMetrics(self.font())
        return QSize(metrics.horizontalAdvance("Alarm") + 22, metrics.height() + 7)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.tint(self._ink, 0.13))
            pill = QRectF(self.rect()).adjusted(0, 1, 0, -1)
            painter.drawRoundedRect(pill, pill.height() / 2, pill.height() / 2)
            painter.setPen(theme.colour(self._ink))
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self.text())
