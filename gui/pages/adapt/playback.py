"""Play, pause, step, and the number of events seen."""

import time

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from core.adapt.settings import MAX_EVENTS, AdaptSettings
from core.settings import Number
from gui.pages.page import Page
from gui.widgets.holder import Holder
from gui.widgets.layout import column, row
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider

SLIDER_ENDS = (300, 1000, 3000, 10_000, 30_000, 100_000, MAX_EVENTS)
MOST_PER_TICK = 8
TICK_MS = 16


class Playback(QWidget):
    def __init__(self, page: Page[AdaptSettings]) -> None:
        super().__init__()
        self._page, self._holder, self._end = page, Holder(), 0
        self.shown = 0
        """The event count of the picture on screen. Play waits until it catches up."""
        self._timer = QTimer(self, interval=TICK_MS)
        self._timer.timeout.connect(self._tick)
        self._due = 0.0
        self.play = page.button(
            "play",
            "Play",
            lambda: self.set_playing(not self.playing),
            "Stream events. A slider moved meanwhile shifts the world from that event on.",
            primary=True,
        )
        self.step = page.button("step", "Step", lambda: self._advance(1), "Take in one more event.")
        self.resample = page.button(
            "new-sample",
            "New sample",
            lambda: page.next_seed("seed"),
            "Draw new random events under the same shifts.",
        )
        buttons = row(self.play, self.step), row(self.resample, page.reset_button())
        self.setLayout(column(self._holder, *buttons, spacing=6))

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def set_playing(self, playing: bool) -> None:
        self.play.setText("Pause" if playing else "Play")
        self.play.setAccessibleName(self.play.text())
        if not playing:
            self._timer.stop()
            return
        if self._page.settings.events >= self._limit():
            self._page.change({"events": 0})
        self._due, self.shown = time.monotonic(), self._page.settings.events
        self._timer.start()

    def follow(self, settings: AdaptSettings) -> None:
        if settings.recording:
            self._end = self._limit()
        elif not self._slider_is_held():
            self._end = next(end for end in SLIDER_ENDS if end >= settings.events)
        self._holder.hold((self._end, self._limit()), self._slider)
        assert isinstance(self._holder.content, NumberSlider)
        self._holder.content.set_value(settings.events)
        self.step.setEnabled(settings.events < self._limit())
        self.resample.setEnabled(not settings.recording)
        for control in (self._holder, self.play):
            control.setEnabled(not (settings.recording and settings.recording.left_out))

    def hideEvent(self, event: QHideEvent) -> None:
        self.set_playing(False)

    def _slider_is_held(self) -> bool:
        slider = self._holder.content
        return isinstance(slider, NumberSlider) and slider.track.isSliderDown()

    def _slider(self) -> NumberSlider:
        declared = AdaptSettings.declared("events")
        number = Number(declared.label, 0, self._end, symbol=declared.symbol, help=declared.help)
        slider = NumberSlider(number, min(AdaptSettings.model_fields["events"].default, self._end))
        slider.box.setMaximum(self._limit())
        slider.edited.connect(lambda events: self._page.change({"events": events}))
        return named(slider, "adapt.events")

    def _limit(self) -> int:
        settings = self._page.settings
        return max(settings.recording.length, settings.events) if settings.recording else MAX_EVENTS

    def _tick(self) -> None:
        settings, now = self._page.settings, time.monotonic()
        if settings.events >= self._limit():
            self.set_playing(False)
        elif now >= self._due and self.shown == settings.events:
            count = min(MOST_PER_TICK, 1 + int((now - self._due) * settings.speed))
            self._due = max(self._due + count / settings.speed, now)
            self._advance(count)

    def _advance(self, count: int) -> None:
        """Move on `count` events, and reset what-if evidence and slow motion."""
        events = min(self._page.settings.events + count, self._limit())
        changes = {"events": events, "evidence": (), "view.phase": "posterior"}
        self._page.change(changes, undoable=not self.playing)
