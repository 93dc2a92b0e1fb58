"""The card that stands above a page's controls during a lesson or a mystery."""

from collections.abc import Collection
from typing import Any, Protocol

from PySide6.QtWidgets import QPushButton, QToolButton

from core.figures.palette import Ink
from core.scenario import Scenario
from gui.jobs import Lane
from gui.lessons.spotlight import Spotlight
from gui.session import Session
from gui.widgets.layout import Card, column, row, scrolled
from gui.widgets.text import FittedLabel, Label, describe


class GuideHost(Protocol):
    """What a guide may ask of the `Classroom`, which imports the guides."""

    session: Session
    spotlight: Spotlight

    def stage(self, scenario: Scenario, show: Collection[str] | None) -> None: ...

    def end(self) -> None: ...

    def show_library(self) -> None: ...


class Guide(Card):
    def __init__(self, classroom: GuideHost) -> None:
        super().__init__()
        self.classroom, self.session = classroom, classroom.session
        self.lane: Lane[Any] = Lane(self)
        self.place = FittedLabel(size=12, ink=Ink.MUTED)
        self.title = Label(size=18, bold=True, wrap=True)
        self.leave = QToolButton()
        self.leave.setText("Leave")
        describe(self.leave, "Leave", "Go back to your own settings.")
        self.leave.clicked.connect(classroom.end)
        self.content = column(self.title, spacing=6, margins=(0, 0, 8, 0))
        self.reading = scrolled(column(self.content, None))
        self.buttons = row(margins=(0, 0, 8, 0))
        top = row(self.place, self.leave, stretch=[1])
        self.body.setContentsMargins(14, 7, 6, 10)
        self.body.setSpacing(4)
        self.body.addLayout(top)
        self.body.addWidget(self.reading, 1)
        self.body.addLayout(self.buttons)

    @property
    def secret(self) -> bool:
        """Whether the scenario must not be revealed, saved or exported."""
        return False

    def add_buttons(self, *buttons: QPushButton) -> None:
        for button in buttons:
            self.buttons.addWidget(button)

    def dismiss(self) -> None:
        self.lane.clear()
        self.hide()
        self.deleteLater()

    def forward(self) -> None:
        raise NotImplementedError

    def back(self) -> None:
        raise NotImplementedError
