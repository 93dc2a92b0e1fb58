"""Editors for typed values, and for a list of groups to tick."""

import re
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from core.errors import InputError
from gui.widgets.layout import column
from gui.widgets.text import FittedLabel, describe
from gui.widgets.typing_boxes import LineEdit


def listed(text: str) -> tuple[str, ...]:
    """The items between commas. A comma inside brackets, as in (0, 50], does not part them."""
    items = re.findall(r"(?:[(\[][^()\[\]]*[)\]]|[^,])+", text)
    return tuple(filter(None, map(str.strip, items)))


class TextField(QWidget):
    edited = Signal(object)
    refused = Signal(str)
    """The text could not be parsed, for this reason."""

    def __init__(
        self, label: str, help: str, placeholder: str, parse: Callable[[str], Any] = str
    ) -> None:
        super().__init__()
        self._label, self._parse = label, parse
        self._shown = ""
        self.box = LineEdit(placeholderText=placeholder)
        describe(self.box, label, help)
        self.setLayout(column(FittedLabel(label), self.box, spacing=3))
        self.setFocusProxy(self.box)
        self.box.editingFinished.connect(self._report)

    def set_value(self, value: object) -> None:
        if isinstance(value, tuple):
            value = ", ".join(value)
        elif isinstance(value, float):
            value = repr(value).removesuffix(".0")
        self._shown = "" if value is None else str(value)
        self.box.setText(self._shown)

    def _report(self) -> None:
        if self.box.isModified():
            self.box.setModified(False)
            try:
                value = self._parse(self.box.text().strip())
            except InputError as error:
                self.box.setText(self._shown)
                self.refused.emit(f"{self._label}: {error}")
            else:
                self.edited.emit(value)


class GroupList(QWidget):
    """A list of check boxes for choosing the groups that make up the reference."""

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
