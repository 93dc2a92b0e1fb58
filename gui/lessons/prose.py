"""Running text whose glossary terms can be hovered and clicked."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QLabel, QToolTip

from core.figures.palette import Ink
from core.lessons.glossary import glossary, pieces
from gui.lessons.glossary import Explanation
from gui.theme import theme
from gui.widgets.text import plain_tip

READING_SIZE = 14.5


class Prose(QLabel):
    def __init__(self, *, bold: bool = False) -> None:
        super().__init__()
        self.words, self._bold = "", bold
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.linkHovered.connect(self._define)
        self.linkActivated.connect(
            lambda key: Explanation(self, glossary()[key]).pop_up(QCursor.pos())
        )
        theme.changed.connect(self._typeset)

    def say(self, words: str) -> None:
        self.words = words.strip()
        self.setVisible(bool(self.words))
        self._typeset()

    def _typeset(self) -> None:
        link = f"color:{theme.palette[Ink.INFERENCE]};text-decoration:none;font-weight:600"
        body = "".join(
            f'<a href="{key}" style="{link}">{html.escape(words)}</a>'
            if key
            else html.escape(words)
            for words, key in pieces(self.words)
        )
        style = f"margin:0 0 7px 0;line-height:108%;color:{theme.palette[Ink.TEXT]}"
        self.setFont(theme.font(READING_SIZE, self._bold))
        self.setText("".join(f'<p style="{style}">{part}</p>' for part in body.split("\n\n")))

    def _define(self, key: str) -> None:
        QToolTip.showText(QCursor.pos(), plain_tip(glossary()[key].meaning) if key else "", self)
