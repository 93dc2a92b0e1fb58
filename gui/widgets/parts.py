"""The names by which lessons and explanations find the parts of a page."""

from typing import TypeVar

from PySide6.QtWidgets import QWidget

W = TypeVar("W", bound=QWidget)


def named(widget: W, name: str) -> W:
    widget.setObjectName(name)
    widget.setProperty("part", True)
    return widget


def parts_of(page: QWidget) -> list[QWidget]:
    return [widget for widget in page.findChildren(QWidget) if widget.property("part")]
