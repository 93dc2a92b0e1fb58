"""Opening and saving scenarios, and keeping the last one in case of a crash."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from core.errors import InputError, explain
from core.scenario import Scenario, open_scenario, save_scenario
from gui import dialogs
from gui.jobs import Lane
from gui.preferences import home, recall, remember
from gui.session import Session

RECENT_FILES = 8
AUTOSAVE_MS = 2000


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
        path = dialogs.ask_save(self._window, "Save the scenario", name, "Scenarios (*.json)")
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


class Recovery(QObject):
    """Keeps a copy of the scenario while the app runs. A copy left behind means a crash."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._file = session, home() / "recovery.json"
        self.left_behind: Scenario | None = None
        with suppress(OSError):
            home().mkdir(parents=True, exist_ok=True)
        # A second window must not mistake the first one's copy for a crash.
        self._lock = QLockFile(str(home() / "recovery.lock"))
        self._lock.setStaleLockTime(0)
        self._lane = Lane(self)
        self._timer = QTimer(self, singleShot=True, interval=AUTOSAVE_MS)
        self._timer.timeout.connect(self._keep)
        if self._lock.tryLock(0):
            with suppress(InputError, OSError):
                self.left_behind = open_scenario(self._file)
            session.changed.connect(self._keep_soon)

    def close(self) -> None:
        self._timer.stop()
        if self._lock.isLocked():
            with suppress(OSError):
                self._file.unlink()
            self._lock.unlock()

    def _keep_soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        self._lane.submit(save_scenario, self._session.own, self._file)
