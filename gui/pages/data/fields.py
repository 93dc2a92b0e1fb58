"""Editors for settings whose options come from the user's file, or that are typed."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from core.settings import Choice
from gui.widgets.choices import Dropdown
from gui.widgets.layout import column
from gui.widgets.text import FittedLabel, describe


def dropdown(label: str, help: str, options: dict[str, str] | None = None) -> Dropdown:
    return Dropdown(Choice(label, options or {}, help=help))


def flatten(editor: Dropdown) -> None:
    """Drops the name above the box, for a place with the height of one line."""
    for label in editor.findChildren(FittedLabel):
        label.hide()
    editor.box.setMinimumContentsLength(18)


def offer(editor: Dropdown, options: dict[str, str], chosen: str) -> None:
    """Refilling closes an open list, so it is done only when the options differ."""
    box = editor.box
    if [(box.itemData(i), box.itemText(i)) for i in range(box.count())] != list(options.items()):
        editor.set_options(options)
    editor.set_value(chosen)


def optional_number(text: str) -> float | str | None:
    """Text that is no number is passed on, for the settings to refuse by name."""
    try:
        return float(text.replace(",", ".").replace("−", "-")) if text else None
    except ValueError:
        return text


def listed(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.split(","))))


class TextField(QWidget):
    edited = Signal(object)

    def __init__(
        self, label: str, help: str, placeholder: str, parse: Callable[[str], Any] = str
    ) -> None:
        super().__init__()
        self._parse = parse
        self.box = QLineEdit(placeholderText=placeholder)
        describe(self.box, label, help)
        self.setLayout(column(FittedLabel(label), self.box, spacing=3))
        self.setFocusProxy(self.box)
        self.box.editingFinished.connect(self._report)

    def set_value(self, value: object) -> None:
        if isinstance(value, tuple):
            value = ", ".join(value)
        elif isinstance(value, float):
            value = repr(value).removesuffix(".0")
        self.box.setText("" if value is None else str(value))

    def _report(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            self.edited.emit(self._parse(self.box.text().strip()))


class GroupList(QWidget):
    """Ticks the groups that make up the reference."""

    edited = Signal(object)
    MOST_VISIBLE = 5

    def __init__(self, label: str, help: str) -> None:
        super().__init__()
        self.list = QListWidget()
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        describe(self.list, label, help)
        self.setLayout(column(FittedLabel(label), self.list, spacing=3))
        self.list.itemChanged.connect(self._report)

    def show_groups(self, groups: tuple[str, ...], chosen: tuple[str, ...]) -> None:
        self.list.blockSignals(True)
        if tuple(item.text() for item in self._items()) != groups:
            self.list.clear()
            self.list.addItems(groups)
        for item in self._items():
            ticked = item.text() in chosen
            item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
        self.list.blockSignals(False)
        rows = min(len(groups), self.MOST_VISIBLE)
        self.list.setFixedHeight(rows * max(self.list.sizeHintForRow(0), 0) + 6)

    def _items(self) -> list[QListWidgetItem]:
        return [self.list.item(place) for place in range(self.list.count())]

    def _report(self) -> None:
        ticked = (item for item in self._items() if item.checkState() == Qt.CheckState.Checked)
        self.edited.emit(tuple(item.text() for item in ticked))
