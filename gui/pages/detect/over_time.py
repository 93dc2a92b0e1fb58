"""Detect's Over time mode. It borrows the page's main picture and its lower row."""

from dataclasses import replace
from typing import TYPE_CHECKING

from core.deferred import later
from core.detect.over_time.future import Future
from core.detect.settings import DetectSettings
from core.figures.detect.over_time import drawing
from core.figures.detect.view import Panel
from core.figures.plot import Plot
from gui.jobs import Lane
from gui.pages.detect.support import Support
from gui.pages.detect.time_controls import RunTransport, TimeControls, change_time
from gui.pages.page import Page
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard

if TYPE_CHECKING:
    from core.detect.over_time.run import Lifetime
    from core.figures.detect.over_time.timeline import Played

_figures = later.figures.detect.over_time


class OverTimeMode:
    def __init__(
        self, page: Page[DetectSettings], scene: PlotCard, below: Support, panel: Lane[Panel]
    ) -> None:
        self._page, self._grabbed = page, page.settings
        self._scene, self._below, self._panel = scene, below, panel
        self.controls, self.transport = TimeControls(page), RunTransport(page)
        self.curve = named(PlotCard(headline=True), "future")
        self.curve.set_terse(True)
        self._played: Played | None = None
        self._runs: dict[str, Lifetime] = {}
        self._future: Future | None = None
        self._asked: object = None
        self._pictured = -1
        self.run = page.lane(self._take_run, scene, below.body)
        self.plane = page.lane(self._show_plane)
        self.policies = page.lane(self._take_policies, background=True)
        self.run.status_changed.connect(self._pause_if_halted)
        self.run.finished.connect(self._draw)
        self.curve.view.grabbed.connect(self._grab)
        self.curve.view.dragged.connect(self._drag)
        self.curve.view.brushed.connect(self._brush)
        self.curve.view.clicked.connect(self.scrub)
        below.clicked.connect(self._scrub_timeline)

    def set_active(self, active: bool) -> None:
        for widget in (self.controls, self.transport, self.curve):
            widget.setVisible(active)
        if not active:
            for lane in (self.run, self.plane, self.policies):
                lane.clear()
            self._played, self._runs, self._future, self._asked = None, {}, None, None

    def refresh(self) -> None:
        page, settings = self._page, self._page.settings
        time, experiment = settings.time, settings.experiment().unshifted()
        future, curve = time.future(settings.data), time.edited(settings.data)[1]
        self.controls.follow()
        self.transport.follow()
        plot = drawing.future_plot(settings)
        hint = "choose a shape" if not curve else "draw on it" if curve.drawn else "drag the dots"
        self.curve.set_plot(replace(plot, caption=f"To change it, {hint}."))
        self.curve.view.brushing = bool(curve and curve.drawn)
        asked = experiment, future, settings.policy, settings.sample, page.reveal
        if asked != self._asked:
            edited = self._future not in (None, future)
            self._asked, self._future = asked, future
            self.run.submit(_figures.timeline.played, *asked, edited)
        if request := settings.panel.request:
            self.policies.clear()
            self._panel.request(request(settings, page.reveal))
        else:
            self._panel.clear()
            compared = experiment, future, time.plans(), settings.sample
            self.policies.submit(_figures.bill.policy_runs, *compared)
        self._draw()

    def scrub(self, batch: float, _: float) -> None:
        self._page.change({"time.batch": max(0, min(round(batch), self.transport.limit()))})

    def _scrub_timeline(self, name: str, batch: float, height: float) -> None:
        if name in ("timeline", "first-alarms"):
            self.scrub(batch, height)

    def _draw(self) -> None:
        page, settings = self._page, self._page.settings
        if self._played:
            now = settings.time.now
            self.plane.submit(
                _figures.plane.plane_at, self._played, now, settings.layers, page.reveal
            )
            if not settings.panel.request:
                self._below.show_panel(
                    _figures.page.run_panel(self._played, self._runs, settings, page.reveal)
                )
            self.transport.shown = -1 if self.run.busy else self._pictured

    def _take_run(self, played: "Played") -> None:
        self._played = played
        if any(each.arrivals != played.run.arrivals for each in self._runs.values()):
            self._runs = {}
        self._draw()

    def _take_policies(self, runs: "dict[str, Lifetime]") -> None:
        self._runs = runs
        self._draw()

    def _show_plane(self, shown: tuple[int, Plot]) -> None:
        self._pictured = shown[0]
        self.transport.shown = -1 if self.run.busy else self._pictured
        self._scene.set_plot(shown[1])

    def _pause_if_halted(self) -> None:
        if self.run.error or self.run.stopped:
            self.transport.set_playing(False)

    def _grab(self) -> None:
        self._grabbed = self._page.settings

    def _drag(self, key: str, right: float, up: float) -> None:
        if self._grabbed.data == self._page.settings.data:
            change_time(self._page, drawing.dragged(self._grabbed, key, right, up))

    def _brush(self, batch: float, value: float) -> None:
        change_time(self._page, drawing.brushed(self._page.settings, batch, value))
