"""The controls that mark a log's healthy stretch."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from core.adapt.settings import AdaptSettings, LogFile, Recording
from core.deferred import later
from core.figures.palette import Ink
from core.settings import Number, Switch
from gui.dialogs import ask_save, ask_table
from gui.pages.page import Page
from gui.widgets.choices import Toggle
from gui.widgets.holder import Holder
from gui.widgets.layout import column
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider
from gui.widgets.text import Label


class SpanSliders(QWidget):
    edited = Signal(object)
    """The first and the last event."""

    def __init__(self, name: str, events: int) -> None:
        super().__init__()
        self._last = max(events - 1, 1)
        self.ends = [
            named(
                NumberSlider(
                    Number(label, 0, self._last, help="Events count from 0."), 0, Ink.TRUTH
                ),
                f"{name}.{key}",
            )
            for key, label in (("from", "Healthy from"), ("until", "Healthy until"))
        ]
        for end, slider in enumerate(self.ends):
            slider.edited.connect(partial(self.move_end, end))
        self.setLayout(column(*self.ends, spacing=4))

    def value(self) -> tuple[int, int]:
        return int(self.ends[0].value()), int(self.ends[1].value())

    def set_value(self, span: tuple[int, int]) -> None:
        for slider, event in zip(self.ends, span, strict=True):
            slider.set_value(event)

    def move_end(self, end: int, to: int) -> None:
        """Move one end, and the other too if it is in the way."""
        to, (first, last) = max(0, min(to, self._last)), self.value()
        self.set_value((min(first, to), to) if end else (to, max(last, to)))
        self.edited.emit(self.value())


class LogControls(QWidget):
    """What is on offer while the events are a user's."""

    def __init__(self, page: Page[AdaptSettings]) -> None:
        super().__init__()
        self._page, self._span = page, Holder()
        switch = Switch("A part is healthy", help="It sets how much misfit is normal.")
        self.marked = named(Toggle(switch, Ink.TRUTH), "adapt.healthy")
        self.marked.edited.connect(self._toggle)
        self._note = Label("Another log is the healthy stretch.", size=12, ink=Ink.MUTED, wrap=True)
        other = page.button("open-healthy", "Open a healthy log…", self._ask, "One with no faults.")
        help = "Write each event's corrected readings and posterior as CSV."
        save = page.button("save-corrected", "Save corrected events…", self._save, help)
        self.setLayout(
            column(
                self.marked, self._span, self._note, other, save, spacing=6, margins=(0, 0, 0, 10)
            )
        )
        self._reading = page.lane(self._use)
        page.session.opened.connect(self._reading.clear)

    def follow(self, settings: AdaptSettings) -> None:
        recording = settings.recording
        self.setVisible(bool(recording and recording.length > 1))
        if not recording:
            self._reading.clear()
            return
        self.marked.set_value(bool(recording.healthy_span))
        self._note.setVisible(bool(recording.healthy))
        self._span.setVisible(bool(recording.healthy_span))
        if recording.healthy_span:
            self._span.hold(recording.length, partial(self._sliders, recording.length))
            assert isinstance(self._span.content, SpanSliders)
            self._span.content.set_value(recording.healthy_span)

    def _sliders(self, events: int) -> SpanSliders:
        sliders = SpanSliders("adapt.healthy", events)
        sliders.edited.connect(self._mark)
        return sliders

    def _toggle(self, on: bool) -> None:
        recording = self._page.settings.recording
        self._mark((0, (recording.length - 1) // 3) if on and recording else None)

    def _mark(self, span: tuple[int, int] | None) -> None:
        if recording := self._page.settings.recording:
            self._use(recording.model_copy(update={"healthy_span": span, "healthy": b""}))

    def _ask(self) -> None:
        settings = self._page.settings
        if settings.recording and (path := ask_table(self, "Open a healthy log")):
            self._page.session.sources["healthy"] = path
            opening = later.figures.adapt.log_jobs.open_healthy
            self._reading.run(opening, LogFile(path), settings.network, settings.recording)

    def _use(self, recording: Recording) -> None:
        self._page.change({"recording": recording})

    def _save(self) -> None:
        path = ask_save(self, "Save the corrected events", "corrected.csv", "Tables")
        self._page.save(
            path, partial(later.figures.adapt.log_jobs.save_corrected, self._page.settings)
        )
