"""Running text with maths, whose glossary terms can be hovered and clicked."""

import base64
import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor, QImage
from PySide6.QtWidgets import QLabel, QToolTip

from core.figures.palette import Ink
from core.lessons.glossary import FORMULA, glossary, pieces
from core.lessons.maths import formulas_in, picture_of
from gui.jobs import Lane
from gui.lessons.glossary import Explanation
from gui.theme import theme
from gui.widgets.text import plain_tip

READING_SIZE, _ASIDE_SIZE = 14.5, 12.5


class Prose(QLabel):
    def __init__(self, *, bold: bool = False) -> None:
        super().__init__()
        self.words, self._bold, self._aside = "", bold, False
        self._pictures: dict[str, str] = {}
        self.lane: Lane[dict[str, str]] = Lane(self)
        self.lane.result.connect(self._take_pictures)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.LinksAccessibleByMouse)
        self.linkHovered.connect(self._define)
        self.linkActivated.connect(
            lambda key: Explanation(self, glossary()[key]).pop_up(QCursor.pos())
        )
        theme.changed.connect(self._typeset)

    def say(self, words: str, *, aside: bool = False) -> None:
        """With `aside`, the words are smaller and fainter, as for what has been read already."""
        self.words, self._aside = words.strip(), aside
        self.setVisible(bool(self.words))
        self._typeset()

    def _typeset(self) -> None:
        size, ink = (_ASIDE_SIZE, Ink.MUTED) if self._aside else (READING_SIZE, Ink.TEXT)
        colour = theme.palette[ink]
        if formulas := tuple(formulas_in(self.words)):
            pixels = 1.25 * size * theme.scale
            self.lane.submit(_images, formulas, pixels, self.devicePixelRatioF(), colour)
        body = "".join(self._html(words, key) for words, key in pieces(self.words))
        style = f"margin:0 0 5px 0;line-height:108%;color:{colour}"
        self.setFont(theme.font(size, self._bold))
        self.setText("".join(f'<p style="{style}">{part}</p>' for part in body.split("\n\n")))

    def _html(self, words: str, key: str) -> str:
        if key == FORMULA:
            return self._pictures.get(words, html.escape(words))
        link = f"color:{theme.palette[Ink.INFERENCE]};text-decoration:none;font-weight:600"
        plain = html.escape(words)
        return f'<a href="{key}" style="{link}">{plain}</a>' if key else plain

    def _take_pictures(self, pictures: dict[str, str]) -> None:
        if pictures != self._pictures:
            self._pictures = pictures
            self._typeset()

    def _define(self, key: str) -> None:
        QToolTip.showText(QCursor.pos(), plain_tip(glossary()[key].meaning) if key else "", self)


def _images(formulas: tuple[str, ...], pixels: float, ratio: float, colour: str) -> dict[str, str]:
    """Each formula's <img> tag."""
    tags = {}
    for tex in formulas:
        png = picture_of(tex, pixels * ratio, colour)
        width, source = QImage.fromData(png).width() / ratio, base64.b64encode(png).decode()
        tags[tex] = f'<img src="data:image/png;base64,{source}" width="{width:.0f}" align="middle">'
    return tags
