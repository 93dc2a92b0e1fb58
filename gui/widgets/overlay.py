"""Widgets that paint over another one."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.parts import lineage_of

_LARGER_THAN_ANY_SCREEN = QSize(16000, 16000)


class Overlay(QWidget):
    """Paints over a widget, and lets the mouse through."""

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self.resize(_LARGER_THAN_ANY_SCREEN)  # The parent clips it, so it never needs resizing.

    def cover(self, covering: bool) -> None:
        if covering:
            self.raise_()
        self.setVisible(covering)


class Veil(Overlay):
    """Dims a widget, to say that what it shows is out of date."""

    def paintEvent(self, event: QPaintEvent) -> None:
        covered = self.parentWidget()
        assert covered is not None
        with QPainter(self) as painter:
            painter.fillRect(covered.rect().adjusted(3, 3, -3, -3), theme.colour(Ink.PAPER, 0.55))


def is_dimmed(widget: QWidget) -> bool:
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    veils = (
        veil for each in lineage_of(widget) for veil in each.findChildren(Veil, options=direct)
    )
    return any(veil.isVisible() for veil in veils)
