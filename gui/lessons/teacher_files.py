"""A teacher's files: lessons of their own, handouts and answer keys."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit, QMessageBox, QPlainTextEdit, QWidget

from core.deferred import later
from core.errors import InputError, explain
from core.lessons.files import add_step, open_lesson
from core.lessons.shipped import SUFFIX
from gui import dialogs
from gui.dialogs import Dialog
from gui.shell import Shell
from gui.trust import is_trusted
from gui.widgets.layout import button, row
from gui.widgets.text import Label


class TeacherFiles(QObject):
    def __init__(self, window: Shell) -> None:
        super().__init__(window.window())
        self._window, self._widget = window, window.window()
        self._own_lesson = f"my-lesson{SUFFIX}"

    def ask_open_lesson(self) -> None:
        if path := dialogs.ask_open(self._widget, "Open a lesson", "Lessons", [SUFFIX]):
            self._window.open_files([path])

    def ask_handout(self, lesson: Path) -> None:
        box = dialogs.message(self._widget, "Handout", "Should the handout show the answers?")
        for text, answers in (("Without answers", False), ("With answers", True)):
            choice = box.addButton(text, QMessageBox.ButtonRole.AcceptRole)
            choice.clicked.connect(lambda _=False, answers=answers: self._handout(lesson, answers))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.open()

    def ask_answer_key(self, numbers: str) -> None:
        path = dialogs.ask_save(self._widget, "Save the answer key", "answer-key.html", "Web pages")
        if path and self._window.session.may_write([path]):
            self._window.exporter.write(later.lessons.answer_key.write_answer_key, numbers, path)

    def ask_step(self) -> None:
        if self._window.may_share():
            StepDialog(self._widget, self._add_step).open()

    def _handout(self, file: Path, answers: bool) -> None:
        window, name = self._window, f"{file.stem}{'-answers' * answers}.html"
        try:
            lesson = open_lesson(file, is_trusted)
        except (InputError, OSError) as error:
            window.problem.say(explain(error))
            return
        path = dialogs.ask_save(self._widget, "Save the handout", name, "Web pages")
        if path and window.session.may_write([path], also=[file, *map(Path, lesson.paths())]):
            window.exporter.write(later.lessons.handout.write_handout, lesson, path, answers)

    def _add_step(self, title: str, text: str) -> bool:
        """Returns whether the step was saved."""
        window, ask = self._window, "Add the step to a lesson file, or name a new one"
        path = dialogs.ask_save(self._widget, ask, self._own_lesson, "Lessons", appending=True)
        if not (path and window.session.may_write([path], but="lesson")):
            return False
        self._own_lesson = path.name
        try:
            number = add_step(path, window.session.scenario, title, text)
        except (InputError, OSError) as error:
            window.problem.say(explain(error))
            return False
        window.report(f"Saved as step {number} of {path.name}")
        return True


class StepDialog(Dialog):
    """Asks for a step's title and text, and stays open until `save` succeeds."""

    def __init__(self, parent: QWidget, save: Callable[[str, str], bool]) -> None:
        super().__init__(parent, "Save this view as a step")
        self.title, self.text, self._save = QLineEdit(), QPlainTextEdit(), save
        self.title.setAccessibleName("Title")
        self.text.setAccessibleName("Text")
        self.text.setTabChangesFocus(True)
        self.confirm = button("Add to a lesson file…", self.accept, primary=True)
        buttons = row(None, button("Cancel", self.reject), self.confirm)
        self.fill(Label("Title"), self.title, Label("What the student reads"), self.text, buttons)

    def accept(self) -> None:
        if self._save(self.title.text(), self.text.toPlainText()):
            super().accept()
