"""Tab goes through the controls in the order in which they are laid out."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLayout, QScrollArea, QWidget

from gui.widgets.parts import lineage_of


def move_focus(content: QWidget | None, forwards: bool) -> bool:
    """Qt's own order is that of creation, which pages that build controls late would scramble."""
    stops = list(tab_stops(content))[:: 1 if forwards else -1]
    held = set(lineage_of(QApplication.focusWidget()))
    place = next((index for index, stop in enumerate(stops) if stop in held), -1)
    if stops:
        stops[(place + 1) % len(stops)].setFocus(Qt.FocusReason.TabFocusReason)
    return bool(stops)


def tab_stops(item: QWidget | QLayout | None) -> Iterator[QWidget]:
    if isinstance(item, QLayout):
        for place in filter(None, map(item.itemAt, range(item.count()))):
            yield from tab_stops(place.widget() or place.layout())
    elif item is None or not (item.isVisible() and item.isEnabled()):
        return
    elif isinstance(item, QScrollArea):
        yield from tab_stops(item.widget())
    elif item.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
        yield item
    else:
        yield from tab_stops(item.layout())
