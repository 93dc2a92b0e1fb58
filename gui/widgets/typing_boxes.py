"""What boxes for typed values share, so that the window's commands work while one has the focus."""

from PySide6.QtCore import QEvent
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QLineEdit

_Keys = QKeySequence.StandardKey


def is_for_the_window(event: QEvent, box: QLineEdit) -> bool:
    """Whether the event is a shortcut to leave to the window: Export, or Undo with no typing."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    undoing = event.matches(_Keys.Undo) or event.matches(_Keys.Redo)
    return QKeySequence(event.keyCombination()) == QKeySequence("Ctrl+E") or (
        undoing and not box.isModified()
    )


class LineEdit(QLineEdit):
    def event(self, event: QEvent) -> bool:
        return not is_for_the_window(event, self) and super().event(event)


def finish_typing() -> None:
    """Apply a value that was typed without Enter."""
    if isinstance(box := QApplication.focusWidget(), QAbstractSpinBox | QLineEdit):
        box.clearFocus()
        box.setFocus()
