"""File dialogs that remember their folder, and the small dialogs of the main window."""

import traceback
from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QMessageBox, QWidget

from core.data.settings import TABLE_SUFFIXES
from gui.preferences import recall, remember
from gui.theme import theme
from gui.widgets.layout import Item, column
from gui.widgets.tab_order import move_focus


def ask_open(parent: QWidget, title: str, kind: str, suffixes: Iterable[str]) -> Path | None:
    filters = f"{_filter(kind, suffixes)};;All files (*)"
    return _remembered(QFileDialog.getOpenFileName(parent, title, recall().folder, filters)[0])


def ask_table(parent: QWidget, title: str) -> Path | None:
    return ask_open(parent, title, "Tables", TABLE_SUFFIXES)


def ask_save(
    parent: QWidget, title: str, name: str, kind: str, *others: str, appending: bool = False
) -> Path | None:
    """The path to save to, or None. `name` is the default; `others` are more suffixes to list."""
    filters = _filter(kind, (Path(name).suffix, *others))
    dialog = QFileDialog(parent, title, str(Path(recall().folder, name)), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, appending)
    dialog.setDefaultSuffix(Path(name).suffix)
    chosen = dialog.selectedFiles()[0] if dialog.exec() else ""
    dialog.deleteLater()
    return _remembered(chosen)


def ask_folder(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title, recall().folder)
    if chosen:
        remember(folder=chosen)
    return Path(chosen) if chosen else None


def _filter(kind: str, suffixes: Iterable[str]) -> str:
    return f"{kind} ({' '.join(f'*{suffix}' for suffix in suffixes)})"


def _remembered(chosen: str) -> Path | None:
    if chosen:
        remember(folder=str(Path(chosen).parent))
    return Path(chosen) if chosen else None


class Dialog(QDialog):
    """A dialog in which the Tab key follows the layout order."""

    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)

    def fill(self, *items: Item) -> None:
        """Lay a small dialog out as a column. It is deleted when it closes."""
        self.setLayout(column(*items, spacing=12, margins=(18, 16, 18, 16)))
        self.setMinimumWidth(round(420 * theme.scale))
        self.finished.connect(self.deleteLater)

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return move_focus(self, forwards)


def message(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def ask(parent: QWidget, question: str, *answers: str, losing: str = "") -> str:
    """The chosen answer, or "" for Cancel. The first is the default; `losing` is destructive."""
    box, roles = message(parent, "Shift Lab", question), QMessageBox.ButtonRole
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
    buttons = {box.addButton(text, roles.AcceptRole): text for text in answers}
    if losing:
        buttons[box.addButton(losing, roles.DestructiveRole)] = losing
    cancel = box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(next(iter(buttons)) if answers else cancel)
    box.exec()
    box.deleteLater()
    return next((text for each, text in buttons.items() if each is box.clickedButton()), "")


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    box = message(parent, "About Shift Lab", f"Shift Lab {version('shift-lab')}")
    box.setIconPixmap(QApplication.windowIcon().pixmap(64))
    box.setInformativeText(
        "Drag a slider, watch the data shift, and understand it.\n\n"
        "Detect implements Nguyen, Shui, Giri, Arya, Verma, Razak and Krishnan, “Reliably "
        "Detecting Model Failures in Deployment Without Labels” (2025).\n\n"
        "Adapt implements Pavlin, de Villiers, Laskey, Mignet and Jansen, “Continuous Model "
        "Evaluation and Adaptation to Distribution Shifts: A Probabilistic Self-Supervised "
        "Approach” (2022).\n\n"
        "Set in Inter, under the SIL Open Font License."
    )
    box.show()


def show_unexpected(parent: QWidget, error: BaseException) -> None:
    """Show an unexpected exception in a non-modal dialog, unless one is already open."""
    details = "".join(traceback.format_exception(error))
    traceback.print_exception(error)
    if any(box.isVisible() for box in parent.findChildren(QMessageBox, "unexpected-error")):
        return
    box = message(parent, "Unexpected error", "Something went wrong inside Shift Lab.")
    box.setObjectName("unexpected-error")
    box.setIcon(QMessageBox.Icon.Warning)
    box.setInformativeText("Your settings are unchanged, and you can carry on.")
    box.setDetailedText(details)
    copy = box.addButton("Copy details", QMessageBox.ButtonRole.ActionRole)
    copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
    box.addButton(QMessageBox.StandardButton.Close)
    box.setModal(False)
    box.show()
