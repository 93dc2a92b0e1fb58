"""The answers that a student can choose from."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QRadioButton, QWidget

from gui.lessons.prose import READING_SIZE
from gui.widgets.layout import column, discard, row
from gui.widgets.text import Label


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
        layout = row(
            self._button, Label(text, size=READING_SIZE, wrap=True), spacing=2, stretch=[0, 1]
        )
        self.setLayout(layout)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._button.click()
