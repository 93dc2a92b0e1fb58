"""A teacher's files: lessons of their own, and handouts."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMessageBox

from core.deferred import later
from core.errors import InputError, explain
from core.lessons.files import add_step, open_lesson
from core.lessons.shipped import SUFFIX
from gui import dialogs
from gui.lessons.step_dialog import StepDialog
from gui.shell import Shell
from gui.trust import is_trusted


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

    def ask_step(self) -> None:
        if self._window.may_share():
            StepDialog(self._window.page, self._add_step).open()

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

    def _add_step(self, fields: dict[str, Any]) -> bool:
        """Returns whether the step was saved."""
        window, ask = self._window, "Add the step to a lesson file, or name a new one"
        path = dialogs.ask_save(self._widget, ask, self._own_lesson, "Lessons", appending=True)
        if not (path and window.session.may_write([path], but="lesson")):
            return False
        self._own_lesson = path.name
        try:
            number = add_step(path, window.session.scenario, **fields)
        except (InputError, OSError) as error:
            window.problem.say(explain(error))
            return False
        window.report(f"Saved as step {number} of {path.name}")
        return True
