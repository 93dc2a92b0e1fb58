"""Play, pause, step and scrub: the controls of any setting that counts time."""

import time
from typing import Generic

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from core.settings import Number
from gui.pages.page import Page, S
from gui.widgets.holder import Holder
from gui.widgets.layout import column, row
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider

MOST_PER_TICK = 8
TICK_MS = 8


class Transport(QWidget, Generic[S]):
    """A subclass says how far and how fast time runs, and calls `follow` on each change."""

    def __init__(self, page: Page[S], path: str, play_help: str, step_help: str) -> None:
        super().__init__()
        self._page, self._path, self._holder = page, path, Holder()
        self.shown = 0
        """The position of the picture on screen. Play waits until it catches up."""
        self._timer = QTimer(self, interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._due = 0.0
        self.play = page.button(
            "play", "Play", lambda: self.set_playing(not self.playing), play_help, primary=True
        )
        self.step = page.button("step", "Step", lambda: self._advance(1), step_help)
        self.buttons = row(self.play, self.step)
        self.body = column(self._holder, self.buttons, spacing=6)
        self.setLayout(self.body)

    @property
    def position(self) -> int:
        return min(self._page.settings.get(self._path), self.limit())

    def limit(self) -> int:
        raise NotImplementedError

    def speed(self) -> int:
        """Steps a second."""
        raise NotImplementedError

    def slider_end(self) -> int:
        return self.limit()

    def reset_by_a_step(self) -> dict[str, object]:
        return {}

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_playing(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Play")
        self.play.setAccessibleName(self.play.text())
        if not playing:
            self._timer.stop()
            return
        if self.position >= self.limit():
            self._page.change({self._path: 0})
        self._due, self.shown = time.monotonic(), self.position
        self._timer.start()

    def follow(self) -> None:
        end = self.slider_end()
        self._holder.hold((end, self.limit()), lambda: self._slider(end))
        assert isinstance(self._holder.content, NumberSlider)
        self._holder.content.set_value(self.position)
        self.step.setEnabled(self.position < self.limit())

    def hideEvent(self, event: QHideEvent) -> None:
        self.set_playing(False)

    def _slider(self, end: int) -> NumberSlider:
        settings = self._page.settings
        declared = settings.control(self._path)
        number = Number(declared.label, 0, end, symbol=declared.symbol, help=declared.help)
        slider = NumberSlider(number, min(settings.default(self._path), end))
        slider.box.setMaximum(self.limit())
        slider.edited.connect(lambda position: self._page.change({self._path: position}))
        return named(slider, f"{self._page.name}.{self._path}")

    def _tick(self) -> None:
        now = time.monotonic()
        if self.position >= self.limit():
            self.set_playing(False)
        elif now >= self._due and self.shown == self.position:
            count = min(MOST_PER_TICK, 1 + int((now - self._due) * self.speed()))
            self._due = max(self._due + count / self.speed(), now)
            self._advance(count)

    def _advance(self, count: int) -> None:
        changes = {self._path: min(self.position + count, self.limit()), **self.reset_by_a_step()}
        self._page.change(changes, undoable=not self.playing)
