"""Progress, and messages inside the page."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QSizePolicy, QWidget

from core.figures.palette import Ink
from gui.jobs import Lane
from gui.widgets.layout import button, row
from gui.widgets.text import FittedLabel, Label


class Banner(QFrame):
    """A sentence across the page, with buttons. It never takes the focus or blocks."""

    def __init__(self, *choices: QWidget, problem: bool = False, dismiss: str = "Dismiss") -> None:
        """`dismiss` labels the button that hides the banner. If empty, there is no button."""
        super().__init__()
        self.setProperty("problem", problem)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.label = Label(wrap=True)
        self.dismiss = button(dismiss, self.hide)
        layout = row(self.label, *choices, self.dismiss, stretch=[1], margins=(14, 5, 6, 5))
        self.setLayout(layout)
        self.dismiss.setVisible(bool(dismiss))
        self.hide()

    def report_errors_of(self, lane: Lane) -> None:
        """Show the lane's error until it next succeeds."""
        shown = ""

        def follow() -> None:
            nonlocal shown
            if lane.error != shown and (lane.error or self.label.text() == shown):
                self.say(lane.error)
            shown = lane.error

        lane.status_changed.connect(follow)

    def say(self, sentence: str) -> None:
        self.label.setText(sentence)
        self.setAccessibleName(sentence)
        self.setVisible(bool(sentence))


class Activity(QWidget):
    """Shows the progress of slow work in some lanes, and cancels or resumes it."""

    def __init__(self) -> None:
        super().__init__()
        self._lanes: list[Lane] = []
        self.label = FittedLabel(size=12, ink=Ink.MUTED)
        self.label.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setFixedSize(90, 6)
        self.bar.setAccessibleName("Progress")
        self.cancel, self.resume = button("Cancel", self._cancel), button("Resume", self._resume)
        layout = row(self.label, self.bar, self.cancel, self.resume, stretch=[1])
        self.setLayout(layout)
        self._news = ""
        self._fade = QTimer(self, singleShot=True, interval=6000)
        self._fade.timeout.connect(self._refresh)
        self._refresh()

    def flash(self, sentence: str) -> None:
        """Say for a few seconds that something was done."""
        self._news = sentence
        self._fade.start()
        self._refresh()

    def watch(self, lanes: list[Lane]) -> None:
        if lanes == self._lanes:
            return
        for lane in self._lanes:
            lane.status_changed.disconnect(self._refresh)
        self._lanes = list(lanes)
        for lane in self._lanes:
            lane.status_changed.connect(self._refresh)
        self._refresh()

    def _cancel(self) -> None:
        for lane in self._lanes:
            if lane.progress:
                lane.cancel()

    def _resume(self) -> None:
        for lane in self._lanes:
            lane.resume()

    def _refresh(self) -> None:
        step = next((lane.progress for lane in self._lanes if lane.progress), None)
        stopped = step is None and any(lane.stopped for lane in self._lanes)
        state = f"{step.label}…" if step else "Stopped before the end" if stopped else ""
        self.label.setText(self._news if self._fade.isActive() else state)
        self.bar.setValue(round(1000 * step.fraction) if step else 0)
        self.bar.setVisible(step is not None)
        self.cancel.setVisible(step is not None)
        self.resume.setVisible(stopped)
