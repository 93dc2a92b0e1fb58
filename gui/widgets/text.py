"""Labels that always show text as it is, never as markup."""

import html
from typing import ClassVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from core.figures.palette import Ink
from gui.theme import BODY_SIZE, theme


def plain_tip(text: str) -> str:
    """The text as tooltip HTML: escaped, and in a paragraph so that it wraps."""
    return f'<p style="white-space:pre-wrap">{html.escape(text)}</p>' if text else ""


def describe(widget: QWidget, name: str, help: str = "") -> None:
    """Name a control for screen readers, and give it a tooltip."""
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(plain_tip(help))


class Label(QLabel):
    def __init__(
        self,
        text: str = "",
        *,
        size: float = BODY_SIZE,
        bold: bool = False,
        ink: Ink = Ink.TEXT,
        wrap: bool = False,
    ) -> None:
        super().__init__(text)
        self._size, self._bold, self._ink = size, bold, ink
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self._restyle()
        theme.changed.connect(self._restyle)

    def set_ink(self, ink: Ink) -> None:
        if ink is not self._ink:
            self._ink = ink
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        wrapping = Qt.TextFlag.TextWordWrap.value if self.wordWrap() else 0
        self._write(self.text(), self.font(), self.alignment().value | wrapping)

    def _write(self, text: str, font: QFont, flags: int) -> None:
        # A style sheet overrides palettes, so the ink is applied here.
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(theme.colour(self._ink))
            painter.drawText(self.contentsRect(), flags, text)

    def _restyle(self) -> None:
        self.setFont(theme.font(self._size, self._bold))


class Heading(Label):
    """The small capitals above a group."""

    def __init__(self, text: str) -> None:
        # Greek letters are symbols, and keep their case.
        capitals = "".join(letter.upper() if letter.isascii() else letter for letter in text)
        super().__init__(capitals, size=11, bold=True, ink=Ink.MUTED, wrap=True)


class FittedLabel(Label):
    """Keeps its height whatever it says, so that live text never moves the plots around it.

    Long text is set smaller, and only then cut short.
    """

    SHRINKING: ClassVar = (1.0, 0.93, 0.86, 0.8)

    def __init__(
        self,
        text: str = "",
        *,
        size: float = BODY_SIZE,
        bold: bool = False,
        ink: Ink = Ink.TEXT,
        lines: int = 1,
    ) -> None:
        self._lines = lines
        super().__init__(text, size=size, bold=bold, ink=ink)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)

    def set_lines(self, lines: int) -> None:
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(40, self._lines * self.fontMetrics().lineSpacing() + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        flags = self.alignment().value | Qt.TextFlag.TextWordWrap.value
        text, font = self.text(), self._largest_font(flags)
        tip = "" if font else plain_tip(text)
        if font is None:
            font = theme.font(self._size * self.SHRINKING[-1], self._bold)
            room = int(self.width() * (self._lines - 0.2) if self._lines > 1 else self.width())
            text = QFontMetrics(font).elidedText(
                " ".join(text.split()), Qt.TextElideMode.ElideRight, room
            )
        if not self.accessibleDescription():
            self.setToolTip(tip)
        self._write(text, font, flags)

    def _largest_font(self, flags: int) -> QFont | None:
        for share in self.SHRINKING:
            font = theme.font(self._size * share, self._bold)
            needed = QFontMetrics(font).boundingRect(self.rect(), flags, self.text())
            if needed.height() <= self.height() and needed.width() <= self.width():
                return font
        return None
