"""Cards, rows, columns, buttons and folding sections."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from core.figures.palette import Ink
from gui.theme import theme
from gui.widgets.parts import lineage_of
from gui.widgets.text import Heading, describe

GAP = 10
_LARGER_THAN_ANY_SCREEN = QSize(16000, 16000)

Item = QWidget | QLayout | None
"""None is a stretch."""


def row(*items: Item, spacing: int = 8) -> QBoxLayout:
    return _filled(QHBoxLayout(), items, spacing)


def column(*items: Item, spacing: int = 8) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing)


def _filled(layout: QBoxLayout, items: tuple[Item, ...], spacing: int) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolled(layout: QLayout) -> QScrollArea:
    content = holder(layout)
    content.setObjectName("scrolled")
    area = QScrollArea(widgetResizable=True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def button(
    text: str, action: Callable[[], object], *, help: str = "", primary: bool = False
) -> QPushButton:
    widget = QPushButton(text.replace("&", "&&"))
    widget.setProperty("primary", primary)
    widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    widget.setAutoDefault(False)
    describe(widget, text, help)
    widget.clicked.connect(lambda: action())
    return widget


class Card(QFrame):
    def __init__(self, heading: str = "", *items: Item) -> None:
        super().__init__()
        self.body = column(*([Heading(heading)] if heading else []), *items)
        self.body.setContentsMargins(14, 12, 14, 12)
        self.setLayout(self.body)


class Section(QWidget):
    """Controls under a heading. A folded section opens on a click."""

    def __init__(self, title: str, *items: Item, folded: bool = False) -> None:
        super().__init__()
        self.body = column(*items, spacing=6)
        self.body.setContentsMargins(0, 2, 0, 10)
        content = holder(self.body)
        self.fold = _Fold(title) if folded else None
        self.setLayout(column(self.fold or Heading(title), content, spacing=0 if folded else 4))
        if self.fold:
            content.hide()
            self.fold.toggled.connect(content.setVisible)


class _Fold(QAbstractButton):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setText(title)
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().height() + 16)

    def paintEvent(self, event: QPaintEvent) -> None:
        ink = Ink.INFERENCE if self.hasFocus() else Ink.TEXT if self.isChecked() else Ink.MUTED
        chevron = [(1, -2), (5, 2), (9, -2)] if self.isChecked() else [(3, -4), (7, 0), (3, 4)]
        with QPainter(self) as painter:
            painter.fillRect(0, 0, self.width(), 1, theme.colour(Ink.FAINT))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour(ink), 1.4))
            painter.drawPolyline([QPointF(x, y + self.height() / 2) for x, y in chevron])
            painter.setFont(theme.font(bold=self.hasFocus()))
            room = self.rect().adjusted(18, 0, 0, 0)
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, self.text())


class Overlay(QWidget):
    """Paints over a widget, and lets the mouse through."""

    def __init__(self, covered: QWidget) -> None:
        super().__init__(covered)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        self.resize(_LARGER_THAN_ANY_SCREEN)  # The parent clips it, so it never needs resizing.

    def cover(self, covering: bool) -> None:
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


def discard(widget: QWidget) -> None:
    """Hidden first: a widget that was about to appear would flash up as a window of its own."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()
