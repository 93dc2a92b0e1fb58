"""Opening and saving scenarios. Changed work is never dropped without a question."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from core.adapt.formats import READABLE
from core.data.reading.versions import Version, version_on_disk
from core.errors import InputError, explain
from core.scenario import NetworkOutOfReach, Scenario, open_with_network, save_scenario
from gui import dialogs
from gui.preferences import recall, remember
from gui.session import Session
from gui.trust import is_trusted, trust
from gui.widgets.typing_boxes import finish_typing

RECENT_FILES = 8
SCENARIO_SUFFIXES = (".json", ".png")


class ScenarioFiles(QObject):
    failed = Signal(str)
    done = Signal(str)
    state_changed = Signal(bool)
    """The value of `modified`, which may have changed."""

    def __init__(self, window: QWidget, session: Session, may_share: Callable[[], bool]) -> None:
        super().__init__(window)
        self._may_share = may_share
        self._window, self._session = window, session
        self.path: Path | None = None
        self._saved = session.scenario
        self._version: Version | None = None
        session.changed.connect(self._retitle)
        self._retitle()

    @property
    def modified(self) -> bool:
        """Whether the user's scenario has unsaved changes."""
        return self._session.own.differs_from(self._saved)

    def open(self, path: Path, network: Path | None = None) -> None:
        if (read := self._read(path, network)) is None:
            return
        scenario, network = read
        file, before = self.path, self._version
        if not self.may_drop_changes():
            return
        if (file, before) != (self.path, self._version):  # The answer was Save, perhaps to `path`.
            self.open(path, network)
            return
        # Saving must never write over the picture that a scenario came from.
        is_figure = path.suffix.lower() == ".png"
        sources = {"figure": path if is_figure else None, "network": network}
        self._start_on(scenario, {role: file for role, file in sources.items() if file})
        self._adopt(None if is_figure else path)
        self.done.emit(f"Opened {path.name}")

    def restore(self, scenario: Scenario) -> bool:
        """Show recovered work, which stays unsaved. Returns whether the user agreed."""
        if agreed := self.may_drop_changes():
            self._saved = Scenario()
            self._start_on(scenario, {})
        return agreed

    def save(self) -> bool:
        finish_typing()
        if self.path is None or self._session.lent:
            return self.save_as()
        if version_on_disk(self.path) in (self._version, None):
            return self._write(self.path)
        question = f"{self.path.name} was changed by another window or program since it was opened."
        answer = dialogs.ask(self._window, question, "Save as another file…", losing="Replace it")
        return self._write(self.path) if answer == "Replace it" else bool(answer) and self.save_as()

    def save_as(self) -> bool:
        """Ask for a path and save; True if saved. In a lesson, saves a copy of its view."""
        finish_typing()
        lent = self._session.lent
        if lent and not self._may_share():
            return False
        name = self.path.name if self.path and not lent else "scenario.json"
        path = dialogs.ask_save(self._window, "Save the scenario", name, "Scenarios")
        allowed = path and self._session.may_write([path], but="" if lent else "scenario")
        return bool(path and allowed and self._write(path))

    def may_drop_changes(self, end_lesson: Callable[[], object] = lambda: None) -> bool:
        """Whether the scenario may be closed, after offering to call `end_lesson` and save."""
        finish_typing()
        if not self.modified:
            return True
        what = f"the changes to {self.path.name}" if self.path else "your settings as a scenario"
        answer = dialogs.ask(self._window, f"Save {what}?", "Save", losing="Discard")
        if answer != "Save":
            return answer == "Discard"
        end_lesson()
        return self.save()

    def _read(self, path: Path, network: Path | None) -> tuple[Scenario, Path | None] | None:
        try:
            return open_with_network(path, is_trusted, network)
        except NetworkOutOfReach as error:
            if dialogs.ask(self._window, str(error), "Choose the network…") and (
                chosen := dialogs.ask_open(self._window, "Open the network", "Networks", READABLE)
            ):
                trust([chosen])
                self.open(path, chosen)
        except (InputError, OSError) as error:
            self.failed.emit(explain(error))
        return None

    def _start_on(self, scenario: Scenario, sources: Mapping[str, Path]) -> None:
        self.path = None
        self._session.open(scenario, sources)

    def _write(self, path: Path) -> bool:
        try:
            save_scenario(self._session.scenario, path)
        except OSError as error:
            self.failed.emit(f"Nothing was saved. {explain(error)}")
            return False
        trust(self._session.scenario.data.paths())  # They may lie outside the new file's folder.
        if not self._session.lent:
            self._adopt(path)
        self.done.emit(f"Saved {path.name}")
        return True

    def _adopt(self, path: Path | None) -> None:
        self.path, self._saved = path, self._session.own
        if path:
            self._session.sources["scenario"], self._version = path, version_on_disk(path)
            recent = dict.fromkeys([str(path.resolve()), *recall().recent])
            remember(recent=list(recent)[:RECENT_FILES])
        self._retitle()

    def _retitle(self) -> None:
        self._window.setWindowTitle(
            f"{self.path.name}[*] — Shift Lab" if self.path else "Shift Lab[*]"
        )
        modified = self.modified
        self._window.setWindowModified(modified)
        self.state_changed.emit(modified)
