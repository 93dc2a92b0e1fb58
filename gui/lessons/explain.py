"""Explanations from the glossary, for any plot, number or control."""

from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QImage, QPixmap
from PySide6.QtWidgets import QDialog, QLabel, QListWidget, QToolTip, QWhatsThis, QWidget

from core.figures.palette import Ink
from core.lessons.glossary import Entry, entry_for, glossary
from gui.jobs import Lane
from gui.theme import theme
from gui.widgets.layout import Card, row
from gui.widgets.parts import lineage_of, parts_of
from gui.widgets.text import Label, plain_tip

HELP_EVENTS = (
    QEvent.Type.ToolTip,
    QEvent.Type.WhatsThis,
    QEvent.Type.QueryWhatsThis,
    QEvent.Type.ContextMenu,
)
_WIDTH = 440


class Explanation(Card):
    def __init__(self, parent: QWidget, entry: Entry) -> None:
        super().__init__()
        self.setParent(parent)
        self.term = Label(size=16, bold=True, wrap=True)
        self._meaning, self._source = Label(wrap=True), Label(size=12, ink=Ink.MUTED, wrap=True)
        self.formulas = [QLabel() for _ in range(3)]
        for widget in (self.term, self._meaning, *self.formulas, self._source):
            self.body.addWidget(widget)
        self.body.addStretch(1)
        self.setFixedWidth(round(_WIDTH * theme.scale))
        self._lane = Lane(self)
        self._lane.result.connect(self._show_formulas)
        self.set_entry(entry)

    def set_entry(self, entry: Entry) -> None:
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
    from core.figures.formula import typeset

    return [QImage.fromData(typeset(formula, size, colour)) for formula in formulas]


def entry_of(page: str, widget: QWidget | None) -> Entry | None:
    """The entry for the nearest named part around a widget."""
    parts = (each.objectName() for each in lineage_of(widget) if each.property("part"))
    return next(filter(None, (entry_for(page, part) for part in parts)), None)


def explain(page: str, widget: QWidget) -> None:
    if entry := entry_of(page, widget):
        Explanation(widget.window(), entry).pop_up(widget.mapToGlobal(QPoint(20, 24)))


def answer_help(window: QWidget, page: str, event: QEvent) -> bool:
    """Handle a hover, right-click or "Explain" click that no widget on the page took."""
    assert isinstance(event, QHelpEvent | QContextMenuEvent)
    entry = entry_of(page, window.childAt(window.mapFromGlobal(event.globalPos())))
    if entry and event.type() == QEvent.Type.ToolTip:
        QToolTip.showText(event.globalPos(), plain_tip(f"{entry.term}. {entry.meaning}"), window)
    elif entry and event.type() != QEvent.Type.QueryWhatsThis:
        QWhatsThis.leaveWhatsThisMode()
        Explanation(window, entry).pop_up(event.globalPos())
    return entry is not None


def define_in_tooltips(name: str, page: QWidget) -> None:
    """A control's tooltip says what it does. Add what its term means."""
    for part in parts_of(page):
        if hasattr(part, "edited") and (entry := entry_for(name, part.objectName())):
            definition = plain_tip(f"{entry.term}. {entry.meaning}")
            for widget in (part, *part.findChildren(QWidget)):
                if widget.toolTip() and definition not in widget.toolTip():
                    widget.setToolTip(widget.toolTip() + definition)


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
    layout = row(terms, explanation)
    layout.setContentsMargins(12, 12, 12, 12)
    dialog.setLayout(layout)
    dialog.resize(explanation.width() + 300, 480)
    dialog.show()
