"""A place for controls that come and go with a setting."""

from collections.abc import Callable

from PySide6.QtWidgets import QApplication, QWidget

from gui.widgets.layout import column


class Holder(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._layout = column()
        self.setLayout(self._layout)
        self._key: object = None
        self.content: QWidget | None = None

    def hold(self, key: object, build: Callable[[], QWidget]) -> None:
        """Rebuild the content if `key` has changed, keeping the focus on the same control."""
        if self.content and key == self._key:
            return
        focused = ""
        if old := self.content:
            widget = QApplication.focusWidget()
            while widget and old.isAncestorOf(widget) and not widget.property("part"):
                widget = widget.parentWidget()
            focused = widget.objectName() if widget and old.isAncestorOf(widget) else ""
            old.hide()
            # It may still be emitting a signal, so clear its names now and delete it later.
            for part in (old, *old.findChildren(QWidget)):
                part.setObjectName("")
            old.deleteLater()
        self._key, self.content = key, build()
        self._layout.addWidget(self.content)
        self.content.show()
        if focused and (successor := self.content.findChild(QWidget, focused)):
            successor.setFocus()
