"""The pinned state of a window, which its plot cards follow."""

from PySide6.QtCore import QObject, Signal

from core.figures.comparing import Pin


class Pinboard(QObject):
    """A child of the main window, where each card finds it."""

    changed = Signal()

    def __init__(self, window: QObject) -> None:
        super().__init__(window)
        self.pin: Pin | None = None

    def put(self, pin: Pin | None) -> None:
        self.pin = pin
        self.changed.emit()
