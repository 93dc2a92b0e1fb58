"""Cards, rows, columns, buttons and folding sections."""

from collections.abc import Callable, Sequence
from functools import partial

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

Item = QWidget | QLayout | None
"""None is a stretch."""


def _laid_out(
    kind: type[QHBoxLayout | QVBoxLayout],
    *items: Item,
    spacing: int = 8,
    stretch: Sequence[int] = (),
    margins: tuple[int, int, int, int] = (0, 0, 0, 0),
) -> QBoxLayout:
    layout = kind()
    layout.setContentsMargins(*margins)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    share_out(layout, stretch)
    return layout


row, column = partial(_laid_out, QHBoxLayout), partial(_laid_out, QVBoxLayout)


def share_out(layout: QBoxLayout, shares: Sequence[int]) -> None:
    """Set the stretch factors of the layout's first items."""
    for place, share in enumerate(shares):
        layout.setStretch(place, share)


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
        self.body = column(
            *([Heading(heading)] if heading else []), *items, margins=(14, 12, 14, 12)
        )
        self.setLayout(self.body)


class Section(QWidget):
    """Controls under a heading. A folded section opens on a click."""

    def __init__(self, title: str, *items: Item, folded: bool = False) -> None:
        super().__init__()
        self.body = column(*items, spacing=6, margins=(0, 2, 0, 10))
        content = _FoldedAway() if folded else QWidget()
        content.setLayout(self.body)
        self.fold = _Fold(title) if folded else None
        self.setLayout(column(self.fold or Heading(title), content, spacing=0 if folded else 4))
        if self.fold:
            content.hide()
            self.fold.toggled.connect(content.setVisible)


class _FoldedAway(QWidget):
    """The content of a folding section. `is_within_reach` recognises it by this type."""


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


def is_within_reach(widget: QWidget) -> bool:
    """Whether it is on show, or would be if its sections were unfolded."""
    hidden = (each for each in lineage_of(widget) if each.isHidden())
    return all(isinstance(each, _FoldedAway) for each in hidden)


def discard(widget: QWidget) -> None:
    """Delete a widget. It is hidden first, or without a parent it could flash up as a window."""
    widget.hide()
    widget.setParent(None)
    widget.deleteLater()
