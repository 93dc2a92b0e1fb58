"""Tab goes through the controls in the order in which they are laid out."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

from gui.widgets.parts import lineage_of

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly


def move_focus(content: QWidget | None, forwards: bool) -> bool:
    """Focus the next or previous control in layout order. Returns whether there is one.

    Qt's own tab order is creation order, which is wrong for controls that are built late.
    """
    stops = list(_stops(content))[:: 1 if forwards else -1]
    held = set(lineage_of(QApplication.focusWidget()))
    place = next((index for index, stop in enumerate(stops) if stop in held), -1)
    if stops:
        stops[(place + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
    return bool(stops)


def _stops(widget: QWidget | None) -> Iterator[QWidget]:
    if widget is None or not (widget.isVisible() and widget.isEnabled()):
        return
    if isinstance(widget, QScrollArea):
        yield from _stops(widget.widget())
    elif widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
        yield widget
    elif (layout := widget.layout()) is not None:
        for child in _in_order(layout, widget.findChildren(QWidget, options=_DIRECT)):
            yield from _stops(child)


def _in_order(layout: QLayout, widgets: list[QWidget]) -> Iterator[QWidget]:
    # Not `itemAt`: PySide keeps the wrappers that it returns after Qt has freed their items.
    members: list[QWidget | QLayout] = [*widgets, *layout.findChildren(QLayout, options=_DIRECT)]
    placed = {layout.indexOf(member): member for member in members}
    for index, member in sorted(placed.items()):
        if index >= 0:
            yield from _in_order(member, widgets) if isinstance(member, QLayout) else [member]
