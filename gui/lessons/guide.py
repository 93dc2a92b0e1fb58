"""The card that stands above a page's controls during a lesson or a mystery."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QPushButton, QRadioButton, QToolButton, QWidget

from core.figures.palette import Ink
from gui.jobs import Lane
from gui.lessons.prose import READING_SIZE
from gui.widgets.layout import Card, column, discard, row, scrolled
from gui.widgets.text import FittedLabel, Label, describe

if TYPE_CHECKING:
    from gui.lessons.classroom import Classroom


class Guide(Card):
    def __init__(self, classroom: "Classroom") -> None:
        super().__init__()
        self.classroom, self.session = classroom, classroom.session
        self.lane = Lane(self)
        self.place = FittedLabel(size=12, ink=Ink.MUTED)
        self.title = Label(size=18, bold=True, wrap=True)
        self.leave = QToolButton()
        self.leave.setText("Leave")
        describe(self.leave, "Leave", "Go back to your own settings.")
        self.leave.clicked.connect(classroom.end)
        self.content = column(self.title, spacing=6)
        self.content.setContentsMargins(0, 0, 8, 0)
        self.reading = scrolled(column(self.content, None))
        self.buttons = row()
        self.buttons.setContentsMargins(0, 0, 8, 0)
        top = row(self.place, self.leave)
        top.setStretch(0, 1)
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


class Options(QWidget):
    """Radio buttons whose text wraps."""

    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.group = QButtonGroup(self)
        self._rows: list[QWidget] = []
        self._column = column(spacing=5)
        self.setLayout(self._column)
        self.group.buttonClicked.connect(self.chosen)

    @property
    def choice(self) -> str:
        return button.accessibleName() if (button := self.group.checkedButton()) else ""

    def offer(self, options: tuple[str, ...]) -> None:
        for old in self._rows:
            discard(old)
        for button in self.group.buttons():
            self.group.removeButton(button)
        self._rows = [_Option(text, self.group) for text in options]
        for option in self._rows:
            self._column.addWidget(option)


class _Option(QWidget):
    def __init__(self, text: str, group: QButtonGroup) -> None:
        super().__init__()
        self._button = QRadioButton()
        self._button.setAccessibleName(text)
        group.addButton(self._button)
        layout = row(self._button, Label(text, size=READING_SIZE, wrap=True), spacing=2)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._button.click()
