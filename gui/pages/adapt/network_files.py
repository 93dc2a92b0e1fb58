"""The "Network and events" section: open, inspect, learn and save a network, and open events."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from core.adapt.formats import READABLE, holds_network, writable
from core.adapt.network import Network, shipped, shipped_names
from core.adapt.settings import FEW_EVENTS, AdaptSettings, LogFile, Recording
from core.adapt.tabs import INCIDENTS
from core.data.settings import is_table
from core.deferred import later
from core.errors import InputError
from core.figures.palette import Ink
from gui.dialogs import ask_open, ask_save, ask_table
from gui.pages.adapt.inspector import Inspector
from gui.pages.adapt.log_dialog import LogDialog
from gui.pages.page import Page
from gui.widgets.layout import Section, column, row
from gui.widgets.text import Label

if TYPE_CHECKING:
    from core.figures.adapt.log_jobs import Outline

OWN = "own"


class NetworkFiles(QWidget):
    def __init__(self, page: Page[AdaptSettings]) -> None:
        super().__init__()
        self._page = page
        self._network: Network | None = None
        self._paths: dict[str, Path] = {}
        """The files being read, by role."""
        self.inspector: Inspector | None = None
        self.log_dialog: LogDialog | None = None
        self.choice = page.dropdown("network", "Network", "The network to run")
        self.choice.edited.connect(self._use_shipped)
        self.story = Label(size=12, ink=Ink.MUTED, wrap=True)
        button = page.button
        opening = button(
            "open-network",
            "Open…",
            self._ask_network,
            "Open a BIF, XMLBIF, NET, XDSL or JSON network.",
        )
        save = button("save-network", "Save…", self._save, "Save the network, with its repairs.")
        inspect = button(
            "inspect", "Edit…", self.inspect, "Draw nodes and arrows, and edit their numbers."
        )
        learn = button(
            "learn",
            "Learn",
            self._learn,
            "Fit the parameters by EM, to your table or to simulated events.",
        )
        self.events = button(
            "open-events",
            "",
            self._switch_events,
            "A table needs a row per event and a column per observed node.",
        )
        help = "Mark a log's healthy stretch, and fit a network to its columns."
        from_log = button("from-log", "Make a network for a log…", self._ask_log, help)
        parts = (
            self.choice,
            row(opening, save),
            row(inspect, learn),
            self.events,
            from_log,
            self.story,
        )
        self.setLayout(column(Section("Network and events", *parts, folded=True)))

        self._opening = page.lane(self._use_opened)
        self._reading = page.lane(self._use_events)
        self._learning = page.lane(self._use_learned)
        page.session.opened.connect(self._stop_reading)

    def follow(self, settings: AdaptSettings) -> None:
        self.events.setText(
            "Back to simulated events" if settings.recording else "Open a table of events…"
        )
        self.events.setAccessibleName(self.events.text())
        if self.inspector and self.inspector.isVisible():
            self.inspector.follow()
        if (network := settings.network) is self._network:
            return
        # These were started for the network that has just been replaced.
        self._learning.clear()
        self._reading.clear()
        self._network = network
        options = {name: shipped(name).name for name in shipped_names()}
        current = next((name for name in options if shipped(name) == network), OWN)
        edited = " (edited)" * (network.name in options.values())
        own = {OWN: network.name + edited} if current == OWN else {}
        self.choice.offer(options | own, current)
        self.story.setText(network.story)

    def take(self, path: Path) -> bool:
        """Open a network or, if this page is visible, a table of events. False for other files."""
        if is_table(path) and self._page.isVisible():
            self.open_events(path)
        elif holds_network(path):
            self._open_network(path)
        else:
            return False
        return True

    def open_events(self, path: Path) -> None:
        self._paths["events"] = path
        network = self._page.settings.network
        self._reading.run(later.figures.adapt.log_jobs.open_log, LogFile(path), network)

    def inspect(self) -> None:
        self.inspector = self.inspector or Inspector(self._page)
        self.inspector.follow()
        self.inspector.show()
        self.inspector.raise_()

    def _ask_network(self) -> None:
        if path := ask_open(self, "Open a network", "Networks", READABLE):
            self._open_network(path)

    def _open_network(self, path: Path) -> None:
        self._paths["network"] = path
        self._opening.run(later.adapt.network_jobs.open_network, path, self._page.settings)

    def _stop_reading(self) -> None:
        """Cancel pending jobs, so that their results do not reach a newly opened scenario."""
        for lane in (self._opening, self._reading, self._learning):
            lane.clear()

    def _switch_events(self) -> None:
        if self._page.settings.recording:
            fresh = {"recording": None, "timeline": (), "evidence": (), "events": FEW_EVENTS}
            self._page.change(fresh)
        elif path := ask_table(self, "Open events"):
            self.open_events(path)

    def _ask_log(self) -> None:
        if path := ask_table(self, "Open a log"):
            self._paths["events"] = path
            self._reading.run(later.figures.adapt.log_jobs.outline, LogFile(path))

    def _use_log(self, learned: tuple[Network, Recording]) -> None:
        network, recording = learned
        self._page.session.sources["events"] = self._paths["events"]
        if self.log_dialog and self.log_dialog.healthy_log:
            self._page.session.sources["healthy"] = self.log_dialog.healthy_log
        self._show_log(self._page.settings.opened(network).recorded(recording))

    def _show_log(self, settings: AdaptSettings) -> None:
        self._page.change(
            dict(settings.changed({"view.tab": INCIDENTS} if settings.cautious else {}))
        )

    def _save(self) -> None:
        usual, *others = writable(self._page.settings.network)
        path = ask_save(self, "Save the network", f"network{usual}", "Networks", *others)
        self._page.save(path, partial(later.adapt.network_jobs.save_network, self._page.settings))

    def _learn(self) -> None:
        self._learning.run(later.adapt.network_jobs.relearn, self._page.settings)

    def _use_shipped(self, name: str) -> None:
        if name != OWN:
            self._use_network(shipped(name))

    def _use_opened(self, network: Network) -> None:
        self._page.session.sources["network"] = self._paths["network"]
        self._use_network(network)

    def _use_network(self, network: Network) -> None:
        self._page.change(dict(self._page.settings.opened(network)))

    def _use_events(self, recording: "Recording | Outline") -> None:
        """Switch to the recording, or offer to make a network for a log that has none."""
        settings = self._page.settings
        if not isinstance(recording, Recording):
            self.log_dialog = LogDialog(self._page, recording)
            self.log_dialog.learned.connect(self._use_log)
            self.log_dialog.open()
            return
        self._page.session.sources["events"] = self._paths["events"]
        if settings.recording and settings.recording.left_out:
            try:
                self._page.change(dict(settings.resumed(recording)))
            except InputError as error:
                self._page.problem.say(str(error))
            else:
                self._page.problem.hide()
            return
        self._show_log(settings.recorded(recording))

    def _use_learned(self, learned: tuple[Network, str]) -> None:
        self._page.change({"network": learned[0]})
        self._page.reported.emit(learned[1])
