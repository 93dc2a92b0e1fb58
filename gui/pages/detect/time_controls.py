"""The controls of Detect's Over time mode: the future's curves, retraining, and the transport."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from core.detect.over_time.future import SHAPES, ShiftCurve
from core.detect.over_time.settings import ALARM, HAND, SCHEDULE
from core.detect.settings import DetectSettings
from core.figures.palette import Ink
from core.settings import Number
from gui.pages.page import Page
from gui.pages.transport import Transport
from gui.widgets.holder import Holder
from gui.widgets.layout import Section, column, holder
from gui.widgets.parts import named
from gui.widgets.slider import NumberSlider


def change_time(page: Page[DetectSettings], changes: Mapping[str, object]) -> None:
    page.change({f"time.{path}": value for path, value in changes.items()})


class RunTransport(Transport[DetectSettings]):
    def __init__(self, page: Page[DetectSettings]) -> None:
        super().__init__(page, "time.batch", "Play the run, batch by batch.", "Go one batch on.")
        help = "Order a new model at the playhead. It arrives with its labels."
        self.retrain = page.button("retrain-now", "Retrain", self._retrain, help)
        self.buttons.addWidget(self.retrain)

    def limit(self) -> int:
        return self._page.settings.time.batches - 1

    def speed(self) -> int:
        return self._page.settings.time.speed

    def follow(self) -> None:
        super().follow()
        settings = self._page.settings
        waiting = any(
            0 <= self.position - at <= settings.time.delay for at in settings.time.by_hand
        )
        self.retrain.setEnabled(
            self.position < self.limit() and not (waiting and settings.time.policy == HAND)
        )
        self.retrain.setVisible(settings.view.tab == "run")

    def _retrain(self) -> None:
        change_time(self._page, self._page.settings.time.retrained_now())


class TimeControls(QWidget):
    def __init__(self, page: Page[DetectSettings]) -> None:
        super().__init__()
        self._page, self._numbers = page, Holder()
        self._sliders: dict[str, NumberSlider] = {}
        self.slider = page.dropdown("time.slider", "What shifts", "Each slider has its own curve.")
        self.slider.edited.connect(lambda slider: change_time(page, {"slider": slider}))
        self.shape = page.dropdown("time.shape", "How", "The shape of this slider's curve.", SHAPES)
        self.shape.edited.connect(self._reshape)
        forget = partial(change_time, page, {"by_hand": ()})
        self._of_policy = {
            SCHEDULE: page.control("time.every"),
            ALARM: page.control("time.monitor"),
            HAND: page.button("time.forget", "Forget my orders", forget, "Start again by hand."),
        }
        self._acting = holder(column(page.control("time.policy"), *self._of_policy.values()))
        self._runs, prices = page.control("time.runs"), page.control("time.prices")
        assert isinstance(prices, Section)
        prices.body.addWidget(page.control("time.labels"))
        timing = self._numbers, page.control("time.batches"), page.control("time.speed")
        delay = page.control("time.delay")
        self.setLayout(
            column(
                Section("Over time", self.slider, self.shape, delay, self._acting, self._runs),
                Section("Size and timing", *timing, folded=True),
                prices,
                spacing=2,
            )
        )

    def follow(self) -> None:
        settings = self._page.settings
        world, time, many = settings.data, settings.time, settings.view.tab == "futures"
        slider, curve = time.edited(world)
        controls, moving = world.no_shift.sliders(), time.future(world).sliders
        self.slider.offer({p: c.label + " •" * (p in moving) for p, c in controls.items()}, slider)
        self.shape.set_value(curve.shape if curve else "none")
        key = world.kind, slider, curve and curve.shape, time.batches
        self._numbers.hold(key, partial(self._build, controls[slider], curve))
        for name, each in self._sliders.items():
            each.set_value(getattr(curve, name))
        self._acting.setVisible(not many)
        self._runs.setVisible(many)
        for kind, control in self._of_policy.items():
            control.setVisible(kind == time.policy)

    def _build(self, control: Number, curve: ShiftCurve | None) -> QWidget:
        self._sliders, last = {}, self._page.settings.time.batches - 1
        if curve and curve.shape != "drawn":
            numbers = {
                "size": replace(control, label="Size of the shift"),
                "start": Number("Starts at batch", 0, last, help="The first shifted batch."),
                "length": Number("Takes", 1, last, help="Batches to the peak, or of the blip."),
            }
            for name in list(numbers)[: 2 if curve.shape == "sudden" else 3]:
                made = NumberSlider(numbers[name], getattr(curve, name), Ink.DEPLOYED)
                made.edited.connect(partial(self._adjust, name))
                self._sliders[name] = named(made, f"detect.time.{name}")
        return holder(column(*self._sliders.values(), spacing=6))

    def _reshape(self, shape: str) -> None:
        settings = self._page.settings
        change_time(self._page, settings.time.reshaped(settings.data, shape))

    def _adjust(self, name: str, value: float) -> None:
        settings = self._page.settings
        change_time(self._page, settings.time.adjusted(settings.data, {name: value}))
