"""Runs a lesson or a mystery on the app's pages, then restores the user's scenario."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.errors import InputError, explain
from core.homework.papers import SUFFIX
from core.lessons.files import open_lesson
from core.lessons.shipped import shipped_files
from core.scenario import PAGES, Scenario
from gui import dialogs
from gui.jobs import Lane
from gui.lessons.guide import Guide
from gui.lessons.homework_dialog import HomeworkDialog
from gui.lessons.mystery_guide import MysteryGuide
from gui.lessons.presenter import Presenter
from gui.lessons.spotlight import Spotlight
from gui.lessons.teacher_files import TeacherFiles
from gui.lessons.tutor import Tutor
from gui.pages.page import Page
from gui.preferences import recall
from gui.shell import LESSONS, Shell
from gui.trust import is_trusted


class Classroom(QObject):
    changed = Signal()

    def __init__(self, window: Shell) -> None:
        super().__init__(window.window())
        self._window, self.session = window, window.session
        self.guide: Guide | None = None
        self.lesson_file: Path | None = None
        self.spotlight = Spotlight(self)
        self.teacher_files = TeacherFiles(window)
        self.presenter = Presenter(window, self._forward, self._back)
        self._host: Page[Any] | None = None

    @property
    def secret(self) -> bool:
        return self.guide is not None and self.guide.secret

    def start_first_lesson(self) -> None:
        self.start_lesson(next(iter(shipped_files().values())))

    def start_lesson(self, path: Path) -> None:
        """Open the lesson at the furthest step reached, or at its start if it was finished."""
        try:
            lesson = open_lesson(path, is_trusted)
        except (InputError, OSError) as error:
            self._window.problem.say(explain(error))
            return
        tutor = Tutor(self, lesson)
        self._begin(tutor)
        self.lesson_file = self.session.sources["lesson"] = path
        done = recall().progress.get(lesson.id, 0)
        tutor.go_to(done if done < len(lesson.steps) else 0)

    def start_mystery(self, page: str, number: int) -> None:
        self._begin(MysteryGuide(self, page, number))

    def stage(self, scenario: Scenario, show: Collection[str] | None) -> None:
        """Show the scenario with the guide on its page, and hide the parts not in `show`."""
        self._leave_page()
        self.session.lend(scenario)
        self._window.show_page(scenario.page)
        self._host = self._window.page
        self._host.set_guide(self.guide)
        self.spotlight.light(self._host, show)
        self.changed.emit()

    def end(self) -> None:
        if guide := self.guide:
            self.guide = self.lesson_file = None
            self.session.sources.pop("lesson", None)
            self._leave_page()
            guide.dismiss()
            self.session.take_back()
            self.changed.emit()

    def ask_handout(self) -> None:
        if self.lesson_file:
            self.teacher_files.ask_handout(self.lesson_file)

    def ask_open_homework(self) -> None:
        window = self._window
        if path := dialogs.ask_open(window.window(), "Open your homework", "Homework", [SUFFIX]):
            window.open_files([path])

    def ask_make_or_mark(self) -> None:
        HomeworkDialog(self._window).open()

    def show_library(self) -> None:
        self._window.go_to(LESSONS)

    def _begin(self, guide: Guide) -> None:
        self.end()
        self.guide = guide
        self._window.problem.hide()
        self._window.problem.report_errors_of(guide.lane)
        self.changed.emit()

    def _leave_page(self) -> None:
        Lane.pause_background()
        self.spotlight.release()
        if self._host:
            self._host.set_guide(None)
        self._host = None

    def _forward(self) -> None:
        if self.guide:
            self.guide.forward()
        else:
            self._turn_page(1)

    def _back(self) -> None:
        if self.guide:
            self.guide.back()
        else:
            self._turn_page(-1)

    def _turn_page(self, by: int) -> None:
        names = list(PAGES)
        self._window.go_to(names[(names.index(self.session.scenario.page) + by) % len(names)])
