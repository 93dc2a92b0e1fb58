"""Lists the rows to label, takes their labels, and shows the interval close."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractItemDelegate, QWidget

from core.data.settings import REPORTED_ROWS, DataSettings, Labels, Source
from core.deferred import later
from core.errors import InputError
from core.figures.palette import Ink
from core.phrases import listed, short
from core.settings import Switch
from gui.dialogs import ask_save, ask_table
from gui.pages.page import Page
from gui.trust import trust
from gui.widgets.choices import Toggle
from gui.widgets.grid import TextTable
from gui.widgets.layout import GAP, Card, row
from gui.widgets.numbers import number
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.text import FittedLabel

if TYPE_CHECKING:
    from core.data.model import About
    from core.figures.data.page import Screen


class _LabelTable(TextTable):
    accepted = True
    """Whether the last text was taken as a label."""

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        """Enter moves down, as in a spreadsheet."""
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if (
            hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache
            and self.accepted
            and below.isValid()
        ):
            self.setCurrentIndex(below)


class Labelling(QWidget):
    loaded = Signal()
    """A file was chosen, which may be one that is open already but has changed."""

    def __init__(self, page: Page[DataSettings]) -> None:
        super().__init__()
        self._page = page
        self._screen: Screen | None = None
        self.title = FittedLabel(size=15, bold=True)
        self.hint = FittedLabel(size=12, ink=Ink.MUTED)
        self.grid = named(_LabelTable("The rows to label"), "data.disputed")
        self.grid.cells.typed.connect(self._type)
        help = "The report holds no rows unless this is on. Columns that are left out never go in."
        switch = Switch(f"List the first {REPORTED_ROWS} in the report", help=help)
        self.in_report = named(Toggle(switch), "data.report-rows")
        save = page.button("save-rows", "Save…", self._save, "Save these rows as a CSV file.")
        help = "Open a table of labels: these rows as saved, or any with the current rows' ids."
        self.load = page.button("load-labels", "Load…", self._load, help)
        help = "Take these rows' labels from the current table, as if you had found them out."
        self.peek = page.button("peek-labels", "Reveal", self._peek, help)
        help = "Forget the labels that were typed or loaded."
        self.clear = page.button("clear-labels", "Clear", self._clear, help)
        buttons = row(self.load, save, self.peek, self.clear, None, spacing=4)
        top = row(self.title, page.control("view.disputed"), stretch=[1])
        card = Card("", top, self.hint, self.grid, buttons, self.in_report)
        card.body.setSpacing(4)
        self.interval = named(PlotCard(), "data-harm")
        self.setLayout(row(card, self.interval, spacing=GAP, stretch=[3, 2]))

    def show_screen(self, screen: "Screen") -> None:
        if screen.listed is None:
            return
        self._screen, settings, found = screen, self._page.settings, screen.found
        asking = screen.listed.header[1] == found.about.classes.column
        self.interval.set_plot(screen.interval)
        self.load.setVisible(asking)
        self.peek.setVisible(asking and bool(screen.hidden_labels))
        self.clear.setVisible(asking and settings.labels != Labels())
        self.in_report.setVisible(not asking)
        self.interval.setVisible(asking)
        self.grid.cells.editable = asking
        count = len(screen.listed.rows)
        self.title.setText(f"Label these {count} rows" if asking else "Where rivals disagree most")
        self.hint.setText(self._hint(screen) if asking else "On the left is the row in the file.")
        self._fill()

    def _hint(self, screen: "Screen") -> str:
        if screen.found.harm.complete:
            hide = " Switch off Reveal truth to try this." * bool(self._page.reveal)
            return f"The rows have their labels.{hide}"
        return f"Type {_wanted(screen.found.about)} in the first column, then Enter."

    def _fill(self) -> None:
        assert self._screen and self._screen.listed
        table, asking = self._screen.listed, self.grid.cells.editable
        numbers, first, *others = zip(*table.rows, strict=True) if table.rows else ((), ())
        typed = dict(self._page.settings.labels.typed)
        if asking:
            leading = [typed.get(at, str(text)) for at, text in zip(numbers, first, strict=True)]
        else:
            leading = [f"{share:.0%}" for share in first]
        columns = [leading, *(list(map(str, column)) for column in others)]
        inks = [Ink.INFERENCE] + [Ink.TEXT] * len(others)
        self.grid.fill(table.header[1 : len(columns) + 1], list(map(str, numbers)), columns, inks)

    def _type(self, place: int, text: str) -> None:
        assert self._screen is not None
        try:
            label = text and _label(self._screen.found.about, text)
        except InputError as error:
            self.grid.accepted = False
            self._page.session.refused.emit(str(error))
        else:
            self.grid.accepted = True
            self._add({int(self.grid.cells.margin[place]): label})

    def _add(self, labels: dict[int, str]) -> None:
        typed = dict(self._page.settings.labels.typed) | labels
        self._page.change({"labels.typed": tuple(pair for pair in typed.items() if pair[1])})
        self._fill()

    def _peek(self) -> None:
        if self._screen:
            self._add(self._screen.hidden_labels)

    def _clear(self) -> None:
        self._page.change({"labels": Labels()})

    def _load(self) -> None:
        if path := ask_table(self, "Open a table of labels"):
            trust([path])
            self._page.change({"labels.file": Source(path=str(path.absolute()))})
            self.loaded.emit()

    def _save(self) -> None:
        page, path = self._page, ask_save(self, "Save the rows", "rows-to-label.csv", "Tables")
        page.save(path, partial(later.figures.data.outputs.write_rows, page.settings, page.reveal))


def _wanted(about: "About") -> str:
    if about.classes.cut is not None:
        return "the number"
    return listed([short(name, 12) for name in about.classes.names], "or")


def _label(about: "About", text: str) -> str:
    """The number that was typed, or the one class whose name is the text or starts with it."""
    names = () if about.as_number else about.classes.names
    for fits in (str.__eq__, lambda name, start: name.casefold() == start.casefold()):
        if len(found := [name for name in names if fits(name, text)]) == 1:
            return found[0]
    if about.classes.cut is not None:
        return f"{number(text):.15g}"
    found = [name for name in names if name.casefold().startswith(text.casefold())]
    if len(found) != 1 or about.classes.kind == "numeric":
        raise InputError(f"“{short(text)}” is not one class. Type {_wanted(about)}.")
    return found[0]
