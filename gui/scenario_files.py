"""Opening and saving scenarios."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from core.errors import InputError, explain
from core.scenario import open_scenario, save_scenario
from gui import dialogs
from gui.preferences import recall, remember
from gui.session import Session

RECENT_FILES = 8


class ScenarioFiles(QObject):
    failed = Signal(str)
    done = Signal(str)

    def __init__(self, window: QWidget, session: Session, may_share: Callable[[], bool]) -> None:
        super().__init__(window)
        self._may_share = may_share
        self._window, self._session = window, session
        self.path: Path | None = None
        self._saved = session.scenario
        session.changed.connect(self._retitle)
        self._retitle()

    @property
    def modified(self) -> bool:
        """Whether the open file lacks a change. Looking at another page is no change."""
        now = self._session.own
        return self.path is not None and now != self._saved.model_copy(update={"page": now.page})

    def open(self, path: Path) -> None:
        try:
            scenario = open_scenario(path)
        except (InputError, OSError) as error:
            self.failed.emit(explain(error))
            return
        self._session.replace(scenario)
        # Saving must never write over the picture that a scenario came from.
        self._adopt(None if path.suffix.lower() == ".png" else path)
        self.done.emit(f"Opened {path.name}")

    def save(self) -> bool:
        return self._write(self.path) if self.path and not self._session.lent else self.save_as()

    def save_as(self) -> bool:
        """During a lesson this saves its view, as a copy beside the user's own work."""
        if self._session.lent and not self._may_share():
            return False
        name = self.path.name if self.path and not self._session.lent else "scenario.json"
        path = dialogs.ask_save(self._window, "Save the scenario", name, "Scenarios")
        return path is not None and self._write(path)

    def may_close(self) -> bool:
        if not (self.path and self.modified):
            return True
        answers = QMessageBox.StandardButton
        box = dialogs.message(self._window, "Shift Lab", f"Save the changes to {self.path.name}?")
        box.setStandardButtons(answers.Save | answers.Discard | answers.Cancel)
        answer = box.exec()
        return self.save() if answer == answers.Save else answer == answers.Discard

    def _write(self, path: Path) -> bool:
        try:
            save_scenario(self._session.scenario, path)
        except OSError as error:
            self.failed.emit(f"Nothing was saved. {explain(error)}")
            return False
        if not self._session.lent:
            self._adopt(path)
        self.done.emit(f"Saved {path.name}")
        return True

    def _adopt(self, path: Path | None) -> None:
        self.path, self._saved = path, self._session.own
        if path:
            recent = dict.fromkeys([str(path.resolve()), *recall().recent])
            remember(recent=list(recent)[:RECENT_FILES])
        self._retitle()

    def _retitle(self) -> None:
        self._window.setWindowTitle(
            f"{self.path.name}[*] — Shift Lab" if self.path else "Shift Lab[*]"
        )
        self._window.setWindowModified(self.modified)
