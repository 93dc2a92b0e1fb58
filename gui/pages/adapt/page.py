"""Adapt: shift a Bayesian network's world, and watch its posteriors find the shift."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from core.adapt.network import Network
from core.adapt.network.shifts import all_shifts, free_shifts
from core.adapt.settings import MOST_NODES_WITH_SHIFTS, AdaptSettings
from core.adapt.simulation.faults.fault import Value
from core.adapt.tabs import INCIDENTS, MONITOR, OF_A_LOG, TABLES, TABS
from core.deferred import later
from core.figures.palette import Ink
from core.needs import EVENTS, needs_of
from gui.pages.adapt.dials import Dials
from gui.pages.adapt.gestures import Gestures
from gui.pages.adapt.healthy import LogControls
from gui.pages.adapt.network_files import NetworkFiles
from gui.pages.adapt.playback import Playback
from gui.pages.adapt.slow_motion import SlowMotion
from gui.pages.adapt.tables import TablesView
from gui.pages.adapt.verdicts import ErrorCard, GaugeCard, SuspectCard
from gui.pages.page import Page
from gui.session import Session
from gui.widgets.grid import TextTable
from gui.widgets.layout import GAP, Card, Section, holder, row, share_out
from gui.widgets.overlay import Veil
from gui.widgets.parts import named
from gui.widgets.plot_card import PlotCard

if TYPE_CHECKING:
    from core.figures.adapt.page import Picture


class AdaptPage(Page[AdaptSettings]):
    name = "adapt"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.scene = named(PlotCard(headline=True, placeholder="Reading the events…"), "network")
        self.cards = [named(PlotCard(), n) for n in ("shift-over-time", "mistakes", "two-sides")]
        self.errors = named(ErrorCard(), "adapt.errors")
        self.gauge = named(GaugeCard(), "adapt.gauge")
        self.suspects = named(SuspectCard(), "adapt.suspects")
        self.dials, self.playback, self.files = Dials(), Playback(self), NetworkFiles(self)
        self.tables, self.log = TablesView(self), LogControls(self)
        self.incidents = named(TextTable("Incident log"), "adapt.incident-log")
        self.incidents.verticalHeader().hide()
        self._add_controls()
        self._add_views()

        self.live = self.lane(
            self._show, self.scene, self.errors, self.gauge, self.suspects, *self.cards
        )
        self._interim = [
            Veil(card) for card in (self.errors, self.gauge, self.suspects, self.scene, *self.cards)
        ]
        self.monitor = self.lane(self.scene.set_plot, self.scene)
        self.monitor.status_changed.connect(self._follow_monitor)
        self.live.status_changed.connect(self._pause_if_halted)

        self._options_of: Network | None = None
        self._gestures = Gestures(self, self.scene.view)
        self.dials.moved.connect(self._move)
        self.dials.released.connect(self.refresh)
        self.dials.picked.connect(self._choose)
        self.suspects.chosen.connect(self._choose)
        self.suspects.remedied.connect(self._remedy)
        self._follow_controls()

    def refresh(self) -> None:
        settings = self.settings
        self._follow_controls()
        self._follow_monitor()
        if self.ask_for_files():
            self.live.clear()
        elif settings.view.tab == TABLES:
            self.live.clear()
            self.playback.shown = settings.events
            self.tables.follow(settings)
        else:
            self.tables.lane.clear()
            self.live.submit(
                later.figures.adapt.page.picture, settings, self.reveal, self.dials.held
            )

    def open_files(self, paths: list[Path]) -> bool:
        return len(paths) == 1 and self.files.take(paths[0])

    def supply(self, files: dict[str, Path]) -> None:
        self.files.open_events(files[EVENTS])

    def _add_controls(self) -> None:
        shape, span = self.control("pace.shape"), self.control("pace.span")
        timing = Section("How events play", shape, span, self.control("speed"), folded=True)
        assumptions = self.control("assumptions")
        self.experiments = self.control("experiments")
        self.compact = self.control("view.compact")
        self._of_the_stream = self.dials, assumptions, timing, self.files
        for widget in (
            self.experiments,
            self.dials,
            self.log,
            self.compact,
            *self._of_the_stream[1:],
        ):
            self.controls.addWidget(widget)
        self.footer.addWidget(self.playback)
        for editor in (shape, span):
            editor.edited.connect(self._repace)  # type: ignore[attr-defined]

    def _add_views(self) -> None:
        self.slow_motion = self.bind("view.phase", SlowMotion())
        self._tabs, self._offered = self.tabs("view.tab"), tuple(TABS)
        self.main.addLayout(row(self._tabs, None, self.slow_motion))
        self.main.addWidget(self.scene, 1)
        self.main.addWidget(self.tables, 1)
        self.subject = self.dropdown("view.chosen", "Node or shift", "What to show large")
        self.subject.edited.connect(self._choose)
        help = "See and edit this node's parameters and shifts."
        inspect = self.button("inspect-node", "Edit…", self._inspect_subject, help)
        self.pair = [
            self.dropdown(f"view.pair.{i}", f"{side} axis", "The shift on this axis")
            for i, side in enumerate(("Horizontal", "Vertical"))
        ]
        for dropdown in self.pair:
            dropdown.edited.connect(self._choose_pair)
        close_up = row(self.subject, inspect, stretch=[1])
        close_up.setAlignment(inspect, Qt.AlignmentFlag.AlignBottom)
        self._tools = {"node": holder(close_up), "joint": holder(row(*self.pair))}
        for tools in self._tools.values():
            self.scene.body.addWidget(tools)
        # No heading: text that wraps makes Qt give the row its full preferred height.
        self._incident_card = Card("", self.incidents)
        self._incident_card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.verdicts.addWidget(self.errors)
        self.verdicts.addWidget(self.gauge)
        self.verdicts.addWidget(self.suspects, 1)
        self.support.addLayout(
            row(self._incident_card, *self.cards, spacing=GAP, stretch=[13, 5, 5, 5])
        )
        share_out(self.stage, (70, 30))

    def _follow_controls(self) -> None:
        settings, tab = self.settings, self.settings.tab
        self.dials.follow(settings)
        self.playback.follow()
        self.files.follow(settings)
        self.log.follow(settings)
        offered = OF_A_LOG if settings.cautious else tuple(TABS)
        if offered != self._offered or tab != settings.view.tab:
            self._offered = offered
            self._tabs.offer(offered, tab)
        self._incident_card.setVisible(tab == INCIDENTS)
        for card in self.cards[::2]:
            card.setVisible(tab != INCIDENTS)
        for widget in (self.scene, self.verdict_panel, self.support_panel, *self._of_the_stream):
            widget.setVisible(tab != TABLES)
        for widget in (self.tables, self.experiments):
            widget.setVisible(tab == TABLES)
        for name, tools in self._tools.items():
            tools.setVisible(tab == name)
        large = len(settings.network.nodes) > MOST_NODES_WITH_SHIFTS or settings.view.compact
        self.compact.setVisible(tab == "network" and large)
        self.slow_motion.setVisible(
            not settings.cautious and (tab == "network" or settings.view.phase != "posterior")
        )
        if (network := settings.network) is not self._options_of:
            self._options_of = network
            symbols = {name: shift.symbol for name, shift in all_shifts(network).items()}
            self.subject.set_options({name: name for name in network.by_name} | symbols)
            for dropdown in self.pair:
                dropdown.set_options({shift.name: shift.symbol for shift in free_shifts(network)})

    def _show(self, picture: "Picture") -> None:
        # A late picture of another tab must not replace the one that the monitor lane drew.
        if picture.main and self.settings.tab != MONITOR:
            self.scene.set_plot(picture.main)
        for card, plot in zip(self.cards, picture.support, strict=True):
            card.set_plot(plot)
        if log := picture.incidents:
            columns = [[str(line[at]) for line in log.rows] for at in range(len(log.header))]
            self.incidents.fill(
                log.header, [""] * len(log.rows), columns, [Ink.TEXT] * len(columns)
            )
        # During a drag the picture must stay clear, but its numbers are as rough as ever.
        for place, veil in enumerate(self._interim):
            veil.cover(picture.events < 0 and (place < 3 or not self.dials.held))
        self.errors.say(picture.verdicts)
        self.gauge.say(picture.verdicts)
        self.suspects.say(picture.verdicts, picture.shift.name)
        self.suspects.offer(picture.shift.node, picture.undoable)
        self.suspects.allow_remedies(not self.settings.cautious)
        self.subject.set_value(self.settings.view.chosen or picture.shift.name)
        for dropdown, name in zip(self.pair, picture.pair, strict=False):
            dropdown.set_value(name)
        self.playback.shown = picture.events
        self._gestures.picture = picture

    def _follow_monitor(self) -> None:
        """Request D-PDDM's plot only when idle: during play, restarts would never let it finish."""
        if self.settings.tab != MONITOR or needs_of(self.session.scenario):
            self.monitor.clear()
        elif not self.monitor.busy:
            self.monitor.submit(later.figures.adapt.page.both_papers, self.settings, self.reveal)

    def _pause_if_halted(self) -> None:
        if self.live.error or self.live.stopped:
            self.playback.set_playing(False)

    def _move(self, name: str, value: Value) -> None:
        moved = self.settings.moved({name: value}, playing=self.playback.playing)
        self.change({"timeline": moved.timeline})

    def _repace(self) -> None:
        """If paused, apply the new pace to the latest move."""
        if not self.playback.playing:
            self.change({"timeline": self.settings.moved({}).timeline})

    def _choose(self, name: str) -> None:
        self.change({"view.chosen": name})

    def _inspect_subject(self) -> None:
        self._choose(self.subject.box.currentData() or "")
        self.files.inspect()

    def _choose_pair(self) -> None:
        self.change({"view.pair": [dropdown.box.currentData() or "" for dropdown in self.pair]})

    def _remedy(self, kind: str) -> None:
        settings, shown = self.settings, self._gestures.picture
        if shown and shown.shift.node in settings.network.by_name:
            done = shown.undoable.get(kind)
            after = settings.without(done) if done else settings.remedied(kind, shown.shift.node)
            self.change({"timeline": after.timeline})
