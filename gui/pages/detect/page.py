"""The Detect page: sliders that shift simulated data, and the detectors' verdicts."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt

from core.deferred import later
from core.detect import painting
from core.detect.settings import DetectSettings
from core.detect.views import MAX_DRAWS
from core.figures.detect.view import Live, Tests
from core.figures.palette import Ink
from core.monitoring import BASELINES, MMD, MONITORS
from core.worlds.painted import Painted
from gui.pages.detect.gallery import WorldPicker
from gui.pages.detect.over_time import OverTimeMode
from gui.pages.detect.paint_tools import PaintTools
from gui.pages.detect.support import SHARES, Support
from gui.pages.detect.true_error import TrueErrorCard
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.layout import GAP, Section, row, share_out
from gui.widgets.overlay import Veil
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard
from gui.widgets.text import FittedLabel
from gui.widgets.verdicts import VerdictList

if TYPE_CHECKING:
    from core.detect.estimates import Estimators

_GROUPS = ("shift", "classifier", "test", "data", "rivals", "detectors", "layers")


class DetectPage(Page[DetectSettings]):
    name = "detect"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.kind = named(FittedLabel(size=12, ink=Ink.DEPLOYED), "detect.kind")
        self.scene = named(PlotCard(headline=True, placeholder="Training the classifier…"), "scene")
        self.true_error = named(TrueErrorCard(), "detect.true-error")
        self.tests = named(self.bind("view.detector", VerdictList(self.name)), "detect.verdicts")
        self.below = Support(self)
        self.beside = named(PlotCard(headline=True), "scene-second")
        self.beside.set_terse(True)
        self.beside.hide()
        self.world = named(WorldPicker(), "detect.data.kind")
        self.world.chosen.connect(self._choose_world)
        self.paint = PaintTools(self, self.scene.view)
        self._add_controls()
        self._pictures = row(self.scene, self.beside, spacing=GAP)
        self.main.addLayout(self._pictures)
        self.verdicts.addWidget(self.true_error)
        self.verdicts.addWidget(self.tests, 1)
        self.support.addWidget(self.below)

        results = self.beside, self.true_error, self.tests, self.below.body
        self.live = self.lane(self._show, self.scene, *results)
        self.baselines = self.lane(self._show_baselines, self.tests.baselines, background=True)
        lower = self.below.panel, self.below.note
        self.panel = self.lane(self.below.show_panel, *lower, background=True)
        self.referees = self.lane(self._take_estimators, background=True)
        self._estimators: Estimators | None = None
        self.baselines.stale_changed.connect(self.below.dim_baseline_null)
        self.live.finished.connect(self._start_the_rest)
        self.below.panel.appeared.connect(self._start_the_rest, Qt.ConnectionType.QueuedConnection)

        self.time: OverTimeMode | None = None
        self._over_time = False
        self._has_model, self._unready = False, Veil(self.below.body)
        self._grabbed, self._detector = self.settings, ""
        self._last_painting: dict[str, object] = {}
        for card in (self.scene, self.beside):
            card.view.grabbed.connect(self._grab)
            card.view.dragged.connect(self._drag)
        self.tests.edited.connect(self._explain_verdict)

    def refresh(self) -> None:
        settings = self.settings
        self._follow_mode(settings.over_time)
        self.tests.list_only((MMD, *settings.detectors.running, settings.detector))
        for name, verdict in self.tests.rows.items():
            verdict.excuse(settings.cannot(name))
        self.tests.set_value(settings.detector)
        self.world.set_value(settings.data.kind)
        self.paint.follow()
        if isinstance(settings.data, Painted):
            self._last_painting = {"data": settings.data, "shift": settings.shift}
        self._second.setVisible(settings.compare and not settings.over_time)
        if self.below.follow(settings):
            self.panel.clear()
        if self.time and settings.over_time:
            self.time.refresh()
            return
        if settings.detector != self._detector:
            # D-PDDM's null may replace a baseline's, so even the last request must run again.
            self._detector = settings.detector
            self.baselines.clear()
        self.live.submit(later.figures.detect.live.live, settings, self.reveal, self._estimators)

    def _follow_mode(self, over_time: bool) -> None:
        if over_time == self._over_time:
            return
        self._over_time = over_time
        if not self.time:  # It is built when it is first wanted, to keep the start quick.
            self.time = OverTimeMode(self, self.scene, self.below, self.panel)
            self.controls.insertWidget(
                self.controls.indexOf(self._of_one_batch[0]), self.time.controls
            )
            self.footer.insertWidget(0, self.time.transport)
            self._pictures.addWidget(self.time.curve)
        self.time.set_active(over_time)
        for widget in (self.verdict_panel, *self._of_one_batch):
            widget.setVisible(not over_time)
        share_out(self.stage, SHARES[over_time])
        if over_time:
            for lane in (self.live, self.baselines, self.referees):
                lane.clear()
            self.beside.hide()
            self._unready.cover(False)
            self.scene.set_terse(True)
            share_out(self._pictures, (1, 0, 1))

    def _add_controls(self) -> None:
        groups = {name: self.control(name) for name in _GROUPS}
        shift, data, model = groups["shift"], groups["data"], groups["classifier"]
        assert (
            isinstance(shift, Section) and isinstance(data, Section) and isinstance(model, Section)
        )
        self._second = self.control("second")
        compare = self.control("compare")
        self._of_one_batch = shift, groups["detectors"], compare
        model.body.addWidget(compare)
        model.body.addWidget(self._second)
        self.controls.addWidget(self.world)
        self.controls.addWidget(self.paint)
        self.controls.addSpacing(6)
        shift.body.insertWidget(0, self.kind)
        again = "Draw a new training set, and train the classifier and its rivals on it."
        data.body.addWidget(self.button("retrain", "New training set", self._retrain, again))
        for group in groups.values():
            self.controls.addWidget(group)
        draw = self.button("new-sample", "New sample", self._resample, "Draw a new deployed batch.")
        self.footer.addLayout(row(draw, self.reset_button()))

    def _choose_world(self, kind: str) -> None:
        if kind != self.settings.data.kind:
            there = self.settings.in_world(kind)
            opening = {f"shift.{path}": to for path, to in there.data.cases[:1]}
            painted = isinstance(there.data, Painted) and self._last_painting
            self.adopt(there.changed(painted or opening))

    def _resample(self) -> None:
        if self.settings.view.tab == "tally":
            self.change({"view.draws": min(self.settings.view.draws + 1, MAX_DRAWS)})
        else:
            self.next_seed("sample")

    def _retrain(self) -> None:
        self.next_seed("seed")

    def _explain_verdict(self) -> None:
        if self.settings.view.tab != "tally":
            self.change({"view.tab": "alarms"})

    def _grab(self) -> None:
        self._grabbed = self.settings

    def _drag(self, key: str, right: float, up: float) -> None:
        start, label = self._grabbed, key.partition(":")[2]
        if start.data != self.settings.data:
            return
        if label and isinstance(start.data, Painted):
            self.change(painting.moved(start, int(label), right, up))
        else:
            moved = start.data.dragged(start.shift, right, up)
            self.slide({f"shift.{path}": value for path, value in moved.items()})

    def _show(self, now: Live) -> None:
        self.scene.set_plot(now.scene)
        self._has_model = now.tests is not None
        self._unready.cover(not self._has_model)
        if now.tests is None:
            self.tests.say(dict.fromkeys(MONITORS), 0)
            self.true_error.conceal("There is no classifier yet")
            self.true_error.estimate("", "")
            return
        self.beside.setVisible(now.beside is not None)
        self.scene.set_terse(self.settings.compare)
        if now.beside:
            self.beside.set_plot(now.beside)
            share_out(self._pictures, (1, 1) if self.settings.compare else (5, 3))
        self.kind.setText(now.kind)
        self.tests.say(now.tests.p_values, now.tests.alpha)
        self.below.show_live(now)
        self.true_error.estimate(*now.estimate or ("Without labels: …", ""))
        if now.truth:
            self.true_error.say(now.truth)
        else:
            self.true_error.conceal("Hidden: a monitor has no labels")

    def _take_estimators(self, found: "Estimators") -> None:
        self._estimators = found
        self.refresh()

    def _show_baselines(self, tests: Tests) -> None:
        self.tests.say({name: tests.p_values.get(name) for name in BASELINES}, tests.alpha)
        self.below.show_null(tests.null)

    def _start_the_rest(self) -> None:
        """Start the baselines and the lower row after the main plot, which they would slow."""
        if self._over_time or self.live.busy or self.live.stopped or not self.scene.plot:
            return
        if not self._has_model:
            for lane in (self.referees, self.baselines, self.panel):
                lane.clear()
            return
        settings, request = self.settings, self.settings.panel.request
        model = settings.data, settings.classifier, settings.seed
        self.referees.submit(later.detect.estimates.estimators_for, *model)
        self.baselines.submit(
            later.figures.detect.live.baselines,
            settings.experiment(),
            settings.shown_sample,
            settings.detectors.running,
            settings.detector,
        )
        if request and self.below.panel.isVisibleTo(self):  # A lesson may have hidden it.
            self.panel.request(request(settings, self.reveal))
        else:
            self.panel.clear()
