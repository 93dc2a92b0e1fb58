"""The names by which lessons and explanations find the parts of a page."""

from collections.abc import Iterator
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)


class _Naming(QObject):
    happened = Signal()


naming = _Naming()


def named(widget: W, name: str) -> W:
    widget.setObjectName(name)
    widget.setProperty("part", True)
    naming.happened.emit()
    return widget


def parts_of(page: QWidget) -> list[QWidget]:
    return [widget for widget in page.findChildren(QWidget) if widget.property("part")]


def lineage_of(widget: QWidget | None) -> Iterator[QWidget]:
    """The widget, its parent, and so on up to the window."""
    while widget is not None:
        yield widget
        widget = widget.parentWidget()
