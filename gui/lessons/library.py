"""The Lessons page: the course, mysteries, and a teacher's tools."""

from functools import partial
from pathlib import Path

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from core.figures.palette import Ink
from core.lessons.files import outline
from core.lessons.mysteries import MYSTERIES
from core.lessons.shipped import WEEKS, shipped_files
from core.scenario import PAGES
from core.settings import MAX_SEED
from gui.lessons.classroom import Classroom
from gui.lessons.glossary import show_glossary
from gui.preferences import recall
from gui.widgets.layout import GAP, Card, button, column, row, scrolled
from gui.widgets.numbers import NumberBox
from gui.widgets.text import FittedLabel, Label, describe

_COLUMNS = 3


class LessonCard(Card):
    def __init__(self, classroom: Classroom, number: int, name: str, path: Path) -> None:
        lesson = outline(path)
        super().__init__()
        self._name, self._steps, self._page = name, len(lesson.step), PAGES[lesson.page or "detect"]
        self.state = FittedLabel(size=12, ink=Ink.MUTED)
        self.start = button("Start", lambda: classroom.start_lesson(path))
        self.start.setAccessibleName(f"Start lesson {number}: {lesson.title}")
        self.handout = button(
            "Handout…",
            lambda: classroom.teacher_files.ask_handout(path),
            help="Export it as a web page.",
        )
        self.handout.setFlat(True)
        bottom = row(self.state, self.handout, self.start, spacing=4, stretch=[1])
        title = Label(f"{number}  {lesson.title}", size=15, bold=True, wrap=True)
        belief = Label(f"Myth: “{lesson.belief}”", ink=Ink.MUTED, wrap=True)
        self.body.addLayout(column(title, belief, None, bottom, spacing=4))

    def show_progress(self, progress: dict[str, int]) -> None:
        done = progress.get(self._name)
        finished = done is not None and done >= self._steps
        begun = (
            f"Step {done + 1} of {self._steps}" if done else f"{self._page} · {self._steps} steps"
        )
        self.state.setText("✓ Done" if finished else begun)
        self.state.set_ink(Ink.TRUTH if finished else Ink.MUTED)
        self.start.setText("Again" if finished else "Continue" if done else "Start")


class Library(QWidget):
    def __init__(self, classroom: Classroom) -> None:
        super().__init__()
        files = shipped_files().items()
        self.cards = {
            name: LessonCard(classroom, n, name, path) for n, (name, path) in enumerate(files, 1)
        }
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(GAP)
        cell = 0
        for name, card in self.cards.items():
            if name in WEEKS:
                line = -(-cell // _COLUMNS)
                grid.addWidget(Label(WEEKS[name], size=16, bold=True), line, 0, 1, _COLUMNS)
                cell = (line + 1) * _COLUMNS
            grid.addWidget(card, *divmod(cell, _COLUMNS))
            grid.setColumnStretch(cell % _COLUMNS, 1)
            cell += 1
        side = scrolled(column(self._mysteries(classroom), self._teachers(classroom), spacing=GAP))
        layout = row(scrolled(grid), side, spacing=GAP, stretch=[10, 3])
        self.setLayout(layout)

    def showEvent(self, event: QShowEvent) -> None:
        progress = recall().progress
        for card in self.cards.values():
            card.show_progress(progress)

    def _mysteries(self, classroom: Classroom) -> Card:
        self.number = NumberBox()
        self.number.setObjectName("number")
        self.number.setDecimals(0)
        self.number.setRange(0, MAX_SEED)
        self.number.setValue(1)
        describe(self.number, "Mystery number", "Each number gives another mystery.")

        def solve(page: str) -> None:
            self.number.interpretText()
            classroom.start_mystery(page, int(self.number.value()))

        self.mysteries = {
            page: button(PAGES[page], partial(solve, page), primary=True) for page in MYSTERIES
        }
        self.open_homework = button("Open your homework…", classroom.ask_open_homework)
        story = (
            "For practice, each number hides a scenario. "
            "Say whether it shifted, whether that hurts, and where."
        )
        return Card(
            "Mysteries",
            Label(story, wrap=True),
            row(Label("Number"), self.number),
            row(*self.mysteries.values()),
            self.open_homework,
        )

    def _teachers(self, classroom: Classroom) -> Card:
        teacher_files = classroom.teacher_files
        self.make_or_mark = button("Make or mark homework…", classroom.ask_make_or_mark)
        self.open_file = button("Open a lesson file…", teacher_files.ask_open_lesson)
        advice = "To write a lesson, set up a page and choose Teach › Add this view as a step."
        return Card(
            "For teachers",
            self.make_or_mark,
            Label(advice, wrap=True),
            self.open_file,
            button("Presenter mode (F5)", classroom.presenter.toggle),
            button("Glossary", partial(show_glossary, self)),
            None,
        )
