"""Adapt's transport: the number of events seen."""

from core.adapt.settings import MAX_EVENTS, AdaptSettings
from gui.pages.page import Page
from gui.pages.transport import Transport
from gui.widgets.layout import row
from gui.widgets.slider import NumberSlider

SLIDER_ENDS = (300, 1000, 3000, 10_000, 30_000, 100_000, MAX_EVENTS)


class Playback(Transport[AdaptSettings]):
    def __init__(self, page: Page[AdaptSettings]) -> None:
        play = "Stream events. A slider moved meanwhile shifts the world from that event on."
        super().__init__(page, "events", play, "Take in one more event.")
        self.resample = page.button(
            "new-sample",
            "New sample",
            lambda: page.next_seed("seed"),
            "Draw new random events under the same shifts.",
        )
        self.body.addLayout(row(self.resample, page.reset_button()))

    def limit(self) -> int:
        settings = self._page.settings
        return max(settings.recording.length, settings.events) if settings.recording else MAX_EVENTS

    def speed(self) -> int:
        return self._page.settings.speed

    def slider_end(self) -> int:
        settings, slider = self._page.settings, self._holder.content
        if settings.recording:
            return self.limit()
        if isinstance(slider, NumberSlider) and slider.track.isSliderDown():
            return int(slider.number.high)
        return next(end for end in SLIDER_ENDS if end >= settings.events)

    def reset_by_a_step(self) -> dict[str, object]:
        return {"evidence": (), "view.phase": "posterior"}

    def follow(self) -> None:
        super().follow()
        recording = self._page.settings.recording
        self.resample.setEnabled(not recording)
        for control in (self._holder, self.play):
            control.setEnabled(not (recording and recording.left_out))
