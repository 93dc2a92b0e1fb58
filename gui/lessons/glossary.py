"""One entry of the glossary as a card, and the dialog that lists them all."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QWidget

from core.deferred import later
from core.figures.palette import Ink
from core.lessons.glossary import GlossaryEntry, glossary
from gui.jobs import Lane
from gui.theme import theme
from gui.widgets.layout import Card, row
from gui.widgets.text import Label

_WIDTH = 440


class Explanation(Card):
    def __init__(self, parent: QWidget, entry: GlossaryEntry) -> None:
        super().__init__()
        self.setParent(parent)
        self.term = Label(size=16, bold=True, wrap=True)
        self._meaning, self._source = Label(wrap=True), Label(size=12, ink=Ink.MUTED, wrap=True)
        self.formulas = [QLabel() for _ in range(3)]
        for widget in (self.term, self._meaning, *self.formulas, self._source):
            self.body.addWidget(widget)
        self.body.addStretch(1)
        self.setFixedWidth(round(_WIDTH * theme.scale))
        self._lane: Lane[object] = Lane(self)
        self._lane.result.connect(self._show_formulas)
        self.set_entry(entry)

    def set_entry(self, entry: GlossaryEntry) -> None:
        self.term.setText(entry.term)
        self._meaning.setText(entry.meaning)
        self._source.setText(entry.source)
        self._show_formulas([])
        size = 18 * theme.scale * self.devicePixelRatioF()
        self._lane.run(_typeset, entry.formulas, size, theme.palette[Ink.TEXT])

    def pop_up(self, at: QPoint) -> None:
        self.setWindowFlags(Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.move(at)
        self._fit_screen()
        self.show()

    def _show_formulas(self, pictures: list[QImage]) -> None:
        ratio = self.devicePixelRatioF()
        room = round((self.width() - 30) * ratio)
        for index, label in enumerate(self.formulas):
            label.setVisible(index < len(pictures))
        for label, picture in zip(self.formulas, pictures, strict=False):
            fitted = picture.scaledToWidth(
                min(room, picture.width()), Qt.TransformationMode.SmoothTransformation
            )
            fitted.setDevicePixelRatio(ratio)
            label.setPixmap(QPixmap.fromImage(fitted))
        if self.isWindow():
            self._fit_screen()

    def _fit_screen(self) -> None:
        self.body.activate()
        self.resize(self.width(), self.heightForWidth(self.width()))
        room = self.screen().availableGeometry()
        x = min(self.x(), room.right() - self.width())
        y = min(self.y(), room.bottom() - self.height())
        self.move(max(x, room.left()), max(y, room.top()))


def _typeset(formulas: tuple[str, ...], size: float, colour: str) -> list[QImage]:
    return [
        QImage.fromData(later.figures.formula.typeset(formula, size, colour))
        for formula in formulas
    ]


def show_glossary(window: QWidget) -> None:
    entries = sorted(glossary().values(), key=lambda entry: entry.term.casefold())
    dialog = QDialog(window)
    dialog.setWindowTitle("Glossary")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    terms, explanation = QListWidget(), Explanation(dialog, entries[0])
    terms.setAccessibleName("Terms")
    terms.addItems([entry.term for entry in entries])
    terms.setCurrentRow(0)
    terms.currentRowChanged.connect(lambda index: explanation.set_entry(entries[index]))
    layout = row(terms, explanation, margins=(12, 12, 12, 12))
    dialog.setLayout(layout)
    dialog.resize(explanation.width() + 300, 480)
    dialog.show()
