"""The button that takes one event through the network in steps."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton

from gui.widgets.text import describe


class SlowMotion(QPushButton):
    """Walks the last event through the network: prior, evidence, posterior."""

    edited = Signal(object)
    STEPS = (
        ("posterior", "Slow motion"),
        ("prior", "Next: evidence"),
        ("evidence", "Next: update"),
    )

    def __init__(self) -> None:
        super().__init__()
        self._place = 0
        self.setFlat(True)
        describe(
            self, "Slow motion", "Watch the last event pass through the network, in three steps."
        )
        self.clicked.connect(lambda: self.edited.emit(self.STEPS[(self._place + 1) % 3][0]))

    def set_value(self, phase: str) -> None:
        self._place = [name for name, _ in self.STEPS].index(phase)
        self.setText(self.STEPS[self._place][1])
