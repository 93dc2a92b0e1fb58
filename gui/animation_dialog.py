"""The dialog that exports a slider's sweep, or a playback, as a GIF."""

from dataclasses import replace
from typing import Any

from core.figures.options import Animation
from core.settings import Number
from gui.dialogs import Dialog
from gui.pages.page import Page
from gui.widgets.choices import dropdown
from gui.widgets.layout import button, column, discard, is_within_reach, row
from gui.widgets.slider import NumberSlider

_RUN = "detect.time.batch"


class AnimationDialog(Dialog):
    def __init__(self, page: Page[Any]) -> None:
        super().__init__(page.window(), "Export an animation")
        self._sliders = sliders_of(page)
        titles = {path: slider.name for path, slider in self._sliders.items()}
        if "adapt.events" in titles:
            titles["adapt.events"] = "Playback, event by event"
        plots = {plot.name: plot.title for plot in page.plots()}
        if _RUN in titles:
            titles = {_RUN: ""} | titles | {_RUN: "The run, batch by batch"}
        if "timeline" in plots:
            plots = {"": "The plane above the timeline", **plots}
        self.slider = dropdown("Move", "The slider that the animation moves.", titles)
        self.plot = dropdown("Plot", "The plot to draw.", plots)
        self.frames = NumberSlider(
            Number("Frames", 2, Animation.MOST_FRAMES, help="Eight to a second."), 30
        )
        self.ends: list[NumberSlider] = []
        self._range = column()
        self.confirm = button("Save as GIF…", self.accept, primary=True)
        buttons = row(None, button("Cancel", self.reject), self.confirm)
        self.fill(self.plot, self.slider, self._range, self.frames, buttons)
        self.plot.box.setMinimumContentsLength(48)
        for editor in (self.slider, self.plot):
            editor.box.setCurrentIndex(0)
        self.slider.edited.connect(self._offer_range)
        self._offer_range(self.slider.box.currentData())

    def sweep(self) -> Animation:
        path, (start, end) = self.slider.box.currentData(), self.ends
        frames, plot = int(self.frames.value()), self.plot.box.currentData()
        return Animation(path, start.value(), end.value(), frames, plot, self._sliders[path].name)

    def _offer_range(self, path: str) -> None:
        """Rebuild From and To, by default from 0 (or the slider's minimum) to its current value."""
        slider = self._sliders[path]
        kind, number = type(slider.default), slider.number
        start = kind(max(number.low, 0))
        end = slider.value() if slider.value() != start else kind(number.high)
        for old in self.ends:
            discard(old)
        self.ends = [
            NumberSlider(replace(number, label=label), value)
            for label, value in (("From", start), ("To", end))
        ]
        for new in self.ends:
            self._range.addWidget(new)


def sliders_of(page: Page[Any]) -> dict[str, NumberSlider]:
    """The sliders of the current view that an animation can move, by path."""
    sliders = {s.objectName(): s for s in page.findChildren(NumberSlider) if is_within_reach(s)}
    for speed in ("adapt.speed", "detect.time.speed"):
        sliders.pop(speed, None)
    return {path: s for path, s in sliders.items() if page.session.scenario.has_control(path)}
